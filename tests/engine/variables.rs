//! Write-once variables.

use std::{io, thread};

use futures::FutureExt;
use klique::{ErrorKind, SendError, Var, spawn, var};

use crate::support::{Census, as_goal, block_on, count_polls, crash, settle};

#[tokio::test]
async fn a_reader_is_polled_once_to_wait_and_once_to_read() {
    as_goal(async {
        let (writer, value) = var();
        let reader = spawn(count_polls(value));
        settle().await;
        writer.bind(7);
        let (value, polls) = reader.await.unwrap();
        assert_eq!((value.unwrap(), polls), (7, 2));
    })
    .await;
}

#[tokio::test]
async fn every_reader_gets_the_value_whenever_it_was_cloned() {
    let (writer, first) = var();
    let waiting: Vec<_> = (0..100).map(|_| spawn(first.clone())).collect();
    settle().await;
    writer.bind("yes".to_owned());
    let late = first.clone();
    drop(first);
    for reader in waiting {
        assert_eq!(reader.await.unwrap().unwrap(), "yes");
    }
    assert_eq!(late.await.unwrap(), "yes");
}

#[tokio::test]
async fn cloning_a_waiting_reader_keeps_it_waiting() {
    let (writer, mut first) = var();
    let (hand, second) = var();
    let reader = spawn(async move {
        assert!(futures::poll!(&mut first).is_pending());
        hand.bind(first.clone());
        first.await
    });
    let second = second.await.unwrap();
    writer.bind(3);
    assert_eq!(
        (reader.await.unwrap().unwrap(), second.await.unwrap()),
        (3, 3)
    );
}

#[test]
fn the_value_is_dropped_once_in_every_order() {
    #[derive(Clone, Copy)]
    enum Act {
        Bind,
        DropFirst,
        ReadSecond,
        DropThird,
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let mut acts = [Act::Bind, Act::DropFirst, Act::ReadSecond, Act::DropThird];
        rng.shuffle(&mut acts);
        let census = Census::default();
        let (writer, first) = var();
        let mut readers = [Some(first.clone()), Some(first.clone()), Some(first)];
        rng.shuffle(&mut readers);
        let mut writer = Some(writer);
        for act in acts {
            match act {
                Act::Bind => writer.take().unwrap().bind(census.token()),
                Act::DropFirst => readers[0] = None,
                Act::ReadSecond => {
                    let read = readers[1].take().unwrap().now_or_never();
                    assert_eq!(read.is_some(), writer.is_none());
                }
                Act::DropThird => readers[2] = None,
            }
            let held = writer.is_none() && readers.iter().any(Option::is_some);
            assert_eq!(census.alive(), usize::from(held));
        }
    }
}

#[test]
fn a_value_that_nobody_will_read_comes_back() {
    for clones in 0..3 {
        let (writer, reader) = var();
        let readers = vec![reader; clones + 1];
        assert!(writer.is_wanted());
        drop(readers);
        assert!(!writer.is_wanted());
        assert_eq!(writer.try_bind(5), Err(SendError(5)));
    }
}

#[tokio::test]
async fn a_dropped_writer_is_an_error_for_every_reader() {
    let (writer, reader) = var::<u8>();
    let readers = [spawn(reader.clone()), spawn(reader)];
    settle().await;
    drop(writer);
    for reader in readers {
        assert_eq!(
            reader.await.unwrap().unwrap_err().kind(),
            ErrorKind::Abandoned
        );
    }
}

#[tokio::test]
async fn a_stated_reason_reaches_the_reader() {
    let (writer, reader) = var::<u8>();
    writer.fail(io::Error::new(io::ErrorKind::TimedOut, "no answer"));
    let error = reader.await.unwrap_err();
    assert_eq!(
        (error.kind(), error.to_string().as_str()),
        (ErrorKind::Failed, "no answer")
    );
    let reason = error.reason().unwrap().downcast_ref::<io::Error>();
    assert_eq!(reason.unwrap().kind(), io::ErrorKind::TimedOut);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_panic_reaches_the_readers_of_the_goals_writers() {
    let (writer, reader) = var::<u8>();
    let reader = spawn(reader);
    settle().await;
    let goal = klique::Goal::new().name("fragile").spawn(async move {
        let _held = writer;
        crash("out of cheese")
    });
    let errors = [
        goal.await.map(|()| 0).unwrap_err(),
        reader.await.unwrap().unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::Panicked);
        let text = error.to_string();
        assert!(text.starts_with("goal `fragile` (spawned at "), "{text}");
        assert!(text.ends_with("panicked: out of cheese"), "{text}");
    }
}

#[tokio::test]
async fn a_forwarded_variable_gives_what_its_source_gets() {
    let (outer, result) = var();
    let readers = [spawn(result.clone()), spawn(result)];
    let (inner, source) = var();
    settle().await;
    outer.forward(source);
    settle().await;
    inner.bind(9);
    for reader in readers {
        assert_eq!(reader.await.unwrap().unwrap(), 9);
    }

    let (outer, result) = var::<u8>();
    outer.forward(var().1);
    assert_eq!(result.await.unwrap_err().kind(), ErrorKind::Abandoned);
}

#[tokio::test]
async fn a_ring_of_forwards_is_an_error() {
    let lengthen = |end: Var<u8>, links: usize, kept: &mut Vec<Var<u8>>| {
        (0..links).fold(end, |source, link| {
            let (writer, reader) = var();
            writer.forward(source);
            kept.extend((link % 3 == 1).then(|| reader.clone()));
            reader
        })
    };
    for (ring, tail) in [(0, 0), (1, 0), (2, 5), (9, 0), (40, 3), (3, 40)] {
        let ((closing, entrance), mut kept) = (var(), Vec::new());
        closing.forward(lengthen(entrance.clone(), ring, &mut kept));
        let start = lengthen(entrance, tail, &mut kept);
        for reader in [start].into_iter().chain(kept) {
            let error = reader.await.unwrap_err().to_string();
            assert_eq!(error, "the variable was forwarded to itself");
        }
    }
}

#[tokio::test]
async fn a_million_forwards_are_read_and_dropped_without_recursion() {
    let chain = || {
        (0..1_000_000).fold(Var::bound(1), |source, _| {
            let (writer, reader) = var();
            writer.forward(source);
            reader
        })
    };
    assert_eq!(chain().await.unwrap(), 1);
    drop(chain());
}

#[test]
fn variables_work_between_plain_threads() {
    let (writer, reader) = var();
    let reader = thread::spawn(|| block_on(reader));
    writer.bind(vec![1, 2]);
    assert_eq!(reader.join().unwrap().unwrap(), [1, 2]);
}
