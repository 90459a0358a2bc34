//! Searches, through the library.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use klique::nats::{ErrorKind, Portable};
use klique::search::{
    Budget, Divisible, Ending, Outcome, Piece, PieceSource, Prover, Solution, Task,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::haystack::{Haystack, PIECES, Straw};
use crate::{Bystander, Machine, Server, in_time, on_workers, outcome, until, worker, worker_of};

const FOR_EVER: u64 = 3_600_000;

#[tokio::test]
#[ignore = "needs nats-server"]
async fn searches_share_the_workers_without_mixing_and_leave_nothing() {
    let server = Server::start();
    let (_workers, caller) = (
        [worker(&server).await, worker(&server).await],
        Machine::on(&server).await,
    );
    let (mut bystander, mut searches) = (Bystander::on(&server).await, Vec::new());
    for longest in [300, 0, 500] {
        let hay = Haystack::new(&format!("mixing {longest}"), longest, 1);
        searches.push(on_workers(&caller, &hay, Budget::unlimited()).await);
    }
    let coordinator = bystander.coordinator().await;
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
    bystander.until_nobody_listens(&coordinator).await;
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
    until(async || hay.log().reached().len() == PIECES).await;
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
    assert_eq!(hay.log().reached().len(), PIECES);
    caller.notices("lost the NATS server").await;
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_long_piece_keeps_its_lease_and_outlives_its_worker() {
    let server = Server::start();
    let (first, caller) = (worker(&server).await, Machine::on(&server).await);
    let hay = Haystack {
        last_piece_time: Duration::from_secs(7),
        ..Haystack::new("long piece", 128, 0)
    };
    let solutions = on_workers(&caller, &hay, Budget::unlimited()).await;
    until(async || hay.log().reached().len() == PIECES).await;
    let _second = worker(&server).await;
    // Longer than a lease lasts without a sign of life.
    tokio::time::sleep(Duration::from_secs(4)).await;
    let begun = hay.log().pieces_begun;
    let distinct =
        HashSet::<_>::from_iter(begun.iter().map(|piece| (piece.index(), piece.count())));
    assert_eq!(distinct.len(), begun.len());
    first.work.abort();
    assert_eq!(outcome(solutions).await, Outcome::Optimal(Straw(128)));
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
    let server = Server::with_config("max_payload: 4096");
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
    let (worker, caller) = (worker(&server).await, Machine::on(&server).await);
    let mut stranger = Bystander::on(&server).await;
    let hay = Haystack::new("noise", 200, 30);
    let solutions = on_workers(&caller, &hay, Budget::unlimited()).await;
    let (calls, coordinator) = ("klique.calls", &*stranger.coordinator().await);
    let call = |version: u32, kind: &str| {
        json!({"version": version, "body": {"open": {"search": "0123456789abcdef", "kind": kind}}})
            .to_string()
    };
    let request = |body: Value| {
        let part = json!({"send": {"from": 0, "of": body.to_string().len()}});
        let header = json!({"version": 2, "body": {"client": "x", "request": 1, "part": part}});
        format!("{header}\n{body}")
    };
    let division = json!({"code": 0, "fingerprint": 0});
    let proving = json!({"division": division, "at_once": 1, "proved": [1], "given_up": []});
    let progress = json!({"activity": "searching", "proving": proving});
    let status = |worker: u32| {
        request(json!({"status": {"worker": worker, "steps": 0, "seen": 0, "progress": progress}}))
    };
    let worker = &worker.machine;
    for (machine, subject, payload, notice) in [
        (worker, calls, "{".to_owned(), "a malformed message"),
        (worker, calls, call(1, Haystack::KIND), "version 1, where 2"),
        (
            worker,
            calls,
            call(2, "sudoku"),
            "sudoku, which this worker",
        ),
        (&caller, coordinator, request(json!("dance")), "malformed"),
        (&caller, coordinator, status(1), "piece that does not exist"),
        (
            &caller,
            coordinator,
            status(9),
            "a worker that never joined",
        ),
    ] {
        let sent = stranger.client.publish(subject.to_owned(), payload.into());
        sent.await.unwrap();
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
async fn a_proof_needs_no_storage_and_only_two_families_of_subjects() {
    let account = |jetstream: &str| {
        let subjects = r#"["klique.>", "_INBOX.>"]"#;
        format!(
            "jetstream: true\nno_auth_user: lab\naccounts {{ LAB {{ jetstream: {{ {jetstream} }}, \
             users: [{{ user: lab, password: x, \
             permissions: {{ publish: {subjects}, subscribe: {subjects} }} }}] }} }}"
        )
    };
    for config in [
        String::new(),
        account("max_bytes_required: true"),
        account("max_memory: 0, max_file: 1M"),
    ] {
        let server = Server::with_config(&config);
        let (_worker, caller) = (worker(&server).await, Machine::on(&server).await);
        let hay = Haystack::new("no storage", 10, 0);
        for threads in [0, 1] {
            let budget = Budget::unlimited().threads(threads);
            let solutions = caller.cluster.solve(hay.clone(), budget).await.unwrap();
            assert_eq!(outcome(solutions).await, Outcome::Optimal(Straw(10)));
        }
    }
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_forbidden_subject_is_named_as_the_cause() {
    let server = Server::with_config(
        "no_auth_user: lab\nauthorization { users: [{ user: lab, password: x, \
         permissions: { subscribe: \"_INBOX.>\" } }] }",
    );
    let caller = Machine::on(&server).await.cluster;
    let refused = caller.solve(Haystack::default(), Budget::unlimited().threads(0));
    let error = refused.await.unwrap_err().to_string();
    assert!(error.contains("Permissions Violation"), "{error}");
}

/// A haystack as another build has it: the same name, with the pieces in the opposite order.
#[derive(Serialize, Deserialize)]
struct Rebuilt<T>(T);

impl<T: Portable> Divisible for Rebuilt<T> {
    type Solution = T::Solution;

    fn accepts(&self, solution: &T::Solution) -> bool {
        self.0.accepts(solution)
    }

    fn worker(&self, pieces: Arc<dyn PieceSource<T::Solution>>) -> Box<dyn Task<T::Solution>> {
        self.0.worker(Arc::new(Rebuilt(pieces)))
    }
}

impl<S: Solution> PieceSource<S> for Rebuilt<Arc<dyn PieceSource<S>>> {
    fn start(&self, prover: Box<dyn Prover<S>>) {
        self.0.start(Box::new(Rebuilt(prover)));
    }

    fn threads(&self) -> usize {
        self.0.threads()
    }
}

impl<S: Solution> Prover<S> for Rebuilt<Box<dyn Prover<S>>> {
    fn piece(&self, piece: Piece) -> Box<dyn Task<S>> {
        let opposite = Piece::all(piece.count()).nth(piece.index() ^ (PIECES - 1));
        self.0.piece(opposite.unwrap())
    }

    fn fingerprint(&self) -> u64 {
        self.0.fingerprint()
    }
}

impl<T: Portable> Portable for Rebuilt<T> {
    const KIND: &'static str = Haystack::KIND;
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn workers_that_divide_differently_do_not_add_up_by_default() {
    let server = Server::start();
    let _usual = worker(&server).await;
    let _other = worker_of::<Rebuilt<Haystack>>(&server).await;
    let (caller, hay) = (Machine::on(&server).await, Haystack::new("builds", 128, 20));
    let solutions = on_workers(&caller, &hay, Budget::unlimited()).await;
    caller.notices("another build").await;
    assert_eq!(outcome(solutions).await, Outcome::Optimal(Straw(128)));
    assert_eq!(hay.log().reached().len(), PIECES);
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_worker_that_cannot_read_the_problem_says_so_to_the_caller() {
    let server = Server::start();
    let _worker = worker_of::<Rebuilt<klique::shapeshifter::Game>>(&server).await;
    let caller = Machine::on(&server).await.cluster;
    let refused = caller.solve(Haystack::default(), Budget::unlimited().threads(0));
    let error = refused.await.unwrap_err().to_string();
    assert!(
        error.contains("a worker cannot read the problem"),
        "{error}"
    );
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
