//! Batches, biased locks, forced yields and locks must change nothing that a program can observe.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use futures::{FutureExt, StreamExt};
use klique::{Choice, Goal, Node, Receiver, SharedReceiver, Var, bounded, spawn, stream, var};

use crate::support::{Census, Log, as_goal, block_on, crash, settle};

const MANY: u32 = 5000;
const FAR_TOO_LONG: Duration = Duration::from_secs(60);

fn queued(count: u32) -> (klique::Sender<u32>, Receiver<u32>) {
    let (sender, receiver) = stream();
    (0..count).for_each(|n| sender.send(n).unwrap());
    (sender, receiver)
}

async fn in_goal_and_task<F: Future<Output = ()> + Send + 'static>(test: fn() -> F) {
    as_goal(test()).await;
    tokio::spawn(test()).await.unwrap();
}

#[tokio::test]
async fn a_queued_control_message_is_never_overtaken() {
    macro_rules! check {
        ($select:path, $($biased:tt)*) => {
            in_goal_and_task(|| async {
                let ((orders, mut control), (_open, mut data)) = (stream(), queued(MANY));
                let mut waiting = false;
                loop {
                    $select! { $($biased)*
                        _ = control.next() => waiting = false,
                        n = data.next() => {
                            assert!(!waiting, "{n:?} overtook");
                            if n == Some(MANY - 1) { break }
                            waiting = n.unwrap() % 3 == 0 && orders.send(()).is_ok();
                        }
                    }
                }
            })
            .await
        };
    }
    check!(tokio::select, biased;);
    check!(futures::select_biased,);
}

#[tokio::test]
async fn a_stream_with_messages_never_looks_empty() {
    in_goal_and_task(|| async {
        let (_open, mut plain) = queued(3 * MANY);
        let mut shared = queued(MANY).1.share();
        for n in 0..MANY {
            assert_eq!(plain.next().now_or_never(), Some(Some(n)));
            assert_eq!(shared.next().now_or_never(), Some(Some(n)));
            assert!(Var::bound(n).now_or_never().is_some());
        }
        for _ in 0..2 * MANY {
            tokio::select! { biased;
                _ = plain.next() => {}
                () = std::future::ready(()) => panic!("it looked empty"),
            }
        }
    })
    .await;
}

#[tokio::test]
async fn a_goals_future_is_dropped_before_its_result_is_seen() {
    struct Witness(Arc<Mutex<Option<klique::JoinHandle<()>>>>, Log);

    impl Drop for Witness {
        fn drop(&mut self) {
            let handle = self.0.lock().unwrap();
            self.1.push(handle.as_ref().unwrap().is_finished());
        }
    }

    let (handle, log) = (Arc::new(Mutex::new(None)), Log::default());
    let witness = Witness(handle.clone(), log.clone());
    *handle.lock().unwrap() = Some(spawn(std::future::poll_fn(move |_| {
        let _held = &witness;
        std::task::Poll::Ready(())
    })));
    settle().await;
    assert_eq!(log.entries(), ["false"]);
    assert!(handle.lock().unwrap().as_ref().unwrap().is_finished());
}

#[tokio::test]
async fn a_thread_sees_every_message_while_its_sender_is_still_in_the_poll() {
    for count in [1, 9, 100, 3000] {
        as_goal(async move {
            let ((sender, mut receiver), (seen, news)) = (queued(count), mpsc::channel());
            thread::spawn(move || {
                while let Some(n) = receiver.blocking_recv().unwrap() {
                    seen.send(n).unwrap();
                }
            });
            for n in 0..2 * count {
                if n >= count {
                    sender.send(n).unwrap();
                }
                assert_eq!(news.recv_timeout(FAR_TOO_LONG), Ok(n));
            }
        })
        .await;
    }
}

#[tokio::test]
async fn a_thread_gets_room_while_the_receiver_is_still_in_the_poll() {
    as_goal(async {
        let ((sender, mut receiver), (sent, news)) = (bounded(100), mpsc::channel());
        (0..100).for_each(|n| sender.try_send(n).unwrap());
        assert_eq!(receiver.next().await, Some(0));
        thread::spawn(move || {
            (100..200).for_each(|n| sent.send(sender.blocking_send(n).map(|()| n)).unwrap());
        });
        for n in 1..100 {
            assert_eq!(news.recv_timeout(FAR_TOO_LONG), Ok(Ok(99 + n)));
            assert_eq!(receiver.try_recv().unwrap(), n);
        }
        assert_eq!(news.recv_timeout(FAR_TOO_LONG), Ok(Ok(199)));
    })
    .await;
}

