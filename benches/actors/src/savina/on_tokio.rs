//! Actors as tasks, with tokio's own channels.

#[path = "workloads.rs"]
pub mod workloads;

use tokio::sync::mpsc::{Receiver as Inbox, Sender as Address, channel as mailbox};

use crate::tasks::{Reply, answer, spawn};

fn receive<T>(inbox: &mut Inbox<T>) -> impl Future<Output = Option<T>> {
    inbox.recv()
}

async fn ask<T, R>(actor: &Address<T>, request: impl FnOnce(Reply<R>) -> T) -> R {
    let (reply, answered) = tokio::sync::oneshot::channel();
    actor.send(request(reply)).await.unwrap();
    answered.await.unwrap()
}
