//! Clues that hold their own answer.

use klique::export::{Format, Options, Setting};
use klique::skeleton::Direction::Across;

use super::{crossword, ipuz_of};

fn printed(word: &str, clue: &str, options: Options) -> String {
    let file = ipuz_of(&crossword(&[(word, clue, 0, 0, Across)], options));
    let clue = &file["clues"]["Across"][0]["clue"];
    clue.as_str().unwrap().to_owned()
}

#[test]
fn the_answer_is_blanked_wherever_it_stands_as_a_word() {
    for (word, clue, expected) in [
        ("said", "She said so.", "She _____ so."),
        ("their", "Their dog is THEIR joy", "_____ dog is _____ joy"),
        ("cat", "The cat’s bowl", "The _____’s bowl"),
        ("ice cream", "Ice-cream melts", "_____ melts (3,5)"),
        ("don’t", "I don’t know", "I _____ know"),
        ("été", "L’été est chaud", "L’_____ est chaud"),
        ("straße", "Die Straße ist lang", "Die _____ ist lang"),
        ("кот", "Кот спит", "_____ спит"),
        ("学校", "我去学校了", "我去_____了"),
    ] {
        assert_eq!(printed(word, clue, Options::default()), expected);
    }
}

#[test]
fn other_words_that_hold_its_letters_are_left_alone() {
    for (word, clue) in [
        ("cat", "To cater, or scatter"),
        ("car", "A card"),
        ("along", "A long way"),
        ("an", "And so on"),
        ("new", "In the news"),
        ("taxi", "Taxi"),
    ] {
        assert_eq!(printed(word, clue, Options::default()), clue);
    }
}

#[test]
fn every_format_blanks_with_a_notice_unless_told_not_to() {
    let placed = [("said", "She said so", 0, 0, Across)];
    for &format in Format::ALL {
        let render = |options| crossword(&placed, options).render(format).unwrap();
        let blanked = render(Options::default());
        let kept = render(Options::default().blanking(false));
        let notice = "SAID stood in its own clue, and is blanked there";
        let notices: Vec<_> = blanked.notices_with_settings().collect();
        assert_eq!(notices, [(notice, Some(Setting::Blanking))]);
        assert!(kept.notices().is_empty() && kept.bytes() != blanked.bytes());
        if format != Format::Pdf {
            assert!(String::from_utf8_lossy(blanked.bytes()).contains("She _____ so"));
            assert!(String::from_utf8_lossy(kept.bytes()).contains("She said so"));
        }
    }
}
