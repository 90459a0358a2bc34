//! What `.puz` can hold, and what it cannot.

use klique::export::{Error, Format, Options, Rendered};
use klique::skeleton::Direction::{Across, Down};

use super::{ANIMALS, Placed, crossword};

const VERSION: std::ops::Range<usize> = 0x18..0x1B;
const HEADER_LENGTH: usize = 0x34;

fn puz(placed: &[Placed]) -> Result<Rendered, Error> {
    crossword(placed, Options::default().title("T")).render(Format::Puz)
}

#[test]
fn clues_follow_the_grids_in_the_order_of_their_numbers() {
    let file = puz(&ANIMALS).unwrap();
    assert_eq!(
        &file.bytes()[HEADER_LENGTH..],
        b"CATO.EW.N----.--.-T\0\0\0It purrs\0It moos\0Five twice\0\0"
    );
    assert!(file.notices().is_empty());
}

#[test]
fn curly_quotes_become_plain_with_a_notice() {
    let file = puz(&[("cat", "“It’s—café…”", 0, 0, Across)]).unwrap();
    assert!(file.bytes().ends_with(b"\"It's--caf\xE9...\"\0\0"));
    assert_eq!(&file.bytes()[VERSION], b"1.3");
    assert!(matches!(file.notices(), [notice] if notice.contains("plain punctuation")));
}

#[test]
fn clues_in_another_script_take_version_two() {
    let file = puz(&[("cat", "“Кошка”", 0, 0, Across)]).unwrap();
    assert!(file.bytes().ends_with("“Кошка”\0\0".as_bytes()));
    assert_eq!(&file.bytes()[VERSION], b"2.0");
    assert_eq!(
        puz(&[("café", "Кафе", 0, 0, Across)]),
        Err(Error::NotInPuz("К".into()))
    );
}

#[test]
fn a_cyrillic_grid_is_refused_in_favour_of_ipuz() {
    let placed = [("кот", "Cat", 0, 0, Across), ("кит", "Whale", 0, 0, Down)];
    let error = puz(&placed).unwrap_err();
    assert!(
        error.to_string().contains("К (U+041A); use .ipuz"),
        "{error}"
    );
}
