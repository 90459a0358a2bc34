//! What a service asks of an engine: requests from tasks, sockets, and uneven work on every core.

use std::hint::black_box;

use futures::future::{BoxFuture, join_all};
use futures::{FutureExt, StreamExt};
use klique::{Group, Nodes, Writer};
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, oneshot};

pub const REQUESTS: u64 = 200_000;
const BOUND: usize = 256;

pub const ECHOES: u64 = 40_000;
const CONNECTIONS: u64 = 40;

const PROCESSES: u64 = 1000;
/// A chain of this many multiplications takes about 20 µs.
const ROUNDS: u64 = 15_000;

/// What a client runs as.
#[derive(Clone, Copy)]
pub enum On {
    Task,
    Goal,
    GoalInGroup,
}

impl On {
    pub fn spawn(self, job: impl Future<Output = u64> + Send + 'static) -> BoxFuture<'static, u64> {
        match self {
            Self::Task => tokio::spawn(job).map(Result::unwrap).boxed(),
            Self::Goal => klique::spawn(job).map(Result::unwrap).boxed(),
            Self::GoalInGroup => Group::new().spawn(job).map(Result::unwrap).boxed(),
        }
    }
}

async fn sum(jobs: impl Iterator<Item = impl Future<Output = u64>>) -> u64 {
    join_all(jobs).await.into_iter().fold(0, u64::wrapping_add)
}

/// Clients draw tickets from one counter, through a bounded inbox, and await each.
pub async fn ask_klique(on: On, clients: u64) -> u64 {
    let (counter, inbox) = klique::address::<Writer<u64>>(BOUND);
    drop(
        match on {
            On::Task => On::Goal,
            on => on,
        }
        .spawn(inbox.fold(0, async |ticket, reply| {
            reply.bind(ticket);
            ticket + 1
        })),
    );
    sum((0..clients).map(|_| counter.clone()).map(|counter| {
        on.spawn(async move {
            let mut total = 0;
            for _ in 0..REQUESTS / clients {
                total += counter.ask(|reply| reply).await.unwrap();
            }
            total
        })
    }))
    .await
}

pub async fn ask_tokio(clients: u64) -> u64 {
    let (counter, mut inbox) = mpsc::channel::<oneshot::Sender<u64>>(BOUND);
    tokio::spawn(async move {
        let mut ticket = 0;
        while let Some(reply) = inbox.recv().await {
            reply.send(ticket).unwrap();
            ticket += 1;
        }
    });
    sum((0..clients).map(|_| counter.clone()).map(|counter| {
        On::Task.spawn(async move {
            let mut total = 0;
            for _ in 0..REQUESTS / clients {
                let (reply, ticket) = oneshot::channel();
                counter.send(reply).await.unwrap();
                total += ticket.await.unwrap();
            }
            total
        })
    }))
    .await
}

/// Every second process gets nine times as many messages, so dealing them out in turn is the worst
/// that a scheduler can do.
fn load(process: u64) -> u64 {
    if process.is_multiple_of(2) { 18 } else { 2 }
}

fn compute(state: u64, message: u64) -> u64 {
    let scramble = |n: u64, _| n.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ message;
    (0..black_box(ROUNDS)).fold(state, scramble)
}

pub fn uneven_messages() -> u64 {
    (0..PROCESSES).map(load).sum()
}

pub fn uneven_answer() -> u64 {
    let result = |process| (0..load(process)).fold(process, compute);
    (0..PROCESSES).map(result).fold(0, u64::wrapping_add)
}

pub async fn uneven_klique() -> u64 {
    let nodes = Nodes::per_core();
    sum((0..PROCESSES).map(|process| {
        let (work, inbox) = klique::address(BOUND);
        let result = nodes.spawn(inbox.fold(process, async |state, n| compute(state, n)));
        (0..load(process)).for_each(|n| work.try_send(n).unwrap());
        result.map(Result::unwrap)
    }))
    .await
}

pub async fn uneven_tokio() -> u64 {
    sum((0..PROCESSES).map(|process| {
        let (work, mut inbox) = mpsc::channel(BOUND);
        let result = On::Task.spawn(async move {
            let mut state = process;
            while let Some(n) = inbox.recv().await {
                state = compute(state, n);
            }
            state
        });
        (0..load(process)).for_each(|n| work.try_send(n).unwrap());
        result
    }))
    .await
}

/// Plain tasks send numbers over the loopback, and await each from the server of their connection.
pub async fn echo(server: On) -> u64 {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let place = listener.local_addr().unwrap();
    let mut clients = Vec::new();
    for _ in 0..CONNECTIONS {
        clients.push(TcpStream::connect(place).await.unwrap());
        let (mut input, mut output) = listener.accept().await.unwrap().0.into_split();
        drop(server.spawn(async move { copy(&mut input, &mut output).await.unwrap() }));
    }
    sum(clients.into_iter().map(|mut socket| {
        On::Task.spawn(async move {
            let mut total = 0;
            for n in 0..ECHOES / CONNECTIONS {
                socket.write_u64(n).await.unwrap();
                total += u64::from(socket.read_u64().await.unwrap() == n);
            }
            total
        })
    }))
    .await
}
