//! The binary `.puz` format of Across Lite: a header, two grids of a byte a cell, and strings.
//!
//! Clues carry no numbers. A reader numbers the grid itself, in the same order as we do.

use super::crossword::Cell;
use super::{Crossword, Error, Rendered};

const MAGIC: &[u8] = b"ACROSS&DOWN\0";
/// The checksums of the four parts are stored under this mask.
const CHECKSUM_MASK: &[u8; 8] = b"ICHEATED";
/// Reserved bytes, and the checksum of a scrambled solution, which ours is not.
const UNUSED: [u8; 16] = [0; 16];
/// The ordinary kind of puzzle, and not scrambled.
const KIND: [u8; 4] = [1, 0, 0, 0];
const BLOCK: u8 = b'.';
const EMPTY: u8 = b'-';
/// In the `GEXT` section, marks a cell whose letter was given.
const GIVEN: u8 = 0x40;

pub fn render(puzzle: &Crossword) -> Result<Rendered, Error> {
    let cells: Vec<Option<&Cell>> = puzzle.seen().concat();
    let letter = |cell: &Option<&Cell>| cell.map_or(Ok(BLOCK), |cell| cell_byte(&cell.letter));
    let solution: Vec<u8> = cells.iter().map(letter).collect::<Result<_, _>>()?;
    let hidden = |cell: &Option<&Cell>| cell.is_some_and(|cell| !cell.revealed);
    let state = cells
        .iter()
        .zip(&solution)
        .map(|(cell, &byte)| if hidden(cell) { EMPTY } else { byte });

    let clues = puzzle.answers.iter().map(|answer| puzzle.clue(answer));
    let clues: Vec<String> = clues.collect();
    let (title, notes) = (&*puzzle.heading(), &*puzzle.puz_notes());
    let author = puzzle.author().unwrap_or_default();
    let all_text = [&clues.concat(), notes, title, author].concat();
    let encoding = Encoding::for_text(&all_text, &solution)?;
    let contents = Contents {
        // A board has at most 64 cells a side.
        size: [puzzle.cols as u8, puzzle.rows as u8],
        version: encoding.version(),
        state: state.collect(),
        title: encoding.encode(title),
        author: encoding.encode(author),
        clues: clues.iter().map(|clue| encoding.encode(clue)).collect(),
        notes: encoding.encode(notes),
        solution,
    };
    let mut file = Rendered::new([contents.to_bytes(), given_section(&cells)].concat());
    match encoding {
        Encoding::Latin1 if simplified(&all_text) == all_text => {}
        Encoding::Latin1 => file.note(
            "curly quotes, dashes and the like became plain punctuation, which is all that .puz has",
            None,
        ),
        Encoding::Utf8 => file.note(
            "the text needs version 2.0 of .puz, which Exolve garbles and older programs cannot read; use .ipuz for them",
            None,
        ),
    }
    Ok(file)
}

impl Crossword {
    pub(super) fn puz_notes(&self) -> String {
        self.word_notes().join("\r\n")
    }
}

fn cell_byte(letter: &str) -> Result<u8, Error> {
    let mut codes = letter.chars().map(u8::try_from);
    match (codes.next(), codes.next()) {
        (Some(Ok(byte)), None) => Ok(byte),
        _ => Err(Error::NotInPuz(letter.to_owned())),
    }
}

#[derive(Clone, Copy)]
enum Encoding {
    /// Every program reads this.
    Latin1,
    /// Only version 2.0 has this.
    Utf8,
}

impl Encoding {
    fn for_text(text: &str, solution: &[u8]) -> Result<Self, Error> {
        let beyond_latin1 = |&letter: &char| u8::try_from(letter).is_err();
        match simplified(text).chars().find(beyond_latin1) {
            None => Ok(Self::Latin1),
            Some(_) if solution.is_ascii() => Ok(Self::Utf8),
            // In UTF-8 an accented letter of the grid would no longer be one byte.
            Some(letter) => Err(Error::NotInPuz(letter.into())),
        }
    }

