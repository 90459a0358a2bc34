//! Reads a ShapeShifter game from a file's bytes, whichever of three formats they are in.
//!
//! | Format | Looks like |
//! |---|---|
//! | JSON | `{"modulus":3,"goal":0,"board":["012",...],"shapes":[["110","011"],...]}` |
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
mod text;

pub use error::Error;

use crate::shapeshifter::Game;

/// The most that [`read`] accepts: 16 MiB, some hundreds of times a saved page.
pub const MAX_BYTES: usize = 16 << 20;

/// The game in `bytes`, which may be UTF-8, UTF-16, UTF-32 or any encoding that extends ASCII.
pub fn read(bytes: &[u8]) -> Result<Game, Error> {
    let text = text::decode(bytes)?;
    let content = text.trim_start();
    if content.is_empty() {
        Err(Error::new("there is no game: the file is empty"))
    } else if content.starts_with('{') {
        json::read(&text)
    } else if lab::is_game(content) {
        lab::read(&text)
    } else if archive::is_archive(content) {
        archive::read(content)
    } else if content.contains('<') {
        page::read(&text)
    } else {
        let cause = "expected a JSON object, a line that starts with `Grid:`, or a saved game page";
        Err(Error::new(cause).at(&text, text.len() - content.len()))
    }
}
