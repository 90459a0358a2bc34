//! Closed scopes, in which deadlock is an error. `deadlock` has the reasoning.

use std::panic::Location;
use std::sync::Arc;

use super::Group;
use crate::engine::deadlock::{Diagnosis, Findings, Scope};
use crate::engine::kernel::sync::OnDrop;
use crate::engine::{Error, Goal};

/// Runs `future` as a goal, waits for it and all its descendants, and reports a deadlock among them
/// as an error. Otherwise the result is that goal's.
///
/// The scope is deadlocked when it has goals, and every one of them waits for nothing but the
/// engine's variables, streams and groups. A goal that waits for anything else (a timer, a socket,
/// a search) or for an end that was declared [outside](crate::Writer::outside) counts as live. By
/// calling this you promise that every other end that these goals wait for is held by one of them.
///
/// While other goals run on, it also reports a cycle of goals that have waited a second for one
/// another's replies, room or results. Such a report may be only [probable](Error::is_probable).
/// The guide has the exact rule.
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
    let site = Location::caller();
    async move {
        let scope = Arc::new(Scope::default());
        let goals = Group::within(Group::current(), Some(scope.clone()), site);
        let _abort = OnDrop(|| goals.abort());
        let result = Goal::new().group(&goals).spawn_at(future, site);
        match scope.deadlock().await {
            Some(diagnosis) => Err(Error::deadlock(goals.examine(diagnosis).await.report)),
            None => result.await,
        }
    }
}

impl Group {
    /// Aborts the goals of a scope, and sees who held what as they are dropped.
    pub(in crate::engine) async fn examine(&self, diagnosis: Diagnosis) -> Findings {
        self.abort_because(Error::deadlock(diagnosis.first_report()));
        diagnosis.drop_suspects_first().await;
        let _aborted = self.join().await;
        diagnosis.findings()
    }
}
