//! Waiting from a plain thread.

use super::{host, kernel::context};

/// Runs the future of a `blocking_` call.
///
/// # Panics
/// In async code, where it would stop every other goal or task of the thread, perhaps for ever.
#[track_caller]
pub(super) fn wait<F: Future>(call: &str, future: F) -> F::Output {
    assert!(
        !context::is_in_node() || context::may_block() && !host::is_exploring(),
        "`{call}` would block every goal of this node. Await the async form of the call instead. \
         Only a goal from `Goal::spawn_thread` may block, and not under the explorer."
    );
    // tokio has no way to ask whether this is one of its tasks, but its own blocking calls refuse.
    drop(tokio::sync::Mutex::new(()).blocking_lock());
    let _goal = context::is_in_node().then(context::set_aside);
    // A forced yield would have nobody to yield to.
    // Unlike the executors of tokio and `futures`, this one may be used inside either of those.
    pollster::block_on(tokio::task::coop::unconstrained(future))
}
