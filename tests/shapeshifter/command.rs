use std::io::{Seek, Write};
use std::process::Command;

use klique::shapeshifter::{Game, Solution};

const TWO_MOVES: &str =
    r#"{"modulus":3,"goal":0,"board":["002","222"],"shapes":[["01","11"],["1"]]}"#;
const IMPOSSIBLE: &str = "Grid: 010\nShapes:\n11\n";

/// The status, standard output and standard error of `klique shapeshifter ARGUMENTS`.
fn run(arguments: &str, input: &str) -> (i32, String, String) {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    stdin.rewind().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_klique"));
    let output = command
        .arg("shapeshifter")
        .args(arguments.split(' '))
        .stdin(stdin)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (
        output.status.code().unwrap(),
        text(output.stdout),
        text(output.stderr),
    )
}

#[test]
fn each_outcome_has_its_line_and_status() {
    let hard = run("generate --level 100", "").1;
    for (flags, game, status, line) in [
        (
            "",
            TWO_MOVES,
            0,
            r#"{"outcome":"solved","moves":[[0,1],[1,0]]}"#,
        ),
        ("", IMPOSSIBLE, 1, r#"{"outcome":"impossible"}"#),
        (
            " --steps 1 --threads 1",
            &hard,
            3,
            r#"{"outcome":"deadline"}"#,
        ),
    ] {
        let expected = (status, format!("{line}\n"), String::new());
        assert_eq!(run(&format!("solve - --json{flags}"), game), expected);
        let (plain_status, words, _) = run(&format!("solve -{flags}"), game);
        assert_eq!(
            (plain_status, words.contains("Impossible")),
            (status, status == 1),
            "{words}"
        );
    }
}

#[test]
fn moves_are_drawn_in_playing_order() {
    let drawn = "
Move 1 of 2: row 0, column 1
    0  1  2
  +---------
0 | 0 (0)[2]
1 | 2 [2][2]

Move 2 of 2: row 1, column 0
    0  1  2
  +---------
0 | 0  0  0
1 |[2] 0  0

Solved:
    0  1  2
  +---------
0 | 0  0  0
1 | 0  0  0
";
    let (_, output, _) = run("solve -", TWO_MOVES);
    assert!(
        output.starts_with("2x3 board, 3 symbols, goal 0, 2 shapes\n"),
        "{output}"
    );
    assert!(output.ends_with(drawn), "{output}");
}

#[test]
fn a_generated_level_is_solved_repeatably_in_little_memory() {
    let (_, level, _) = run("generate --level 40 --seed 9", "");
    let solve = || {
        run(
            "solve - --json --steps 100000000 --threads 1 --memory 4M",
            &level,
        )
        .1
    };
    let line = solve();
    let end: serde_json::Value = serde_json::from_str(&line).unwrap();
    let moves: Solution = serde_json::from_value(end["moves"].clone()).unwrap();
    assert_eq!(Game::level(40, 9).unwrap().check(&moves), Ok(()));
    assert_eq!(solve(), line);
}

#[test]
fn bad_input_has_status_2_and_says_where() {
    for (arguments, input, expected) in [
        (
            "solve -",
            "Grid: 1\nShapes:\n2\n",
            "standard input: line 3: in the shape",
        ),
        ("solve no-such-game.json", "", "no-such-game.json: "),
        (
            "solve - --memory lots",
            TWO_MOVES,
            "expected a size like 64M",
        ),
        ("generate --level 101", "", "the levels are 1 to 100"),
    ] {
        let (status, output, message) = run(arguments, input);
        assert_eq!((status, &*output), (2, ""));
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_shape_that_cannot_fit_is_named() {
    let (status, _, message) = run("solve -", "Grid: 00\nShapes:\n1\n111\n");
    assert_eq!(status, 1);
    assert!(message.contains("shape 2 does not fit"), "{message}");
}
