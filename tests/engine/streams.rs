//! Streams with one reader: unbounded, bounded, demand-driven, joined and merged.

use std::thread;

use futures::{FutureExt, SinkExt, StreamExt};
use klique::{
    BoundedSender, ErrorKind, Receiver, SendError, TrySendError, Writer, bounded, spawn, stream,
};

use crate::support::{Census, Log, as_goal, block_on, count_polls, crash, settle};

/// Lengths on both sides of a burst and of a batch.
const LENGTHS: [u32; 10] = [0, 1, 7, 8, 9, 17, 255, 256, 257, 5000];

fn filled(messages: impl IntoIterator<Item = u32>) -> Receiver<u32> {
    let (sender, receiver) = stream();
    messages.into_iter().for_each(|n| sender.send(n).unwrap());
    receiver
}

async fn all<T>(receiver: Receiver<T>) -> Vec<T> {
    receiver.collect().await
}

#[tokio::test]
async fn messages_keep_their_order_from_tasks_and_from_goals() {
    for length in LENGTHS {
        let check =
            async move { assert_eq!(all(filled(0..length)).await, Vec::from_iter(0..length)) };
        as_goal(check).await;
        let from_goal = as_goal(async move { filled(0..length) }).await;
        assert_eq!(all(from_goal).await, all(filled(0..length)).await);
    }
}

#[tokio::test]
async fn messages_without_a_size_are_counted() {
    let (sender, receiver) = stream();
    spawn(async move { (0..5000).for_each(|_| sender.send(()).unwrap()) });
    assert_eq!(receiver.count().await, 5000);
}

#[tokio::test]
async fn a_sender_that_moves_to_a_thread_in_mid_burst_keeps_its_order() {
    let (sender, receiver) = stream();
    spawn(async move {
        let send = |range: std::ops::Range<u32>| range.for_each(|n| sender.send(n).unwrap());
        send(0..100);
        thread::scope(|scope| scope.spawn(|| send(100..200)).join().unwrap());
        send(200..300);
        thread::spawn(move || sender.send(300).unwrap())
            .join()
            .unwrap();
    });
    assert_eq!(all(receiver).await, Vec::from_iter(0..=300));
}

#[tokio::test]
async fn a_burst_wakes_its_reader_once() {
    as_goal(async {
        let (sender, receiver) = stream();
        let reader = spawn(count_polls(receiver.count()));
        settle().await;
        (0..500).for_each(|n| sender.send(n).unwrap());
        drop(sender);
        assert_eq!(reader.await.unwrap(), (500, 2));
    })
    .await;
}

#[tokio::test]
async fn a_receiver_can_move_between_goals() {
    let (sender, mut receiver) = stream();
    sender.send(1).unwrap();
    let first = spawn(async move { (receiver.next().await, receiver) });
    let (taken, receiver) = first.await.unwrap();
    let second = tokio::spawn(all(receiver));
    tokio::task::yield_now().await;
    sender.send(2).unwrap();
    drop(sender);
    assert_eq!((taken, second.await.unwrap()), (Some(1), vec![2]));
}

#[tokio::test]
async fn a_failed_send_gives_its_message_back() {
    let (sender, receiver) = stream();
    drop(receiver);
    assert!(sender.is_closed());
    assert_eq!(sender.send(1), Err(SendError(1)));

    let (mut sender, receiver) = bounded(1);
    sender.try_send(1).unwrap();
    assert_eq!(sender.try_send(2), Err(TrySendError::Full(2)));
    let (blocked, ()) = tokio::join!(BoundedSender::send(&sender, 3), async { drop(receiver) });
    assert_eq!(blocked, Err(SendError(3)));
    assert_eq!(sender.try_send(4), Err(TrySendError::Closed(4)));
    assert_eq!(sender.feed(5).await, Err(SendError(5)));
}

#[tokio::test]
async fn closing_keeps_what_was_sent() {
    as_goal(async {
        let (sender, receiver) = stream();
        (0..100).for_each(|n| sender.send(n).unwrap());
        receiver.close();
        sender.closed().await;
        assert_eq!(sender.send(100), Err(SendError(100)));
        assert_eq!(all(receiver).await, Vec::from_iter(0..100));
    })
    .await;
}

#[tokio::test]
async fn closing_the_sink_ends_the_stream() {
    let (mut sender, receiver) = stream();
    sender.feed(1).await.unwrap();
    sender.close().await.unwrap();
    assert_eq!(sender.send(2), Err(SendError(2)));
    assert_eq!(all(receiver).await, [1]);
}

