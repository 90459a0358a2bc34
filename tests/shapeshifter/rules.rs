use klique::shapeshifter::{Board, Error, Game, Position, Shape};

use crate::oracle::{game, shape, solution};

#[test]
fn a_shape_advances_the_cells_it_covers_and_the_last_symbol_wraps() {
    let mut board = Board::from_rows(3, ["012", "212", "000"]).unwrap();
    board.apply(&shape("11 01"), Position::new(0, 1)).unwrap();
    assert_eq!(board.to_string(), "020\n210\n000");
}

#[test]
fn the_whole_rectangle_must_lie_on_the_board() {
    let start = Board::from_rows(2, ["000", "000"]).unwrap();
    let mut board = start.clone();
    let padded = shape("10 00");
    for at in [(1, 0), (1, 2), (usize::MAX, 0)].map(Position::from) {
        assert_eq!(board.apply(&padded, at), Err(Error::PastBottom { at }));
    }
    for at in [(0, 2), (0, usize::MAX)].map(Position::from) {
        assert_eq!(board.apply(&padded, at), Err(Error::PastRight { at }));
    }
    assert_eq!(board, start);
    assert!(
        board
            .positions(&padded)
            .eq([(0, 0), (0, 1)].map(Position::from))
    );
    assert_eq!(board.positions(&shape("1111")).count(), 0);
}

#[test]
fn malformed_parts_are_refused_with_the_place() {
    let message = |modulus, rows: &[&str]| Board::from_rows(modulus, rows).unwrap_err().to_string();
    assert_eq!(message(1, &["0"]), "the modulus is 1, but must be 2 to 9");
    assert_eq!(message(10, &["0"]), "the modulus is 10, but must be 2 to 9");
    assert_eq!(message(2, &[]), "there are no rows");
    assert_eq!(message(2, &["01", ""]), "row 1 is empty");
    assert_eq!(
        message(2, &["01", "0"]),
        "row 1 is 1 wide, but the first row is 2 wide"
    );
    assert_eq!(
        message(3, &["01", "03"]),
        "row 1, column 1 holds '3', which is not a digit from 0 to 2"
    );
    assert!(matches!(
        "12".parse::<Shape>(),
        Err(Error::BadSymbol { found: '2', .. })
    ));
    let board = Board::from_rows(3, ["0"]).unwrap();
    assert_eq!(
        Game::new(board, 3, vec![]),
        Err(Error::BadGoal {
            goal: 3,
            modulus: 3
        })
    );
}

#[test]
fn the_check_names_what_is_wrong_with_an_answer() {
    let game = game(3, 0, "220 020", &["11", "1"]);
    let check = |moves| game.check(&solution(moves));
    assert_eq!(check(&[(0, 0), (1, 1)]), Ok(()));
    assert_eq!(
        check(&[(0, 0)]),
        Err(Error::WrongMoveCount {
            found: 1,
            expected: 2
        })
    );
    assert_eq!(
        check(&[(0, 2), (1, 1)]),
        Err(Error::PastRight {
            at: Position::new(0, 2)
        })
    );
    assert_eq!(
        check(&[(0, 0), (1, 2)]),
        Err(Error::NotAtGoal {
            at: Position::new(1, 1)
        })
    );
}

#[cfg(feature = "serde")]
#[test]
fn serde_keeps_a_game_whole_and_refuses_a_bad_one() {
    let text = r#"{"modulus":3,"goal":1,"board":["012","210"],"shapes":[["10","11"]]}"#;
    let game = game(3, 1, "012 210", &["10 11"]);
    assert_eq!(serde_json::to_string(&game).unwrap(), text);
    let capped = game.with_memory_limit(12_345);
    assert_eq!(
        serde_json::from_str::<Game>(&serde_json::to_string(&capped).unwrap()).unwrap(),
        capped
    );
    let board = serde_json::to_string(capped.board()).unwrap();
    assert_eq!(
        &serde_json::from_str::<Board>(&board).unwrap(),
        capped.board()
    );
    assert_eq!(
        serde_json::to_string(&solution(&[(1, 2)])).unwrap(),
        "[[1,2]]"
    );

    for (good, bad) in [
        (":3", ":2"),
        (":1", ":3"),
        ("210", "21"),
        ("\"11\"", "\"12\""),
    ] {
        assert!(
            serde_json::from_str::<Game>(&text.replace(good, bad)).is_err(),
            "{bad}"
        );
    }
}
