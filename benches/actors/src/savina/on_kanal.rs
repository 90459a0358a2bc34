//! Actors as tasks, with kanal's channels.

#[path = "workloads.rs"]
pub mod workloads;

use futures::FutureExt;
use kanal::{AsyncReceiver as Inbox, AsyncSender as Address, bounded_async as mailbox};

use crate::tasks::{Reply, answer, spawn};

fn receive<T>(inbox: &mut Inbox<T>) -> impl Future<Output = Option<T>> {
    inbox.recv().map(Result::ok)
}

async fn ask<T, R>(actor: &Address<T>, request: impl FnOnce(Reply<R>) -> T) -> R {
    let (reply, answered) = tokio::sync::oneshot::channel();
    actor.send(request(reply)).await.unwrap();
    answered.await.unwrap()
}
