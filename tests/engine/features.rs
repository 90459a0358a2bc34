//! Random pipelines in which the engine's features meet.
//!
//! Each seed draws some of the features. Each of those gives a stage that has to pass every number on
//! exactly once, or a setting for the whole pipeline. Nothing may be lost, doubled, leaked, left
//! hanging or taken for a deadlock.

use std::time::Duration;

use fastrand::Rng;
use futures::{FutureExt, SinkExt, StreamExt};
use klique::{
    Error, ErrorKind, Goal, Group, Node, Nodes, Receiver, Restart, Sender, Writer, address,
    bounded, closed_scope, lower_priority, spawn, stream, supervise_with, var,
};

use crate::recorder::record;
use crate::support::{Census, Token, crash, seeds};

const MOMENT: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Feature {
    Aborts,
    Supervisors,
    Groups,
    Urgent,
    Topics,
    Sinks,
    Permits,
    Timers,
    Threads,
    ThreadGoals,
    Workers,
    // The rest are settings.
    Scopes,
    Nodes,
    Seeded,
    Subscriber,
    Explorer,
}

use Feature::*;

const FEATURES: [Feature; 16] = [
    Aborts,
    Supervisors,
    Groups,
    Urgent,
    Topics,
    Sinks,
    Permits,
    Timers,
    Threads,
    ThreadGoals,
    Workers,
    Scopes,
    Feature::Nodes,
    Seeded,
    Subscriber,
    Explorer,
];

type Message = (u32, Token);
type Input = Receiver<Message>;
type Output = Sender<Message>;

async fn copy(input: Input, output: Output) {
    input.map(Ok).forward(output).await.unwrap();
}

/// A goal that has started, is below its parent, and waits for what will never come.
async fn start_helper(group: &Group) -> (klique::JoinHandle<()>, Writer<()>) {
    let ((never, wait), (started, has_started)) = (var::<()>(), var());
    let helper = lower_priority(1).group(group).spawn(async move {
        started.bind(());
        let _ = wait.await;
    });
    has_started.await.unwrap();
    (helper, never)
}

async fn aborts(mut input: Input, output: Output, mut rng: Rng) {
    while let Some(message) = input.next().await {
        let group = Group::new();
        let (helper, _never) = start_helper(&group).await;
        if rng.bool() {
            group.abort()
        } else {
            helper.abort()
        }
        assert_eq!(helper.await.unwrap_err().kind(), ErrorKind::Aborted);
        output.send(message).unwrap();
    }
}

async fn supervisors(input: Input, output: Output, mut rng: Rng) {
    let mut kept = Vec::new();
    let run = async move |input: &mut Input| {
        kept.push(start_helper(&Group::new()).await.1);
        while let Some(message) = input.next().await {
            output.send(message).unwrap();
            match rng.u8(..8) {
                0 => crash("planned"),
                1 => return Err(Error::new("planned")),
                _ => {}
            }
        }
        kept.clear();
        Ok(())
    };
    let ended = supervise_with(input, Restart::at_most(usize::MAX), run).await;
    assert!(ended.is_ok() || ended.is_err_and(|error| error.to_string().ends_with("planned")));
}

async fn groups(mut input: Input, output: Output) {
    let (service, (echo, inbox)) = (Group::new(), address::<(Message, Writer<Message>)>(2));
    service.spawn(
        service
            .entrance(inbox)
            .for_each(async |(message, reply)| reply.bind(message)),
    );
    let mut replies = Vec::new();
    while let Some(message) = input.next().await {
        replies.push(echo.ask_urgent(|reply| (message, reply)));
    }
    service.drain().await.unwrap();
    for reply in replies {
        output.send(reply.await.unwrap()).unwrap();
    }
}

async fn urgent(mut input: Input, output: Output, mut rng: Rng) {
    let (next, mut inbox) = address(rng.usize(..4));
    spawn(async move {
        while inbox.peek().await.is_some() {
            output.send(inbox.next().await.unwrap()).unwrap();
        }
    });
    while let Some(message) = input.next().await {
        match rng.bool() {
            true => next.send_urgent(message).unwrap(),
            false => next.send(message).await.unwrap(),
        }
    }
}

