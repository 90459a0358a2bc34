//! Random networks of processes, against a model made of plain vectors.

use std::collections::BTreeMap;

use fastrand::Rng;
use futures::stream::BoxStream;
use futures::{Sink, SinkExt, StreamExt};
use klique::{Choice, Node, Receiver, Writer, closed_scope};

use crate::support::{Census, Token, seeds};

/// Messages of one route must arrive in order. How routes interleave is open.
type Label = (Route, u32);
type Route = u64;

#[derive(Clone)]
struct Message {
    label: Label,
    _token: Token,
}

/// A stream that nothing reads yet, and what the model says is in it.
struct Wire {
    stream: Receiver<Message>,
    expected: Vec<Label>,
}

type Outlet = std::pin::Pin<Box<dyn Sink<Message, Error = klique::SendError<Message>> + Send>>;

struct Builder {
    rng: Rng,
    nodes: Vec<Node>,
    census: Census,
}

impl Builder {
    fn node(&mut self) -> &Node {
        &self.nodes[self.rng.usize(..self.nodes.len())]
    }

    fn stream(&mut self) -> (Outlet, Receiver<Message>) {
        if self.rng.bool() {
            let (sender, receiver) = klique::stream();
            return (Box::pin(sender), receiver);
        }
        let (sender, receiver) = klique::bounded(self.rng.choice([0, 1, 3, 300]).unwrap());
        (Box::pin(sender), receiver)
    }

    /// A process that copies `messages` to a new stream.
    fn process(&mut self, messages: BoxStream<'static, Message>, expected: Vec<Label>) -> Wire {
        let (mut outlet, stream) = self.stream();
        self.node()
            .spawn(async move { outlet.send_all(&mut messages.map(Ok)).await });
        Wire { stream, expected }
    }

    fn source(&mut self) -> Wire {
        let (route, length) = (
            self.rng.u64(..),
            self.rng.choice([0, 1, 9, 40, 700]).unwrap(),
        );
        let labels: Vec<_> = (0..length).map(|n| (route, n)).collect();
        let census = self.census.clone();
        let make = move |label| Message {
            label,
            _token: census.token(),
        };
        self.process(
            futures::stream::iter(labels.clone()).map(make).boxed(),
            labels,
        )
    }

    fn filter(
        &mut self,
        Wire {
            stream,
            mut expected,
        }: Wire,
    ) -> Wire {
        let divisor = self.rng.u32(2..6);
        expected.retain(|label| label.1 % divisor != 0);
        let kept = stream.filter(move |message| std::future::ready(message.label.1 % divisor != 0));
        self.process(kept.boxed(), expected)
    }

    /// Each message visits a server and comes back in a reply.
    fn echo(&mut self, Wire { stream, expected }: Wire) -> Wire {
        let (server, inbox) = klique::stream::<(Message, Writer<Message>)>();
        self.node()
            .spawn(inbox.for_each(|(message, out)| async { out.bind(message) }));
        let replies = stream.then(move |message| server.ask(|out| (message, out)));
        self.process(replies.map(Result::unwrap).boxed(), expected)
    }

    /// Two readers, which give the messages new routes. They write to unbounded streams, since a
    /// bound between branches that meet again could be a real deadlock.
    fn split(&mut self, Wire { stream, expected }: Wire) -> [Wire; 2] {
        let shared = stream.share();
        [shared.clone(), shared].map(|reader| {
            let salt = self.rng.u64(..);
            let reroute = move |(route, n): Label| (route.rotate_left(7) ^ salt, n);
            let (sender, stream) = klique::stream();
            let copy = reader.map(move |message| {
                Ok(Message {
                    label: reroute(message.label),
                    ..message
                })
            });
            self.node().spawn(copy.forward(sender));
            Wire {
                stream,
                expected: expected.iter().copied().map(reroute).collect(),
            }
        })
    }

    fn combine(&mut self, mut first: Wire, mut second: Wire) -> Wire {
        let expected = [first.expected, second.expected].concat();
        let (sender, mut stream) = klique::stream();
        match self.rng.u8(..3) {
            0 => {
                let (merger, output) = klique::merger();
                self.node()
                    .spawn(first.stream.map(Ok).forward(merger.input()));
                merger.add(second.stream);
                stream = output;
            }
            1 => drop(self.node().spawn(async move {
                while let Some(message) = first.stream.next().await {
                    let _ = sender.send(message);
                }
                sender.append(second.stream);
            })),
            _ => drop(self.node().spawn(async move {
                let send = |message| sender.send(message).is_ok();
                while let Ok(true) = Choice::new()
                    .on(&mut first.stream, send)
                    .on(&mut second.stream, send)
                    .await
                {}
            })),
        }
        Wire { stream, expected }
    }

    fn network(&mut self) -> Vec<Wire> {
        let mut wires = vec![self.source()];
        for _ in 0..self.rng.usize(1..16) {
            wires.extend((wires.len() < 2).then(|| self.source()));
            self.rng.shuffle(&mut wires);
            let wire = wires.pop().unwrap();
            match self.rng.u8(..9) {
                0 => wires.extend([wire, self.source()]),
                1 | 2 => wires.push(self.filter(wire)),
                3 => wires.push(self.echo(wire)),
                4 | 5 => wires.extend(self.split(wire)),
                6 | 7 => {
                    let other = wires.pop().unwrap();
                    wires.push(self.combine(wire, other));
                }
                // A reader that gives up early, whose messages must still be dropped.
                _ => {
                    let wanted = self.rng.usize(..30);
                    self.node().spawn(wire.stream.take(wanted).count());
                }
            }
        }
        wires
    }
}

fn by_route(labels: Vec<Label>) -> BTreeMap<Route, Vec<u32>> {
    let mut routes = BTreeMap::<_, Vec<_>>::new();
    labels
        .into_iter()
        .for_each(|(route, n)| routes.entry(route).or_default().push(n));
    routes
}

async fn check_network(seed: u64, census: Census) {
    let node = |index| {
        if seed.is_multiple_of(2) {
            Node::seeded(seed + index)
        } else {
            Node::new()
        }
    };
    let mut builder = Builder {
        rng: Rng::with_seed(seed),
        nodes: (0..=seed % 3).map(node).collect(),
        census,
    };
    let mut readers = Vec::new();
    for Wire { stream, expected } in builder.network() {
        readers.push((
            builder
                .node()
                .spawn(stream.map(|message| message.label).collect()),
            expected,
        ));
    }
    for (received, expected) in readers {
        assert_eq!(
            by_route(received.await.unwrap()),
            by_route(expected),
            "seed {seed}"
        );
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn nothing_is_lost_doubled_reordered_or_leaked() {
    for seed in seeds(300) {
        let census = Census::default();
        let network = check_network(seed, census.clone());
        match seed % 5 {
            // A closed scope must never report these networks.
            0 | 1 => closed_scope(network).await.unwrap(),
            2 => {
                let group = klique::Group::new();
                group.spawn(network);
                group.join().await.unwrap();
            }
            // Goals outside any group take the fastest paths, but cannot be joined.
            _ => {
                klique::spawn(network).await.unwrap();
                let all_dropped = async {
                    while census.alive() > 0 {
                        tokio::task::yield_now().await;
                    }
                };
                let _ = tokio::time::timeout(std::time::Duration::from_secs(60), all_dropped).await;
            }
        }
        assert_eq!(census.alive(), 0, "seed {seed}");
    }
}
