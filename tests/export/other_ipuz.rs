//! Opening the ipuz files of other programs.

use klique::export::{Document, Error, Format};
use serde_json::{Value, json};

use super::{ipuz_of, text_of};

/// A full square, with its numbers as text and its clues in each form that the format has.
fn square() -> Value {
    json!({
        "version": "http://ipuz.org/v2",
        "kind": ["http://ipuz.org/crossword#1"],
        "title": "Bits &amp; <b>pieces</b>",
        "dimensions": { "width": 3, "height": 3 },
        "puzzle": [["1", { "cell": 2 }, 3], [4, 0, "0"], [5, 0, 0]],
        "solution": [["b", "A", { "value": "D" }], ["A", "G", "E"], ["R", "O", "W"]],
        "clues": {
            "Across:Level": [[1, "Not good"], ["4", "Years"], [5, "Line"]],
            "Down": [
                { "number": 1, "clue": "Pub" },
                { "number": "2", "clue": "Past" },
                { "number": 3, "clue": "Morning damp", "enumeration": "1,2" },
            ],
        },
    })
}

fn open(file: &Value) -> Result<Document, Error> {
    Document::open(file.to_string().as_bytes())
}

fn text(document: &Document) -> String {
    text_of(&document.crossword().unwrap(), Format::Text)
}

#[test]
fn each_clue_finds_its_word() {
    let document = open(&square()).unwrap();
    let entries = document.list().entries().iter();
    let pairs: Vec<_> = entries.map(|it| (it.word(), it.clue().unwrap())).collect();
    let expected = [
        ("BAD", "Not good"),
        ("BAR", "Pub"),
        ("AGO", "Past"),
        ("DEW", "Morning damp"),
        ("AGE", "Years"),
        ("ROW", "Line"),
    ];
    assert_eq!(pairs, expected);
    let text = text(&document);
    assert!(text.starts_with("Bits & pieces\n"), "{text}");
    assert!(text.contains("Level\n") && text.contains("Morning damp (1,2)"));
}

#[test]
fn it_opens_however_it_was_saved() {
    let json = serde_json::to_string_pretty(&square()).unwrap();
    let marked = format!("\u{feff}{}", json.replace('\n', "\r\n"));
    let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [wide, marked.into_bytes(), format!("ipuz({json})").into()] {
        assert!(Document::is_ipuz(&bytes, None));
        let opened = Document::open(&bytes).unwrap();
        assert_eq!(text(&opened), text(&open(&square()).unwrap()));
    }
    let list = br#"{"kind": "Gentle", "link": "ipuz.org"}"#;
    assert!(!Document::is_ipuz(list, Some("list.json")));
}

#[test]
fn given_letters_and_cells_of_several_letters_are_kept() {
    let mut file = square();
    file["puzzle"][1][1] = json!({ "cell": 0, "value": "G" });
    file["solution"][0][0] = json!("ST");
    let saved = open(&file).unwrap().save().unwrap();
    let puzzle = Document::open(saved.bytes()).unwrap().crossword().unwrap();
    assert!(puzzle.given().eq([(1, 1)]));
    assert_eq!(ipuz_of(&puzzle)["solution"][0], json!(["ST", "A", "D"]));
}

#[test]
fn what_cannot_be_kept_is_named() {
    let mut file = square();
    file["copyright"] = json!("Nobody");
    file["puzzle"][1][1] = json!({ "cell": 0, "style": { "shapebg": "circle" } });
    assert_eq!(
        open(&file).unwrap().warnings(),
        ["klique does not print or save its copyright, circles or colours of cells"]
    );
}

#[test]
fn a_grid_that_is_not_legal_here_is_refused_with_the_place_and_the_cause() {
    let barred = json!({ "cell": 0, "style": { "barred": "T" } });
    for (path, value, cause) in [
        (
            "/kind",
            json!(["http://ipuz.org/sudoku#1"]),
            "not an ipuz crossword",
        ),
        ("/solution", json!(null), "its answers are not known"),
        ("/solution/1/2", json!(0), "row 2, column 3 has no letter"),
        ("/solution/2", json!(["B", "A", "D"]), "BAD"),
        (
            "/solution/1",
            json!(["#", "#", "#"]),
            "its grid cannot be used here",
        ),
        ("/puzzle/1/1", barred, "row 2, column 2 has a bar"),
        ("/dimensions/width", json!(4), "not 3 rows of 4"),
        ("/dimensions/width", json!(65), "from 1 to 64"),
        ("/clues/Down/0/number", json!(9), "the clue 9 Down"),
    ] {
        let mut file = square();
        *file.pointer_mut(path).unwrap() = value;
        let error = open(&file).unwrap_err().to_string();
        assert!(error.contains(cause), "{path}: {error}");
    }
}
