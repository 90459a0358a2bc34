//! The workloads on plain tokio: a task and an unbounded channel for each process, and a oneshot
//! for each reply. The root of each is a task too, since `block_on`'s future is slower to wake.

use klique::lights::{Board, Size};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;

use crate::workload::*;

pub async fn run(workload: &str) -> u64 {
    let task = match workload {
        "pipelined" => tokio::spawn(pipelined()),
        "pingpong" => tokio::spawn(pingpong()),
        "stream" => tokio::spawn(stream()),
        "sieve" => tokio::spawn(sieve()),
        "ring" => tokio::spawn(ring()),
        "merger" => tokio::spawn(merger()),
        "spawn" => tokio::spawn(spawn()),
        "backlog" => tokio::spawn(backlog()),
        other => panic!("there is no workload `{other}`"),
    };
    task.await.unwrap()
}

type Click = (u8, u8, oneshot::Sender<Reply>);

/// Only applies the rule. klique's game also keeps a history for undo.
fn start_game() -> UnboundedSender<Click> {
    let (events, mut inbox) = unbounded_channel::<Click>();
    tokio::spawn(async move {
        let mut board = Board::all_on(Size::CONTEST);
        while let Some((row, col, out)) = inbox.recv().await {
            let _ = out.send(board.click(row.into(), col.into()));
        }
    });
    events
}

fn click(events: &UnboundedSender<Click>, (row, col): (u8, u8)) -> oneshot::Receiver<Reply> {
    let (out, reply) = oneshot::channel();
    events.send((row, col, out)).unwrap();
    reply
}

/// The clicker yields now and then, as klique's does, which keeps its messages in the cache.
async fn pipelined() -> u64 {
    let events = start_game();
    let (pending, mut replies) = unbounded_channel();
    tokio::spawn(async move {
        for place in (0..CLICKS).map(place) {
            pending.send(click(&events, place)).unwrap();
            tokio::task::coop::consume_budget().await;
        }
    });
    let mut count = 0;
    while let Some(reply) = replies.recv().await {
        count += turned_on(reply.await.unwrap().unwrap());
    }
    count
}

async fn backlog() -> u64 {
    let events = start_game();
    let replies: Vec<_> = (0..CLICKS).map(|n| click(&events, place(n))).collect();
    let mut count = 0;
    for reply in replies {
        count += turned_on(reply.await.unwrap().unwrap());
    }
    count
}

async fn pingpong() -> u64 {
    let events = start_game();
    let mut count = 0;
    for place in (0..CLICKS).map(place) {
        count += turned_on(click(&events, place).await.unwrap().unwrap());
    }
    count
}

async fn stream() -> u64 {
    let (output, mut input) = unbounded_channel();
    tokio::spawn(async move { (0..INTEGERS).for_each(|n| output.send(n as u32).unwrap()) });
    let mut sum = 0;
    while let Some(n) = input.recv().await {
        sum = (sum + u64::from(n)) & SUM_MASK;
    }
    sum
}

async fn sieve() -> u64 {
    let (output, mut input) = unbounded_channel();
    tokio::spawn(async move { (2..=SIEVE_LIMIT).for_each(|n| output.send(n).unwrap()) });
    let mut primes = 0;
    while let Some(prime) = input.recv().await {
        primes += 1;
        let (output, survivors) = unbounded_channel();
        tokio::spawn(filter(prime, input, output));
        input = survivors;
    }
    primes
}

async fn filter(prime: u32, mut input: UnboundedReceiver<u32>, output: UnboundedSender<u32>) {
    while let Some(n) = input.recv().await {
        if n % prime != 0 {
            output.send(n).unwrap();
        }
    }
}

async fn ring() -> u64 {
    let (back, mut input) = unbounded_channel();
    back.send(HOPS).unwrap();
    let mut hoppers = Vec::new();
    for _ in 1..RING_SIZE {
        let (output, next) = unbounded_channel();
        hoppers.push(tokio::spawn(hop(input, output)));
        input = next;
    }
    let mut hops = hop(input, back).await;
    for hopper in hoppers {
        hops += hopper.await.unwrap();
    }
    hops
}

async fn hop(mut input: UnboundedReceiver<u64>, output: UnboundedSender<u64>) -> u64 {
    let mut hops = 0;
    while let Some(left @ 1..) = input.recv().await {
        output.send(left - 1).unwrap();
        hops += 1;
    }
    hops
}

async fn merger() -> u64 {
    let (merger, mut merged) = unbounded_channel();
    for _ in 0..PRODUCERS {
        let output = merger.clone();
        tokio::spawn(async move { (0..EACH).for_each(|n| output.send(n as u32).unwrap()) });
    }
    drop(merger);
    let mut sum = 0;
    while let Some(n) = merged.recv().await {
        sum += u64::from(n);
    }
    sum
}

async fn spawn() -> u64 {
    let (first, last) = idle_chain(PROCESSES).await;
    first.send(0).unwrap();
    last.await.unwrap()
}

/// Returns the ends of a chain of processes, once each is suspended on its own variable.
pub async fn idle_chain(length: u64) -> (oneshot::Sender<u64>, oneshot::Receiver<u64>) {
    let (first, mut input) = oneshot::channel();
    for _ in 0..length {
        let (output, next) = oneshot::channel();
        tokio::spawn(async move {
            let n = input.await.unwrap();
            output.send(n + 1).unwrap();
        });
        input = next;
    }
    // The queue is first in, first out, so this task runs after all of them have.
    tokio::spawn(async {}).await.unwrap();
    (first, input)
}
