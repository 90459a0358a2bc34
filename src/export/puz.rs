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

    let mut encoder = Encoder::for_puzzle(puzzle, &solution)?;
    let contents = Contents {
        // A board has at most 64 cells a side.
        size: [puzzle.cols as u8, puzzle.rows as u8],
        version: encoder.version(),
        state: state.collect(),
        title: encoder.encode(puzzle.title()),
        clues: puzzle
            .answers
            .iter()
            .map(|answer| encoder.encode(&puzzle.clue(answer)))
            .collect(),
        notes: encoder.encode(&puzzle.word_notes().join("\r\n")),
        solution,
    };
    let mut bytes = contents.to_bytes();
    bytes.extend(given_section(&cells));
    Ok(Rendered::new(bytes)
        .notice_if(encoder.simplified, "curly quotes, dashes and the like became plain punctuation, which is all that .puz has")
        .notice_if(encoder.utf8, "the text needs version 2.0 of .puz, which older programs cannot read")
        .notice_if(!contents.solution.is_ascii(), "some .puz programs take no accented letters in the grid; see --drop-accents"))
}

fn cell_byte(letter: &str) -> Result<u8, Error> {
    let mut codes = letter.chars().map(u8::try_from);
    match (codes.next(), codes.next()) {
        (Some(Ok(byte)), None) => Ok(byte),
        _ => Err(Error::NotInPuz(letter.to_owned())),
    }
}

/// Latin-1, which every program reads, unless the text needs the UTF-8 of version 2.0.
struct Encoder {
    utf8: bool,
    /// Whether some text was changed to fit Latin-1.
    simplified: bool,
}

impl Encoder {
    fn for_puzzle(puzzle: &Crossword, solution: &[u8]) -> Result<Self, Error> {
        let clues = puzzle.answers.iter().map(|answer| puzzle.bare_clue(answer));
        let notes = puzzle.word_notes();
        let texts = clues
            .chain(notes.iter().map(String::as_str))
            .chain([puzzle.title()]);
        let beyond_latin1 =
            |&letter: &char| u8::try_from(letter).is_err() && plain(letter).is_none();
        match texts.flat_map(str::chars).find(beyond_latin1) {
            // In UTF-8 an accented letter would no longer be one byte.
            Some(letter) if !solution.is_ascii() => Err(Error::NotInPuz(letter.into())),
            found => Ok(Self {
                utf8: found.is_some(),
                simplified: false,
            }),
        }
    }

    fn version(&self) -> &'static [u8] {
        if self.utf8 { b"2.0\0" } else { b"1.3\0" }
    }

    fn encode(&mut self, text: &str) -> Vec<u8> {
        if self.utf8 {
            return text.into();
        }
        let mut bytes = Vec::new();
        for letter in text.chars() {
            if let Some(stand_in) = plain(letter) {
                bytes.extend(stand_in.bytes());
                self.simplified = true;
            } else {
                bytes.extend(u8::try_from(letter));
            }
        }
        bytes
    }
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
        let (author, copyright) = (Vec::new(), Vec::new());
        for text in [&self.title, &author, &copyright]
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
