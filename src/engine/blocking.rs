//! Waiting from a plain thread.

pub(super) fn wait<F: Future>(future: F) -> F::Output {
    // A forced yield would have nobody to yield to.
    futures::executor::block_on(tokio::task::coop::unconstrained(future))
}