#[tokio::test]
async fn the_reader_learns_why_a_stream_broke_off() {
    let (sender, mut receiver) = stream();
    spawn(async move {
        sender.send(1).unwrap();
        crash("torn")
    });
    assert_eq!(receiver.recv().await.unwrap(), Some(1));
    assert!(
        receiver
            .recv()
            .await
            .unwrap_err()
            .to_string()
            .ends_with("panicked: torn")
    );

    let (sender, mut receiver) = stream::<u8>();
    sender.fail("disk full");
    assert_eq!(receiver.recv().await.unwrap_err().to_string(), "disk full");
    assert_eq!(filled([]).recv().await.unwrap(), None);
}

#[tokio::test]
async fn a_reply_can_be_a_stream() {
    let (requests, mut inbox) = stream::<(u32, Writer<Receiver<u32>>)>();
    spawn(async move {
        while let Some((length, out)) = inbox.next().await {
            out.bind(filled(0..length));
        }
    });
    assert_eq!(
        all(requests.ask(|out| (3, out)).await.unwrap()).await,
        [0, 1, 2]
    );
}

#[tokio::test]
async fn reply_slots_in_a_dead_inbox_fail_promptly() {
    as_goal(async {
        let (requests, inbox) = stream::<Writer<u8>>();
        let replies: Vec<_> = (0..1000).map(|_| requests.ask(|out| out)).collect();
        drop(inbox);
        for reply in replies {
            assert_eq!(reply.await.unwrap_err().kind(), ErrorKind::Abandoned);
        }
        assert_eq!(
            requests.ask(|out| out).await.unwrap_err().kind(),
            ErrorKind::Closed
        );
    })
    .await;
}

#[tokio::test]
async fn reply_slots_that_race_the_death_of_the_inbox_fail_too() {
    for _ in 0..50 {
        let (requests, mut inbox) = stream::<Writer<u8>>();
        let reader = thread::spawn(move || drop(block_on(inbox.next())));
        as_goal(async move {
            let replies: Vec<_> = (0..2000).map(|_| requests.ask(|out| out)).collect();
            for reply in replies {
                reply.await.unwrap_err();
            }
        })
        .await;
        reader.join().unwrap();
    }
}

#[tokio::test]
async fn dropping_a_million_messages_drops_each_once() {
    let census = Census::default();
    let (sender, mut receiver) = stream();
    let tokens = census.clone();
    as_goal(async move { (0..1_000_000).for_each(|_| sender.send(tokens.token()).unwrap()) }).await;
    receiver.next().await.unwrap();
    assert_eq!(census.alive(), 999_999);
    drop(receiver);
    assert_eq!(census.alive(), 0);
}

#[tokio::test]
async fn an_endless_stream_keeps_few_messages() {
    as_goal(async {
        let census = Census::default();
        let (sender, mut receiver) = stream();
        let tokens = census.clone();
        spawn(futures::stream::repeat_with(move || Ok(tokens.token())).forward(sender));
        for _ in 0..200_000 {
            receiver.next().await.unwrap();
            // This uses the reader's quantum up faster than sending does the producer's.
            klique::Var::bound(()).await.unwrap();
            assert!(
                census.alive() <= 4096,
                "{} messages are waiting",
                census.alive()
            );
        }
    })
    .await;
}

#[tokio::test]
async fn a_bounded_stream_holds_exactly_its_capacity() {
    let log = Log::default();
    let (sender, mut receiver) = bounded(3);
    let sent = log.clone();
    spawn(async move {
        for n in 0.. {
            sender.send(n).await?;
            sent.push(n);
        }
        Ok::<_, klique::Error>(())
    });
    for n in 0..600 {
        settle().await;
        assert_eq!(log.entries().len(), n + 3);
        assert_eq!(receiver.next().await, Some(n));
    }
}

#[tokio::test]
async fn a_cancelled_receive_or_reservation_loses_nothing() {
    let (sender, mut receiver) = bounded(1);
    assert!(receiver.next().now_or_never().is_none());
    let permit = sender.reserve().await.unwrap();
    assert!(sender.reserve().now_or_never().is_none());
    drop(permit);
    sender.reserve().await.unwrap().send(1).unwrap();
    assert_eq!(receiver.next().await, Some(1));
}

