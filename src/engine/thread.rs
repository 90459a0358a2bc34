//! A goal with a thread to itself. It is the only goal of a node, which that thread runs.

use super::kernel::{Scheduler, Venue, defer, job};
use super::{Goal, JoinHandle, Node, host, sendable::Sendable};

impl Goal<'_> {
    /// Starts the goal on a thread of its own, for work that blocks or is not `Send`, such as a
    /// database connection. `make` is called there.
    ///
    /// In every other way it is a goal like any: it may await timers and sockets, be supervised, and
    /// belong to a group. An abort takes effect at its next `await`. The thread ends with the goal,
    /// and the goal with the runtime. The goals that it spawns run on the runtime's default node.
    ///
    /// ```
    /// use futures::StreamExt;
    /// use klique::{Goal, Writer};
    /// # #[tokio::main] async fn main() -> Result<(), klique::Error> {
    /// let (disk, mut inbox) = klique::address::<Writer<u32>>(64);
    /// Goal::new().name("disk").spawn_thread(async move || {
    ///     let not_send = std::rc::Rc::new(42);
    ///     while let Some(reply) = inbox.next().await {
    ///         std::thread::sleep(std::time::Duration::from_millis(1));
    ///         reply.bind(*not_send);
    ///     }
    /// });
    /// assert_eq!(disk.ask(|reply| reply).await?, 42);
    /// # Ok(()) }
    /// ```
    ///
    /// # Panics
    /// Outside a tokio runtime, or if the system has no more threads to give.
    #[track_caller]
    pub fn spawn_thread<F>(
        mut self,
        make: impl FnOnce() -> F + Send + 'static,
    ) -> JoinHandle<F::Output>
    where
        F: Future<Output: Send> + 'static,
    {
        let runtime = tokio::runtime::Handle::current();
        let name = self.name.get_or_insert(job::name_of::<F>().into());
        let thread = std::thread::Builder::new().name(name.replace('\0', " "));
        let (scheduler, node) = Scheduler::new(Venue::Thread);
        // SAFETY: until its first poll it holds only `make`. Its node is in no set, and is run and
        // dropped by one thread, so that is where it is polled and dropped.
        let future = unsafe { Sendable::<_, ()>::new(async { make().await }) };
        let handle = self.node(&Node(node)).spawn(future);
        if host::is_exploring() {
            host::launch(scheduler);
            return handle;
        }
        // The runtime drops this task if it shuts down before the thread has ended.
        let (goal, (running, ended)) = (handle.goal.clone(), tokio::sync::oneshot::channel::<()>());
        let abort = defer(move || goal.abort());
        runtime.spawn(async move { drop((ended.await, abort)) });
        let started = thread.spawn(move || {
            let _context = (runtime.enter(), running);
            pollster::block_on(scheduler.run());
        });
        started.expect("the system gives a thread");
        handle
    }
}
