//! The games in play. Each is a process, registered under the path at which the page reaches it.

use std::marker::PhantomData;
use std::time::Duration;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use futures::stream::BoxStream;
use tokio_stream::StreamExt;

use super::Refusal;
use super::location::Location;
use super::quota::Quota;
use crate::{Address, ErrorKind, Goal, Group, Writer, address};

/// Of each puzzle. Several classes can play, and a game takes a megabyte at the very most.
pub(super) const MAX_GAMES: usize = 256;
/// A page that comes back later has its game played again from the start.
pub(super) const IDLE_TIME: Duration = Duration::from_secs(10 * 60);
/// A page sends one event at a time.
const INBOX_CAPACITY: usize = 16;

enum Message<E> {
    Event(E),
    End(Writer<()>),
}

/// The games of one puzzle, whose processes take events of type `E`.
pub(super) struct Games<E> {
    path: &'static str,
    quota: Quota,
    pub(super) group: Group,
    events: PhantomData<fn(E)>,
}

impl<E: Send + 'static> Games<E> {
    pub(super) fn new(path: &'static str) -> Self {
        Self {
            path,
            quota: Quota::new("games", MAX_GAMES),
            group: Group::new(),
            events: PhantomData,
        }
    }

    /// Runs `process` until it is ended, left idle or drained. One that fails is not restarted,
    /// since it would have lost its moves. The page has them, and starts another.
    pub(super) fn start<F>(
        &self,
        process: impl FnOnce(BoxStream<'static, E>) -> F,
    ) -> Result<Game<E>, Refusal>
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let mut slot = Some(self.quota.try_take()?);
        let (address, inbox) = address(INBOX_CAPACITY);
        let location = Location::fresh(self.path);
        address.register(location.to_string())?;
        let messages = self.group.entrance(inbox).timeout(IDLE_TIME);
        let events = messages.map_while(move |message| match message.ok()? {
            Message::Event(event) => Some(event),
            Message::End(done) => {
                // Whoever ended this game can start another at once.
                slot.take();
                done.bind(());
                None
            }
        });
        let playing = process(Box::pin(events));
        // A name alone does not keep an inbox open between requests.
        let own_address = address.clone();
        Goal::new()
            .name("game")
            .group(&self.group)
            .spawn(async move {
                playing.await;
                drop(own_address);
            });
        Ok(Game { address, location })
    }

    pub(super) fn find(&self, id: &str) -> Result<Game<E>, Refusal> {
        let location = Location::new(self.path, id);
        let address = Address::lookup(&location.to_string()).ok_or_else(gone)?;
        Ok(Game { address, location })
    }

    /// One that has ended already is no error.
    pub(super) async fn end(&self, id: &str) -> StatusCode {
        if let Ok(game) = self.find(id) {
            game.end().await;
        }
        StatusCode::NO_CONTENT
    }

    pub(super) fn len(&self) -> usize {
        self.quota.in_use()
    }
}

pub(super) struct Game<E> {
    address: Address<Message<E>>,
    pub(super) location: Location,
}

impl<E: Send + 'static> Game<E> {
    pub(super) async fn ask<R>(&self, event: impl FnOnce(Writer<R>) -> E) -> Result<R, Refusal> {
        let reply = self.address.ask(|reply| Message::Event(event(reply))).await;
        reply.map_err(unanswered)
    }

    /// Sends an event whose reply slot is made already.
    pub(super) async fn exchange<R>(
        &self,
        (event, reply): (E, impl Future<Output = Result<R, crate::Error>>),
    ) -> Result<R, Refusal> {
        self.address
            .send(Message::Event(event))
            .await
            .map_err(|_| gone())?;
        reply.await.map_err(unanswered)
    }

    /// The reply that hands a new game to the page, once `first_view` has set it up. If that is
    /// refused, nobody could reach the game, so it ends.
    pub(super) async fn open(
        &self,
        first_view: impl Future<Output = Result<impl IntoResponse, Refusal>>,
    ) -> Result<Response, Refusal> {
        let view = first_view.await.map(IntoResponse::into_response);
        if view.is_err() {
            self.end().await;
        }
        Ok((StatusCode::CREATED, [self.location.header()], view?).into_response())
    }

    async fn end(&self) {
        // If there is no reply, it has ended in another way.
        let _ = self.address.ask(Message::End).await;
    }
}

fn unanswered(cause: crate::Error) -> Refusal {
    match cause.kind() {
        ErrorKind::Closed | ErrorKind::Abandoned => gone(),
        _ => cause.into(),
    }
}

fn gone() -> Refusal {
    let why = "this is no longer one of the server's games; start a new one";
    Refusal::new(StatusCode::NOT_FOUND, why)
}
