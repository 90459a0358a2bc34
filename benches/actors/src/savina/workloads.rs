//! The workloads, written against whichever library includes this file.

use std::collections::{HashMap, VecDeque};
use std::hint::black_box;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;

use super::{Address, Inbox, Reply, answer, ask, mailbox, receive, spawn};
use crate::Workload;

pub const ALL: &[Workload] = &[
    ("ping-pong", || pairs(1, 500_000).boxed()),
    ("many-pairs", || pairs(200, 5_000).boxed()),
    ("thread-ring", || ring().boxed()),
    ("throughput", || throughput().boxed()),
    ("fork-join", || fork_join().boxed()),
    ("chameneos", || chameneos().boxed()),
    ("dictionary", || dictionary().boxed()),
    ("bank", || bank().boxed()),
    ("barber", || barber().boxed()),
    ("smokers", || smokers().boxed()),
    ("sieve", || sieve().boxed()),
    ("filter-bank", || filter_bank(8, 20_000, 100).boxed()),
    ("slow-pipeline", || filter_bank(1, 200, 100_000).boxed()),
    ("queens", || {
        async { assert_eq!(queens(Vec::new()).await, 14_200) }.boxed()
    }),
    ("quicksort", || quicksort().boxed()),
    ("matrices", || matrices().boxed()),
    ("stencil", || stencil().boxed()),
];

const BOUND: usize = 256;

/// A chain of multiplications, of about a nanosecond each.
#[inline(never)]
fn scramble(seed: u64, rounds: u32) -> u64 {
    (0..rounds).fold(black_box(seed), |n, _| {
        (n ^ n >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1
    })
}

fn draw(state: &mut u64, bound: usize) -> usize {
    *state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
    (*state >> 33) as usize % bound
}

async fn sum(actors: impl IntoIterator<Item: Future<Output = u64>>) -> u64 {
    let (actors, mut sum) = (Vec::from_iter(actors), 0);
    for actor in actors {
        sum += actor.await;
    }
    sum
}

/// Starts an actor that answers each request with what `serve` makes of it.
fn server<T: Send + 'static>(
    mut serve: impl FnMut(T) -> u64 + Send + 'static,
) -> Address<(T, Reply<u64>)> {
    let (address, mut inbox) = mailbox(BOUND);
    drop(spawn(async move {
        while let Some((request, reply)) = receive(&mut inbox).await {
            answer(reply, serve(request));
        }
    }));
    address
}

/// Pairs of a client and a server, which have nothing to do with the other pairs.
async fn pairs(count: u64, rounds: u64) {
    let client = move |_| {
        spawn(async move {
            let (successor, mut n) = (server(|n: u64| n + 1), 0);
            for _ in 0..rounds {
                n = ask(&successor, |reply| (n, reply)).await;
            }
            n
        })
    };
    assert_eq!(sum((0..count).map(client)).await, count * rounds);
}

/// One token goes round 100 actors.
async fn ring() {
    const HOPS: u64 = 1_500_000;
    async fn pass(mut inbox: Inbox<u64>, next: Address<u64>) -> u64 {
        let mut hops = 0;
        while let Some(left @ 1..) = receive(&mut inbox).await {
            next.send(left - 1).await.unwrap();
            hops += 1;
        }
        hops
    }

    let ((first, mut inbox), mut actors) = (mailbox(BOUND), Vec::new());
    first.send(HOPS).await.unwrap();
    for _ in 1..100 {
        let (next, next_inbox) = mailbox(BOUND);
        actors.push(spawn(pass(std::mem::replace(&mut inbox, next_inbox), next)));
    }
    assert_eq!(pass(inbox, first).await + sum(actors).await, HOPS);
}

/// One actor deals messages to 60, which each do a little with them.
async fn throughput() {
    const EACH: u64 = 30_000;
    let (addresses, actors): (Vec<_>, Vec<_>) = (0..60)
        .map(|_| {
            let (address, mut inbox) = mailbox(BOUND);
            let count = async move {
                let mut count = 0;
                while let Some(n) = receive(&mut inbox).await {
                    count += scramble(n, 12) & 1;
                }
                count
            };
            (address, spawn(count))
        })
        .unzip();
    for n in 0..EACH {
        for address in &addresses {
            address.send(n).await.unwrap();
        }
    }
    drop(addresses);
    assert_eq!(sum(actors).await, 60 * EACH);
}

/// Each of many requests in turn is split among four short-lived actors.
async fn fork_join() {
    for round in 0..40_000 {
        let parts = [0; 4].map(|_| spawn(async move { scramble(round, 200) & 1 }));
        assert_eq!(sum(parts).await, 4);
    }
}

