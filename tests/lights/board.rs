use klique::lights::{Board, Size};

use crate::model::{Model, any_board, size};

fn refusal(text: &str) -> String {
    text.parse::<Board>().unwrap_err().to_string()
}

#[test]
fn text_round_trips_at_every_width_and_alignment() {
    let mut rng = fastrand::Rng::with_seed(1);
    for cols in 1..=200 {
        let board = any_board(size(3, cols), &mut rng);
        let digits = |row: &Vec<bool>| {
            row.iter()
                .map(|&on| if on { '1' } else { '0' })
                .collect::<String>()
        };
        let mut text: String = Model::of(&board)
            .0
            .iter()
            .map(|row| digits(row) + "\n")
            .collect();
        assert_eq!(board.to_string(), text);
        text.insert(rng.usize(..cols), ' ');
        assert_eq!(text.parse(), Ok(board));
    }
}

#[test]
fn a_board_reads_the_same_however_it_was_saved() {
    let clean: Board = "011\n100\n".parse().unwrap();
    for text in [
        "011\n100",
        "\u{feff}011\r\n100\r\n",
        "011\r100\r",
        "\n\n  011  \n\n 100\t\n\n",
        "# level 1\n0 1 1 # top\r1 0 0\n",
        "\"0\",\"1\",\"1\"\n1;0;0\n",
        "\t0\t1\t1\n\t1\t0\t0\t\n",
        "0.0 1.0 1.0\n1.000e+00 0.000e+00 0E+00\n",
        "|0|1|1|\n1\u{a0}0\u{a0}0\n\u{1a}",
    ] {
        assert_eq!(text.parse().as_ref(), Ok(&clean), "{text:?}");
    }
}

#[test]
fn a_bad_board_is_refused_with_its_place() {
    assert_eq!(
        refusal("01\r\n\r\n0\u{a0}2"),
        "line 3, column 3: expected 0 (off) or 1 (on), found '2'"
    );
    assert_eq!(
        refusal("011\n11\n"),
        "line 2: this row has a length of 2, but the first row has 3"
    );
    assert_eq!(
        refusal("# nothing\n"),
        "a board needs at least one row and one column"
    );
    assert!(!refusal("1\u{1b}[2J").contains('\u{1b}'));
    assert!(refusal(&"1".repeat(10_000_001)).starts_with("line 1: a board may have at most"));
}

#[test]
fn a_doubtful_table_is_not_read_as_some_other_board() {
    for text in [
        "1,,1\n1,,1",
        "1\t\n\t1",
        "011,100",
        "1,#N/A\n0,#N/A",
        "1.01",
        "1.0e+01",
    ] {
        assert!(refusal(text).starts_with("line "), "{text:?}");
    }
}

#[test]
fn a_board_in_other_notations() {
    let clean: Board = "101\n010\n110\n".parse().unwrap();
    for text in [
        "101 010 110",
        "# level 2\n101 010 110 # by the lab\n",
        "Grid: 101 010 110\n",
        "101/010/110",
        "x-x\n-x-\nxx-\n",
        "x-x -X- xx-",
        "# level 2\n* . *\n. * .\n* * .\n",
        "# . #\n. # .\n# # .\n",
        "O.O\n.O.\nOO.",
        "●,○,●\r\n○,●,○\r\n●,●,○\r\n",
        r#"["101", "010", "110"]"#,
        "\u{feff}[[1,0,1],[0,1,0],[1,1,0]]\n",
        "[\n [\n  true,\n  false,\n  true\n ],\n [0, 1, 0],\n [1, 1, 0]\n]",
        "[[1 0 1]\n [0 1 0]\n [1 1 0]]",
    ] {
        assert_eq!(text.parse().as_ref(), Ok(&clean), "{text:?}");
    }
    assert_eq!("1 0 1".parse(), "101".parse::<Board>());
    assert_eq!("Grid: 100 101".parse(), "100\n101".parse::<Board>());
}

#[test]
fn a_notation_that_reads_two_ways_is_refused() {
    for (text, cause) in [
        ("100 101", "may be several rows or one"),
        ("101 01 101", "may be several rows or one"),
        ("xo\nox", "may be a light that is on or one that is off"),
        ("x-\n-x-", "line 2: this row has a length of 3"),
        ("[[0,1],[1]]", "row 2: this row has a length of 1"),
        ("[[0,1],[1,2]]", "row 2: expected 0 (off) or 1 (on)"),
        ("[[0,1],[1,0]", "expected a whole array of rows"),
        ("[0,1,1,0]", "expected a whole array of rows"),
    ] {
        assert!(refusal(text).contains(cause), "{text:?}: {}", refusal(text));
    }
}

#[test]
fn sizes_are_read_within_their_limits() {
    assert_eq!("5".parse(), Ok(Size::CONTEST));
    assert_eq!("4x7".parse(), Ok(size(4, 7)));
    assert_eq!("10000000X100".parse(), Ok(size(10_000_000, 100)));
    for text in [
        "",
        "x",
        "5x",
        "0",
        "3x0",
        "-1",
        "2x2x2",
        "1x10000001",
        "31623",
        "99999999999999999999",
    ] {
        assert!(text.parse::<Size>().is_err(), "{text}");
    }
}

#[test]
fn random_boards_are_solvable_and_not_solved() {
    for size in [size(1, 1), size(1, 2), size(2, 3), size(4, 4), size(5, 5)] {
        for seed in 0..30 {
            let fewest = Model::of(&Board::random(size, seed)).fewest_clicks();
            assert!(fewest > Some(0), "{size}, seed {seed}");
        }
    }
    assert_ne!(
        Board::random(Size::CONTEST, 1),
        Board::random(Size::CONTEST, 2)
    );
}

#[cfg(feature = "serde")]
#[test]
fn json_round_trips_and_is_validated() {
    use klique::lights::{Flips, Solution};
    use serde_json::{from_str, to_string};

    let mut board: Board = from_str(r#"["011","100"]"#).unwrap();
    let flips = board.click(1, 2).unwrap();
    assert_eq!(to_string(&board).unwrap(), r#"["010","111"]"#);
    assert_eq!(
        from_str::<Flips>(&to_string(&flips).unwrap()).unwrap(),
        flips
    );
    assert_eq!(
        from_str::<Solution>(r#"{"count":0,"clicks":["11"]}"#)
            .unwrap()
            .count(),
        2
    );

    for rows in ["[]", r#"["01","1"]"#, r#"["01",""]"#, r#"["0\n1"]"#] {
        assert!(from_str::<Board>(rows).is_err(), "{rows}");
    }
    assert!(from_str::<Size>("[0,5]").is_err());
    assert!(from_str::<Flips>(r#"{"row":0,"col":0,"flipped":31,"on":0}"#).is_err());
}
