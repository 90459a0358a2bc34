//! Lifetimes form a tree: what a run owns, how far a failure climbs, and what an error says.

use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use futures::future::try_join;
use futures::{FutureExt, StreamExt};
use klique::{
    Error, ErrorKind, Goal, Group, Receiver, Restart, SendError, Writer, address, quiet, spawn,
    stream, supervise_with,
};
use tokio::time::sleep;

use crate::support::{Census, Log, crash};

const SECOND: Duration = Duration::from_secs(1);

type Question = Writer<u32>;

async fn answer(inbox: &mut Receiver<Question>, value: u32) -> Result<(), Error> {
    while let Some(reply) = inbox.recv().await? {
        reply.bind(value);
    }
    Ok(())
}

#[tokio::test]
async fn a_failure_that_an_outer_supervisor_deals_with_goes_no_further() {
    for way in ["awaited", "spawned", "detached", "panicked"] {
        let (service, (process, inbox), mut runs) = (Group::new(), address(1), 0);
        let mut failures = service.failures();
        let run = async move |inbox: &mut Receiver<Question>| {
            runs += 1;
            if runs == 1 {
                let hopeless = supervise_with((), Restart::at_most(1), async |()| {
                    Err(Error::new("no link"))
                });
                match way {
                    "awaited" => hopeless.await?,
                    "spawned" => spawn(hopeless).await??,
                    "detached" => drop(spawn(hopeless)),
                    _ => drop(spawn(async { crash("child") })),
                }
                pending::<()>().await;
            }
            answer(inbox, runs).await
        };
        service.spawn(supervise_with(
            service.entrance(inbox),
            Restart::at_most(1),
            run,
        ));
        assert_eq!(process.ask(|reply| reply).await.unwrap(), 2, "{way}");
        service.drain().await.unwrap();
        assert!(failures.try_recv().is_err());
    }
}

#[tokio::test]
async fn a_childs_failure_is_left_to_whoever_holds_its_handle_until_that_is_dropped() {
    let runs = Log::default();
    let supervised = supervise_with((), Restart::at_most(0), async |()| {
        spawn(async { crash("read") }).await.unwrap_err();
        let unread = spawn(async { crash("unread") });
        quiet().await;
        runs.push("alive");
        drop(unread);
        pending().await
    });
    assert!(
        supervised
            .await
            .unwrap_err()
            .to_string()
            .ends_with("panicked: unread")
    );
    assert_eq!(runs.entries(), ["alive"]);
}

#[tokio::test(start_paused = true)]
async fn a_runs_goals_end_with_it_however_it_ends() {
    for way in ["stop", "fail", "abort", "drop"] {
        let (census, (monitor, beats)) = (Census::default(), address::<()>(usize::MAX));
        let (tokens, to) = (census.clone(), monitor.clone());
        let supervised = supervise_with((), Restart::at_most(0), async move |()| {
            to.send_every(SECOND, || ());
            let token = tokens.token();
            spawn(async { drop(spawn(async { (token, pending::<()>().await).1 })) });
            sleep(SECOND / 2).await;
            match way {
                "stop" => Ok(()),
                "fail" => Err(Error::new("no")),
                _ => pending().await,
            }
        });
        match way {
            "drop" => drop(tokio::time::timeout(SECOND * 3 / 4, supervised).await),
            _ => {
                let supervisor = spawn(supervised);
                sleep(SECOND * 3 / 4).await;
                supervisor.abort();
            }
        }
        sleep(10 * SECOND).await;
        assert_eq!((census.alive(), beats.len()), (0, 0), "{way}");
    }
}

#[tokio::test]
async fn a_two_level_tree_over_lent_inboxes_can_be_spawned() {
    let ((front, front_inbox), (back, back_inbox)) =
        (address::<Question>(1), address::<Question>(1));
    let label = String::from("four");
    let tree =
        async move |(front_inbox, back_inbox): &mut (Receiver<Question>, Receiver<Question>)| {
            let policy = Restart::at_most(1);
            let store = supervise_with(back_inbox, policy, async |inbox| {
                answer(inbox, label.len() as u32).await
            });
            let desk = supervise_with(front_inbox, policy, async |inbox| {
                while let Some(reply) = inbox.recv().await? {
                    reply.bind(back.ask(|reply| reply).await? + label.len() as u32);
                }
                Ok(())
            });
            try_join(store, desk).await.map(drop)
        };
    spawn(supervise_with(
        (front_inbox, back_inbox),
        Restart::at_most(1),
        tree,
    ));
    assert_eq!(front.ask(|reply| reply).await.unwrap(), 8);
}

#[tokio::test(start_paused = true)]
async fn a_clean_stop_is_restarted_if_the_policy_says_so_until_the_work_ends() {
    let (service, (process, inbox), runs) = (
        Group::new(),
        address::<Question>(1),
        Arc::new(AtomicU32::new(0)),
    );
    let (policy, mut served, count) = (
        Restart::at_most(usize::MAX).also_after_stop(),
        0,
        runs.clone(),
    );
    service.spawn(supervise_with(
        service.entrance(inbox),
        policy,
        async move |inbox| {
            served += 1;
            inbox
                .next()
                .await
                .into_iter()
                .for_each(|reply| reply.bind(served));
            Ok(())
        },
    ));
    service.spawn(supervise_with((), policy.after(SECOND), async move |()| {
        count.fetch_add(1, SeqCst);
        Ok(())
    }));
    for run in 1..4 {
        assert_eq!(process.ask(|reply| reply).await.unwrap(), run);
    }
    sleep(SECOND * 5 / 2).await;
    assert_eq!(runs.load(SeqCst), 3);
    service.drain().await.unwrap();
}

