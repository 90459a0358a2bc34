//! Producers that send through one channel bounded at 256, on klique and on the fastest rivals.

use futures::StreamExt;

use crate::services::On;

pub const MESSAGES: u64 = 3_200_000;
const BOUND: usize = 256;

/// Sends the numbers below `MESSAGES` through clones of `$sender`, and adds up what `$receive` gives.
/// A macro, so that each library's own future is awaited in place, as its users would.
macro_rules! pass_through {
    ($on:expr => $consumer:expr, $producers:expr, $sender:ident, $receive:expr) => {{
        for first in 0..$producers {
            let output = $sender.clone();
            drop($on.spawn(async move {
                for n in 0..MESSAGES / $producers {
                    assert!(output.send(first + n * $producers).await.is_ok());
                }
                0
            }));
        }
        drop($sender);
        $consumer
            .spawn(async move {
                let mut sum = 0;
                while let Some(n) = $receive {
                    sum += n;
                }
                sum
            })
            .await
    }};
}

pub async fn klique(on: On, producers: u64) -> u64 {
    let (sender, mut inbox) = klique::address(BOUND);
    pass_through!(on => On::Goal, producers, sender, inbox.next().await)
}

pub async fn tokio(producers: u64) -> u64 {
    let ((sender, mut inbox), mut batch) = (tokio::sync::mpsc::channel(BOUND), Vec::new());
    pass_through!(On::Task => On::Task, producers, sender, {
        let count = inbox.recv_many(&mut batch, BOUND).await;
        (count > 0).then(|| batch.drain(..).sum::<u64>())
    })
}

pub async fn kanal(producers: u64) -> u64 {
    let (sender, inbox) = kanal::bounded_async::<u64>(BOUND);
    pass_through!(On::Task => On::Task, producers, sender, inbox.recv().await.ok())
}

pub async fn tachyonix(producers: u64) -> u64 {
    let (sender, mut inbox) = tachyonix::channel::<u64>(BOUND);
    pass_through!(On::Task => On::Task, producers, sender, inbox.recv().await.ok())
}

pub async fn crossfire(producers: u64) -> u64 {
    let (sender, inbox) = crossfire::mpsc::bounded_async::<u64>(BOUND);
    pass_through!(On::Task => On::Task, producers, sender, inbox.recv().await.ok())
}
