//! A variable that time binds. Each reader polls a timer of its own, so no task stands in between.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::time::{self, Instant, Sleep};

use crate::engine::Error;

pub(super) struct Timer<T> {
    sleep: Pin<Box<Sleep>>,
    runtime: Handle,
    value: fn() -> T,
}

impl<T> Timer<T> {
    #[track_caller]
    pub fn new(delay: Duration, value: fn() -> T) -> Self {
        Self {
            sleep: Box::pin(time::sleep(delay)),
            runtime: Handle::current(),
            value,
        }
    }

    pub fn for_another_reader(&self) -> Self {
        let _entered = self.runtime.enter();
        Self {
            sleep: Box::pin(time::sleep_until(self.sleep.deadline())),
            runtime: self.runtime.clone(),
            value: self.value,
        }
    }

    pub fn poll(&mut self, cx: &mut Context<'_>) -> Poll<Result<T, Error>> {
        let _entered = self.runtime.enter();
        if Instant::now() >= self.sleep.deadline() {
            return Poll::Ready(Ok((self.value)()));
        }
        // tokio's timer panics once its runtime has shut down.
        match catch_unwind(AssertUnwindSafe(|| self.sleep.as_mut().poll(cx))) {
            Ok(poll) => poll.map(|()| Ok((self.value)())),
            Err(_) => Poll::Ready(Err(Error::shut_down())),
        }
    }
}