#[test]
fn one_seed_gives_one_schedule_with_timers() {
    let trace = || {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_time().start_paused(true).build().unwrap();
        let race = async {
            let ((log, entries), second) = (klique::merger(), Duration::from_secs(1));
            let dots = tokio::time::sleep(2 * second).map(|()| futures::stream::iter(['.'; 2000]));
            log.add(dots.flatten_stream());
            let mark = klique::after(second).then(move |_| klique::after(second));
            log.add(mark.map(|_| '!').into_stream());
            drop(log);
            entries.collect::<String>().await.find('!')
        };
        runtime.block_on(async { Node::seeded(7).spawn(race).await.unwrap() })
    };
    assert_eq!(BTreeSet::from_iter((0..10).map(|_| trace())).len(), 1);
}

#[tokio::test]
async fn a_timer_goes_with_its_readers_and_works_from_a_thread() {
    let timers = Vec::from_iter((0..10).map(|_| klique::after(FAR_TOO_LONG)));
    let metrics = tokio::runtime::Handle::current().metrics();
    tokio::task::yield_now().await;
    drop(timers);
    tokio::task::yield_now().await;
    assert_eq!(metrics.num_alive_tasks(), 0);
    let soon = klique::after(Duration::from_millis(2));
    let waited =
        tokio::task::spawn_blocking(|| (soon.clone().blocking_wait(), soon.blocking_wait()));
    assert!(matches!(waited.await.unwrap(), (Ok(()), Ok(()))));
}

#[tokio::test]
async fn a_goal_on_a_tokio_channel_is_not_passed_by_lower_ones() {
    let (log, (sender, mut receiver)) = (Log::default(), tokio::sync::mpsc::unbounded_channel());
    (0..MANY).for_each(|n| sender.send(n).unwrap());
    drop(sender);
    let done = log.goal("high");
    Goal::new().priority(9).spawn(async move {
        while receiver.recv().await.is_some() {}
        done.await;
    });
    Goal::new().priority(1).spawn(log.goal("low"));
    settle().await;
    assert_eq!(log.entries(), ["high", "low"]);
}

/// Runs a hook whenever it is cloned or dropped.
struct Meddler(Arc<dyn Fn() + Send + Sync>);

impl Clone for Meddler {
    fn clone(&self) -> Self {
        self.0();
        Self(self.0.clone())
    }
}

impl Drop for Meddler {
    fn drop(&mut self) {
        self.0();
    }
}

#[test]
fn a_clone_a_guard_or_a_drop_may_use_the_same_stream_or_variable() {
    let (sender, receiver) = stream();
    let mut first: SharedReceiver<Meddler> = receiver.share();
    let (mut second, topic) = (first.clone(), first.topic());
    let meddle = Arc::new(move || drop(topic.subscribe()));
    (0..2).for_each(|_| sender.send(Meddler(meddle.clone())).unwrap());
    let guard = |_: &Meddler| second.clone().len() == 2;
    block_on(Choice::new().when(&mut first, guard, drop)).unwrap();
    assert!(second.blocking_recv().unwrap().is_some());
    drop((first, second));
    assert_eq!(Arc::strong_count(&meddle), 1);

    let (writer, value) = var::<Meddler>();
    let sibling = Arc::new(Mutex::new(Some(value.clone())));
    let hook = sibling.clone();
    writer.bind(Meddler(Arc::new(move || {
        let another = hook.lock().unwrap().clone();
        drop(another);
    })));
    drop(value.blocking_wait().unwrap());
    let last = sibling.lock().unwrap().take();
    assert!(last.unwrap().blocking_wait().is_ok());
}

#[tokio::test]
async fn a_guard_that_panics_leaves_a_shared_message_to_the_others() {
    let (census, (sender, receiver)) = (Census::default(), stream());
    let mut careful = receiver.share();
    let mut reckless = careful.clone();
    sender.send(census.token()).unwrap();
    let choice = spawn(async move {
        Choice::new()
            .when(&mut reckless, |_| crash("guard"), drop)
            .await
    });
    choice.await.unwrap_err();
    assert!(careful.next().await.is_some());
    assert_eq!(census.alive(), 0);
}