/// Beside the reader of everything, one subscribes late, and must get just what is sent after that.
async fn topics(mut input: Input, output: Output, mut rng: Rng) {
    let (news, inbox) = address::<Message>(usize::MAX);
    let everything = inbox.share();
    let (topic, mut late, mut expected) = (everything.topic(), None, Vec::new());
    lower_priority(rng.u32(..2)).spawn(everything.map(Ok).forward(output));
    while let Some(message) = input.next().await {
        if late.is_none() && rng.u8(..4) == 0 {
            late = Some(spawn(topic.subscribe().map(|it| it.0).collect::<Vec<_>>()));
        }
        expected.extend(late.is_some().then_some(message.0));
        match rng.bool() {
            true => news.send_urgent(message).unwrap(),
            false => news.send(message).await.unwrap(),
        }
    }
    drop(news);
    if let Some(late) = late {
        assert_eq!(
            sorted(late.await.unwrap()),
            sorted(expected),
            "the late subscriber"
        );
    }
}

async fn sinks(input: Input, output: Output, mut rng: Rng) {
    let ((one, first), (other, second)) = (stream(), bounded(rng.usize(..3)));
    let counts = futures::future::join(spawn(first.count()), spawn(second.count()));
    input
        .map(Ok)
        .forward(output.fanout(one).fanout(other))
        .await
        .unwrap();
    let (first, second) = counts.await;
    assert_eq!(first.unwrap(), second.unwrap());
}

async fn permits(mut input: Input, output: Output, mut rng: Rng) {
    let (next, inbox) = bounded(rng.usize(..3));
    spawn(copy(inbox, output));
    while let Some(message) = input.next().await {
        drop(next.reserve().now_or_never());
        if rng.bool() {
            drop(next.reserve().await);
        }
        next.reserve().await.unwrap().send(message).unwrap();
    }
}

async fn timers(mut input: Input, output: Output, mut rng: Rng) {
    let (next, inbox) = address(1);
    spawn(copy(inbox, output));
    let mut delayed = Vec::new();
    while let Some(message) = input.next().await {
        match rng.u8(..16) {
            0 => delayed.push(next.send_after(MOMENT, message)),
            1 => klique::after(MOMENT)
                .then(|_| next.send(message))
                .await
                .unwrap(),
            _ => next.send(message).await.unwrap(),
        }
    }
    futures::future::try_join_all(delayed).await.unwrap();
}

async fn threads(input: Input, output: Output) {
    let (mut input, output) = (input.outside(), output.outside());
    std::thread::spawn(move || {
        while let Some(message) = input.blocking_recv().unwrap() {
            output.send(message).unwrap();
        }
    });
}

async fn thread_goals(input: Input, output: Output) {
    Goal::new()
        .spawn_thread(|| copy(input, output))
        .await
        .unwrap();
}

/// Some workers give up their receives, and some leave early.
async fn workers(mut input: Input, output: Output, mut rng: Rng, nodes: Option<klique::Nodes>) {
    let (next, inbox) = address(rng.usize(..3));
    spawn(copy(inbox, output));
    for quota in [usize::MAX, rng.usize(..4), rng.usize(..40)] {
        let (mut queue, next, mut rng) = (input.fork(), next.clone(), rng.fork());
        goal_on(nodes.as_ref()).spawn(async move {
            for _ in 0..quota {
                let received = match rng.u8(..4) {
                    0 => queue.next().await,
                    1 => tokio::select! { biased;
                        received = queue.recv() => received.unwrap(),
                        () = klique::yield_now() => continue,
                    },
                    _ => queue.recv().await.unwrap(),
                };
                let Some(message) = received else { break };
                next.send(message).await.unwrap();
            }
            queue.peek().await;
        });
    }
}