/// 50 creatures meet in twos at one mall, and each learns the other's colour.
async fn chameneos() {
    const MEETINGS: u64 = 300_000;
    let (mall, mut arrivals) = mailbox::<(u8, Reply<Option<u8>>)>(BOUND);
    let creatures = Vec::from_iter((0..50).map(|number| {
        let mall = mall.clone();
        spawn(async move {
            let (mut colour, mut met) = (number % 3, 0);
            while let Some(other) = ask(&mall, |reply| (colour, reply)).await {
                (colour, met) = ((6 - colour - other) % 3, met + 1);
            }
            met
        })
    }));
    drop(mall);
    for _ in 0..MEETINGS {
        let (one, to_one) = receive(&mut arrivals).await.unwrap();
        let (other, to_other) = receive(&mut arrivals).await.unwrap();
        answer(to_one, Some(other));
        answer(to_other, Some(one));
    }
    while let Some((_, reply)) = receive(&mut arrivals).await {
        answer(reply, None);
    }
    assert_eq!(sum(creatures).await, 2 * MEETINGS);
}

/// 20 clients read and write one map. Each counts up keys of its own.
async fn dictionary() {
    const EACH: u64 = 25_000;
    let mut map = HashMap::<usize, u64>::new();
    let dictionary = server(move |(key, amount): (usize, u64)| {
        *map.entry(key)
            .and_modify(|n| *n += amount)
            .or_insert(amount)
    });
    let client = |number: usize| {
        let dictionary = dictionary.clone();
        spawn(async move {
            let (mut state, mut own) = (number as u64, [0; 64]);
            for _ in 0..EACH {
                let (key, amount) = (
                    draw(&mut state, own.len()),
                    u64::from(draw(&mut state, 10) == 0),
                );
                own[key] += amount;
                assert_eq!(
                    ask(&dictionary, |reply| ((number * 64 + key, amount), reply)).await,
                    own[key]
                );
            }
            EACH
        })
    };
    assert_eq!(sum((0..20).map(client)).await, 20 * EACH);
}

/// 30 tellers move money between 1,000 accounts.
async fn bank() {
    let account = |_| {
        let mut balance = 1_u64 << 40;
        server(move |change: i64| {
            balance = balance.wrapping_add_signed(change);
            balance
        })
    };
    let accounts = Arc::<[_]>::from_iter((0..1000).map(account));
    let teller = |mut state: u64| {
        let accounts = accounts.clone();
        spawn(async move {
            for _ in 0..8_000 {
                let amount = draw(&mut state, 100) as i64;
                for change in [-amount, amount] {
                    ask(&accounts[draw(&mut state, 1000)], |reply| (change, reply)).await;
                }
            }
            0
        })
    };
    sum((0..30).map(teller)).await;
    let mut total = 0;
    for account in &*accounts {
        total += ask(account, |reply| (0, reply)).await;
    }
    assert_eq!(total, 1000 << 40);
}

/// Customers, who each take some microseconds to make, queue for a barber who takes as long.
async fn barber() {
    const CUSTOMERS: u64 = 20_000;
    let barber = server(|hair: u64| scramble(hair, 2_000) & 1);
    let mut waiting = VecDeque::new();
    let mut served = 0;
    for number in 0..CUSTOMERS {
        let (barber, hair) = (barber.clone(), scramble(number, 2_000));
        waiting.push_back(spawn(
            async move { ask(&barber, |reply| (hair, reply)).await },
        ));
        if waiting.len() == 100 {
            served += waiting.pop_front().unwrap().await;
        }
    }
    assert_eq!(served + sum(waiting).await, CUSTOMERS);
}

/// An arbiter picks one of 200 smokers, who answers at once and then smokes for some microseconds.
async fn smokers() {
    const ROUNDS: u64 = 25_000;
    let (addresses, smokers): (Vec<_>, Vec<_>) = (0..200)
        .map(|_| {
            let (address, mut inbox) = mailbox::<Reply<()>>(BOUND);
            let smoke = async move {
                let mut smoked = 0;
                while let Some(reply) = receive(&mut inbox).await {
                    answer(reply, ());
                    smoked += scramble(smoked, 3_000) & 1;
                }
                smoked
            };
            (address, spawn(smoke))
        })
        .unzip();
    let mut state = 1;
    for _ in 0..ROUNDS {
        ask(&addresses[draw(&mut state, 200)], |reply| reply).await;
    }
    drop(addresses);
    assert_eq!(sum(smokers).await, ROUNDS);
}

/// A pipeline that grows, with an actor for each 500 primes.
async fn sieve() {
    fn stage(mut inbox: Inbox<u32>) -> BoxFuture<'static, u64> {
        let sift = async move {
            let (mut primes, mut next) = (Vec::new(), None);
            while let Some(n) = receive(&mut inbox).await {
                if primes.iter().any(|prime| n % prime == 0) {
                    continue;
                } else if primes.len() < 500 {
                    primes.push(n);
                    continue;
                }
                let (address, _) = next.get_or_insert_with(|| {
                    let (address, inbox) = mailbox(BOUND);
                    (address, spawn(stage(inbox)))
                });
                address.send(n).await.unwrap();
            }
            primes.len() as u64 + sum(next.map(|(_, rest)| rest)).await
        };
        sift.boxed()
    }

    let (numbers, inbox) = mailbox(BOUND);
    let count = spawn(stage(inbox));
    for n in 2..100_000 {
        numbers.send(n).await.unwrap();
    }
    drop(numbers);
    assert_eq!(count.await, 9_592);
}

