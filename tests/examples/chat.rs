//! The tests of `examples/chat.rs`, which includes this file.

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};

use super::{Address, Group, MOST_UNREAD, Request, connection, room};

struct Client {
    heard: Lines<BufReader<OwnedReadHalf>>,
    output: OwnedWriteHalf,
}

impl Client {
    async fn join(service: &Group, room: &Address<Request>, name: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let socket = TcpStream::connect(listener.local_addr().unwrap()).await;
        service.spawn(connection(listener.accept().await.unwrap().0, room.clone()));
        let (input, output) = socket.unwrap().into_split();
        let heard = BufReader::new(input).lines();
        let mut client = Self { heard, output };
        client.say(&format!("{name}\n/who\n")).await;
        client
    }

    async fn say(&mut self, text: &str) {
        self.output.write_all(text.as_bytes()).await.unwrap();
    }

    async fn hear(&mut self) -> Option<String> {
        self.heard.next_line().await.unwrap()
    }
}

#[tokio::test]
async fn members_hear_a_whole_burst_and_the_service_then_drains() {
    let (service, (address, inbox)) = (Group::new(), klique::address(4 * MOST_UNREAD));
    let mut inbox = service.entrance(inbox);
    service.spawn(async move { room(&mut inbox).await });

    let mut ann = Client::join(&service, &address, "ann").await;
    assert_eq!(ann.hear().await.unwrap(), "ann");
    let mut bob = Client::join(&service, &address, "\nbob").await;
    assert_eq!(bob.hear().await.unwrap(), "ann, bob");
    let mut twin = Client::join(&service, &address, "ann").await;
    assert_eq!(twin.hear().await.unwrap(), "ann is here already");

    let burst = 0..8 * MOST_UNREAD;
    let text = String::from_iter(burst.clone().map(|n| format!("{n}\n")));
    ann.say(&text).await;
    for line in burst.map(|n| Some(format!("ann: {n}"))) {
        assert_eq!((ann.hear().await, bob.hear().await), (line.clone(), line));
    }

    service.drain().await.unwrap();
    assert_eq!((ann.hear().await, bob.hear().await), (None, None));
}
