//! Addresses: requests, the urgent lane, timers and names.

use std::thread;
use std::time::Duration;

use futures::{FutureExt, StreamExt};
use klique::{
    Address, ErrorKind, Group, SendError, TryRecvError, TrySendError, Writer, address, spawn,
};
use tokio::time::{Instant, sleep};

use crate::support::{as_goal, crash, settle};

const SECOND: Duration = Duration::from_secs(1);

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn tasks_goals_and_threads_ask_one_process_which_ends_with_the_last_address() {
    let (adder, inbox) = address::<(u32, Writer<u32>)>(2);
    let served = spawn(inbox.map(|(n, reply)| reply.bind(n + 1)).count());
    let ask = |adder: Address<_>| async move { adder.ask(|reply| (1, reply)).await.unwrap() };
    let (task, goal) = (tokio::spawn(ask(adder.clone())), spawn(ask(adder.clone())));
    let weak = adder.downgrade();
    let blocked = thread::spawn(move || adder.blocking_ask(|reply| (2, reply)).unwrap());
    assert_eq!((task.await.unwrap(), goal.await.unwrap()), (2, 2));
    assert_eq!((served.await.unwrap(), blocked.join().unwrap()), (3, 3));
    assert!(weak.upgrade().is_none());
}

#[tokio::test]
async fn an_urgent_message_overtakes_a_full_inbox_and_a_fetched_batch() {
    as_goal(async {
        let (process, mut inbox) = address(600);
        (0..600).for_each(|n| process.try_send(n).unwrap());
        assert_eq!(inbox.next().await, Some(0));
        process.try_send(600).unwrap();
        assert_eq!(inbox.peek().await, Some(&1));
        process.send_urgent(-1).unwrap();
        assert_eq!(inbox.peek().await, Some(&-1));
        process.send_urgent(-2).unwrap();
        assert_eq!(inbox.len(), 602);
        assert_eq!(
            (inbox.next().await, inbox.next().await),
            (Some(-1), Some(-2))
        );
        assert_eq!(process.try_send(601), Err(TrySendError::Full(601)));
        inbox.close();
        assert_eq!(process.send_urgent(-3), Err(SendError(-3)));
        assert_eq!(inbox.collect::<Vec<_>>().await, Vec::from_iter(1..=600));
    })
    .await;
}

#[tokio::test]
async fn an_urgent_request_wakes_its_process_or_fails_with_the_inbox() {
    let (process, mut inbox) = address::<Writer<u8>>(0);
    let served = spawn(async move {
        inbox.next().await.unwrap().bind(1);
        inbox
    });
    settle().await;
    assert_eq!(process.ask_urgent(|reply| reply).await.unwrap(), 1);
    let stranded = process.ask_urgent(|reply| reply);
    drop(served.await);
    assert_eq!(stranded.await.unwrap_err().kind(), ErrorKind::Abandoned);
}

#[tokio::test(start_paused = true)]
async fn a_timeout_covers_room_and_reply_and_the_process_learns_of_it() {
    let (process, mut inbox) = address::<Writer<()>>(1);
    for _ in 0..2 {
        let started = Instant::now();
        let error = process
            .ask_timeout(SECOND, |reply| reply)
            .await
            .unwrap_err();
        assert_eq!(
            (error.kind(), started.elapsed()),
            (ErrorKind::TimedOut, SECOND)
        );
        assert_eq!(process.len(), 1);
    }
    assert!(!inbox.next().await.unwrap().is_wanted());

    let started = Instant::now();
    let gave_up = spawn(async move { inbox.next().await.unwrap().closed().await });
    process
        .ask_timeout(SECOND, |reply| reply)
        .await
        .unwrap_err();
    gave_up.await.unwrap();
    assert_eq!(started.elapsed(), SECOND);
}

#[tokio::test(start_paused = true)]
async fn ticks_and_a_weak_self_address_keep_no_process_alive() {
    let (group, (process, inbox)) = (Group::new(), address(8));
    let myself = process.downgrade();
    let received = group.spawn(async move {
        let strong = myself.upgrade().unwrap();
        strong.send_every(2 * SECOND, || "tick");
        strong.send_after(3 * SECOND, "once");
        strong.send_after(SECOND, "cancelled").abort();
        strong.send_after(1000 * SECOND, "too late");
        drop(strong);
        (inbox.collect::<Vec<_>>().await, myself)
    });
    let started = Instant::now();
    sleep(5 * SECOND).await;
    drop(process);
    group.join().await.unwrap();
    assert_eq!(started.elapsed(), 5 * SECOND);
    assert_eq!(received.await.unwrap().0, ["tick", "once", "tick"]);
}