fn goal_on(nodes: Option<&klique::Nodes>) -> Goal<'_> {
    nodes.map_or_else(Goal::new, |nodes| Goal::new().nodes(nodes))
}

fn sorted(mut numbers: Vec<u32>) -> Vec<u32> {
    numbers.sort_unstable();
    numbers
}

async fn pipeline(drawn: Vec<Feature>, mut rng: Rng, census: Census) {
    let nodes = drawn.contains(&Feature::Nodes).then(|| Nodes::new(3));
    let (count, (source, mut input)) = (rng.choice([0, 1, 7, 40]).unwrap(), stream());
    (0..count).for_each(|n| source.send((n, census.token())).unwrap());
    drop(source);
    let (stages, mut ends) = (Group::new(), Vec::new());
    for feature in &drawn {
        let ((output, next), rng) = (stream(), rng.fork());
        let stage = match feature {
            Aborts => aborts(input, output, rng).boxed(),
            Supervisors => supervisors(input, output, rng).boxed(),
            Groups => groups(input, output).boxed(),
            Urgent => urgent(input, output, rng).boxed(),
            Topics => topics(input, output, rng).boxed(),
            Sinks => sinks(input, output, rng).boxed(),
            Permits => permits(input, output, rng).boxed(),
            Timers => timers(input, output, rng).boxed(),
            Threads => threads(input, output).boxed(),
            ThreadGoals => thread_goals(input, output).boxed(),
            Workers => workers(input, output, rng, nodes.clone()).boxed(),
            _ => copy(input, output).boxed(),
        };
        let goal = goal_on(nodes.as_ref());
        ends.push(
            if drawn.contains(&Groups) {
                goal.group(&stages)
            } else {
                goal
            }
            .spawn(stage),
        );
        input = next;
    }
    let received: Vec<_> = input.map(|message| message.0).collect().await;
    futures::future::try_join_all(ends).await.unwrap();
    let keeps_order = ![Urgent, Topics, Timers, Workers]
        .iter()
        .any(|it| drawn.contains(it));
    assert_eq!(
        if keeps_order {
            received
        } else {
            sorted(received)
        },
        Vec::from_iter(0..count)
    );
}

async fn check(drawn: Vec<Feature>, seed: u64, census: Census) {
    let is_scoped = drawn.contains(&Scopes);
    let node = if drawn.contains(&Seeded) {
        Node::seeded(seed)
    } else {
        Node::current()
    };
    let body = pipeline(drawn, Rng::with_seed(seed), census);
    match is_scoped {
        true => node.spawn(closed_scope(body)).await.unwrap().unwrap(),
        false => node.spawn(body).await.unwrap(),
    }
}

/// Shows the seed of a test that fails.
struct Case(u64, Vec<Feature>);

impl Drop for Case {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {}, with {:?}", self.0, self.1);
        }
    }
}

#[test]
fn features_do_not_break_each_other() {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    let two_threads = builder.worker_threads(2).enable_time().build().unwrap();
    let one_thread = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .unwrap();
    for seed in seeds(150) {
        let (mut rng, census) = (Rng::with_seed(seed), Census::default());
        let mut drawn = Vec::from_iter(FEATURES.into_iter().filter(|_| rng.u8(..3) == 0));
        rng.shuffle(&mut drawn);
        let _case = Case(seed, drawn.clone());
        // It listens on this thread only.
        let subscriber = drawn.contains(&Subscriber).then(record);
        let run = || check(drawn.clone(), seed, census.clone());
        let runtime = if subscriber.is_some() {
            &one_thread
        } else {
            &two_threads
        };
        if drawn.contains(&Explorer) {
            klique::Explorer::new().series(seed).runs(2).run(run);
        }
        let all_dropped = async {
            run().await;
            while census.alive() > 0 {
                tokio::task::yield_now().await;
            }
        };
        let ended =
            runtime.block_on(async { tokio::time::timeout(60_000 * MOMENT, all_dropped).await });
        assert!(
            ended.is_ok(),
            "it hangs, or {} messages are leaked",
            census.alive()
        );
    }
}
