//! A chat service: one supervised room, a goal for each connection, and a clean shutdown.
//!
//! ```text
//! cargo run --example chat -- 127.0.0.1:7000
//! nc 127.0.0.1 7000
//! ```
//!
//! A client's first line is its name, and `/who` lists the room. The server ends when Enter is
//! pressed on its own terminal.

use std::collections::BTreeMap;
use std::pin::pin;
use std::time::Duration;

use futures::StreamExt;
use klique::{Address, BoundedSender, Error, Goal, Group, Nodes, Receiver, Restart, Writer};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::tcp::OwnedReadHalf;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;

const SECOND: Duration = Duration::from_secs(1);
/// A client that sends a longer line, or stays this many lines behind for a second, is hung up on.
const LONGEST_LINE: u64 = 1024;
const MOST_UNREAD: usize = 256;

enum Request {
    /// The reply is what the member hears from then on.
    Join(String, Writer<Receiver<String>>),
    Say(String),
    Who(Writer<String>),
    Sweep,
}

/// Runs until its inbox is drained. The members' streams end with it.
async fn room(inbox: &mut Receiver<Request>) -> Result<(), Error> {
    let mut members = BTreeMap::<String, BoundedSender<String>>::new();
    while let Some(request) = inbox.recv().await? {
        match request {
            Request::Join(name, reply) if members.get(&name).is_some_and(|it| !it.is_closed()) => {
                reply.fail(format!("{name} is here already"));
            }
            Request::Join(name, reply) => {
                let (member, heard) = klique::bounded(MOST_UNREAD);
                members.insert(name, member);
                reply.bind(heard);
            }
            Request::Say(line) => {
                for (name, member) in std::mem::take(&mut members) {
                    if let Ok(Ok(())) = timeout(SECOND, member.send(line.clone())).await {
                        members.insert(name, member);
                    }
                }
            }
            Request::Who(reply) => {
                let present = members.iter().filter(|(_, member)| !member.is_closed());
                reply.bind(Vec::from_iter(present.map(|(name, _)| name.as_str())).join(", "));
            }
            Request::Sweep => members.retain(|_, member| !member.is_closed()),
        }
    }
    Ok(())
}

type Input = BufReader<OwnedReadHalf>;

async fn read_line(mut input: Input) -> Option<(String, Input)> {
    let (mut line, mut limited) = (String::new(), (&mut input).take(LONGEST_LINE));
    limited.read_line(&mut line).await.ok()?;
    Some((line.strip_suffix('\n')?.trim().to_owned(), input))
}

/// Passes a client's line on, and gives the answer if it has one.
async fn say(room: &Address<Request>, name: &str, text: String) -> Option<String> {
    if text == "/who" {
        // It overtakes the chatter that the room has yet to pass on.
        return room.ask_urgent(Request::Who).await.ok();
    }
    let _closed = room.send(Request::Say(format!("{name}: {text}"))).await;
    None
}

async fn connection(socket: TcpStream, room: Address<Request>) -> Result<(), Error> {
    let (input, mut output) = socket.into_split();
    let lines = futures::stream::unfold(BufReader::new(input), read_line);
    let lines = lines.filter(|line| std::future::ready(!line.is_empty()));
    let mut lines = pin!(lines.take_until(room.closed()));
    let mut show = async |line: String| output.write_all((line + "\n").as_bytes()).await;
    let Some(name) = lines.next().await else {
        return Ok(());
    };
    let join = |reply| Request::Join(name.clone(), reply);
    let mut heard = match room.ask_timeout(5 * SECOND, join).await {
        Ok(heard) => heard,
        Err(refusal) => return show(refusal.to_string()).await.map_err(Error::new),
    };
    // A client goes on hearing while it waits for room, or the two would wait for each other.
    let mut answers = pin!(lines.filter_map(|text| say(&room, &name, text)));
    loop {
        let line = tokio::select! { biased;
            line = heard.next() => line,
            answer = answers.next() => match answer {
                None if room.is_closed() => heard.next().await,
                answer => answer,
            },
        };
        let Some(line) = line else { return Ok(()) };
        show(line).await.map_err(Error::new)?;
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let place = std::env::args().nth(1).unwrap_or("127.0.0.1:7000".into());
    let listener = TcpListener::bind(place).await?;
    println!("chatting at {}; Enter stops", listener.local_addr()?);
    let (press, mut enter) = klique::var();
    std::thread::spawn(|| press.bind(std::io::stdin().lines().next()));

    let (service, nodes) = (Group::new(), Nodes::per_core());
    let (address, inbox) = klique::address(1024);
    let policy = Restart::at_most(5)
        .within(60 * SECOND)
        .backoff(SECOND / 10, 5 * SECOND);
    let inbox = service.entrance(inbox);
    service.spawn(klique::supervise_with(inbox, policy, room));
    address.send_every(10 * SECOND, || Request::Sweep);

    loop {
        tokio::select! { biased;
            _ = &mut enter => break,
            failure = service.failed() => return Err(failure.into()),
            accepted = listener.accept() => {
                let goal = Goal::new().name("connection").group(&service).nodes(&nodes);
                goal.spawn(connection(accepted?.0, address.clone()));
            }
        }
    }
    // What has been said is still delivered, unless a client will not take it.
    Ok(timeout(5 * SECOND, service.drain()).await??)
}

#[cfg(test)]
#[path = "../tests/examples/chat.rs"]
mod tests;
