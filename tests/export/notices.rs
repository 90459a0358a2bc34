//! What the maker is told: of choices that a format ignores, and of programs that will go wrong.

use klique::export::Format::{self, Html, Ipuz, Pdf, Puz, Svg, Text};
use klique::export::{Label, Options, Paper, Setting, Sheets};
use klique::skeleton::Direction::Across;

use super::{ANIMALS, Placed, crossword};

fn notices(placed: &[Placed], options: Options, format: Format) -> Vec<String> {
    let file = crossword(placed, options).render(format).unwrap();
    file.notices().to_vec()
}

fn clue_notices(clue: &str, format: Format) -> Vec<String> {
    notices(&[("cat", clue, 0, 0, Across)], Options::default(), format)
}

#[test]
fn a_choice_either_changes_the_file_or_gets_a_notice() {
    let plain = Options::default;
    let serif = dejavu::serif::regular().to_vec();
    for (options, setting) in [
        (plain().paper(Paper::Letter), Some(Setting::Paper)),
        (plain().sheets(Sheets::Key), Some(Setting::Sheets)),
        (plain().large_print(true), Some(Setting::LargePrint)),
        (plain().shading(false), Some(Setting::Shading)),
        (plain().reveal_buttons(false), Some(Setting::RevealButtons)),
        (plain().label(Label::Name, "Nom"), Some(Setting::Label)),
        (plain().label(Label::Down, "Vertical"), Some(Setting::Label)),
        (plain().font(serif).unwrap(), Some(Setting::Font)),
        (plain().author("Ada"), None),
        (plain().lengths(true), None),
        (plain().version(Some(2)), None),
        (plain().word_bank(true), None),
    ] {
        for &format in Format::ALL {
            let render = |options| crossword(&ANIMALS, options).render(format).unwrap();
            let (usual, chosen) = (render(plain()), render(options.clone()));
            assert!(usual.notices().is_empty(), "{format:?}");
            let noted: Vec<_> = chosen.notices_with_settings().map(|(_, by)| by).collect();
            if usual.bytes() == chosen.bytes() {
                assert_eq!(noted, [setting], "{format:?} with {options:?}");
            } else {
                assert_eq!(noted, [], "{format:?} with {options:?}");
            }
        }
    }
}

#[test]
fn a_fill_in_has_nowhere_to_put_lengths() {
    let placed = [("cat", "", 0, 0, Across)];
    for format in [Pdf, Svg, Html, Text] {
        assert_eq!(
            notices(&placed, Options::default().lengths(true), format),
            ["a fill-in puzzle has no clues to put lengths after"]
        );
    }
}

#[test]
fn text_that_passes_for_html_gets_a_notice_in_puz_alone() {
    for clue in [
        "a<b and c>d",
        "Ends with </p>",
        "Written &amp; in HTML",
        "&#60;",
    ] {
        let noted = clue_notices(clue, Puz);
        assert!(
            matches!(&noted[..], [notice] if notice.contains("in the clue of CAT for HTML")),
            "{clue}: {noted:?}"
        );
        assert!(clue_notices(clue, Ipuz).is_empty());
    }
    for clue in ["1 < 2 & 3 > 2", "x<5", "R&D; or not", "Tom & Jerry; cats"] {
        assert_eq!(clue_notices(clue, Puz), [""; 0], "{clue}");
    }
    let titled = notices(&ANIMALS, Options::default().title("<b>"), Puz);
    assert!(titled[0].contains("in the title for HTML"));
}

#[test]
fn across_lite_has_limits_on_clues_and_notes() {
    assert!(clue_notices(&"é".repeat(505), Puz).is_empty());
    assert!(clue_notices(&"é".repeat(506), Puz)[0].ends_with("shorten the clue of CAT"));
    // An ellipsis becomes three characters.
    assert!(clue_notices(&"…".repeat(169), Puz)[1].contains("over 505"));

    let with_notes_of = |length: usize| {
        let heading = "x".repeat(length - ": cat, cow, ten".len());
        let options = Options::default().word_bank(true);
        notices(&ANIMALS, options.label(Label::WordBank, &heading), Puz)
    };
    assert!(with_notes_of(1023).is_empty());
    assert!(with_notes_of(1024)[0].contains("cut the notes"));
}

#[test]
fn exolve_takes_only_plain_capitals_and_version_one() {
    for (word, letter, setting) in [
        ("año", "Ñ (U+00D1)", Some(Setting::DropAccents)),
        ("r2d2", "2 (U+0032)", None),
    ] {
        let puzzle = crossword(&[(word, "A clue", 0, 0, Across)], Options::default());
        let expected = format!("Exolve refuses a grid with anything but A to Z, such as {letter}");
        for format in [Ipuz, Puz] {
            let file = puzzle.render(format).unwrap();
            assert!(file.notices_with_settings().eq([(&*expected, setting)]));
        }
    }
    assert!(clue_notices("Кошка", Puz)[0].contains("Exolve garbles"));
    assert_eq!(
        notices(&ANIMALS, Options::default().reveal("cat"), Ipuz),
        ["Exolve does not show the given letters"]
    );
}
