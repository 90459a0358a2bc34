//! The games that a contestant must get right, from the simplest up.

use crate::cli::Failure;
use crate::lights::{self, Board, Request, Size};
use crate::random::Rng;
use crate::search::Budget;

const LONG_GAMES: usize = 4;
const LONG_GAME_EVENTS: usize = 2500;
/// Under the restart reading, games get about this deep before they start again.
const EVENTS_A_REDRAW: usize = 40;

pub(super) struct Script {
    pub(super) name: String,
    pub(super) events: Vec<Request>,
}

impl Script {
    fn new(name: impl Into<String>, events: impl IntoIterator<Item = Request>) -> Self {
        Self {
            name: name.into(),
            events: events.into_iter().collect(),
        }
    }
}

pub(super) async fn all(seed: u64) -> Result<Vec<Script>, Failure> {
    use Request::Redraw;
    let mut scripts = vec![Script::new(
        "the contest's example",
        [click(0, 4), click(2, 2), click(4, 2)],
    )];
    for light in Board::all_on(Size::CONTEST).lights() {
        let name = format!("a click on ({},{}) and back", light.row, light.col);
        scripts.push(Script::new(name, [click(light.row, light.col); 2]));
    }
    scripts.push(Script::new("a redraw at the start", [Redraw, click(0, 0)]));
    scripts.push(Script::new(
        "redraws in mid-game",
        [
            click(1, 1),
            Redraw,
            click(1, 2),
            Redraw,
            Redraw,
            click(4, 4),
            click(1, 1),
        ],
    ));
    scripts.push(won_game().await?);
    let mut rng = Rng::new(seed);
    scripts.extend((1..=LONG_GAMES).map(|number| {
        let name = format!("long game {number} of seed {seed}");
        Script::new(name, random_events(&mut rng, number % 2 == 0))
    }));
    Ok(scripts)
}

fn click(row: usize, col: usize) -> Request {
    Request::Click(row as i32, col as i32)
}

/// Random clicks would never reach the dark board, where a game might stop or start again.
async fn won_game() -> Result<Script, Failure> {
    let report = lights::solve(Board::all_on(Size::CONTEST), Budget::unlimited())
        .finish()
        .await;
    let solution = report
        .outcome()
        .best()
        .ok_or_else(|| Failure::new("the solver could not run"))?;
    let winning = solution.clicks().lights().filter(|light| light.on);
    let afterwards = [click(2, 2), click(2, 2), Request::Redraw, click(0, 0)];
    let events = winning
        .map(|light| click(light.row, light.col))
        .chain(afterwards);
    Ok(Script::new("a game that is won and goes on", events))
}

fn random_events(rng: &mut Rng, with_redraws: bool) -> impl Iterator<Item = Request> {
    (0..LONG_GAME_EVENTS).map(move |_| {
        if with_redraws && rng.below(EVENTS_A_REDRAW) == 0 {
            Request::Redraw
        } else {
            click(
                rng.below(Size::CONTEST.rows()),
                rng.below(Size::CONTEST.cols()),
            )
        }
    })
}
