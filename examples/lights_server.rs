//! A TCP server whose clients all play one game of Lights Out, through a merger.
//!
//! ```text
//! cargo run --example lights_server -- 127.0.0.1:7878
//! echo '0 4' | nc -N 127.0.0.1 7878
//! ```
//!
//! A client sends a row and a column on each line, and gets back the lights that flipped.

use std::error::Error;

use klique::lights::{self, Event};
use klique::{Goal, Sender};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

/// A client that sends a longer line is hung up on.
const LONGEST_LINE: u64 = 64;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let address = std::env::args().nth(1).unwrap_or("127.0.0.1:7878".into());
    let listener = TcpListener::bind(address).await?;
    println!("listening on {}", listener.local_addr()?);

    // The game reads one stream and knows nothing of clients. Each gets an input of the merger.
    let (merger, events) = klique::merger();
    klique::spawn(lights::game(events));
    loop {
        let (socket, peer) = listener.accept().await?;
        let game = merger.input();
        // Clients run below the game, so it has answered every click before another is read.
        let client = Goal::new().name(peer.to_string()).lower_priority(1);
        client.spawn(async move {
            if let Err(why) = serve(socket, game).await {
                eprintln!("{peer}: {why}");
            }
        });
    }
}

/// A goal may await sockets as any task does. It waits for each reply before it reads on, so no
/// client can flood the game.
async fn serve(socket: TcpStream, game: Sender<Event>) -> Result<(), Box<dyn Error>> {
    let (mut socket, mut line) = (BufReader::new(socket), String::new());
    while (&mut socket)
        .take(LONGEST_LINE)
        .read_line(&mut line)
        .await?
        > 0
    {
        if line.len() as u64 == LONGEST_LINE {
            return Err("the line is too long".into());
        }
        let answer = match parse(&line) {
            Some((row, col)) => match game.ask(|out| Event::click(row, col, out)).await? {
                Ok(flips) => format!("{flips}\n"),
                Err(off_board) => format!("error: {off_board}\n"),
            },
            None => "error: expected a row and a column\n".to_owned(),
        };
        socket.write_all(answer.as_bytes()).await?;
        line.clear();
    }
    Ok(())
}

fn parse(line: &str) -> Option<(i32, i32)> {
    let (row, col) = line.trim().split_once(' ')?;
    Some((row.parse().ok()?, col.trim().parse().ok()?))
}
