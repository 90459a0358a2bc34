use klique::shapeshifter::{Error, Game, Position, Shape};

use crate::oracle::brute_force;

#[test]
fn levels_have_the_real_games_sizes() {
    for (level, expected) in [
        (1, (3, 3, 2, 2)),
        (20, (4, 3, 2, 16)),
        (34, (6, 6, 2, 12)),
        (48, (8, 7, 3, 18)),
        (75, (10, 11, 3, 22)),
        (97, (14, 13, 5, 28)),
        (100, (14, 14, 5, 36)),
    ] {
        let game = Game::level(level, 0).unwrap();
        let board = game.board();
        assert_eq!(
            (
                board.rows(),
                board.cols(),
                board.modulus(),
                game.shapes().len()
            ),
            expected
        );
    }
    for level in [0, 101, u32::MAX] {
        assert_eq!(Game::level(level, 0), Err(Error::BadLevel { level }));
    }
}

#[test]
fn a_seed_picks_the_game() {
    assert_eq!(Game::level(40, 1), Game::level(40, 1));
    assert_ne!(Game::level(40, 1), Game::level(40, 2));
}

#[test]
fn early_levels_can_be_solved_and_do_not_start_at_the_goal() {
    for (level, seed) in (1..=5).flat_map(|level| (0..30).map(move |seed| (level, seed))) {
        let game = Game::level(level, seed).unwrap();
        assert!(
            brute_force(&game).is_some() && !game.board().is_all(game.goal()),
            "{game:?}"
        );
    }
}

#[test]
fn every_shape_is_connected_and_fits() {
    for level in 1..=100 {
        let game = Game::level(level, 3).unwrap();
        for shape in game.shapes() {
            assert!(is_connected(shape), "{shape}");
            assert!(game.board().positions(shape).next().is_some(), "{shape}");
        }
    }
}

fn is_connected(shape: &Shape) -> bool {
    let touch = |a: Position, b: Position| a.row.abs_diff(b.row) + a.col.abs_diff(b.col) == 1;
    let mut unreached: Vec<Position> = shape.cells().collect();
    let mut frontier = vec![unreached.pop().unwrap()];
    while let Some(cell) = frontier.pop() {
        frontier.extend(unreached.extract_if(.., |other| touch(cell, *other)));
    }
    unreached.is_empty()
}
