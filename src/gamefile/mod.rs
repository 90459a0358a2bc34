//! Reads a ShapeShifter game from a file's bytes, whichever of three formats they are in.
//!
//! | Format | Looks like |
//! |---|---|
//! | JSON | `{"modulus":3,"goal":0,"board":["012",...],"shapes":[["110","011"],...]}`, or with rows like `[0,1,2]` |
//! | the lab's | `Grid: 100 101 000`, then `Shapes:`, then one shape a line |
//! | a saved page | the HTML of the real game, plain or in an MHTML archive |
//!
//! ```
//! let game = klique::gamefile::read(b"Grid: 100 101 000\nShapes:\n111\n110 011\n1 1 1\n")?;
//! assert_eq!((game.board().modulus(), game.goal(), game.shapes().len()), (2, 1, 3));
//! # Ok::<(), klique::gamefile::Error>(())
//! ```

mod archive;
mod error;
mod json;
pub(crate) mod lab;
mod page;

pub use error::Error;

use crate::shapeshifter::Game;
use crate::text;

/// The most that [`read`] accepts: 16 MiB, some hundreds of times a saved page.
pub const MAX_BYTES: usize = 16 << 20;

/// The most shapes in a file, and the most rows of a board or a shape in JSON. The real game has at
/// most 36 shapes.
const MAX_SHAPES: usize = 100_000;

/// The game in `bytes`, which may be UTF-16 with a byte-order mark, or any encoding that extends
/// ASCII, as UTF-8 does.
///
/// # Errors
///
/// If the file holds no game, part of one or two of them, or more than 100,000 shapes.
pub fn read(bytes: &[u8]) -> Result<Game, Error> {
    Ok(read_with_symbols(bytes)?.0)
}

/// The game, and what a saved page calls its symbols, from 0 up. Other formats have no names.
pub(crate) fn read_with_symbols(bytes: &[u8]) -> Result<(Game, Vec<String>), Error> {
    let text = plain_text(bytes)?;
    let content = text.trim_start();
    if content.is_empty() {
        Err(Error::new("there is no game: the file is empty"))
    } else if content.starts_with('{') {
        Ok((json::read(&text)?, Vec::new()))
    } else if lab::is_game(content) {
        Ok((lab::read(&text)?, Vec::new()))
    } else if archive::is_archive(content) {
        archive::read(content)
    } else if page::is_meant(content) {
        page::read(&text)
    } else {
        let cause = "expected a JSON object, a line that starts with `Grid:`, or a saved game page";
        Err(Error::new(cause).at(&text, text.len() - content.len()))
    }
}

/// Everything that matters in a game is ASCII, so a bad byte elsewhere does no harm.
fn plain_text(bytes: &[u8]) -> Result<String, Error> {
    if bytes.len() > MAX_BYTES {
        let limit = MAX_BYTES >> 20;
        return Err(Error::new(format_args!(
            "the file is larger than {limit} MiB"
        )));
    }
    let mut text = text::decode(bytes, None).plain();
    text.retain(|c| !matches!(c, '\u{200b}' | '\u{1a}'));
    if let Some(offset) = text.find('\0') {
        return Err(Error::new("holds a zero byte; save the file as UTF-8").at(&text, offset));
    }
    Ok(text)
}
