//! Instruments that the tests share.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::Duration;

use futures::StreamExt;
use klique::{Address, Goal, Nodes, Receiver, Suspended, Writer};

/// Runs a test's body as a goal, so that it shares a node with the goals that it spawns.
pub async fn as_goal<T: Send + 'static>(body: impl Future<Output = T> + Send + 'static) -> T {
    klique::spawn(body).await.unwrap()
}

/// Returns once no other goal of this node can run.
pub async fn settle() {
    klique::Goal::new()
        .priority(0)
        .spawn(async {})
        .await
        .unwrap();
}

/// The seeds of a model test: `usual` many, or as many as `KLIQUE_MODEL_SEEDS` says.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("KLIQUE_MODEL_SEEDS").map_or(usual, |text| text.parse().unwrap())
}

/// Panics without the noise of the panic hook.
pub fn crash(message: &'static str) -> ! {
    std::panic::resume_unwind(Box::new(message))
}

/// Runs `future`, and also gives the number of times that it was polled.
pub async fn count_polls<F: Future>(future: F) -> (F::Output, usize) {
    let (mut future, mut polls) = (pin!(future), 0);
    let output = poll_fn(|cx| {
        polls += 1;
        future.as_mut().poll(cx)
    });
    (output.await, polls)
}

/// What happened, in order.
#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    pub fn push(&self, entry: impl ToString) {
        self.0.lock().unwrap().push(entry.to_string());
    }

    /// A goal that only logs `entry`.
    pub fn goal<E: ToString>(&self, entry: E) -> impl Future<Output = ()> + use<E> {
        let (log, entry) = (self.clone(), entry.to_string());
        async move { log.push(entry) }
    }

    pub fn entries(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }
}

/// Counts the [`Token`]s that exist. One dropped twice makes the count wrong or panics.
#[derive(Clone, Default)]
pub struct Census(Arc<AtomicUsize>);

impl Census {
    pub fn token(&self) -> Token {
        self.0.fetch_add(1, SeqCst);
        Token(self.clone())
    }

    pub fn alive(&self) -> usize {
        self.0.load(SeqCst)
    }
}

pub struct Token(Census);

impl Clone for Token {
    fn clone(&self) -> Self {
        self.0.token()
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        assert_ne!(
            self.0.0.fetch_sub(1, SeqCst),
            0,
            "a value was dropped twice"
        );
    }
}

/// Runs a future on a plain thread, with no runtime.
pub fn block_on<F: Future>(future: F) -> F::Output {
    struct Unpark(Thread);

    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }

    let (mut future, waker) = (
        pin!(future),
        Waker::from(Arc::new(Unpark(thread::current()))),
    );
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => thread::park(),
        }
    }
}

pub fn names(goals: &[Suspended]) -> Vec<&str> {
    goals.iter().map(Suspended::name).collect()
}

/// Starts `left` and `right`, which ask each other at the same tick, and a goal that ticks for ever.
/// Unless `reads_first`, neither has touched its inbox by then. The future waits for the two.
pub fn ticking_cycle(nodes: Nodes, reads_first: bool) -> impl Future<Output = ()> {
    const TICK: Duration = Duration::from_millis(100);
    let process = |mut inbox: Receiver<Writer<()>>, peer: Address<Writer<()>>| async move {
        let mut ticks = klique::every(TICK);
        loop {
            tokio::select! { biased;
                _ = ticks.next() => peer.ask(|reply| reply).await.unwrap(),
                Some(reply) = inbox.next(), if reads_first => reply.bind(()),
            }
        }
    };
    let ((left, left_inbox), (right, right_inbox)) = (klique::address(8), klique::address(8));
    let goal = |name| Goal::new().name(name).nodes(&nodes);
    let left_goal = goal("left").spawn(process(left_inbox, right));
    let right_goal = goal("right").spawn(process(right_inbox, left));
    goal("heartbeat").spawn(klique::every(TICK).count());
    async { drop((left_goal.await, right_goal.await)) }
}
