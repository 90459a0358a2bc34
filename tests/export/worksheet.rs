//! What the solver is shown: numbers, clues, word lists and revealed letters.

use klique::export::{Crossword, Error, Format, Label, Options, Sheets};
use klique::skeleton::Direction::{Across, Down};
use klique::skeleton::{Layout, Size};
use serde_json::json;

use super::{ANIMALS, Placed, crossword, ipuz_of, layout_of, list_of, text_of};

fn worksheet() -> Options {
    Options::default().sheets(Sheets::Worksheet)
}

/// Each text of the SVG, with its distance from the left.
fn svg_texts(puzzle: &Crossword) -> Vec<(String, f32)> {
    let between = |line: &str, open, close| {
        line.split_once(open)
            .unwrap()
            .1
            .split_once(close)
            .unwrap()
            .0
            .to_owned()
    };
    let svg = text_of(puzzle, Format::Svg);
    let texts = svg.lines().filter(|line| line.starts_with("<text"));
    texts
        .map(|line| {
            (
                between(line, ">", "<"),
                between(line, "x=\"", "\"").parse().unwrap(),
            )
        })
        .collect()
}

fn svg_capitals(puzzle: &Crossword) -> String {
    let texts = svg_texts(puzzle).into_iter().map(|(text, _)| text);
    texts
        .filter(|text| text.chars().all(char::is_uppercase))
        .collect()
}

#[test]
fn only_cells_that_start_a_word_are_numbered() {
    let expected = "\
Crossword

┌───┬───┬───┐
│1  │   │2  │
├───┼───┼───┤
│   │▒▒▒│   │
├───┼───┼───┤
│   │▒▒▒│   │
└───┴───┴───┘

Across
  1. It purrs

Down
  1. It moos
  2. Five twice

Answer key

┌───┬───┬───┐
│ C │ A │ T │
├───┼───┼───┤
│ O │▒▒▒│ E │
├───┼───┼───┤
│ W │▒▒▒│ N │
└───┴───┴───┘
";
    let puzzle = crossword(&ANIMALS, Options::default());
    assert_eq!(text_of(&puzzle, Format::Text), expected);
    assert_eq!(
        ipuz_of(&puzzle)["puzzle"],
        json!([[1, 0, 2], [0, "#", 0], [0, "#", 0]])
    );
}

#[test]
fn a_phrase_has_no_gap_in_the_grid_but_keeps_it_in_the_clue_and_the_word_bank() {
    let placed = [
        ("ice cream", "Cold treat", 2, 0, Across),
        ("go-at", "Attack (2-2)", 0, 6, Down),
    ];
    let puzzle = crossword(&placed, worksheet().word_bank(true));
    let ipuz = ipuz_of(&puzzle);
    assert_eq!(
        ipuz["solution"][2],
        json!(["I", "C", "E", "C", "R", "E", "A", "M"])
    );
    assert_eq!(ipuz["clues"]["Across"][0]["enumeration"], "3,5");
    assert_eq!(ipuz["intro"], "Word bank: go-at, ice cream");
    for format in [Format::Text, Format::Svg, Format::Html] {
        let text = text_of(&puzzle, format);
        assert!(
            text.contains("Cold treat (3,5)")
                && text.contains("ice cream")
                && text.contains("go-at"),
            "{format:?}"
        );
        assert_eq!(text.matches("(2-2)").count(), 1, "{format:?}");
    }
}

