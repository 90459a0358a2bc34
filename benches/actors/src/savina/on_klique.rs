//! Actors as goals: spawned through `NODES` if that is set, and otherwise on one node.

#[path = "workloads.rs"]
pub mod workloads;

use std::sync::OnceLock;

use futures::{FutureExt, StreamExt};
use klique::{Address, Nodes, Receiver as Inbox, Writer as Reply, address as mailbox};

pub static NODES: OnceLock<Nodes> = OnceLock::new();

pub fn spawn<T: Send + 'static>(
    actor: impl Future<Output = T> + Send + 'static,
) -> impl Future<Output = T> {
    let goal = match NODES.get() {
        Some(nodes) => nodes.spawn(actor),
        None => klique::spawn(actor),
    };
    goal.map(Result::unwrap)
}

fn receive<T>(inbox: &mut Inbox<T>) -> impl Future<Output = Option<T>> {
    inbox.next()
}

async fn ask<T, R>(actor: &Address<T>, request: impl FnOnce(Reply<R>) -> T) -> R {
    actor.ask(request).await.unwrap()
}

fn answer<R>(reply: Reply<R>, value: R) {
    reply.bind(value);
}