    fn version(self) -> &'static [u8] {
        match self {
            Self::Latin1 => b"1.3\0",
            Self::Utf8 => b"2.0\0",
        }
    }

    fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Latin1 => simplified(text).chars().flat_map(u8::try_from).collect(),
            Self::Utf8 => text.into(),
        }
    }
}

/// `text` with plain punctuation.
pub fn simplified(text: &str) -> String {
    let mut simple = String::with_capacity(text.len());
    for letter in text.chars() {
        match plain(letter) {
            Some(stand_in) => simple += stand_in,
            None => simple.push(letter),
        }
    }
    simple
}

/// What a typewriter would put for the typography that word processors add.
fn plain(letter: char) -> Option<&'static str> {
    Some(match letter {
        '‘' | '’' | '‚' | '‛' | '′' | '‹' | '›' | 'ʼ' => "'",
        '“' | '”' | '„' | '‟' | '″' => "\"",
        '‐' | '‑' | '‒' | '–' | '−' => "-",
        '—' | '―' => "--",
        '…' => "...",
        '•' => "*",
        'œ' => "oe",
        'Œ' => "OE",
        '\u{2000}'..='\u{200A}' | '\u{202F}' => " ",
        '\u{200B}' | '\u{2060}' | '\u{FEFF}' => "",
        _ => return None,
    })
}

struct Contents {
    size: [u8; 2],
    version: &'static [u8],
    solution: Vec<u8>,
    state: Vec<u8>,
    title: Vec<u8>,
    author: Vec<u8>,
    clues: Vec<Vec<u8>>,
    notes: Vec<u8>,
}

impl Contents {
    fn to_bytes(&self) -> Vec<u8> {
        let board = [
            &self.size[..],
            &(self.clues.len() as u16).to_le_bytes(),
            &KIND,
        ]
        .concat();
        let parts = [&board[..], &self.solution, &self.state, &self.summed_text()];
        let mut masked = *CHECKSUM_MASK;
        for (place, part) in parts.iter().enumerate() {
            let [low, high] = checksum(part);
            masked[place] ^= low;
            masked[place + parts.len()] ^= high;
        }
        let header = [
            &checksum(&parts.concat()),
            MAGIC,
            &checksum(&board),
            &masked,
            self.version,
            &UNUSED,
            &board,
        ];

        let mut bytes = [&header.concat()[..], &self.solution, &self.state].concat();
        let copyright = Vec::new();
        for text in [&self.title, &self.author, &copyright]
            .into_iter()
            .chain(&self.clues)
            .chain([&self.notes])
        {
            bytes.extend(text);
            bytes.push(0);
        }
        bytes
    }

    /// The checksum covers clues without their terminators, and other strings only if not empty.
    fn summed_text(&self) -> Vec<u8> {
        let terminated = |text: &[u8]| {
            if text.is_empty() {
                Vec::new()
            } else {
                [text, &[0]].concat()
            }
        };
        [
            terminated(&self.title),
            terminated(&self.author),
            self.clues.concat(),
            terminated(&self.notes),
        ]
        .concat()
    }
}

fn given_section(cells: &[Option<&Cell>]) -> Vec<u8> {
    let flag = |cell: &Option<&Cell>| {
        if cell.is_some_and(|cell| cell.revealed) {
            GIVEN
        } else {
            0
        }
    };
    let flags: Vec<u8> = cells.iter().map(flag).collect();
    if !flags.contains(&GIVEN) {
        return Vec::new();
    }
    [
        &b"GEXT"[..],
        &(flags.len() as u16).to_le_bytes(),
        &checksum(&flags),
        &flags,
        &[0],
    ]
    .concat()
}

fn checksum(bytes: &[u8]) -> [u8; 2] {
    let add = |sum: u16, &byte: &u8| sum.rotate_right(1).wrapping_add(byte.into());
    bytes.iter().fold(0, add).to_le_bytes()
}
