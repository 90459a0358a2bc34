//! The methods that several kinds of end have in common. Each kind of sender wraps an `Outlet`.

/// For all senders. `$waits` says whether a send needs a place.
macro_rules! sender_methods {
    ($sender:ident, $waits:literal) => {
        const _: () = {
            use std::pin::Pin;
            use std::task::{Context, Poll};

            use super::channel::{OUTSIDE, State};
            use super::permit::Sent;

            impl<T> $sender<T> {
                /// Whether the receiver was closed or dropped.
                pub fn is_closed(&self) -> bool {
                    self.0.channel.state.lock().closed
                }

                /// Waits until the receiver is closed or dropped. Dropping this future has no effect.
                pub async fn closed(&self) {
                    self.0.channel.wait_for(State::is_over).await;
                }

                /// Declares that an end of this stream is outside any [closed scope](crate::closed_scope).
                /// A goal that waits on the stream, or for a reply [asked](Self::ask) through it, is then
                /// never taken to be deadlocked.
                #[must_use = "dropping the last sender ends its stream"]
                pub fn outside(self) -> Self {
                    self.0.channel.declare(OUTSIDE);
                    self
                }
            }

            impl<T> futures::Sink<T> for $sender<T> {
                type Error = SendError<T>;

                /// Never fails: on a closed stream it is `start_send` that does, and gives the message back.
                fn poll_ready(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Sent<T>> {
                    self.0.poll_ready::<$waits>(cx.waker()).map(Ok)
                }

                fn start_send(self: Pin<&mut Self>, message: T) -> Sent<T> {
                    self.0.start_send::<$waits>(message)
                }

                fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Sent<T>> {
                    Poll::Ready(Ok(()))
                }

                fn poll_close(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Sent<T>> {
                    (self.0, _) = Outlet::open(self.0.channel.kind, None, |closed| closed);
                    Poll::Ready(Ok(()))
                }
            }
        };
    };
}

/// For those whose failure is their stream's.
macro_rules! producer_methods {
    ($sender:ident) => {
        impl<T> $sender<T> {
            /// Joins `rest` onto the end of this stream: the receiver goes on with its messages, which
            /// are subject to its own bound. No goal is needed to pass them on, unless this is the input
            /// of a merger.
            ///
            /// # Panics
            /// For the input of a merger, outside a tokio runtime.
            #[track_caller]
            pub fn append(self, rest: Receiver<T>)
            where
                T: Send + 'static,
            {
                if self.0.channel.kind != Kind::Merger {
                    return self.0.channel.join(rest);
                }
                crate::spawn(super::merger::pump(rest, self.0.clone(), self));
            }

            /// Ends the stream with a stated reason, which [`Receiver::recv`] gives after the last message.
            pub fn fail(self, reason: impl Into<crate::engine::error::Reason>) {
                self.0.fail(crate::Error::new(reason).relayed());
            }
        }

        impl<T> Drop for $sender<T> {
            fn drop(&mut self) {
                self.0.pass_on_cause();
            }
        }
    };
}

/// For those that wait for room.
macro_rules! bounded_methods {
    ($sender:ident) => {
        impl<T> $sender<T> {
            /// Waits for room and sends a message, or gives it back if the receiver was closed or dropped.
            ///
            /// Dropping this future drops the message unsent. Where that matters, as in a `select!`,
            /// [`reserve`](Self::reserve) first.
            pub fn send(&self, message: T) -> impl Future<Output = Result<(), SendError<T>>> {
                super::outlet::Sending(self.0.apply(), Some(message))
            }

            /// [`send`](Self::send) for a plain thread, which it blocks.
            ///
            /// # Panics
            /// In async code.
            #[track_caller]
            pub fn blocking_send(&self, message: T) -> Result<(), SendError<T>> {
                let call = concat!(stringify!($sender), "::blocking_send");
                crate::engine::blocking::wait(call, self.send(message))
            }

            /// Sends a message if there is room now, and otherwise gives it back.
            pub fn try_send(&self, message: T) -> Result<(), crate::TrySendError<T>> {
                self.0.apply().try_send(message)
            }

            /// Waits for room for one message. Dropping this future loses only the turn in the line.
            pub async fn reserve(&self) -> Result<crate::Permit<'_, T>, SendError<()>> {
                self.0.apply().granted().await
            }

            /// Waits for room, sends the message that `request` builds around a reply slot, and waits for
            /// the reply. Dropping this future withdraws the request only if it has not been sent yet; the
            /// process can tell by [`Writer::closed`].
            #[track_caller]
            pub fn ask<R>(
                &self,
                request: impl FnOnce(Writer<R>) -> T,
            ) -> impl Future<Output = Result<R, crate::Error>> {
                self.0.ask(request)
            }
        }
    };
}

macro_rules! receiver_methods {
    ($receiver:ident, $($bound:ident)?) => {
        impl<T: $($bound)?> $receiver<T> {
            /// [`recv`](Self::recv) for a plain thread, which it blocks.
            ///
            /// # Panics
            /// In async code.
            #[track_caller]
            pub fn blocking_recv(&mut self) -> Result<Option<T>, Error> {
                let call = concat!(stringify!($receiver), "::blocking_recv");
                crate::engine::blocking::wait(call, self.recv())
            }

            /// Whether [`len`](Self::len) is zero.
            pub fn is_empty(&self) -> bool {
                self.len() == 0
            }
        }

        impl<T: $($bound)?> futures::stream::FusedStream for $receiver<T> {
            fn is_terminated(&self) -> bool {
                self.terminated
            }
        }
    };
}