#[test]
fn a_cell_holds_a_whole_grapheme() {
    let puzzle = crossword(
        &[
            ("नमस्ते", "Hello", 0, 0, Across),
            ("मछली", "Fish", 0, 1, Down),
        ],
        Options::default(),
    );
    assert_eq!(
        ipuz_of(&puzzle)["solution"],
        json!([["न", "म", "स्ते"], ["#", "छ", "#"], ["#", "ली", "#"]])
    );
    assert!(text_of(&puzzle, Format::Html).contains(r#"data-letter="स्ते""#));
}

#[test]
fn hebrew_runs_from_the_right_and_is_numbered_from_the_top_right() {
    let placed = [("ספר", "Book", 0, 0, Across), ("פרח", "Flower", 0, 1, Down)];
    let puzzle = crossword(&placed, Options::default());
    assert!(puzzle.is_right_to_left());
    let ipuz = ipuz_of(&puzzle);
    assert_eq!(ipuz["solution"][0], json!(["ר", "פ", "ס"]));
    assert_eq!(ipuz["puzzle"][0], json!([0, 2, 1]));
    assert_eq!(puzzle.render(Format::Ipuz).unwrap().notices().len(), 1);
    assert!(text_of(&puzzle, Format::Text).contains("│   │2  │1  │"));
    assert!(text_of(&puzzle, Format::Html).contains(r#"<body dir="rtl">"#));

    let texts = svg_texts(&crossword(&placed, Options::default().sheets(Sheets::Key)));
    let x = |wanted: &str| texts.iter().find(|(text, _)| text == wanted).unwrap().1;
    assert!(x("ס") > x("פ") && x("פ") > x("ר") && x("1") > x("2"));
}

#[test]
fn the_worksheet_shows_the_letters_of_a_revealed_word_and_no_others() {
    let placed = [
        ("lemon", "Sour fruit", 0, 0, Across),
        ("melon", "Sweet fruit", 0, 2, Down),
    ];
    assert_eq!(svg_capitals(&crossword(&placed, worksheet())), "");
    assert_eq!(
        svg_capitals(&crossword(&placed, Options::default().sheets(Sheets::Key))),
        "LEMONELON"
    );

    let puzzle = crossword(&placed, worksheet().reveal("Lemon"));
    assert_eq!(svg_capitals(&puzzle), "LEMON");
    let text = text_of(&puzzle, Format::Text);
    let grid = text.lines().filter(|line| line.starts_with('│'));
    assert_eq!(
        grid.flat_map(|line| line.matches(char::is_alphabetic))
            .collect::<String>(),
        "LEMON"
    );
    assert_eq!(
        text_of(&puzzle, Format::Html)
            .matches(r#"class="given""#)
            .count(),
        5
    );
    let cells = &ipuz_of(&puzzle)["puzzle"];
    assert_eq!(
        (&cells[0][2], &cells[1][2]),
        (&json!({ "cell": 2, "value": "M" }), &json!(0))
    );
}

#[test]
fn with_no_clues_the_words_are_listed_by_length() {
    let placed = [
        ("tulipé", "", 0, 0, Across),
        ("ten", "", 0, 0, Down),
        ("la", "", 0, 2, Down),
        ("élu", "", 0, 5, Down),
    ];
    let text = text_of(&crossword(&placed, worksheet()), Format::Text);
    assert!(text.starts_with("Fill-in puzzle\n"));
    assert!(
        text.ends_with("┘\n\n2 letters: la\n3 letters: élu, ten\n6 letters: tulipé\n"),
        "{text}"
    );
    assert!(!text.contains("│1"));
}

#[test]
fn a_word_without_a_clue_goes_to_the_word_bank() {
    let placed = [ANIMALS[0], ANIMALS[1], ("ten", "", 0, 2, Down)];
    let text = text_of(&crossword(&placed, worksheet()), Format::Text);
    assert!(
        text.ends_with("  2. See the word bank\n\nWord bank: ten\n"),
        "{text}"
    );
}

#[test]
fn labels_can_be_reworded() {
    let options = worksheet()
        .label(Label::Across, "Waagerecht")
        .label(Label::Date, "");
    let svg = text_of(&crossword(&ANIMALS, options), Format::Svg);
    assert!(svg.contains(">Waagerecht<") && svg.contains(">Name<"));
    assert!(!svg.contains("Across") && !svg.contains("Date"));
}

#[test]
fn markup_in_a_clue_or_a_title_stays_text() {
    let placed: [Placed; 2] = [
        ("cat", "<script>", 0, 0, Across),
        ("cow", "1 < 2 & 3", 0, 0, Down),
    ];
    let puzzle = crossword(&placed, Options::default().title("</title>\u{1b}[2J&amp;"));
    for format in [Format::Svg, Format::Html, Format::Ipuz] {
        let text = text_of(&puzzle, format);
        for escaped in [
            "&lt;script&gt;",
            "1 &lt; 2 &amp; 3",
            "&lt;/title&gt; [2J&amp;amp;",
        ] {
            assert!(text.contains(escaped), "{format:?} lacks {escaped}");
        }
        assert!(
            !text.contains("<script>") && !text.contains('\u{1b}'),
            "{format:?}"
        );
    }
    for format in [Format::Text, Format::Puz] {
        let text = String::from_utf8_lossy(puzzle.render(format).unwrap().bytes()).into_owned();
        assert!(
            ["<script>", "1 < 2 & 3", "</title> [2J&amp;"]
                .iter()
                .all(|typed| text.contains(typed)),
            "{format:?}"
        );
    }
}

#[test]
fn rendering_twice_gives_the_same_bytes_and_each_format_parses_from_its_extension() {
    for &format in Format::ALL {
        let render = || crossword(&ANIMALS, Options::default().word_bank(true)).render(format);
        assert_eq!(render().unwrap(), render().unwrap(), "{format:?}");
        assert_eq!(format.extension().to_uppercase().parse(), Ok(format));
    }
}

#[test]
fn a_layout_must_have_words_and_they_must_be_in_the_list() {
    let error = |placed, layout: &Layout, options| {
        Crossword::new(&list_of(placed), layout, &options).unwrap_err()
    };
    let (empty, full) = (
        Layout::new(Size::square(3).unwrap(), []).unwrap(),
        layout_of(&ANIMALS),
    );
    assert_eq!(error(&ANIMALS, &empty, worksheet()), Error::NoWords);
    assert_eq!(
        error(&ANIMALS[..2], &full, worksheet()),
        Error::NotInList("TEN".into())
    );
    assert_eq!(
        error(&ANIMALS, &full, worksheet().reveal("dog")),
        Error::NotInList("dog".into())
    );
}

#[test]
fn ipuz_spells_out_the_cells_of_right_to_left_words_and_of_no_others() {
    let placed = [("ספר", "Book", 0, 0, Across), ("פרח", "Flower", 0, 1, Down)];
    let clues = &ipuz_of(&crossword(&placed, Options::default()))["clues"];
    assert_eq!(clues["Across"][0]["cells"], json!([[3, 1], [2, 1], [1, 1]]));
    assert_eq!(clues["Down"][0]["cells"], json!([[2, 1], [2, 2], [2, 3]]));
    assert!(!text_of(&crossword(&ANIMALS, Options::default()), Format::Ipuz).contains("cells"));
}

#[test]
fn every_format_has_the_author_and_a_length_after_each_clue() {
    let placed = [
        ("ice cream", "Cold treat", 0, 0, Across),
        ("cow", "It moos (3)", 0, 1, Down),
        ("ant", "It crawls", 0, 6, Down),
    ];
    let options = Options::default().author("Ada\nLovelace").lengths(true);
    let puzzle = crossword(&placed, options);
    for &format in Format::ALL.iter().filter(|&&format| format != Format::Pdf) {
        let file = puzzle.render(format).unwrap();
        let text = String::from_utf8_lossy(file.bytes());
        for expected in [
            "Ada Lovelace",
            "Cold treat (3,5)",
            "It moos (3)",
            "It crawls (3)",
        ] {
            assert_eq!(text.matches(expected).count(), 1, "{format:?}: {expected}");
        }
        assert!(!text.contains("(3) (3)"), "{format:?}");
    }
}

#[test]
fn the_numbers_and_the_given_cells_can_be_asked_for() {
    let puzzle = crossword(&ANIMALS, Options::default().reveal("cow"));
    assert!(puzzle.numbers().eq([((0, 0), 1), ((0, 2), 2)]));
    assert!(puzzle.given().eq([(0, 0), (1, 0), (2, 0)]));
}

/// A browser keeps progress under this name, so a later release must arrive at the same one.
#[test]
fn a_puzzle_keeps_its_name_in_the_browser_however_it_is_shown() {
    let name = |options| {
        let page = text_of(&crossword(&ANIMALS, options), Format::Html);
        page.split_once("data-puzzle=\"").unwrap().1[..16].to_owned()
    };
    let plain = Options::default;
    assert_eq!(name(plain()), "e4c2241a62db93e5");
    assert_eq!(name(plain().large_print(true).lengths(true)), name(plain()));
    assert_ne!(name(plain().title("Farm")), name(plain()));
    assert_ne!(name(plain().reveal("cow")), name(plain()));
}
