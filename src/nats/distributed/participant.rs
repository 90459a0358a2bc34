//! One machine's share of a search: its heuristics, and the pieces that are leased to it.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

use tokio::sync::Notify;

use super::Portable;
use super::portable::dividing_code;
use super::protocol::{Activity, Assignment, Division, MOST_AT_ONCE, PieceId, Progress, Proving};
use crate::nats::lock;
use crate::nats::notices::Notices;
use crate::search::{Ending, Handle, Part, PieceSource, Prover, Slice, Solution, Task};

/// Dropping it ends its pieces. A piece that ends starts the next from the pool's own thread, so
/// the proof never waits for the network or the runtime while there are leases in hand.
pub(super) struct Participant<S: Solution> {
    search: Handle<S>,
    notices: Notices,
    /// Signalled when there is something to tell the coordinator.
    has_news: Notify,
    threads_in_all: AtomicUsize,
    pieces: Mutex<Option<Pieces<S>>>,
}

struct Pieces<S: Solution> {
    prover: Arc<dyn Prover<S>>,
    waiting: VecDeque<PieceId>,
    running: Vec<(PieceId, Part<S>)>,
    report: Proving,
}

impl<S: Solution> Participant<S> {
    pub(super) fn start<P: Portable<Solution = S>>(
        problem: Arc<P>,
        search: Handle<S>,
        notices: Notices,
    ) -> Arc<Self> {
        let participant = Arc::new(Self {
            threads_in_all: AtomicUsize::new(search.threads()),
            search,
            notices,
            has_news: Notify::new(),
            pieces: Mutex::default(),
        });
        let source = Arc::new(Source {
            participant: Arc::downgrade(&participant),
            code: dividing_code::<P>,
        });
        let root = made_on_the_pool(move || problem.worker(source));
        participant.search.spawn(root);
        participant
    }

    /// Waits until the prover is ready or a piece has ended. A signal is kept until it is awaited.
    pub(super) async fn news(&self) {
        self.has_news.notified().await;
    }

    /// What to tell the coordinator. Read the best solution after this, so that it is as good as
    /// any that a proof relied on.
    pub(super) fn progress(&self) -> Progress {
        // A task reports before it ends, so an idle search has nothing more to add below.
        let activity = match self.search.ending() {
            None if self.search.is_idle() => Activity::Idle,
            None => Activity::Searching,
            Some(Ending::Proof) => Activity::Proved,
            Some(Ending::Failed(why)) => Activity::Failed(why),
            Some(_) => Activity::Leaving,
        };
        let proving = lock(&self.pieces).as_ref().map(|p| p.report.clone());
        Progress { activity, proving }
    }

    /// Takes the coordinator's answer to the `told` part of a [`progress`](Self::progress).
    pub(super) fn follow(self: &Arc<Self>, told: Option<&Proving>, assignment: Assignment) {
        let mut pieces = lock(&self.pieces);
        let (Some(pieces), Some(told)) = (pieces.as_mut(), told) else {
            return;
        };
        self.threads_in_all
            .store(assignment.threads.max(1), Relaxed);
        let Pieces {
            waiting,
            running,
            report,
            ..
        } = pieces;
        report.proved.drain(..told.proved.len());
        report.given_up.drain(..told.given_up.len());
        running.retain(|(piece, _)| assignment.pieces.contains(piece));
        *waiting = assignment.pieces.into();
        waiting.retain(|piece| {
            let has_ended = report.proved.contains(piece) || report.given_up.contains(piece);
            !has_ended && running.iter().all(|(begun, _)| begun != piece)
        });
        self.begin_waiting(pieces);
    }

    fn start_proving(&self, code: u64, prover: Arc<dyn Prover<S>>) {
        let fingerprint = prover.fingerprint();
        let division = Division { code, fingerprint };
        let at_once = prover.most_at_once().min(self.search.threads());
        let at_once = at_once.min(MOST_AT_ONCE.into()) as u16;
        lock(&self.pieces).get_or_insert_with(|| Pieces {
            prover,
            waiting: VecDeque::new(),
            running: Vec::new(),
            report: Proving {
                division,
                at_once: NonZero::new(at_once).unwrap_or(NonZero::<u16>::MIN),
                proved: Vec::new(),
                given_up: Vec::new(),
            },
        });
        self.has_news.notify_one();
    }

    fn begin_waiting(self: &Arc<Self>, pieces: &mut Pieces<S>) {
        while pieces.running.len() < pieces.report.at_once.get().into()
            && let Some(id) = pieces.waiting.pop_front()
        {
            let (prover, participant) = (Arc::clone(&pieces.prover), Arc::downgrade(self));
            let part = self.search.spawn_part(
                made_on_the_pool(move || prover.piece(id.piece())),
                1,
                move |ending| _ = participant.upgrade().inspect(|p| p.end_piece(id, &ending)),
            );
            pieces.running.push((id, part));
        }
    }

    fn end_piece(self: &Arc<Self>, id: PieceId, ending: &Ending) {
        if let Ending::Failed(why) = ending {
            self.notices.tell(why);
        }
        if let Some(pieces) = lock(&self.pieces).as_mut() {
            pieces.running.retain(|&(begun, _)| begun != id);
            match ending {
                Ending::Proof => pieces.report.proved.push(id),
                _ => pieces.report.given_up.push(id),
            }
            self.begin_waiting(pieces);
        }
        self.has_news.notify_one();
    }
}

/// The participant as the problem's tasks see it. It is weak, since a prover may keep it.
struct Source<S: Solution> {
    participant: Weak<Participant<S>>,
    code: fn() -> u64,
}

impl<S: Solution> PieceSource<S> for Source<S> {
    fn start(&self, prover: Box<dyn Prover<S>>) {
        if let Some(participant) = self.participant.upgrade() {
            participant.start_proving((self.code)(), prover.into());
        }
    }

    fn threads(&self) -> usize {
        (self.participant.upgrade()).map_or(1, |p| p.threads_in_all.load(Relaxed))
    }
}

/// Making a task may take time or panic, so that too happens in a slice.
fn made_on_the_pool<S: Solution>(
    make: impl FnOnce() -> Box<dyn Task<S>> + Send + 'static,
) -> impl Task<S> {
    let mut task = std::cell::LazyCell::new(make);
    move |slice: &mut Slice<'_, S>| task.run(slice)
}
