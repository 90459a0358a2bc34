use klique::Sender;
use klique::search::Budget;
use klique::shapeshifter::{self, Error, Event, Game, Position, Progress};

use crate::oracle::{game, shape, solution};

struct Player(Sender<Event>);

impl Player {
    fn of(start: Game) -> Self {
        let (events, inbox) = klique::stream();
        klique::spawn(shapeshifter::game(start, inbox));
        Self(events)
    }

    async fn apply(&self, text: &str, at: (usize, usize)) -> Result<String, Error> {
        let (shape, at) = (shape(text), at.into());
        Ok(self
            .0
            .ask(|reply| Event::Apply { shape, at, reply })
            .await
            .unwrap()?
            .to_string())
    }

    async fn undo(&self) -> Result<String, Error> {
        Ok(self
            .0
            .ask(|reply| Event::Undo { reply })
            .await
            .unwrap()?
            .to_string())
    }

    async fn show(&self) -> Game {
        self.0.ask(|reply| Event::Show { reply }).await.unwrap()
    }
}

#[tokio::test]
async fn moves_use_up_shapes_and_undo_puts_them_back_in_line() {
    let start = game(3, 0, "1212", &["11", "1", "101"]);
    let player = Player::of(start.clone());
    assert_eq!(player.apply("1", (0, 3)).await.unwrap(), "1210");
    assert_eq!(player.show().await, game(3, 0, "1210", &["11", "101"]));
    assert_eq!(player.apply("101", (0, 0)).await.unwrap(), "2220");
    assert_eq!(player.undo().await.unwrap(), "1210");
    assert_eq!(player.undo().await.unwrap(), "1212");
    assert_eq!(player.show().await, start);
    assert_eq!(player.undo().await, Err(Error::NothingToUndo));
}

#[tokio::test]
async fn a_refused_move_changes_nothing() {
    let start = game(2, 1, "00", &["11"]);
    let player = Player::of(start.clone());
    assert_eq!(player.apply("1", (0, 0)).await, Err(Error::NoSuchShape));
    assert_eq!(
        player.apply("11", (0, 1)).await,
        Err(Error::PastRight {
            at: Position::new(0, 1)
        })
    );
    assert_eq!(player.show().await, start);
    assert_eq!(player.undo().await, Err(Error::NothingToUndo));
}

#[tokio::test]
async fn the_game_is_won_only_when_no_shape_is_left() {
    let player = Player::of(game(2, 1, "1", &["1", "1"]));
    assert!(!player.show().await.is_won());
    player.apply("1", (0, 0)).await.unwrap();
    player.apply("1", (0, 0)).await.unwrap();
    assert!(player.show().await.is_won());
    assert_eq!(player.apply("1", (0, 0)).await, Err(Error::NoSuchShape));
}

#[tokio::test]
async fn a_search_starts_from_the_present_position() {
    let player = Player::of(game(3, 0, "2202", &["1", "11"]));
    let hint = async || {
        let (budget, progress) = (Budget::unlimited(), Progress::default());
        let search = player
            .0
            .ask(|reply| Event::Solve {
                budget,
                progress,
                reply,
            })
            .await
            .unwrap();
        search.finish().await.into_outcome().into_best()
    };
    player.apply("1", (0, 2)).await.unwrap();
    assert_eq!(hint().await, None);
    player.undo().await.unwrap();
    player.apply("1", (0, 3)).await.unwrap();
    assert_eq!(hint().await, Some(solution(&[(0, 0)])));
}

#[tokio::test]
async fn free_play_takes_any_shape_from_any_stream_and_ends_with_it() {
    let (unheard, dropped) = klique::var();
    drop(dropped);
    let (reply, shown) = klique::var();
    let events = [
        Event::Apply {
            shape: shape("101"),
            at: Position::new(0, 0),
            reply: unheard,
        },
        Event::Show { reply },
    ];
    shapeshifter::free_play(game(2, 1, "000", &[]), futures::stream::iter(events)).await;
    assert_eq!(shown.await.unwrap().board().to_string(), "101");
}
