//! The game as an actix actor.

use actix::{Actor, Addr, Context, Handler, Message};
use klique::lights::{Board, Size};

use crate::workload::{CLICKS, Reply, place, turned_on};

struct Game(Board);

struct Click((u8, u8));

impl Message for Click {
    type Result = Reply;
}

impl Actor for Game {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        // Zero means no bound, as on the other sides.
        context.set_mailbox_capacity(0);
    }
}

impl Handler<Click> for Game {
    type Result = Reply;

    fn handle(&mut self, Click((row, col)): Click, _: &mut Context<Self>) -> Reply {
        self.0.click(row.into(), col.into())
    }
}

pub async fn run(workload: &str) -> u64 {
    let game = Game(Board::all_on(Size::CONTEST)).start();
    let client = match workload {
        "pingpong" => actix::spawn(pingpong(game)),
        _ => actix::spawn(pipelined(game)),
    };
    client.await.unwrap()
}

async fn pingpong(game: Addr<Game>) -> u64 {
    let mut count = 0;
    for place in (0..CLICKS).map(place) {
        count += turned_on(game.send(Click(place)).await.unwrap().unwrap());
    }
    count
}

async fn pipelined(game: Addr<Game>) -> u64 {
    let (pending, mut replies) = tokio::sync::mpsc::unbounded_channel();
    let clicker = game.clone();
    actix::spawn(async move {
        for place in (0..CLICKS).map(place) {
            assert!(pending.send(clicker.send(Click(place))).is_ok());
            tokio::task::coop::consume_budget().await;
        }
    });
    let mut count = 0;
    while let Some(reply) = replies.recv().await {
        count += turned_on(reply.await.unwrap().unwrap());
    }
    count
}
