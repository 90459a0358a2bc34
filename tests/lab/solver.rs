use crate::{PLAYER, RANDOM_GAME, SOLVER, run};

#[test]
fn the_labs_examples_come_out_exactly() {
    let four = "1 1\n1111 1110\n11\n1\n";
    for (grid, shapes, expected) in [
        (
            "100 101 000",
            "111\n110 011\n1 1 1\n",
            "111 0 0\n110 011 1 0\n1 1 1 0 0\n",
        ),
        (
            "100 101 001",
            "1\n11 10\n01 11\n",
            "1 1 1\n11 10 0 1\n01 11 1 0\n",
        ),
        (
            "0010 1111 1101",
            four,
            "1 1 0 2\n1111 1110 0 0\n11 1 0\n1 2 2\n",
        ),
        ("1100 1101 0001 1110", four, ""),
    ] {
        assert_eq!(run(SOLVER, grid, shapes).answer(), expected);
    }
}

#[test]
fn odd_games_get_plain_answers() {
    assert_eq!(
        run(SOLVER, "1 0 0", "\r\n 1\t1 \r\n\r\n").answer(),
        "1 1 1 0\n"
    );
    assert_eq!(run(SOLVER, "10", "00\n01\n").answer(), "00 0 0\n01 0 0\n");
    assert_eq!(run(SOLVER, "00", "111\n").answer(), "");
    assert_eq!(run(SOLVER, "11", "").answer(), "");
}

#[test]
fn games_too_large_for_the_labs_order_are_solved_all_the_same() {
    for arguments in ["8 8 14 3 y", "20 20 6 1 y", "100 100 3 2 y", "1 300 5 4 y"] {
        let game = run(RANDOM_GAME, arguments, "").answer();
        let (grid, shapes) = game["Grid: ".len()..].split_once("\nShapes:\n").unwrap();
        let moves = run(SOLVER, grid, shapes).answer();
        assert_eq!(moves.lines().count(), shapes.lines().count());
        let replay = run(PLAYER, &format!("- {grid}"), &moves).answer();
        assert!(!replay.contains("Bad") && !replay.rsplit(':').next().unwrap().contains('0'));
    }
}

#[test]
fn bad_input_is_not_taken_for_an_impossible_game() {
    assert!(
        run(SOLVER, "", "")
            .complaint()
            .starts_with("usage: ss_solver ")
    );
    assert!(run(SOLVER, "10 1", "1\n").complaint().contains("same size"));
    assert!(
        run(SOLVER, "10", "1\n1x\n")
            .complaint()
            .contains("line 2: in the shape")
    );
}
