use klique::gamefile::{self, MAX_BYTES};

use crate::oracle::game;

const JSON: &str = r#"{
  "name": "caf\u00e9", "memory_limit": "not ours", "notes": [{"goal": 7}],
  "modulus": 2,
  "goal": 1,
  "board": ["100",
            "101"],
  "shapes": [["111"],
             ["110", "011"]]
}
"#;
const LAB: &str = "Grid: 100 101\nShapes:\n111\n110 011\n";

/// The same text as editors and shells save it.
pub fn ways_to_save(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let mut ways: Vec<Vec<u8>> = vec![
        text.into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ];
    ways.extend(["\r\n", "\r", " \t\n\n"].map(|end| text.replace('\n', end).into_bytes()));
    ways.push(format!("\n\n{}", text.trim_end()).into_bytes());
    ways.push(
        text.chars()
            .map(|c| if c == ' ' { 0xa0 } else { c as u8 })
            .collect(),
    );
    ways
}

#[test]
fn both_text_formats_read_alike_however_they_were_saved() {
    let expected = game(2, 1, "100 101", &["111", "110 011"]);
    for bytes in [JSON, LAB].into_iter().flat_map(ways_to_save) {
        assert_eq!(
            gamefile::read(&bytes).as_ref(),
            Ok(&expected),
            "{}",
            bytes.escape_ascii()
        );
    }
}

#[test]
fn utf16_without_a_mark_is_refused_with_its_cause() {
    let bytes: Vec<u8> = LAB.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let message = gamefile::read(&bytes).unwrap_err().to_string();
    assert!(message.contains("save the file as UTF-8"), "{message}");
}

#[test]
fn whole_numbers_may_have_a_point_or_quotes() {
    let exported = JSON.replace(": 2,", ": 2.0,").replace(": 1,", ": \"1\",");
    assert_eq!(
        gamefile::read(exported.as_bytes()),
        gamefile::read(JSON.as_bytes())
    );
    let message = gamefile::read(JSON.replace(": 2,", ": 2.5,").as_bytes())
        .unwrap_err()
        .to_string();
    assert!(
        message.ends_with("expected a number from 0 to 9, not 2.5"),
        "{message}"
    );
}

#[test]
fn rows_may_be_arrays_of_numbers() {
    let text = r#"{"modulus": 2, "goal": 1, "board": [[1, 0, 0], [1.0, "0", 1]],
        "shapes": [[[1, 1, 1]], ["110", [false, true, true]]]}"#;
    assert_eq!(
        gamefile::read(text.as_bytes()),
        Ok(game(2, 1, "100 101", &["111", "110 011"]))
    );
}

#[test]
fn too_many_shapes_are_refused() {
    let json = |count| {
        format!(
            r#"{{"modulus":2,"goal":0,"board":["1"],"shapes":[{}["1"]]}}"#,
            r#"["1"],"#.repeat(count)
        )
    };
    let lab = |count| format!("Grid: 1\nShapes:\n{}1", "1\n".repeat(count));
    for write in [json, lab] {
        assert_eq!(
            gamefile::read(write(99_999).as_bytes())
                .unwrap()
                .shapes()
                .len(),
            100_000
        );
        let error = gamefile::read(write(100_000).as_bytes()).unwrap_err();
        assert!(error.to_string().contains("more than 100000 shapes"));
    }
}

#[test]
fn an_error_names_the_line_and_the_cause() {
    for (text, good, bad, expected) in [
        (
            JSON,
            "\"modulus\": 2",
            "\"modulus\": 12",
            "line 3: the modulus is 12",
        ),
        (JSON, "\"goal\": 1", "\"goal\": 2", "line 4: the goal is 2"),
        (
            JSON,
            "\"goal\": 1",
            "\"goal\": -1",
            "line 4: bad JSON at column",
        ),
        (JSON, "\"goal\": 1,", "", "missing field `goal`"),
        (
            JSON,
            "\"101\"",
            "\"102\"",
            "line 6: in the board, row 2, column 3 holds '2'",
        ),
        (
            JSON,
            "\"011\"",
            "\"01\"",
            "line 8: in shape 2, row 2 is 2 wide",
        ),
        (
            JSON,
            "[\"111\"]",
            "[]",
            "line 7: in shape 1, there are no rows",
        ),
        (JSON, "\n}\n", "\n}\n{}", "line 10: more follows the game"),
        (LAB, "101", "1011", "line 1: in the grid, row 2 is 4 wide"),
        (LAB, "Shapes:\n", "", "line 2: expected `Shapes:`"),
        (
            LAB,
            "Shapes:\n",
            "Shapes: ",
            "line 2: each shape needs a line of its own",
        ),
        (
            LAB,
            "110 011",
            "\n110 0\u{1b}1",
            "line 5: in the shape, row 2, column 2 holds '\\u{1b}'",
        ),
        (LAB, "011\n", "011\nGrid: 1\n", "line 5: a second game"),
        (
            JSON,
            "\"101\"",
            "[1, 0, 10]",
            "expected a number from 0 to 9, not 10",
        ),
        (JSON, "\n}\n", "", "the JSON is cut off"),
        (LAB, "Grid: ", "\n", "line 2: expected a JSON object"),
        (LAB, LAB, " \n", "the file is empty"),
    ] {
        let message = gamefile::read(text.replace(good, bad).as_bytes())
            .unwrap_err()
            .to_string();
        assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    }
}

#[test]
fn outsize_input_gets_a_short_refusal() {
    let message = |text: String| gamefile::read(text.as_bytes()).unwrap_err().to_string();
    assert_eq!(
        message(" ".repeat(MAX_BYTES + 1)),
        "the file is larger than 16 MiB"
    );
    assert!(message(format!("{{\"other\":{}", "[".repeat(100_000))).contains("EOF"));
    assert!(message(format!("{{\"goal\":\"{}\"}}", "x".repeat(100_000))).len() < 300);
    assert!(message("<table>".repeat(100_000)).contains("nested more than 256 deep"));
}
