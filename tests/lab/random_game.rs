use klique::gamefile;
use klique::shapeshifter::lab;

use crate::{RANDOM_GAME, run};

const USAGE: &str = "usage: ss_random_game rows cols nshapes solvable(y|u)\n";

/// The expected games come from a separate model of the lab's steps on the C library's `lrand48`.
#[test]
fn a_seed_gives_the_labs_game() {
    for (arguments, expected) in [
        (
            "3 5 4 77 y",
            "Grid: 11010 10111 00011\nShapes:\n1111 0110 0010\n11\n1111\n101 100\n",
        ),
        (
            "4 3 5 -6 u",
            "Grid: 001 100 011 100\nShapes:\n11\n10 01\n01 11\n1 1 1\n1 1 1 1\n",
        ),
        (
            "2 4 4 5000000000 u",
            "Grid: 0110 1100\nShapes:\n1\n111\n1 1\n10 01\n",
        ),
    ] {
        assert_eq!(run(RANDOM_GAME, arguments, "").answer(), expected);
    }
}

#[test]
fn solvable_games_are_solvable_even_in_one_row_or_column() {
    for arguments in ["1 1 3 y", "4 1 5 y", "4 1 6 7 y", "1 4 5 y", "3 3 4 0 y"] {
        let text = run(RANDOM_GAME, arguments, "").answer();
        let game = gamefile::read(text.as_bytes()).unwrap();
        assert!(lab::first_solution(&game).best().is_some(), "{text}");
    }
}

#[test]
fn without_a_seed_games_differ() {
    assert_ne!(
        run(RANDOM_GAME, "9 9 9 u", "").answer(),
        run(RANDOM_GAME, "9 9 9 u", "").answer()
    );
}

#[test]
fn a_bad_value_is_named_after_the_usage() {
    for (arguments, second_line) in [
        ("3 3 3", ""),
        ("0 0 0 z", "Bad rows\n"),
        ("3 x 0 z", "Bad cols\n"),
        ("3 3 -1 1 z", "Bad nshapes\n"),
        ("3 3 3 x y", "Bad seed\n"),
        ("3 3 3 1 n", "Bad solvable\n"),
    ] {
        assert_eq!(
            run(RANDOM_GAME, arguments, "").complaint(),
            format!("{USAGE}{second_line}")
        );
    }
}

#[test]
fn a_game_past_a_limit_is_told_that_limit() {
    for (arguments, limit) in [
        (
            "3 3 99999999999999999999999 y",
            "nshapes may be at most 1000000",
        ),
        (
            "3000000000 3000000000 9 y",
            "rows * cols may be at most 25000000",
        ),
        (
            "1000 1000 501 1 y",
            "rows * cols * nshapes may be at most 500000000",
        ),
    ] {
        assert_eq!(
            run(RANDOM_GAME, arguments, "").complaint(),
            format!("Too large -- {limit}\n")
        );
    }
}
