//! Closed scopes, in which deadlock is an error. `deadlock` has the reasoning.

use std::panic::Location;
use std::sync::Arc;

use super::Group;
use crate::engine::deadlock::{Diagnosis, Findings, OnCycle, Scope};
use crate::engine::kernel::sync::OnDrop;
use crate::engine::stall::Site;
use crate::engine::{Error, Goal};

/// Runs `future` as a goal, waits for it and all its descendants, and reports a deadlock among them
/// as an error. Otherwise the result is that goal's.
///
/// The scope is deadlocked when it has goals, and every one of them waits for nothing but the
/// engine's variables, streams and groups. A goal that waits for anything else (a timer, a socket,
/// a search) or for an end that was declared [outside](crate::Writer::outside) counts as live. By
/// calling this you promise that every other end that these goals wait for is held by one of them.
///
/// Ticks from [`send_every`](crate::Address::send_every) or [`Merger::add`](crate::Merger::add) do
/// not hide a cycle of goals that wait for one another. But while any other goal runs on, a cycle is
/// only a `WARN` event, since that goal may hold an end of it. [`strict_scope`] makes it an error.
///
/// After a deadlock the goals are aborted, and [`Error::cycle`] and [`Error::suspended`] describe
/// them. The goal is spawned when the returned future is first polled, and dropping that aborts the
/// scope.
///
/// ```
/// # #[tokio::main] async fn main() {
/// let error = klique::closed_scope(async {
///     let (writer, own_answer) = klique::var::<u32>();
///     writer.bind(own_answer.await.unwrap_or(0));
/// });
/// assert_eq!(error.await.unwrap_err().kind(), klique::ErrorKind::Deadlock);
/// # }
/// ```
#[track_caller]
pub fn closed_scope<F>(future: F) -> impl Future<Output = Result<F::Output, Error>>
where
    F: Future<Output: Send> + Send + 'static,
{
    run_scope(future, OnCycle::Warn, Location::caller())
}

/// A [`closed_scope`] that also gives up on goals that have waited a second for one another's
/// replies, room or results, whatever its other goals are doing.
///
/// By calling this you also promise that inboxes and reply slots go from goal to goal only by
/// spawning, or through the engine's streams and variables: not through a mutex or a tokio channel.
/// A report that the ends in the dropped goals do not confirm is [probable](Error::is_probable).
#[track_caller]
pub fn strict_scope<F>(future: F) -> impl Future<Output = Result<F::Output, Error>>
where
    F: Future<Output: Send> + Send + 'static,
{
    run_scope(future, OnCycle::GiveUp, Location::caller())
}

async fn run_scope<F>(future: F, on_cycle: OnCycle, site: Site) -> Result<F::Output, Error>
where
    F: Future<Output: Send> + Send + 'static,
{
    let scope = Arc::new(Scope::default());
    let goals = Group::within(Group::current(), Some(scope.clone()), site);
    let _abort = OnDrop(|| goals.abort());
    let result = Goal::new().group(&goals).spawn_at(future, site);
    match goals.deadlock(&scope, on_cycle).await {
        Some(deadlock) => Err(deadlock),
        None => result.await,
    }
}

impl Group {
    /// Waits until the goals of a scope have ended, or have been aborted for a deadlock.
    async fn deadlock(&self, scope: &Arc<Scope>, on_cycle: OnCycle) -> Option<Error> {
        let diagnosis = scope.deadlock(on_cycle).await?;
        Some(Error::deadlock(self.examine(diagnosis).await.report))
    }

    /// Aborts the goals of a scope, and sees who held what as they are dropped.
    pub(in crate::engine) async fn examine(&self, diagnosis: Diagnosis) -> Findings {
        self.abort_because(Error::deadlock(diagnosis.first_report()));
        diagnosis.drop_suspects_first().await;
        let _aborted = self.join().await;
        diagnosis.findings()
    }
}
