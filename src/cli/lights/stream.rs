//! `klique lights stream`.

use std::io::{self, BufRead};

use encoding_rs::{Decoder, UTF_8};

use super::setup::{Reading, StartFlags, spawn_game};
use crate::cli::input::Input;
use crate::cli::{Failure, Status, output};
use crate::lights::Request;
use crate::term::Reader;

/// An event takes some twenty bytes.
const MAX_LINE_BYTES: usize = 1 << 16;

#[derive(clap::Args)]
pub(in crate::cli) struct Stream {
    #[command(flatten)]
    start: StartFlags,
    /// What redraw(O) does in the middle of a game
    #[arg(long, value_name = "READING", default_value = "repaint")]
    redraw: Reading,
}

impl Stream {
    pub(super) async fn run(self) -> Result<Status, Failure> {
        let events = spawn_game(self.start.board()?, self.redraw);
        let input = Input::stdin();
        let mut lines = Lines::new(input.open()?);
        for number in 1.. {
            let line = lines
                .next()
                .map_err(|cause| input.failure(format_args!("line {number}: {cause}")))?;
            let Some(line) = line else { break };
            for term in Reader::new(&line).starting_at_line(number) {
                let request = term.and_then(|term| Ok(Request::from_term(&term)?.0));
                let request = request.map_err(|cause| input.failure(cause))?;
                output::line(request.ask(&events).await?)?;
            }
        }
        Ok(Status::Answer)
    }
}

/// Lines as they arrive, with any ending, from UTF-8 or from UTF-16 with a byte-order mark.
struct Lines<R> {
    source: R,
    decoder: Decoder,
    decoded: String,
    /// How much of `decoded` has been handed out.
    taken: usize,
    /// The last line ended with a carriage return, so a line feed would belong to it.
    after_return: bool,
    exhausted: bool,
}

impl<R: BufRead> Lines<R> {
    fn new(source: R) -> Self {
        Self {
            source,
            decoder: UTF_8.new_decoder(),
            decoded: String::new(),
            taken: 0,
            after_return: false,
            exhausted: false,
        }
    }

    fn next(&mut self) -> io::Result<Option<String>> {
        let mut line = String::new();
        while line.len() <= MAX_LINE_BYTES {
            let Some(character) = self.next_character()? else {
                return Ok((!line.is_empty()).then_some(line));
            };
            let after_return = std::mem::replace(&mut self.after_return, character == '\r');
            match character {
                '\n' if after_return => {}
                '\n' | '\r' => return Ok(Some(line)),
                _ => line.push(character),
            }
        }
        Err(io::Error::other(format!(
            "longer than the limit of {MAX_LINE_BYTES} bytes"
        )))
    }

    fn next_character(&mut self) -> io::Result<Option<char>> {
        while self.taken == self.decoded.len() && !self.exhausted {
            let bytes = self.source.fill_buf()?;
            self.exhausted = bytes.is_empty();
            self.decoded.clear();
            self.taken = 0;
            self.decoded.reserve(
                self.decoder
                    .max_utf8_buffer_length(bytes.len())
                    .unwrap_or(bytes.len()),
            );
            let (_, read, _) =
                self.decoder
                    .decode_to_string(bytes, &mut self.decoded, self.exhausted);
            self.source.consume(read);
        }
        let character = self.decoded[self.taken..].chars().next();
        self.taken += character.map_or(0, char::len_utf8);
        Ok(character)
    }
}
