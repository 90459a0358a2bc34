//! Words without clues have one place each.

use klique::export::{Format, Options, Setting};
use klique::skeleton::Direction::{Across, Down};

use super::{Placed, crossword, ipuz_of, text_of};

/// MONDAY and SUNDAY cross the third word by a letter that both have in the same place.
fn days([monday, sunday, yesterday]: [&str; 3]) -> [Placed<'_>; 3] {
    [
        ("monday", monday, 0, 0, Down),
        ("sunday", sunday, 0, 8, Down),
        ("yesterday", yesterday, 5, 0, Across),
    ]
}

#[test]
fn one_letter_tells_two_words_apart_in_every_format() {
    for clues in [["", "", ""], ["", "", "The day before"]] {
        let puzzle = crossword(&days(clues), Options::default());
        let [(row, col)] = puzzle.given().collect::<Vec<_>>()[..] else {
            panic!("expected one letter")
        };
        assert!(row < 2, "the words differ in their first two letters only");
        assert!(ipuz_of(&puzzle)["puzzle"][row][col]["value"].is_string());
        assert_eq!(
            text_of(&puzzle, Format::Html)
                .matches("class=\"given\"")
                .count(),
            1
        );

        let bare = crossword(&days(clues), Options::default().hint_letters(false));
        assert_eq!(bare.given().count(), 0);
        for &format in Format::ALL {
            let [hinted, bare] = [&puzzle, &bare].map(|puzzle| puzzle.render(format).unwrap());
            assert!(hinted.bytes() != bare.bytes(), "{format:?}");
            for (file, expected) in [(hinted, "one letter is given"), (bare, "more than one way")] {
                let (notice, setting) = file.notices_with_settings().next().unwrap();
                assert!(notice.contains(expected), "{format:?}: {notice}");
                assert_eq!(setting, Some(Setting::HintLetters));
            }
        }
    }
}

#[test]
fn a_clue_or_a_revealed_word_makes_a_hint_needless() {
    for hint_letters in [true, false] {
        let options = Options::default().hint_letters(hint_letters);
        let clued = crossword(&days(["After Sunday", "", ""]), options.clone());
        let revealed = crossword(&days([""; 3]), options.reveal("monday"));
        for (puzzle, given) in [(clued, 0), (revealed, "monday".len())] {
            assert_eq!(puzzle.given().count(), given);
            assert!(puzzle.render(Format::Text).unwrap().notices().is_empty());
        }
    }
}
