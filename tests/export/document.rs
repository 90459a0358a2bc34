//! A puzzle that is saved and opened again.

use klique::export::{Document, Error, Format, Label, Options, Paper, Sheets};
use klique::skeleton::Direction::{Across, Down};
use klique::wordlist;
use serde_json::{Value, json};

use super::{ANIMALS, Placed, crossword, ipuz_of, layout_of, list_of, text_of};

const OURS: &str = "local.klique:document";

fn open(file: &Value) -> Result<Document, Error> {
    Document::open(file.to_string().as_bytes())
}

fn rows(document: &Document) -> Vec<(&str, &str, u32)> {
    let entries = document.list().entries().iter();
    let rows = entries.map(|it| (it.spelling(), it.clue().unwrap_or_default(), it.points()));
    rows.collect()
}

#[test]
fn a_reopened_puzzle_gives_the_same_bytes_in_every_format() {
    let puzzles: [&[Placed]; 5] = [
        &ANIMALS,
        &[("cat", "", 0, 0, Across), ("cow", "", 0, 0, Down)],
        &[
            ("ice cream", "<b>1 < 2 &amp; 3</b>", 0, 0, Across),
            ("It's", "It's  mine (3)", 0, 0, Down),
            ("e-Mail", "", 0, 2, Down),
        ],
        &[
            ("ספר", "קוראים בו", 0, 0, Across),
            ("פרח", "צומח", 0, 1, Down),
        ],
        &[("h2o", "Water", 0, 0, Across), ("200", "CC", 0, 1, Down)],
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for placed in puzzles.repeat(4) {
        let mut options = Options::default()
            .lengths(random.bool())
            .word_bank(random.bool())
            .large_print(random.bool())
            .shading(random.bool())
            .blanking(random.bool())
            .reveal_buttons(random.bool())
            .hint_letters(random.bool())
            .version(random.bool().then_some(3));
        if random.bool() {
            options = options.title("Q & <A>").author("Zoë").paper(Paper::Letter);
        }
        if random.bool() {
            options = options.label(Label::NoClue, "?").sheets(Sheets::Key);
            options = options.reveal(placed[1].0);
        }
        let first = crossword(placed, options.clone());
        let saved = open(&ipuz_of(&first)).unwrap();
        assert_eq!(saved.warnings(), [""; 0]);
        let again = saved.crossword().unwrap();
        for &format in Format::ALL {
            let [first, again] = [&first, &again].map(|it| it.render(format).ok());
            assert!(
                first.map(|it| it.into_bytes()) == again.map(|it| it.into_bytes()),
                "{format:?} of {placed:?} with {options:?}"
            );
        }
    }
}

#[test]
fn entries_keep_their_order_spelling_and_points_with_a_grid_or_without() {
    let mut reading = wordlist::Options::default();
    reading.language = "de".parse().ok();
    let text = "word,clue,points\nBär,Der Bär brummt,7\ncow,It moos,1\ncat,,2\n";
    let list = wordlist::read(text.as_bytes(), &reading).unwrap();
    let bare = Document::new(&list, &Options::default().title("Tiere"));
    let laid_out = bare.clone().with_layout(&layout_of(&ANIMALS[..2])).unwrap();
    for document in [bare, laid_out] {
        let saved = Document::open(document.save().unwrap().bytes()).unwrap();
        let expected = [
            ("Bär", "Der Bär brummt", 7),
            ("cow", "It moos", 1),
            ("cat", "", 2),
        ];
        assert_eq!(rows(&saved), expected);
        assert_eq!(saved.list().entries()[0].word(), "BAER");
        assert_eq!(saved.layout(), document.layout());
        assert_eq!(saved.save(), document.save());
    }
}

#[test]
fn empty_is_nothing_that_a_cell_holds() {
    for word in ["cat", "007"] {
        let file = ipuz_of(&crossword(&[(word, "A", 0, 0, Across)], Options::default()));
        let empty = file["empty"].to_string().replace('"', "");
        let mut cells = file["solution"][0].as_array().unwrap().iter();
        assert!(cells.all(|cell| cell.as_str().unwrap() != empty));
        assert_eq!(file["puzzle"][0][1], file["empty"]);
    }
}

#[test]
fn what_another_program_has_edited_is_believed() {
    let options = Options::default().lengths(true).title("Old");
    let mut file = ipuz_of(&crossword(&ANIMALS, options));
    file["title"] = json!("New");
    file["clues"]["Across"][0]["clue"] = json!("It <i>meows</i> (3)");
    file["solution"][2][0] = json!("D");
    file["clues"]["Down"][0]["clue"] = json!("A fish");
    let saved = open(&file).unwrap();
    let expected = [
        ("cat", "It meows", 1),
        ("ten", "Five twice", 1),
        ("COD", "A fish", 1),
    ];
    assert_eq!(rows(&saved), expected);
    assert!(text_of(&saved.crossword().unwrap(), Format::Text).starts_with("New\n"));
}

/// Each `.txt` is what the release that wrote the file printed beside it.
#[test]
fn stored_files_print_as_they_did() {
    macro_rules! stored {
        ($($name:literal),*) => {
            [$((
                include_str!(concat!("stored/", $name, ".ipuz")),
                include_str!(concat!("stored/", $name, ".txt")),
            )),*]
        };
    }
    for (file, text) in stored!("clues", "fill-in", "hebrew", "hinted", "version-1") {
        let opened = Document::open(file.as_bytes()).unwrap();
        let saved_again = Document::open(opened.save().unwrap().bytes()).unwrap();
        for document in [opened, saved_again] {
            assert_eq!(text_of(&document.crossword().unwrap(), Format::Text), text);
        }
    }
}

#[test]
fn a_later_version_or_a_damaged_one_is_refused_with_the_cause() {
    let file = ipuz_of(&crossword(&ANIMALS, Options::default()));
    assert_eq!(file[OURS]["version"], 1);
    for (field, value, cause) in [
        ("version", json!(2), "a later klique saved it"),
        ("version", json!(null), "it has no version"),
        ("entries", json!(5), "is damaged"),
        ("search", json!({ "size": "99" }), "\"99\""),
    ] {
        let mut damaged = file.clone();
        damaged[OURS][field] = value;
        let error = open(&damaged).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let cut = Document::open(b"{\n\"kind\":").unwrap_err().to_string();
    assert!(cut.starts_with("line 2: not valid ipuz"), "{cut}");
}

#[test]
fn a_file_with_any_one_value_spoilt_is_refused_or_opens_with_the_same_board() {
    fn paths(value: &Value, path: String) -> Vec<String> {
        let inner: Vec<(String, &Value)> = match value {
            Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), it)).collect(),
            Value::Array(items) => (0..).map(|at: u32| at.to_string()).zip(items).collect(),
            _ => Vec::new(),
        };
        let below = |(key, it): (String, &Value)| paths(it, format!("{path}/{key}"));
        inner
            .into_iter()
            .flat_map(below)
            .chain([path.clone()])
            .collect()
    }
    let options = Options::default().word_bank(true).reveal("cat");
    let ours = ipuz_of(&crossword(&ANIMALS, options));
    let mut plain = ours.clone();
    plain.as_object_mut().unwrap().remove(OURS);
    let values = json!([
        null,
        "",
        "#",
        "ß",
        "\u{301}",
        0,
        -1,
        u64::MAX,
        [],
        {},
        [[]],
        true
    ]);
    for file in [ours, plain] {
        for path in paths(&file, String::new()) {
            for value in values.as_array().unwrap() {
                let mut spoilt = file.clone();
                *spoilt.pointer_mut(&path).unwrap() = value.clone();
                let Ok(opened) = open(&spoilt) else { continue };
                let again = Document::open(opened.save().unwrap().bytes()).unwrap();
                assert_eq!(again.layout(), opened.layout(), "{path} = {value}");
                assert_eq!(again.layout().unwrap().size().area(), 9);
            }
        }
    }
}

#[test]
fn a_layout_needs_its_words_in_the_list() {
    let document = Document::new(&list_of(&ANIMALS[..2]), &Options::default());
    assert_eq!(document.crossword().unwrap_err(), Error::NoWords);
    let refused = document.with_layout(&layout_of(&ANIMALS)).unwrap_err();
    assert_eq!(refused, Error::NotInList("TEN".to_owned()));
}