#[tokio::test]
async fn an_error_means_the_same_however_its_process_was_started() {
    async fn till(inbox: &mut Receiver<Question>) -> Result<(), Error> {
        let (receipts, _) = address::<()>(1);
        let _reply = inbox.recv().await?;
        Ok(receipts.send(()).await?)
    }

    for way in ["spawn", "thread", "supervised"] {
        let (service, (process, mut inbox)) = (Group::new(), address(8));
        let (read, queued) = (
            process.ask_urgent(|reply| reply),
            process.ask_urgent(|reply| reply),
        );
        let goal = Goal::new().group(&service);
        match way {
            "spawn" => goal.spawn(async move { till(&mut inbox).await }),
            "thread" => goal.spawn_thread(async move || till(&mut inbox).await),
            _ => goal.spawn(supervise_with(inbox, Restart::at_most(0), till)),
        };
        let errors =
            [read.await, queued.await, process.ask(|reply| reply).await].map(Result::unwrap_err);
        let expected = [
            (ErrorKind::Failed, false),
            (ErrorKind::Failed, true),
            (ErrorKind::Closed, true),
        ];
        assert_eq!(
            errors.map(|error| (error.kind(), error.is_unread())),
            expected,
            "{way}"
        );
        assert_eq!(process.ended().await.unwrap_err().kind(), ErrorKind::Failed);
        service.join().await.unwrap_err();
    }
}

#[tokio::test]
async fn an_error_of_a_goal_that_has_no_clients_is_only_its_result() {
    let (service, (_open, mut feed)) = (Group::new(), stream::<()>());
    let connection = service.spawn(async move {
        let _ = feed.try_recv();
        Err::<(), _>(Error::new("hung up"))
    });
    assert_eq!(
        connection.await.unwrap().unwrap_err().to_string(),
        "hung up"
    );
    service.join().await.unwrap();
}

#[tokio::test]
async fn a_request_that_was_passed_on_never_counts_as_unread() {
    for way in ["fail", "forward", "forward later", "resend"] {
        let ((front, mut inbox), (back, back_inbox)) = (stream::<Question>(), stream::<Question>());
        let reply = front.ask(|reply| reply);
        let slot = inbox.try_recv().unwrap();
        match way {
            "fail" => {
                drop(back_inbox);
                slot.fail(back.ask(|reply| reply).await.unwrap_err());
            }
            "forward" => {
                drop(back_inbox);
                slot.forward(back.ask(|reply| reply));
            }
            "forward later" => {
                slot.forward(back.ask(|reply| reply));
                drop(back_inbox);
            }
            _ => {
                back.send(slot).unwrap();
                drop(back_inbox);
            }
        }
        let error = reply.await.unwrap_err();
        assert!(
            !error.is_unread() && error.kind() != ErrorKind::Closed,
            "{way}: {error:?}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn an_asker_learns_that_its_request_was_never_read_and_gets_a_refused_one_back() {
    let (process, mut inbox) = address::<(u32, Question)>(2);
    let (first, second) = (
        process.request(|reply| (1, reply)).await,
        process.request(|reply| (2, reply)).await,
    );
    let late = process
        .ask_timeout(SECOND, |reply| (3, reply))
        .await
        .unwrap_err();
    assert_eq!((late.kind(), late.is_unread()), (ErrorKind::TimedOut, true));
    spawn(async move {
        let _request = inbox.next().await;
        crash("in the middle")
    });
    let errors = [first.unwrap().await, second.unwrap().await].map(Result::unwrap_err);
    assert_eq!(
        errors.map(|it| (it.kind(), it.is_unread())),
        [(ErrorKind::Panicked, false), (ErrorKind::Panicked, true)]
    );
    let Err(SendError((order, _))) = process.request(|reply| (4, reply)).await else {
        panic!("the inbox is gone");
    };
    assert_eq!(order, 4);
}

#[tokio::test]
async fn an_address_says_why_its_process_ended_and_a_group_gives_each_failure() {
    let (service, mut kinds) = (Group::new(), Vec::new());
    let failures = service.failures();
    for way in ["stop", "fail", "panic", "abort"] {
        let (process, mut inbox) = address::<()>(1);
        let goal = service.spawn(async move {
            inbox.next().await;
            match way {
                "stop" => Ok(()),
                "fail" => Err(Error::new("fail")),
                "panic" => crash("panic"),
                _ => pending().await,
            }
        });
        let mut ended = process.ended().boxed();
        assert!((&mut ended).now_or_never().is_none());
        drop(process);
        quiet().await;
        goal.abort();
        kinds.push(ended.await.err().map(|error| error.kind()));
    }
    assert_eq!(
        kinds,
        [
            None,
            Some(ErrorKind::Failed),
            Some(ErrorKind::Panicked),
            Some(ErrorKind::Aborted)
        ]
    );
    drop(service);
    let failures: Vec<_> = failures.map(|failure| failure.kind()).collect().await;
    assert_eq!(failures, [ErrorKind::Failed, ErrorKind::Panicked]);
}
