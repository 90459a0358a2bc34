//! Processes: goals that serve an inbox.

use async_trait::async_trait;

use super::supervisor::{catching, give_up};
use super::{Error, Goal, JoinHandle, Receiver};

/// A goal that serves an inbox. Any `async fn` over a stream can do that too; this trait is for
/// processes that are chosen at run time, or [restarted](crate::supervise) when they fail.
///
/// It is object safe, and its future is boxed once for each run, not for each message.
///
/// ```
/// use futures::StreamExt;
/// use klique::{Error, Process, Receiver, Writer};
///
/// struct Counter(u32);
///
/// #[klique::async_trait]
/// impl Process for Counter {
///     type Message = Writer<u32>;
///
///     async fn run(&mut self, inbox: &mut Receiver<Writer<u32>>) -> Result<(), Error> {
///         while let Some(reply) = inbox.next().await {
///             self.0 += 1;
///             reply.bind(self.0);
///         }
///         Ok(())
///     }
/// }
///
/// # #[tokio::main] async fn main() -> Result<(), Error> {
/// let (counter, inbox) = klique::stream();
/// klique::start(Counter(0), inbox);
/// assert_eq!(counter.ask(|reply| reply).await?, 1);
/// # Ok(()) }
/// ```
#[async_trait]
pub trait Process: Send + 'static {
    /// What the inbox carries.
    type Message: Send + 'static;

    /// Serves the inbox. `Ok` is a clean stop; an error or a panic is a failure.
    async fn run(&mut self, inbox: &mut Receiver<Self::Message>) -> Result<(), Error>;

    /// The name for errors, stall reports and tracing. By default, that of the type.
    fn name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

#[async_trait]
impl<P: Process + ?Sized> Process for Box<P> {
    type Message = P::Message;

    async fn run(&mut self, inbox: &mut Receiver<Self::Message>) -> Result<(), Error> {
        (**self).run(inbox).await
    }

    fn name(&self) -> &'static str {
        (**self).name()
    }
}

/// Spawns a process as a goal under its own name. If it fails, the reply slots that it held and
/// those left in its inbox fail for the same reason.
#[track_caller]
pub fn start<P: Process>(
    mut process: P,
    mut inbox: Receiver<P::Message>,
) -> JoinHandle<Result<(), Error>> {
    let name = process.name();
    Goal::new().name(name).spawn(async move {
        let lent = &mut inbox;
        let outcome = catching(|| name, async move { process.run(lent).await }).await;
        outcome.map_err(|failure| give_up(name, failure, inbox))
    })
}
