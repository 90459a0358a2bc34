//! The contest's Lights Out example:
//!
//! ```text
//! lo:game([click(0,4,O1), click(2,2,O2), click(4,2,O3)])
//! ```

use klique::lights::{self, Event};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The game is a process that reads a stream of events.
    let (events, inbox) = klique::stream();
    klique::spawn(lights::game(inbox));

    for (name, row, col) in [("O1", 0, 4), ("O2", 2, 2), ("O3", 4, 2)] {
        // Each event carries a variable, which the game binds to its reply.
        let reply = events.ask(|out| Event::click(row, col, out)).await?;
        // The reply would be an error if the click had missed the board.
        println!("{name} = {}", reply?);
    }
    Ok(())
}
