//! Processes served under a name.

use futures::StreamExt;
use futures::future::join_all;
use klique::lights::{self, Event};
use klique::nats::{ErrorKind, IncomingSlots, Message, OutgoingSlots};
use klique::{Receiver, Writer};

use crate::{Machine, Server, in_time};

/// Asks how many messages came before this one, and for its text twice over.
pub struct Count(String, Writer<u64>, Writer<String>);

impl Message for Count {
    const KIND: &'static str = "count 1";
    type Body = String;

    fn pack(self, slots: &mut OutgoingSlots) -> String {
        slots.keep(self.1);
        slots.keep(self.2);
        self.0
    }

    fn unpack(text: String, slots: &mut IncomingSlots) -> Self {
        Self(text, slots.make(), slots.make())
    }
}

pub async fn counter(inbox: Receiver<Count>) {
    let mut inbox = inbox.zip(futures::stream::iter(0..));
    while let Some((Count(text, earlier, twice), count)) = inbox.next().await {
        match text.as_str() {
            "refuse" => earlier.fail("not today"),
            "quit" => return,
            _ => earlier.bind(count),
        }
        twice.bind(text.repeat(2));
    }
}

pub fn count(
    process: &klique::Sender<Count>,
    text: &str,
) -> (klique::Var<u64>, klique::Var<String>) {
    let (twice, doubled) = klique::var();
    (
        process.ask(|earlier| Count(text.to_owned(), earlier, twice)),
        doubled,
    )
}

async fn served_counter(server: &Server) -> klique::Sender<Count> {
    klique::spawn(counter(
        Machine::on(server)
            .await
            .cluster
            .serve("counter")
            .await
            .unwrap(),
    ));
    Machine::on(server)
        .await
        .cluster
        .reach("counter")
        .await
        .unwrap()
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn the_contest_example_plays_across_machines() {
    let server = Server::start();
    let (host, guest) = (Machine::on(&server).await, Machine::on(&server).await);
    klique::spawn(lights::game(host.cluster.serve("lo:game").await.unwrap()));
    let events = guest.cluster.reach::<Event>("lo:game").await.unwrap();
    let clicks = [(0, 4), (2, 2), (5, 0), (4, 2)]
        .map(|(row, col)| events.ask(|out| Event::click(row, col, out)));
    drop(events);
    let replies = in_time(join_all(clicks))
        .await
        .into_iter()
        .map(|reply| reply.unwrap().ok().map(|f| f.to_string()));
    assert_eq!(
        replies.collect::<Vec<_>>(),
        [
            Some("[reset(0,3),reset(0,4),reset(1,4)]".to_owned()),
            Some("[reset(1,2),reset(2,1),reset(2,2),reset(2,3),reset(3,2)]".to_owned()),
            None,
            Some("[set(3,2),reset(4,1),reset(4,2),reset(4,3)]".to_owned()),
        ]
    );
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn each_message_counts_once_and_in_order_through_server_restarts() {
    let mut server = Server::with_config("max_payload: 8192");
    let process = served_counter(&server).await;
    let replies: Vec<_> = (0..20_000)
        .map(|number| count(&process, &number.to_string()))
        .collect();
    for (number, (earlier, twice)) in (0..).zip(replies) {
        assert_eq!(in_time(earlier).await.unwrap(), number);
        assert_eq!(in_time(twice).await.unwrap(), format!("{number}{number}"));
        if number == 1000 || number == 9000 {
            server.restart();
        }
    }
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_full_inbox_makes_the_client_wait() {
    let server = Server::start();
    let inbox = Machine::on(&server)
        .await
        .cluster
        .serve("late")
        .await
        .unwrap();
    let process = Machine::on(&server)
        .await
        .cluster
        .reach("late")
        .await
        .unwrap();
    let replies: Vec<_> = (0..3000).map(|_| count(&process, "").0).collect();
    // Longer than a client bears with a process that is out of reach.
    tokio::time::sleep(std::time::Duration::from_secs(6)).await;
    klique::spawn(counter(inbox));
    assert!(
        in_time(join_all(replies))
            .await
            .into_iter()
            .map(Result::unwrap)
            .eq(0..3000)
    );
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn one_failure_leaves_the_stream_working() {
    let server = Server::with_config("max_payload: 8192");
    let process = served_counter(&server).await;
    let refused = count(&process, "refuse").0;
    let too_large = count(&process, &"x".repeat(9000)).0;
    let (fits, reply_too_large) = count(&process, &"x".repeat(5000));
    assert!(
        in_time(refused)
            .await
            .unwrap_err()
            .to_string()
            .contains("not today")
    );
    assert!(
        too_large
            .await
            .unwrap_err()
            .to_string()
            .contains("max_payload of 8192")
    );
    assert!(
        reply_too_large
            .await
            .unwrap_err()
            .to_string()
            .contains("the reply is a message over")
    );
    assert_eq!(
        (fits.await.unwrap(), count(&process, "").0.await.unwrap()),
        (1, 2)
    );
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn slots_fail_when_the_process_ends_or_goes_out_of_reach() {
    let mut server = Server::start();
    let process = served_counter(&server).await;
    let (last, unread) = (count(&process, "quit").0, count(&process, "").0);
    assert!(in_time(last).await.is_err() && in_time(unread).await.is_err());
    in_time(process.closed()).await;

    let process = served_counter(&server).await;
    server.kill();
    let error = in_time(count(&process, "").0).await.unwrap_err();
    assert!(
        error
            .to_string()
            .contains("cannot reach the process counter"),
        "{error}"
    );
    assert!(process.is_closed());
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_wrong_name_or_kind_is_an_error() {
    let server = Server::start();
    let cluster = Machine::on(&server).await.cluster;
    let _inbox = cluster.serve::<Count>("counter").await.unwrap();
    for (name, kind) in [
        ("a.>", ErrorKind::Usage),
        ("counter", ErrorKind::Protocol),
        ("nobody", ErrorKind::NobodyThere),
    ] {
        assert_eq!(
            cluster.reach::<Event>(name).await.unwrap_err().kind(),
            kind,
            "{name}"
        );
    }
}
