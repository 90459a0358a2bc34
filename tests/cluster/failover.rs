//! Servers that die or hang.

use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use klique::nats::{ErrorKind, Options};
use klique::search::{Budget, Outcome};

use crate::haystack::{Haystack, Straw};
use crate::process::{count, counter};
use crate::{Machine, Server, in_time, on_workers, outcome, until, worker};

/// Each machine is told of one node only. The caller and a served process are on the first, and a
/// worker and a client of that process on each of the others.
async fn work_goes_on_without(lost: usize, how: &str, lose: fn(&mut Server)) {
    let mut nodes = tokio::task::spawn_blocking(Server::cluster_of_three)
        .await
        .unwrap();
    let caller = Machine::on(&nodes[0]).await;
    let workers = [worker(&nodes[1]).await, worker(&nodes[2]).await];
    klique::spawn(counter(caller.cluster.serve("counter").await.unwrap()));
    let process = workers[0].machine.cluster.reach("counter").await.unwrap();
    let hay = Haystack::new(&format!("node {lost} {how}"), 500, 30);
    let solutions = on_workers(&caller, &hay, Budget::unlimited()).await;
    until(async || hay.log().pieces_begun.len() >= 20).await;

    lose(&mut nodes[lost]);
    for earlier in 0..3 {
        assert_eq!(in_time(count(&process, "").0).await.unwrap(), earlier);
    }
    assert_eq!(outcome(solutions).await, Outcome::Optimal(Straw(500)));
    let cut_off = [&caller, &workers[0].machine, &workers[1].machine][lost];
    cut_off.notices("reconnected").await;
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn any_one_node_of_three_may_die() {
    for lost in 0..3 {
        work_goes_on_without(lost, "dies", Server::kill).await;
    }
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn any_one_node_of_three_may_hang() {
    let each = (0..3).map(|lost| work_goes_on_without(lost, "hangs", |node| node.pause()));
    futures::future::join_all(each).await;
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_server_that_hangs_is_named_as_the_cause() {
    let server = Server::start();
    let caller = Machine::on(&server).await;
    server.pause();
    // Long enough to forget a message that got through as the signal took effect.
    let budget = Budget::time(Duration::from_secs(3)).threads(0);
    let refused = caller.cluster.solve(Haystack::default(), budget).await;
    let error = refused.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Connection);
    assert!(error.to_string().contains("no message gets through"));
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn silent_servers_share_one_time_limit_and_do_not_hide_one_that_answers() {
    // One after another, these would take longer than a test may hang.
    let silent = [(); 40].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let urls = (silent.each_ref()).map(|socket| format!("nats://{}", socket.local_addr().unwrap()));
    let error = in_time(Options::new(urls.join(",")).connect()).await;
    let error = error.unwrap_err().to_string();
    let is_named = |url: &String| error.contains(&format!("{url}: timed out"));
    assert!(urls.iter().all(is_named), "{error}");

    let server = Server::start();
    in_time(Machine::at(&format!("{},{}", urls.join(","), server.url()))).await;
}

/// Kills the server, and counts the attempts to reconnect to it.
async fn attempts_after_losing(server: &mut Server, machine: &Machine) -> Arc<AtomicUsize> {
    server.kill();
    machine.notices("lost the NATS server").await;
    let port = tokio::net::TcpListener::bind(server.url().replace("nats://", ""));
    let (port, attempts) = (port.await.unwrap(), Arc::<AtomicUsize>::default());
    let counter = Arc::clone(&attempts);
    tokio::spawn(async move {
        while port.accept().await.is_ok() {
            counter.fetch_add(1, Relaxed);
        }
    });
    attempts
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_cluster_that_is_dropped_in_an_outage_stops_reconnecting() {
    let [mut first, mut second] = [(); 2].map(|()| Server::start());
    let (kept, dropped) = (Machine::on(&first).await, Machine::on(&second).await);
    let by_dropped = attempts_after_losing(&mut second, &dropped).await;
    let (attempts, notices) = (by_dropped.load(Relaxed), dropped.notices);
    drop(dropped.cluster);
    let told = notices.lock().unwrap().clone();

    let by_kept = attempts_after_losing(&mut first, &kept).await;
    until(async || by_kept.load(Relaxed) >= 8).await;
    // One attempt may have been under way.
    assert!(by_dropped.load(Relaxed) <= attempts + 1);
    assert_eq!(*notices.lock().unwrap(), told);
}
