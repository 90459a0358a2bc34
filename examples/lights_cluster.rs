//! `lo:game` on one machine, played from another through an ordinary stream.
//!
//! With a NATS server running, start these in two terminals:
//!
//!     cargo run --example lights_cluster -- serve nats://127.0.0.1:4222
//!     cargo run --example lights_cluster -- play nats://127.0.0.1:4222

use klique::lights::{self, Event};
use klique::nats::Options;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [role, url] if role == "serve" => {
            let cluster = Options::new(url).connect().await?;
            // The inbox is a stream like any other, so the game knows nothing of the network.
            let inbox = cluster.serve::<Event>("lo:game").await?;
            println!("serving lo:game");
            klique::spawn(lights::game(inbox)).await?;
        }
        [role, url] if role == "play" => {
            let cluster = Options::new(url).connect().await?;
            let events = cluster.reach::<Event>("lo:game").await?;
            // All three clicks are on their way before the first reply is awaited.
            let replies = [(0, 4), (2, 2), (4, 2)]
                .map(|(row, col)| events.ask(|out| Event::click(row, col, out)));
            for reply in replies {
                println!("{}", reply.await??);
            }
        }
        _ => return Err("usage: lights_cluster serve|play URL".into()),
    }
    Ok(())
}
