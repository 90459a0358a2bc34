//! Streams with several readers.

use futures::{FutureExt, StreamExt};
use klique::{TrySendError, spawn, stream};

use crate::support::{Census, settle};

#[tokio::test]
async fn every_reader_sees_every_message_from_where_it_was_cloned() {
    let (sender, receiver) = stream();
    let mut first = receiver.share();
    let early = spawn(first.clone().collect::<Vec<_>>());
    (0..1000).for_each(|n| sender.send(n).unwrap());
    assert_eq!(first.next().await, Some(0));
    let late = first.clone();
    drop((sender, first));
    assert_eq!(early.await.unwrap(), Vec::from_iter(0..1000));
    assert_eq!(late.collect::<Vec<_>>().await, Vec::from_iter(1..1000));
}

#[tokio::test]
async fn memory_is_freed_behind_the_slowest() {
    let census = Census::default();
    let (sender, receiver) = stream();
    let mut fast = receiver.share();
    let mut slow = fast.clone();
    for _ in 0..10 {
        sender.send(census.token()).unwrap();
        fast.next().await.unwrap();
    }
    for left in (6..=10).rev() {
        assert_eq!(census.alive(), left);
        slow.next().await.unwrap();
    }
    drop(slow);
    assert_eq!(census.alive(), 0);
}

#[tokio::test]
async fn a_reader_that_stops_listening_holds_up_no_other() {
    let (sender, receiver) = stream();
    let mut distracted = receiver.share();
    let mut attentive = distracted.clone();
    let attentive = spawn(async move { attentive.next().await });
    settle().await;
    assert!(distracted.next().now_or_never().is_none());
    sender.send(1).unwrap();
    assert_eq!(attentive.await.unwrap(), Some(1));
    assert_eq!(distracted.next().await, Some(1));
}

#[tokio::test]
async fn a_bounded_stream_waits_for_its_slowest_reader() {
    let (sender, receiver) = klique::bounded(2);
    let mut slow = receiver.share();
    let fast = spawn(slow.clone().count());
    for n in 0..4 {
        sender.send(n).await.unwrap();
    }
    settle().await;
    assert_eq!(sender.try_send(4), Err(TrySendError::Full(4)));
    assert_eq!(slow.next().await, Some(0));
    sender.send(4).await.unwrap();
    drop((sender, slow));
    assert_eq!(fast.await.unwrap(), 5);
}

#[tokio::test]
async fn every_reader_learns_of_a_failure() {
    let (sender, receiver) = stream::<u8>();
    let reader = receiver.share();
    sender.fail("no signal");
    for mut reader in [reader.clone(), reader] {
        assert_eq!(reader.recv().await.unwrap_err().to_string(), "no signal");
    }
}

#[tokio::test]
async fn a_topic_holds_nothing_back_and_a_subscriber_starts_from_now() {
    let (census, (sender, receiver)) = (Census::default(), klique::bounded(2));
    let topic = receiver.share().topic();
    for n in 0..100 {
        sender.try_send((n, census.token())).unwrap();
        assert_eq!(census.alive(), 0);
    }
    let early = topic.subscribe();
    sender.try_send((100, census.token())).unwrap();
    let late = topic.subscribe();
    sender.try_send((101, census.token())).unwrap();
    assert_eq!((early.len(), late.len()), (2, 1));
    drop(sender);
    for (reader, expected) in [(late, vec![101]), (early, vec![100, 101])] {
        let numbers = reader.map(|(n, _)| n).take(expected.len());
        assert_eq!(numbers.collect::<Vec<_>>().await, expected);
    }
    assert_eq!(topic.subscribe().count().await, 0);
    assert_eq!(census.alive(), 0);
}

#[tokio::test]
async fn a_late_subscriber_skips_what_was_sent_to_a_stream_that_is_joined_on() {
    let ((first, receiver), (second, rest)) = (stream(), stream());
    let idle = receiver.share();
    first.append(rest);
    second.send("before").unwrap();
    let late = idle.topic().subscribe();
    second.send("after").unwrap();
    drop(second);
    assert_eq!(late.collect::<Vec<_>>().await, ["after"]);
    assert_eq!(idle.collect::<Vec<_>>().await, ["before", "after"]);
}

#[tokio::test]
async fn an_urgent_message_overtakes_all_that_no_reader_has_come_to() {
    let (address, inbox) = klique::address(8);
    let mut reader = inbox.share();
    (0..4).for_each(|n| address.try_send(n).unwrap());
    assert_eq!(reader.next().await, Some(0));
    address.send_urgent(9).unwrap();
    drop(address);
    assert_eq!(reader.collect::<Vec<_>>().await, [9, 1, 2, 3]);
}
