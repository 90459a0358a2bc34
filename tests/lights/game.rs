use klique::Sender;
use klique::lights::{self, Board, Event, Flips, Game, Hint, OffBoard, Redraw, Size};

use crate::model::{Model, any_board, size};

fn start(game: Game) -> Sender<Event> {
    let (events, inbox) = klique::stream();
    klique::spawn(game.serve(inbox));
    events
}

async fn click(game: &Sender<Event>, row: usize, col: usize) -> Flips {
    game.ask(|out| Event::click(row as i32, col as i32, out))
        .await
        .unwrap()
        .unwrap()
}

async fn moves(game: &Sender<Event>) -> u64 {
    game.ask(Event::progress).await.unwrap().moves
}

/// Returns the number of clicks that it took to win.
async fn follow_hints(game: &Sender<Event>) -> usize {
    let mut promises = Vec::new();
    while let Hint::Click {
        row,
        col,
        remaining,
    } = game.ask(Event::hint).await.unwrap()
    {
        assert!(promises.last().is_none_or(|&last| remaining == last - 1));
        promises.push(remaining);
        click(game, row, col).await;
    }
    assert_eq!(game.ask(Event::hint).await.unwrap(), Hint::Solved);
    assert_eq!(game.ask(Event::progress).await.unwrap().lit, 0);
    promises.len()
}

#[tokio::test]
async fn the_contest_example_comes_out_exactly_from_a_foreign_stream() {
    let (events, replies): (Vec<_>, Vec<_>) = [(0, 4), (2, 2), (4, 2)]
        .into_iter()
        .map(|(row, col)| {
            let (out, reply) = klique::var();
            (Event::click(row, col, out), reply)
        })
        .unzip();
    lights::game(futures::stream::iter(events)).await;
    let replies = futures::future::try_join_all(replies).await.unwrap();
    assert_eq!(replies[2].unwrap().turned_on(), 1);
    assert_eq!(
        replies
            .iter()
            .map(|reply| reply.unwrap().to_string())
            .collect::<Vec<_>>(),
        [
            "[reset(0,3),reset(0,4),reset(1,4)]",
            "[reset(1,2),reset(2,1),reset(2,2),reset(2,3),reset(3,2)]",
            "[set(3,2),reset(4,1),reset(4,2),reset(4,3)]",
        ]
    );
}

#[tokio::test]
async fn clicks_and_undos_agree_with_the_model_on_any_board() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (rows, cols) in [(1, 1), (1, 7), (7, 1), (5, 5), (2, 64), (3, 65), (2, 130)] {
        let board = any_board(size(rows, cols), &mut rng);
        let mut model = Model::of(&board);
        let game = start(Game::new(board));
        let mut history = Vec::new();
        for _ in 0..2000 {
            if rng.u8(..5) < 2 {
                let undone = game
                    .ask(Event::undo)
                    .await
                    .unwrap()
                    .map(|flips| flips.to_string());
                assert_eq!(
                    undone,
                    history.pop().map(|(row, col)| model.click(row, col))
                );
            } else {
                let (row, col) = (rng.usize(..rows), rng.usize(..cols));
                assert_eq!(
                    click(&game, row, col).await.to_string(),
                    model.click(row, col)
                );
                history.push((row, col));
            }
        }
        assert_eq!(Model::of(&game.ask(Event::redraw).await.unwrap()), model);
        assert_eq!(moves(&game).await, history.len() as u64);
    }
}

#[tokio::test]
async fn a_click_off_the_board_is_an_error_and_changes_nothing() {
    let board = Board::all_on(size(5, 4));
    let game = start(Game::new(board.clone()));
    for (row, col) in [
        (5, 0),
        (0, 4),
        (-1, 0),
        (0, -1),
        (i32::MIN, 0),
        (1, i32::MAX),
    ] {
        let reply = game.ask(|out| Event::click(row, col, out)).await.unwrap();
        assert_eq!(
            reply.unwrap_err().to_string(),
            "the click is off the 5x4 board"
        );
    }
    assert_eq!(game.ask(Event::undo).await.unwrap(), None);
    assert_eq!(game.ask(Event::redraw).await.unwrap(), board);
}

#[tokio::test]
async fn redraw_repaints_by_default_and_restarts_on_request() {
    let game = Game::new(Board::all_on(size(2, 3)));
    for (game, board, moves_left) in [
        (game.clone(), "001\n011\n", 1),
        (game.on_redraw(Redraw::Restart), "111\n111\n", 0),
    ] {
        let game = start(game);
        click(&game, 0, 0).await;
        assert_eq!(game.ask(Event::redraw).await.unwrap().to_string(), board);
        assert_eq!(moves(&game).await, moves_left);
    }
}

#[tokio::test]
async fn restart_returns_to_the_latest_scramble() {
    let game = start(Game::new(Board::all_on(Size::CONTEST)));
    let dealt = game.ask(|out| Event::scramble(7, out)).await.unwrap();
    assert_eq!(dealt, Board::random(Size::CONTEST, 7));
    click(&game, 1, 1).await;
    assert_eq!(game.ask(Event::restart).await.unwrap(), dealt);
    assert_eq!(game.ask(Event::undo).await.unwrap(), None);
}

#[tokio::test]
async fn unread_clicks_count_and_undo_reaches_back_as_far_as_promised() {
    let game = start(Game::new(Board::all_on(Size::CONTEST)));
    for _ in 0..70_000 {
        drop(game.ask(|out| Event::click(2, 2, out)));
    }
    while game.ask(Event::undo).await.unwrap().is_some() {}
    assert_eq!(moves(&game).await, 70_000 - 65_536);
}

#[tokio::test]
async fn hints_win_in_the_fewest_clicks_even_after_a_detour() {
    let game = start(Game::new(Board::all_on(Size::CONTEST)));
    assert_eq!(follow_hints(&game).await, 15);
    for seed in 0..20 {
        game.ask(|out| Event::scramble(seed, out)).await.unwrap();
        game.ask(Event::hint).await.unwrap();
        click(&game, 2, 3).await;
        let fewest = Model::of(&game.ask(Event::redraw).await.unwrap()).fewest_clicks();
        assert_eq!(Some(follow_hints(&game).await), fewest);
    }
}

#[tokio::test]
async fn hints_win_where_the_search_is_cut_short() {
    let game = start(Game::new(Board::random(size(79, 79), 1)));
    assert!(follow_hints(&game).await < 79 * 79 / 2);
}

#[tokio::test]
async fn a_hint_says_when_there_is_no_solution() {
    let game = start(Game::new("10".parse().unwrap()));
    assert_eq!(game.ask(Event::hint).await.unwrap(), Hint::Impossible);
}

#[test]
fn a_click_and_its_reply_stay_small() {
    assert!(size_of::<Event>() <= 32);
    assert!(size_of::<Result<Flips, OffBoard>>() <= 16);
}