#[tokio::test]
async fn blocked_senders_go_in_turn_and_one_that_gives_up_passes_its_turn_on() {
    let (merger, mut receiver) = klique::bounded_merger(1);
    let quitter = merger.input();
    quitter.try_send(0).unwrap();
    let mut reservation = Box::pin(quitter.reserve());
    assert!(futures::poll!(&mut reservation).is_pending());
    for n in 1..4 {
        let input = merger.input();
        spawn(async move { input.send(n).await });
    }
    settle().await;
    assert_eq!(receiver.next().await, Some(0));
    assert_eq!(merger.input().try_send(9), Err(TrySendError::Full(9)));
    drop(reservation);
    assert_eq!(receiver.take(3).collect::<Vec<_>>().await, [1, 2, 3]);
}

#[tokio::test]
async fn a_demand_driven_producer_computes_nothing_ahead() {
    let log = Log::default();
    let (sender, mut receiver) = klique::on_demand();
    let computed = log.clone();
    spawn(async move {
        while let Ok(permit) = sender.reserve().await {
            computed.push("one more");
            permit.send(computed.entries().len()).unwrap();
        }
    });
    for asked in 0..5 {
        settle().await;
        assert_eq!(log.entries().len(), asked);
        assert_eq!(receiver.next().await, Some(asked + 1));
    }
}

#[tokio::test]
async fn a_joined_stream_follows_on() {
    let (front, receiver) = stream();
    let (back, rest) = bounded(1);
    let reader = spawn(all(receiver));
    back.send(3).await.unwrap();
    front.send(1).unwrap();
    settle().await;
    front.send(2).unwrap();
    front.append(rest);
    back.send(4).await.unwrap();
    back.append(filled([5]));
    assert_eq!(reader.await.unwrap(), [1, 2, 3, 4, 5]);
}

#[tokio::test]
async fn a_long_chain_of_joins_is_read_and_dropped_without_recursion() {
    let chain = || {
        (0..100_000).fold(filled([7]), |rest, _| {
            let (sender, receiver) = stream();
            sender.append(rest);
            receiver
        })
    };
    assert_eq!(all(chain()).await, [7]);
    drop(chain());
}

#[tokio::test]
async fn a_merger_takes_inputs_while_it_runs_and_ends_after_the_last() {
    let (merger, mut output) = klique::merger();
    let first = merger.input();
    first.send(1).unwrap();
    assert_eq!(output.next().await, Some(1));
    merger.clone().add(futures::stream::iter([2, 2]));
    merger.input().append(filled([3]));
    drop(merger);
    settle().await;
    first.send(4).unwrap();
    assert_eq!(
        output.by_ref().take(4).collect::<Vec<_>>().await,
        [2, 2, 3, 4]
    );
    assert!(output.next().now_or_never().is_none());
    drop(first);
    assert_eq!(output.next().await, None);
}

#[tokio::test]
async fn a_merger_lets_go_of_a_silent_input_when_its_output_is_dropped() {
    let (merger, output) = klique::merger::<u8>();
    let (silent, input) = stream();
    merger.add(input);
    settle().await;
    assert!(!silent.is_closed());
    drop(output);
    settle().await;
    assert!(silent.is_closed());
}

#[tokio::test]
async fn a_sink_send_that_was_given_up_blocks_neither_its_sender_nor_others() {
    let (merger, mut output) = klique::bounded_merger(2);
    let (mut idle, other) = (merger.input(), merger.input());
    [1, 2].into_iter().for_each(|n| other.try_send(n).unwrap());
    assert!(idle.feed(3).now_or_never().is_none());
    assert_eq!(output.by_ref().take(2).count().await, 2);
    assert_eq!((other.try_send(4), idle.try_send(5)), (Ok(()), Ok(())));
    assert_eq!(other.try_send(6), Err(TrySendError::Full(6)));
}

#[tokio::test]
async fn flushing_shows_a_burst_to_other_threads() {
    let count = as_goal(async {
        let (mut sender, receiver) = stream();
        (0..100).for_each(|n| sender.send(n).unwrap());
        sender.flush().await.unwrap();
        thread::spawn(|| receiver.take(100).count().now_or_never())
            .join()
            .unwrap()
    });
    assert_eq!(count.await, Some(100));
}

#[tokio::test]
async fn a_stream_joined_onto_a_mergers_input_passes_its_failure_on() {
    let ((merger, mut output), (sender, rest)) = (klique::merger::<u8>(), stream());
    merger.input().append(rest);
    drop(merger);
    sender.fail("cut");
    assert_eq!(output.recv().await.unwrap_err().to_string(), "cut");
}
