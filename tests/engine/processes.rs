//! The `Process` trait, and restarts.

use std::time::Duration;

use futures::StreamExt;
use klique::{
    Error, ErrorKind, Group, Process, Receiver, Restart, Sender, Var, Writer, spawn, stream,
    supervise,
};
use tokio::time::{Instant, sleep};

use crate::support::{Log, crash, settle};

enum Order {
    Count,
    Crash,
    Fail,
    Stop,
}

type Request = (Order, Writer<u32>);

#[derive(Default)]
struct Counter(u32);

#[klique::async_trait]
impl Process for Counter {
    type Message = Request;

    async fn run(&mut self, inbox: &mut Receiver<Request>) -> Result<(), Error> {
        while let Some((order, out)) = inbox.next().await {
            self.0 += 1;
            match order {
                Order::Count => out.bind(self.0),
                Order::Crash => crash("miscounted"),
                Order::Fail => return Err(Error::new("tired")),
                Order::Stop => break,
            }
        }
        Ok(())
    }

    fn name(&self) -> &'static str {
        "counter"
    }
}

fn order(counter: &Sender<Request>, order: Order) -> Var<u32> {
    counter.ask(|out| (order, out))
}

#[tokio::test]
async fn a_process_can_be_a_trait_object() {
    let process: Box<dyn Process<Message = Request>> = Box::new(Counter(10));
    let (counter, inbox) = stream();
    let ended = klique::start(process, inbox);
    assert_eq!(order(&counter, Order::Count).await.unwrap(), 11);
    assert_eq!(klique::suspended().await[0].name(), "counter");
    drop(counter);
    ended.await.unwrap().unwrap();
}

#[tokio::test]
async fn a_restart_keeps_the_inbox_and_resets_the_state() {
    let (counter, inbox) = stream();
    let supervisor = supervise(inbox, Restart::at_most(2), Counter::default);
    let (_goal, line) = (klique::Goal::new().name("till").spawn(supervisor), line!());
    let orders = [
        Order::Count,
        Order::Crash,
        Order::Count,
        Order::Count,
        Order::Fail,
        Order::Count,
    ];
    let replies = futures::future::join_all(orders.map(|next| order(&counter, next))).await;
    let counts: Vec<_> = replies.iter().map(|reply| reply.clone().ok()).collect();
    assert_eq!(counts, [Some(1), None, Some(1), Some(2), None, Some(1)]);
    let text = replies[1].clone().unwrap_err().to_string();
    let start = format!(
        "process `counter` in goal `till` (spawned at {}:{line}:",
        file!()
    );
    assert!(
        text.starts_with(&start) && text.ends_with(") panicked: miscounted"),
        "{text}"
    );
}

#[tokio::test]
async fn giving_up_tells_the_inbox_and_the_group_why() {
    let (group, (counter, inbox)) = (Group::new(), stream());
    let ended = group.spawn(supervise(inbox, Restart::at_most(1), Counter::default));
    let [_, _, stranded] =
        [Order::Crash, Order::Fail, Order::Count].map(|next| order(&counter, next));
    assert_eq!(stranded.await.unwrap_err().to_string(), "tired");
    assert_eq!(ended.await.unwrap().unwrap_err().to_string(), "tired");
    assert_eq!(group.join().await.unwrap_err().kind(), ErrorKind::Failed);
}

#[tokio::test]
async fn neither_a_clean_stop_nor_an_abort_is_restarted() {
    let (group, starts) = (Group::new(), Log::default());
    let [stopped, _aborted] = ["stopped", "aborted"].map(|name| {
        let ((counter, inbox), starts) = (stream(), starts.clone());
        group.spawn(supervise(inbox, Restart::at_most(9), move || {
            starts.push(name);
            Counter::default()
        }));
        counter
    });
    order(&stopped, Order::Stop).await.unwrap_err();
    settle().await;
    assert!(stopped.is_closed());
    group.abort();
    group.join().await.unwrap_err();
    assert_eq!(starts.entries(), ["stopped", "aborted"]);
}

#[tokio::test(start_paused = true)]
async fn old_restarts_are_forgiven_and_each_waits_its_pause() {
    let (minute, second) = (Duration::from_secs(60), Duration::from_secs(1));
    let (counter, inbox) = stream();
    let policy = Restart::at_most(1).within(minute).after(second);
    spawn(supervise(inbox, policy, Counter::default));
    for _ in 0..3 {
        sleep(2 * minute).await;
        order(&counter, Order::Fail).await.unwrap_err();
        let failed = Instant::now();
        assert_eq!(order(&counter, Order::Count).await.unwrap(), 1);
        assert_eq!(failed.elapsed(), second);
    }
    order(&counter, Order::Fail).await.unwrap_err();
    assert_eq!(
        order(&counter, Order::Count).await.unwrap_err().kind(),
        ErrorKind::Closed
    );
}
