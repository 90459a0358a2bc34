//! Closed scopes, in which deadlock is an error. `deadlock` has the reasoning.

use std::panic::Location;
use std::sync::Arc;

use super::{Group, Role};
use crate::engine::deadlock::{Diagnosis, Scope};
use crate::engine::kernel::defer;
use crate::engine::{Error, Goal};

/// Runs `future` as a goal, waits for it and all its descendants, and reports a deadlock among them
/// as an error. Otherwise the result is that goal's.
///
/// The scope is deadlocked when it has goals, and every one of them waits for nothing but the
/// engine's variables, streams and groups. A goal that waits for anything else (a timer, a socket,
/// a search) or for an end that was declared [outside](crate::Writer::outside) counts as live. By
/// calling this you promise that every other end that these goals wait for is held by one of them.
///
/// That verdict is never false. While some goals run on, one of them may hold an end that the others
/// wait for, so a cycle of requests among those is only a `WARN` event. Ticks that nobody waits for,
/// from [`send_every`](crate::Address::send_every), do not count as running on.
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
        let goals = Group::within(Group::current(), Some(scope.clone()), Role::Plain, site);
        let _abort = defer(|| goals.abort());
        let result = Goal::new().group(&goals).site(site).spawn(future);
        if !scope.still().await {
            return result.await;
        }
        // The ends that go with each goal as it is dropped show who held what.
        let diagnosis = Diagnosis::of_everyone(&scope);
        goals.abort_because(Error::deadlock(diagnosis.first_report.clone()));
        let _aborted = goals.join().await;
        Err(Error::deadlock(diagnosis.last_report().0))
    }
}
