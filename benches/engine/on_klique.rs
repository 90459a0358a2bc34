//! The workloads on klique, line for line beside `on_tokio`.

use futures::{SinkExt, StreamExt};
use klique::lights::{self, Event};
use klique::{Receiver, Sender, Var, Writer};

use crate::workload::*;

pub async fn run(workload: &str) -> u64 {
    let goal = match workload {
        "pipelined" => klique::spawn(pipelined()),
        "pingpong" => klique::spawn(pingpong()),
        "stream" => klique::spawn(stream()),
        "sieve" => klique::spawn(sieve()),
        "ring" => klique::spawn(ring()),
        "merger" => klique::spawn(merger()),
        "spawn" => klique::spawn(spawn()),
        "backlog" => klique::spawn(backlog()),
        other => panic!("there is no workload `{other}`"),
    };
    goal.await.unwrap()
}

fn start_game() -> Sender<Event> {
    let (events, inbox) = klique::stream();
    klique::spawn(lights::game(inbox));
    events
}

fn click(events: &Sender<Event>, (row, col): (u8, u8)) -> Var<Reply> {
    events.ask(|out| Event::click(row.into(), col.into(), out))
}

/// One process clicks and never waits for a reply, and another reads the replies.
async fn pipelined() -> u64 {
    let events = start_game();
    let (mut pending, mut replies) = klique::stream();
    klique::spawn(async move {
        for place in (0..CLICKS).map(place) {
            pending.feed(click(&events, place)).await.unwrap();
        }
    });
    let mut count = 0;
    while let Some(reply) = replies.next().await {
        count += turned_on(reply.await.unwrap().unwrap());
    }
    count
}

/// Every click is sent before the game gets to run, so all their reply slots exist at once.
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
    let (output, mut input) = klique::stream();
    klique::spawn(async move { (0..INTEGERS).for_each(|n| output.send(n as u32).unwrap()) });
    let mut sum = 0;
    while let Some(n) = input.next().await {
        sum = (sum + u64::from(n)) & SUM_MASK;
    }
    sum
}

async fn sieve() -> u64 {
    let (output, mut input) = klique::stream();
    klique::spawn(async move { (2..=SIEVE_LIMIT).for_each(|n| output.send(n).unwrap()) });
    let mut primes = 0;
    while let Some(prime) = input.next().await {
        primes += 1;
        let (output, survivors) = klique::stream();
        klique::spawn(filter(prime, input, output));
        input = survivors;
    }
    primes
}

async fn filter(prime: u32, mut input: Receiver<u32>, output: Sender<u32>) {
    while let Some(n) = input.next().await {
        if n % prime != 0 {
            output.send(n).unwrap();
        }
    }
}

async fn ring() -> u64 {
    let (back, mut input) = klique::stream();
    back.send(HOPS).unwrap();
    let mut hoppers = Vec::new();
    for _ in 1..RING_SIZE {
        let (output, next) = klique::stream();
        hoppers.push(klique::spawn(hop(input, output)));
        input = next;
    }
    let mut hops = hop(input, back).await;
    for hopper in hoppers {
        hops += hopper.await.unwrap();
    }
    hops
}

async fn hop(mut input: Receiver<u64>, output: Sender<u64>) -> u64 {
    let mut hops = 0;
    while let Some(left @ 1..) = input.next().await {
        output.send(left - 1).unwrap();
        hops += 1;
    }
    hops
}

async fn merger() -> u64 {
    let (merger, mut merged) = klique::merger();
    for _ in 0..PRODUCERS {
        let output = merger.input();
        klique::spawn(async move { (0..EACH).for_each(|n| output.send(n as u32).unwrap()) });
    }
    drop(merger);
    let mut sum = 0;
    while let Some(n) = merged.next().await {
        sum += u64::from(n);
    }
    sum
}

async fn spawn() -> u64 {
    let (first, last) = idle_chain(PROCESSES).await;
    first.bind(0);
    last.await.unwrap()
}

/// Returns the ends of a chain of processes, once each is suspended on its own variable.
pub async fn idle_chain(length: u64) -> (Writer<u64>, Var<u64>) {
    let (first, mut input) = klique::var();
    for _ in 0..length {
        let (output, next) = klique::var();
        klique::spawn(async move {
            let n = input.await.unwrap();
            output.bind(n + 1);
        });
        input = next;
    }
    klique::yield_now().await;
    (first, input)
}