/// Samples pass through branches of four filters each, and are put together again.
async fn filter_bank(branches: usize, samples: u64, rounds: u32) {
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for _ in 0..branches {
        let (input, mut last) = mailbox(BOUND);
        for _ in 0..4 {
            let (next, output) = mailbox(BOUND);
            let mut inbox = std::mem::replace(&mut last, output);
            drop(spawn(async move {
                while let Some(sample) = receive(&mut inbox).await {
                    next.send(scramble(sample, rounds)).await.unwrap();
                }
            }));
        }
        inputs.push(input);
        outputs.push(last);
    }
    drop(spawn(async move {
        for sample in 0..samples {
            for input in &inputs {
                input.send(sample).await.unwrap();
            }
        }
    }));
    for _ in 0..samples {
        let first = receive(&mut outputs[0]).await.unwrap();
        for output in &mut outputs[1..] {
            assert_eq!(receive(output).await, Some(first));
        }
    }
}

/// Twelve queens, with an actor for each way to place the first four.
fn queens(mut placed: Vec<i32>) -> BoxFuture<'static, u64> {
    fn is_safe(placed: &[i32], column: i32) -> bool {
        (placed.iter().rev().zip(1..))
            .all(|(other, rows)| *other != column && (other - column).abs() != rows)
    }

    fn count(placed: &mut Vec<i32>) -> u64 {
        let mut found = u64::from(placed.len() == 12);
        for column in 0..12 {
            if is_safe(placed, column) {
                placed.push(column);
                found += count(placed);
                placed.pop();
            }
        }
        found
    }

    let search = async move {
        if placed.len() == 4 {
            return count(&mut placed);
        }
        let safe = (0..12).filter(|column| is_safe(&placed, *column));
        sum(Vec::from_iter(safe.map(|column| {
            spawn(queens([&placed[..], &[column]].concat()))
        })))
        .await
    };
    search.boxed()
}

/// An actor for each part, down to 2,000 numbers.
async fn quicksort() {
    fn sort(mut numbers: Vec<usize>) -> BoxFuture<'static, Vec<usize>> {
        let sort = async move {
            if numbers.len() <= 2_000 {
                numbers.sort_unstable();
                return numbers;
            }
            let pivot = numbers.pop().unwrap();
            let (low, high) = numbers.into_iter().partition(|n| *n < pivot);
            let (low, high) = (spawn(sort(low)), spawn(sort(high)));
            [low.await, vec![pivot], high.await].concat()
        };
        sort.boxed()
    }

    let mut state = 1;
    let sorted = sort(Vec::from_iter(
        (0..1_000_000).map(|_| draw(&mut state, 1 << 30)),
    ))
    .await;
    assert!(sorted.is_sorted() && sorted.len() == 1_000_000);
}

/// A master deals the rows of a product of matrices to 20 workers, and adds up their sums.
async fn matrices() {
    const SIDE: u64 = 450;
    let right = Arc::<[u64]>::from_iter((0..SIDE * SIDE).map(|index| index % SIDE));
    let (master, mut sums) = mailbox(SIDE as usize);
    let workers = Vec::from_iter((0..20).map(|_| {
        let ((worker, mut inbox), right, master) =
            (mailbox::<u64>(BOUND), right.clone(), master.clone());
        drop(spawn(async move {
            while let Some(row) = receive(&mut inbox).await {
                let cell = |column| {
                    (0..SIDE)
                        .map(|k| black_box(row) * right[(k * SIDE + column) as usize])
                        .sum::<u64>()
                };
                master.send((0..SIDE).map(cell).sum::<u64>()).await.unwrap();
            }
        }));
        worker
    }));
    for (row, worker) in (0..SIDE).zip(workers.iter().cycle()) {
        worker.send(row).await.unwrap();
    }
    let mut total = 0;
    for _ in 0..SIDE {
        total += receive(&mut sums).await.unwrap();
    }
    assert_eq!(total, SIDE * (0..SIDE).sum::<u64>().pow(2));
}

/// A ring of 40 actors in step: each works for a microsecond, and then hears from both neighbours.
async fn stencil() {
    const ROUNDS: u64 = 2_500;
    let (addresses, inboxes): (Vec<_>, Vec<_>) = (0..40).map(|_| mailbox::<u64>(BOUND)).unzip();
    let cell = |(index, mut inbox): (usize, Inbox<u64>)| {
        let neighbours = [39, 1].map(|step| addresses[(index + step) % 40].clone());
        spawn(async move {
            let mut heard = 0;
            for round in 0..ROUNDS {
                let edge = scramble(round, 700) & 1;
                for neighbour in &neighbours {
                    neighbour.send(edge).await.unwrap();
                }
                heard += receive(&mut inbox).await.unwrap() + receive(&mut inbox).await.unwrap();
            }
            heard
        })
    };
    assert_eq!(
        sum(inboxes.into_iter().enumerate().map(cell)).await,
        40 * 2 * ROUNDS
    );
}
