//! The signals on which a command winds up.
//!
//! A signal ends the process at once until [`catch`] is called, which a command does when it has
//! something to hand over or to clean up. From then on a signal is a request to stop. The command
//! may be unable to heed it, because it is printing without end or to a reader that has stopped.
//! So a thread watches each request, and ends the process if it goes on printing instead. Other
//! work, such as saving a file, is never cut short.

#![allow(unsafe_code)]

use std::io;
use std::sync::Mutex;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;
use std::time::Duration;

use futures::{FutureExt, StreamExt, stream};
use tokio::sync::Notify;

use platform::Signals;
pub(super) use platform::die_of_closed_pipe;

/// How long a command may print while a request waits. A short result is out well within it.
const GRACE: Duration = Duration::from_millis(500);
/// How often the watching thread looks at the command.
const GLANCE: Duration = Duration::from_millis(10);
/// Signals this close are one request: `timeout` signals both the command and its process group.
const ECHO: Duration = Duration::from_millis(100);

static REQUEST: Notify = Notify::const_new();
static UNHEEDED: AtomicBool = AtomicBool::new(false);
static THREADS_PRINTING: AtomicUsize = AtomicUsize::new(0);

/// Catches the signals from this call on. The future waits for Ctrl-C, or for a request to
/// terminate, hang up or quit.
pub(super) fn asked_to_stop() -> io::Result<impl Future<Output = ()>> {
    catch()?;
    Ok(REQUEST.notified().map(|()| UNHEEDED.store(false, SeqCst)))
}

/// Keeps signals from ending the process, except while it is [`printing`].
pub(super) fn catch() -> io::Result<()> {
    static CAUGHT: Mutex<bool> = Mutex::new(false);
    let mut caught = CAUGHT.lock().expect("nothing below panics");
    if !*caught {
        // The command's own runtime stands still while it prints.
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_io()
            .build()?;
        let signals = {
            let _context = runtime.enter();
            Signals::catch()?
        };
        thread::Builder::new()
            .name("signals".into())
            .spawn(move || runtime.block_on(watch(signals)))?;
        *caught = true;
    }
    Ok(())
}

/// Runs `print`, which may wait for a reader for ever, and so may be cut short by a signal.
pub(super) fn printing<T>(print: impl FnOnce() -> T) -> T {
    THREADS_PRINTING.fetch_add(1, SeqCst);
    let result = print();
    THREADS_PRINTING.fetch_sub(1, SeqCst);
    result
}

async fn watch(mut signals: Signals) {
    let mut signals = stream::poll_fn(|context| signals.poll_next(context).map(Some));
    while let Some(signal) = signals.next().await {
        UNHEEDED.store(true, SeqCst);
        REQUEST.notify_one();
        let mut printed = Duration::ZERO;
        while UNHEEDED.load(SeqCst) {
            if THREADS_PRINTING.load(SeqCst) > 0 {
                printed += GLANCE;
            }
            if printed > GRACE {
                platform::die_of(signal);
            }
            thread::sleep(GLANCE);
        }
        thread::sleep(ECHO);
        tokio::task::yield_now().await;
        while signals.next().now_or_never().is_some() {}
    }
}

#[cfg(unix)]
mod platform {
    use std::task::{Context, Poll};
    use std::{io, mem, process, ptr};

    use libc::c_int;
    use tokio::signal::unix::{Signal, signal};

    pub struct Signals(Vec<(c_int, Signal)>);

    impl Signals {
        /// Leaves out those that the parent told us to ignore, as `nohup` does.
        pub fn catch() -> io::Result<Self> {
            // With this one caught, a write past `ulimit -f` fails as it does on a full disk.
            drop(signal(libc::SIGXFSZ.into())?);
            [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT]
                .into_iter()
                .filter(|&number| !is_ignored(number))
                .map(|number| Ok((number, signal(number.into())?)))
                .collect::<io::Result<_>>()
                .map(Self)
        }

        pub fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<c_int> {
            let mut signals = self.0.iter_mut();
            signals
                .find_map(|(number, signal)| {
                    signal.poll_recv(context).is_ready().then_some(*number)
                })
                .map_or(Poll::Pending, Poll::Ready)
        }
    }

    fn is_ignored(number: c_int) -> bool {
        // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(number, ptr::null(), &raw mut action);
            action.sa_sigaction == libc::SIG_IGN
        }
    }

    /// Ends the process as the signal would have, so that a shell knows to stop its script too.
    pub fn die_of(number: c_int) -> ! {
        // SAFETY: both calls take integers and touch no memory.
        unsafe {
            libc::signal(number, libc::SIG_DFL);
            libc::raise(number);
        }
        // The parent has blocked the signal.
        process::exit(128 + number)
    }

    pub fn die_of_closed_pipe() -> ! {
        die_of(libc::SIGPIPE)
    }
}

#[cfg(windows)]
mod platform {
    use std::task::{Context, Poll};
    use std::{io, process};

    use tokio::signal::windows::{CtrlC, ctrl_c};

    /// The numbers of Unix, so that the statuses are those that its shells report.
    const SIGINT: i32 = 2;
    const SIGPIPE: i32 = 13;

    pub struct Signals(CtrlC);

    impl Signals {
        pub fn catch() -> io::Result<Self> {
            ctrl_c().map(Self)
        }

        pub fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<i32> {
            self.0.poll_recv(context).map(|_| SIGINT)
        }
    }

    pub fn die_of(number: i32) -> ! {
        process::exit(128 + number)
    }

    pub fn die_of_closed_pipe() -> ! {
        die_of(SIGPIPE)
    }
}