#[tokio::test]
async fn a_name_belongs_to_one_live_address_of_one_runtime() {
    let ((first, inbox), (second, _inbox)) = (address::<u8>(1), address::<u8>(1));
    first.register("store").unwrap();
    first.register("store").unwrap();
    assert_eq!(
        second.register("store").unwrap_err().kind(),
        ErrorKind::NameTaken
    );
    let found = as_goal(async { Address::<u8>::lookup("store") }).await;
    assert_eq!(found.as_ref(), Some(&first));
    assert_eq!(Address::<u16>::lookup("store"), None);
    let elsewhere = thread::spawn(|| {
        let runtime = tokio::runtime::Builder::new_current_thread().build();
        runtime
            .unwrap()
            .block_on(async { Address::<u8>::lookup("store") })
    });
    assert_eq!(elsewhere.join().unwrap(), None);

    drop(inbox);
    assert_eq!(Address::<u8>::lookup("store"), None);
    second.register("store").unwrap();
    for n in 0..1000 {
        address::<u8>(1).0.register(n.to_string()).unwrap();
    }
    assert_eq!(Address::<u8>::lookup("store"), Some(second));
}

#[tokio::test]
async fn a_client_that_dies_does_not_fail_the_inbox() {
    for panics in [false, true] {
        let ((process, mut inbox), (merger, mut merged)) = (address::<u8>(1), klique::merger());
        let (idle, mut never_asked) = klique::merger::<u8>();
        let client = spawn(async move {
            let input = merger.input();
            let _held = (process, merger, idle, input.ask(|reply: Writer<()>| reply));
            if panics {
                crash("client");
            }
            std::future::pending::<()>().await;
        });
        settle().await;
        client.abort();
        client.await.unwrap_err();
        assert_eq!(inbox.recv().await.unwrap(), None);
        assert_eq!(never_asked.recv().await.unwrap(), None);
        assert!(merged.recv().await.unwrap().is_some());
        // An input is a producer, whether or not it asks.
        assert_eq!(merged.recv().await.is_err(), panics);
    }
}

#[tokio::test]
async fn the_length_counts_each_unread_message_and_the_usual_calls_agree() {
    for capacity in [1000, usize::MAX] {
        let (process, mut inbox) = address(capacity);
        assert!(matches!(inbox.try_recv(), Err(TryRecvError::Empty)));
        (0..1000).for_each(|n| process.try_send(n).unwrap());
        assert_eq!(inbox.try_recv().unwrap(), 0);
        assert_eq!((process.len(), inbox.len()), (999, 999));
        let mut many = Vec::new();
        assert_eq!(inbox.recv_many(&mut many, 0).await.unwrap(), 0);
        assert_eq!(inbox.recv_many(&mut many, 700).await.unwrap(), 700);
        assert_eq!(process.len(), 299);
        assert_eq!(inbox.recv_many(&mut many, 700).await.unwrap(), 299);
        assert_eq!(many, Vec::from_iter(1..1000));
        assert!(process.is_empty() && inbox.peek().now_or_never().is_none());
        drop(process);
        assert!(matches!(inbox.try_recv(), Err(TryRecvError::Ended)));
        assert_eq!(inbox.recv_many(&mut many, 1).await.unwrap(), 0);
        assert!(futures::stream::FusedStream::is_terminated(&inbox));
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_bound_is_exact_among_tasks_nodes_and_threads() {
    const EACH: usize = 3000;
    for capacity in [1, 7, 300] {
        let (process, mut inbox) = address(capacity);
        let send = |from: usize, process: Address<_>| async move {
            for n in 0..EACH {
                process.send((from, n)).await.unwrap();
                assert!(process.len() <= capacity);
            }
        };
        spawn(send(0, process.clone()));
        klique::Node::new().spawn(send(1, process.clone()));
        tokio::spawn(send(2, process.clone()));
        thread::spawn(move || (0..EACH).for_each(|n| process.blocking_send((3, n)).unwrap()));
        let counts = as_goal(async move {
            let mut expected = [0; 4];
            while let Some((from, n)) = inbox.next().await {
                assert_eq!(n, expected[from]);
                expected[from] += 1;
            }
            expected
        });
        assert_eq!(counts.await, [EACH; 4]);
    }
}
