//! The game as a kameo actor.

use kameo::actor::{ActorRef, Spawn};
use kameo::error::Infallible;
use kameo::message::{Context, Message};
use kameo::{Actor, mailbox};
use klique::lights::{Board, Size};

use crate::workload::{CLICKS, Reply, place, turned_on};

struct Game(Board);

struct Click((u8, u8));

impl Actor for Game {
    type Args = Self;
    type Error = Infallible;

    async fn on_start(game: Self, _: ActorRef<Self>) -> Result<Self, Infallible> {
        Ok(game)
    }
}

impl Message<Click> for Game {
    type Reply = Reply;

    async fn handle(&mut self, Click((row, col)): Click, _: &mut Context<Self, Reply>) -> Reply {
        self.0.click(row.into(), col.into())
    }
}

pub async fn run(workload: &str) -> u64 {
    let game = Game::spawn_with_mailbox(Game(Board::all_on(Size::CONTEST)), mailbox::unbounded());
    let client = match workload {
        "pingpong" => tokio::spawn(pingpong(game)),
        _ => tokio::spawn(pipelined(game)),
    };
    client.await.unwrap()
}

async fn pingpong(game: ActorRef<Game>) -> u64 {
    let mut count = 0;
    for place in (0..CLICKS).map(place) {
        count += turned_on(game.ask(Click(place)).await.unwrap());
    }
    count
}

async fn pipelined(game: ActorRef<Game>) -> u64 {
    let (pending, mut replies) = tokio::sync::mpsc::unbounded_channel();
    let clicker = game.clone();
    tokio::spawn(async move {
        for place in (0..CLICKS).map(place) {
            assert!(
                pending
                    .send(clicker.ask(Click(place)).try_enqueue().unwrap())
                    .is_ok()
            );
            tokio::task::coop::consume_budget().await;
        }
    });
    let mut count = 0;
    while let Some(reply) = replies.recv().await {
        count += turned_on(reply.await.unwrap());
    }
    count
}
