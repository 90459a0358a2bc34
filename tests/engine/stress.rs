//! Many messages across nodes, while goals panic and are aborted at random.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fastrand::Rng;
use futures::{SinkExt, StreamExt};
use klique::{Goal, Group, Node, Receiver, Sender};

use crate::support::crash;

const PRODUCERS: usize = 3;

/// A count of messages, and a sum of their scrambled numbers, so that a loss cannot hide behind a
/// duplicate.
#[derive(Default)]
struct Tally {
    count: AtomicU64,
    checksum: AtomicU64,
}

impl Tally {
    fn add(&self, serial: u64) {
        self.count.fetch_add(1, Relaxed);
        self.checksum.fetch_add(
            serial.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31),
            Relaxed,
        );
    }

    fn read(&self) -> (u64, u64) {
        (self.count.load(Relaxed), self.checksum.load(Relaxed))
    }
}

#[derive(Default)]
struct Ledger {
    made: Tally,
    dropped: Tally,
    delivered: AtomicU64,
    misordered: AtomicU64,
}

struct Message {
    producer: usize,
    serial: u64,
    ledger: &'static Ledger,
    delivered: Cell<bool>,
}

impl Drop for Message {
    fn drop(&mut self) {
        self.ledger.dropped.add(self.serial);
        if self.delivered.get() {
            self.ledger.delivered.fetch_add(1, Relaxed);
        }
    }
}

/// How many messages a goal handles before it panics: usually more than it will ever see.
fn life_span(rng: &mut Rng, round: u64) -> u64 {
    if rng.u8(..8) == 0 {
        rng.u64(..round)
    } else {
        u64::MAX
    }
}

async fn produce(
    mut output: Sender<Message>,
    producer: usize,
    serials: std::ops::Range<u64>,
    life: u64,
    ledger: &'static Ledger,
) {
    for (age, serial) in (0..).zip(serials) {
        if age == life {
            crash("producer");
        }
        ledger.made.add(serial);
        let message = Message {
            producer,
            serial,
            ledger,
            delivered: Cell::new(false),
        };
        if output.feed(message).await.is_err() {
            return;
        }
    }
}

async fn relay(
    mut input: Receiver<Message>,
    mut output: impl futures::Sink<Message> + Unpin,
    life: u64,
) {
    for _ in 0..life {
        let Some(message) = input.next().await else {
            return;
        };
        if output.feed(message).await.is_err() {
            return;
        }
    }
    crash("relay");
}

/// Each producer's messages must come with no gap. After `patience` of them, aborts `group`.
async fn consume(
    mut input: Receiver<Message>,
    mut next: [u64; PRODUCERS],
    mut patience: u64,
    group: Group,
) {
    while let Some(message) = input.next().await {
        if message.serial != next[message.producer] {
            message.ledger.misordered.fetch_add(1, Relaxed);
        }
        next[message.producer] = message.serial + 1;
        message.delivered.set(true);
        patience = patience.saturating_sub(1);
        if patience == 1 {
            group.abort();
        }
    }
}

/// Runs producers, a merger, a relay and a consumer, placed at random. Says if none was cut short.
async fn run_round(
    rng: &mut Rng,
    nodes: &[Node],
    first: u64,
    each: u64,
    ledger: &'static Ledger,
) -> bool {
    let group = Group::new();
    let mut placement = rng.fork();
    let mut goal = || {
        Goal::new()
            .group(&group)
            .node(&nodes[placement.usize(..nodes.len())])
    };
    let (merger, merged) = klique::merger();
    let starts: [u64; PRODUCERS] = std::array::from_fn(|producer| first + producer as u64 * each);
    for (producer, start) in starts.into_iter().enumerate() {
        goal().spawn(produce(
            merger.input(),
            producer,
            start..start + each,
            life_span(rng, each),
            ledger,
        ));
    }
    drop(merger);
    let relayed = if rng.u8(..4) == 0 {
        let (output, relayed) = klique::bounded(500);
        goal().spawn(relay(merged, output, life_span(rng, each)));
        relayed
    } else {
        let (output, relayed) = klique::stream();
        goal().spawn(relay(merged, output, life_span(rng, each)));
        relayed
    };
    goal().spawn(consume(
        relayed,
        starts,
        life_span(rng, each),
        group.clone(),
    ));
    group.join().await.is_ok()
}

async fn stress(messages: u64, each: u64) {
    let ledger: &Ledger = Box::leak(Box::default());
    let (mut rng, nodes) = (
        Rng::with_seed(messages),
        [Node::new(), Node::new(), Node::new()],
    );
    let (mut rounds, mut troubled) = (0, 0);
    let round_size = PRODUCERS as u64 * each;
    while ledger.made.read().0 < messages {
        let delivered_before = ledger.delivered.load(Relaxed);
        if run_round(&mut rng, &nodes, rounds * round_size, each, ledger).await {
            assert_eq!(
                ledger.delivered.load(Relaxed) - delivered_before,
                round_size
            );
        } else {
            troubled += 1;
        }
        assert_eq!(ledger.dropped.read(), ledger.made.read(), "round {rounds}");
        rounds += 1;
    }
    assert_eq!(ledger.misordered.load(Relaxed), 0);
    assert!(
        0 < troubled && troubled < rounds,
        "{troubled} of {rounds} rounds had trouble"
    );
    let (made, delivered) = (ledger.made.read().0, ledger.delivered.load(Relaxed));
    println!(
        "{made} made and dropped, {delivered} delivered, trouble in {troubled} of {rounds} rounds"
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn half_a_million_messages_are_accounted_for() {
    stress(500_000, 2_000).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "long: cargo test --no-default-features --test engine -- --ignored"]
async fn a_hundred_million_messages_are_accounted_for() {
    stress(100_000_000, 20_000).await;
}
