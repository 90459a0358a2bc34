//! Searches, through the library.

use std::collections::HashSet;
use std::time::Duration;

use futures::StreamExt;
use klique::nats::{Error, ErrorKind, Worker};
use klique::search::{Budget, Ending, Outcome, Pool, Solutions};
use tokio::task::JoinHandle;

use crate::haystack::{Haystack, Straw};
use crate::{Machine, Server, in_time, streams, until};

const FOR_EVER: u64 = 3_600_000;

struct Hand {
    machine: Machine,
    work: JoinHandle<Result<(), Error>>,
}

async fn worker(server: &Server) -> Hand {
    let machine = Machine::on(server).await;
    let worker = Worker::new(&machine.cluster)
        .solving::<Haystack>()
        .pool(&Pool::new(1).unwrap());
    Hand {
        work: tokio::spawn(worker.run()),
        machine,
    }
}

async fn on_workers(caller: &Machine, hay: &Haystack, budget: Budget) -> Solutions<Straw> {
    caller
        .cluster
        .solve(hay.clone(), budget.threads(0))
        .await
        .unwrap()
}

async fn outcome(solutions: Solutions<Straw>) -> Outcome<Straw> {
    in_time(solutions.finish()).await.into_outcome()
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn searches_share_the_workers_without_mixing_and_leave_nothing() {
    let server = Server::start();
    let (_workers, caller) = (
        [worker(&server).await, worker(&server).await],
        Machine::on(&server).await,
    );
    let mut searches = Vec::new();
    for longest in [300, 0, 500] {
        let hay = Haystack::new(&format!("mixing {longest}"), longest, 1);
        searches.push(on_workers(&caller, &hay, Budget::unlimited()).await);
    }
    let scores: Vec<_> = in_time(searches[0].by_ref().map(|straw| straw.0).collect()).await;
    assert!(
        scores.is_sorted_by(|earlier, later| earlier < later) && scores.last() == Some(&300),
        "{scores:?}"
    );
    let outcomes = futures::future::join_all(searches.into_iter().map(outcome)).await;
    assert_eq!(
        outcomes,
        [
            Outcome::Optimal(Straw(300)),
            Outcome::Impossible,
            Outcome::Optimal(Straw(500))
        ]
    );
    caller.cluster.settle().await;
    assert_eq!(streams(&server).await, 0);
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn islands_have_their_own_seeds_and_hear_of_each_others_best() {
    let server = Server::start();
    let (_early, caller) = (worker(&server).await, Machine::on(&server).await);
    let hay = Haystack {
        last_piece_time: Duration::from_millis(FOR_EVER),
        ..Haystack::new("islands", 100, 0)
    };
    let solutions = caller
        .cluster
        .solve(hay.clone(), Budget::unlimited().threads(1))
        .await
        .unwrap();
    until(async || hay.log().pieces_begun.contains(&127)).await;
    let _late = worker(&server).await;
    until(async || hay.log().heard.into_values().eq([100; 3])).await;
    assert_eq!(
        hay.log()
            .island_seeds
            .into_iter()
            .collect::<HashSet<_>>()
            .len(),
        3
    );

    // One piece is still open, so the best is not proved.
    solutions.stop();
    assert_eq!(outcome(solutions).await, Outcome::BestSoFar(Straw(100)));
    until(async || hay.log().islands_ended == 3).await;
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_proof_survives_a_dead_worker_and_a_restarted_server() {
    let mut server = Server::start();
    let (doomed, caller) = (worker(&server).await, Machine::on(&server).await);
    let hay = Haystack::new("survival", 1000, 15);
    let solutions = on_workers(&caller, &hay, Budget::unlimited()).await;
    until(async || hay.log().pieces_begun.len() >= 10).await;
    doomed.work.abort();
    let _heir = worker(&server).await;
    until(async || hay.log().pieces_begun.len() >= 40).await;
    server.restart();
    assert_eq!(outcome(solutions).await, Outcome::Optimal(Straw(1000)));
    assert_eq!(
        hay.log()
            .pieces_begun
            .into_iter()
            .collect::<HashSet<_>>()
            .len(),
        128
    );
    caller.notices("lost the NATS server").await;
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_long_piece_stays_with_its_worker_until_that_dies() {
    let server = Server::start();
    let (first, caller) = (worker(&server).await, Machine::on(&server).await);
    let hay = Haystack {
        last_piece_time: Duration::from_secs(7),
        ..Haystack::new("long piece", 128, 0)
    };
    let solutions = on_workers(&caller, &hay, Budget::unlimited()).await;
    let attempts = || {
        hay.log()
            .pieces_begun
            .into_iter()
            .filter(|&index| index == 127)
            .count()
    };
    until(async || attempts() == 1).await;
    let _second = worker(&server).await;
    // Longer than the queue waits for a sign of life.
    tokio::time::sleep(Duration::from_secs(4)).await;
    assert_eq!(attempts(), 1);
    first.work.abort();
    assert_eq!(outcome(solutions).await, Outcome::Optimal(Straw(128)));
    assert_eq!(attempts(), 2);
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn the_deadline_and_the_best_outlast_the_server() {
    let mut server = Server::start();
    let (_worker, caller) = (worker(&server).await, Machine::on(&server).await);
    let hay = Haystack::new("deadline", 10, FOR_EVER);
    let mut solutions = on_workers(&caller, &hay, Budget::time(Duration::from_secs(4))).await;
    assert_eq!(solutions.next().await, Some(Straw(1)));
    server.kill();
    let report = in_time(solutions.finish()).await;
    assert_eq!(
        (report.outcome(), report.ending()),
        (&Outcome::BestSoFar(Straw(1)), &Ending::Deadline)
    );
    until(async || hay.log().islands_ended == 1).await;
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_budget_of_steps_counts_the_workers_steps() {
    let server = Server::start();
    let (_worker, caller) = (worker(&server).await, Machine::on(&server).await);
    let solutions = on_workers(
        &caller,
        &Haystack::new("steps", 10, FOR_EVER),
        Budget::steps(100_000),
    )
    .await;
    let report = in_time(solutions.finish()).await;
    assert!(
        report.steps() >= 100_000 && report.ending() == &Ending::Deadline,
        "{report:?}"
    );
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_problem_larger_than_a_payload_travels_in_parts() {
    let server = Server::with_config("jetstream: true\nmax_payload: 4096");
    let (_worker, caller) = (worker(&server).await, Machine::on(&server).await);
    let hay = Haystack::new(&"\"é\\".repeat(5000), 20_000, 0);
    assert_eq!(
        outcome(on_workers(&caller, &hay, Budget::unlimited()).await).await,
        Outcome::Optimal(Straw(20_000))
    );
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn an_illegal_solution_is_reported_and_proves_nothing() {
    let server = Server::start();
    let (liar, caller) = (worker(&server).await, Machine::on(&server).await);
    let hay = Haystack {
        islands_lie: true,
        ..Haystack::new("lies", 10, 50)
    };
    let solutions = on_workers(&caller, &hay, Budget::unlimited()).await;
    caller
        .notices("skipped a solution that breaks the rules")
        .await;
    liar.machine
        .notices("refused a solution that breaks the rules")
        .await;
    solutions.stop();
    let outcome = outcome(solutions).await;
    assert!(
        matches!(
            outcome,
            Outcome::NothingYet | Outcome::BestSoFar(Straw(..=10))
        ),
        "{outcome:?}"
    );
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn bad_messages_are_reported_and_skipped() {
    let server = Server::start();
    let (hand, caller) = (worker(&server).await, Machine::on(&server).await);
    let stranger = async_nats::connect(server.url()).await.unwrap();
    let mut calls = stranger.subscribe("klique.calls").await.unwrap();
    let hay = Haystack::new("noise", 200, 10);
    let solutions = on_workers(&caller, &hay, Budget::unlimited()).await;
    let call: serde_json::Value =
        serde_json::from_slice(&calls.next().await.unwrap().payload).unwrap();
    let desk = format!(
        "klique.search.{}.desk",
        call["body"]["open"]["search"].as_str().unwrap()
    );
    let other_kind =
        r#"{"version":1,"body":{"open":{"search":"0123456789abcdef","kind":"sudoku"}}}"#;
    let no_such_piece = r#"{"version":1,"body":{"piece":{"index":128,"proved":true,"best":null}}}"#;
    for (machine, subject, payload, notice) in [
        (&hand.machine, "klique.calls", "{", "a malformed message"),
        (
            &hand.machine,
            "klique.calls",
            r#"{"version":2,"body":7}"#,
            "version 2, where 1 is spoken",
        ),
        (
            &hand.machine,
            "klique.calls",
            other_kind,
            "sudoku, which this worker does not know",
        ),
        (
            &caller,
            &desk,
            r#"{"version":1,"body":"dance"}"#,
            "a malformed message",
        ),
        (&caller, &desk, no_such_piece, "a piece that does not exist"),
    ] {
        stranger
            .publish(subject.to_owned(), payload.into())
            .await
            .unwrap();
        machine.notices(notice).await;
    }
    assert_eq!(outcome(solutions).await, Outcome::Optimal(Straw(200)));
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn no_worker_is_an_error_only_without_local_threads() {
    let server = Server::start();
    let caller = Machine::on(&server).await;
    let hay = Haystack::new("alone", 200, 0);
    let error = caller
        .cluster
        .solve(hay.clone(), Budget::unlimited().threads(0))
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NobodyThere);
    assert_eq!(
        error.to_string(),
        format!("no worker for haystack 1 answers at {}", server.url())
    );
    let solutions = caller
        .cluster
        .solve(hay, Budget::unlimited())
        .await
        .unwrap();
    assert_eq!(outcome(solutions).await, Outcome::Optimal(Straw(200)));
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn without_jetstream_the_islands_still_search() {
    let server = Server::with_config("");
    let (_worker, caller) = (worker(&server).await, Machine::on(&server).await);
    let mut solutions = on_workers(
        &caller,
        &Haystack::new("core only", 10, 0),
        Budget::unlimited(),
    )
    .await;
    assert_eq!(in_time(solutions.next()).await, Some(Straw(1)));
    caller.notices("workers need JetStream").await;
    let here = caller
        .cluster
        .solve(Haystack::new("core and local", 10, 0), Budget::unlimited())
        .await;
    assert_eq!(outcome(here.unwrap()).await, Outcome::Optimal(Straw(10)));
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_search_whose_tasks_all_give_up_ends_without_a_proof() {
    let server = Server::start();
    let (_worker, caller) = (worker(&server).await, Machine::on(&server).await);
    let hay = Haystack {
        gives_up: true,
        ..Haystack::new("giving up", 0, 0)
    };
    let report = in_time(
        on_workers(&caller, &hay, Budget::unlimited())
            .await
            .finish(),
    )
    .await;
    assert_eq!(
        (report.outcome(), report.ending()),
        (&Outcome::NothingYet, &Ending::TasksDone)
    );
}
