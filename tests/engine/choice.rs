//! Committed choice, and timers.

use std::time::Duration;

use futures::{FutureExt, StreamExt};
use klique::{Choice, ErrorKind, TrySendError, Var, spawn, stream, var};
use tokio::time::Instant;

use crate::support::{as_goal, settle};

#[tokio::test]
async fn only_the_chosen_clause_consumes_and_none_starves() {
    as_goal(async {
        let ((to_left, mut left), (to_right, mut right)) = (stream(), stream());
        for n in 0..200 {
            to_left.send(n).unwrap();
            to_right.send(n).unwrap();
        }
        let mut taken = [0, 0];
        for _ in 0..200 {
            let choice = Choice::new()
                .on(&mut left, |n| (0, n))
                .on(&mut right, |n| (1, n));
            let (side, n) = choice.await.unwrap();
            assert_eq!(n, taken[side]);
            taken[side] += 1;
        }
        assert!(taken[0] > 50 && taken[1] > 50, "{taken:?}");
    })
    .await;
}

#[tokio::test]
async fn a_choice_sleeps_until_any_clause_can_commit() {
    let (_quiet, mut messages) = stream::<u8>();
    let (writer, mut value) = var();
    let chosen = spawn(async move {
        Choice::new()
            .on(&mut messages, |n| n)
            .on(&mut value, |n| n)
            .await
    });
    settle().await;
    writer.bind(5);
    assert_eq!(chosen.await.unwrap().unwrap(), 5);
}

#[tokio::test]
async fn a_rejected_value_stays_where_it_is() {
    let mut value = Var::bound(1);
    let (to_plain, mut plain) = stream();
    let (to_bounded, mut bounded) = klique::bounded(1);
    let (to_shared, shared) = stream();
    let mut shared = shared.share();
    to_plain.send(3).unwrap();
    to_bounded.try_send(5).unwrap();
    to_shared.send(7).unwrap();
    let even = |n: &u8| n.is_multiple_of(2);
    let choice = Choice::new()
        .when(&mut value, even, drop)
        .when(&mut plain, even, drop)
        .when(&mut bounded, even, drop)
        .when(&mut shared, even, drop);
    assert_eq!(choice.await.unwrap_err().kind(), ErrorKind::NoMatch);
    assert_eq!(to_bounded.try_send(6), Err(TrySendError::Full(6)));
    assert_eq!(value.await.unwrap(), 1);
    assert_eq!(
        (plain.next().await, shared.next().await),
        (Some(3), Some(7))
    );
    assert_eq!(Choice::new().on(&mut bounded, |n| n).await.unwrap(), 5);
    assert_eq!(to_bounded.try_send(6), Ok(()));
}

#[tokio::test]
async fn otherwise_waits_until_the_clauses_before_it_have_failed() {
    let (writer, mut value) = var();
    let positive = Choice::new().when(&mut value, |n| *n > 0, |_| "positive");
    let mut choice = positive.otherwise().always(|| "other");
    assert!((&mut choice).now_or_never().is_none());
    writer.bind(-1);
    assert_eq!(choice.await.unwrap(), "other");
}

#[tokio::test]
async fn alternatively_prefers_but_does_not_wait() {
    as_goal(async {
        let (sender, mut urgent) = stream();
        // More than a quantum, so that being made to yield is not mistaken for an empty stream.
        (0..3000).for_each(|n| sender.send(n).unwrap());
        for expected in (0..3000).map(Some).chain([None]) {
            let choice = Choice::new()
                .on(&mut urgent, Some)
                .alternatively()
                .always(|| None);
            assert_eq!(choice.await.unwrap(), expected);
        }
    })
    .await;
}

#[tokio::test]
async fn a_choice_with_nothing_left_gives_the_cause() {
    let (writer, mut value) = var::<u8>();
    let mut ended = stream::<u8>().1;
    writer.fail("gave up");
    let choice = Choice::new().on(&mut ended, drop).on(&mut value, drop);
    assert_eq!(choice.await.unwrap_err().to_string(), "gave up");
    assert_eq!(value.await.unwrap_err().kind(), ErrorKind::Failed);
}

#[tokio::test(start_paused = true)]
async fn timers_are_variables_streams_and_clauses() {
    as_goal(async {
        let (started, minute) = (Instant::now(), Duration::from_secs(60));
        let (_silent, mut reply) = var::<()>();
        let mut timeout = klique::after(minute);
        let second_reader = timeout.clone();
        let choice = Choice::new()
            .on(&mut reply, |()| "reply")
            .on(&mut timeout, |()| "late");
        assert_eq!(choice.await.unwrap(), "late");
        second_reader.await.unwrap();
        assert_eq!(started.elapsed(), minute);

        assert_eq!(klique::every(minute).take(3).count().await, 3);
        Choice::new()
            .on_ready(tokio::time::sleep(minute), drop)
            .await
            .unwrap();
        assert_eq!(started.elapsed(), 5 * minute);
    })
    .await;
}
