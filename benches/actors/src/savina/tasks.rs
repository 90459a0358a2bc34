//! What the two rivals have in common: a tokio task for each actor, and a oneshot for each reply.

use futures::FutureExt;
pub use tokio::sync::oneshot::Sender as Reply;

pub fn spawn<T: Send + 'static>(
    actor: impl Future<Output = T> + Send + 'static,
) -> impl Future<Output = T> {
    tokio::spawn(actor).map(Result::unwrap)
}

pub fn answer<R>(reply: Reply<R>, value: R) {
    assert!(reply.send(value).is_ok());
}
