//! A variable that time binds. Each reader polls a timer of its own, so no task stands in between.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::time::{self, Instant, Sleep};

use crate::engine::Error;
use crate::engine::host::Host;

pub(super) struct Timer<T> {
    sleep: Pin<Box<Sleep>>,
    runtime: Handle,
    host: Arc<Host>,
    value: fn() -> T,
}

impl<T> Timer<T> {
    #[track_caller]
    pub fn new(delay: Duration, value: fn() -> T) -> Self {
        Self {
            sleep: Box::pin(time::sleep(delay)),
            runtime: Handle::current(),
            host: Host::current(),
            value,
        }
    }

    pub fn for_another_reader(&self) -> Self {
        let _entered = self.runtime.enter();
        Self {
            sleep: Box::pin(time::sleep_until(self.sleep.deadline())),
            runtime: self.runtime.clone(),
            host: self.host.clone(),
            value: self.value,
        }
    }

    pub fn poll(&mut self, cx: &mut Context<'_>) -> Poll<Result<T, Error>> {
        let _entered = self.runtime.enter();
        if Instant::now() >= self.sleep.deadline() {
            return Poll::Ready(Ok((self.value)()));
        }
        match self.host.while_running(|| self.sleep.as_mut().poll(cx)) {
            Some(poll) => poll.map(|()| Ok((self.value)())),
            None => Poll::Ready(Err(Error::shut_down())),
        }
    }
}
