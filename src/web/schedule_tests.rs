//! Games and relays, under many schedules and on virtual time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use async_trait::async_trait;
use axum::http::StatusCode;
use futures::StreamExt;
use tokio::time::sleep;

use super::Refusal;
use super::games::{Game, Games, IDLE_TIME};
use super::searches::{Line, Search, Searches, UNREAD_TIME};
use crate::lights::{self, Event};
use crate::{Receiver, Sender, explore, spawn};

/// A search that finds what it is sent, until it is stopped.
struct FakeSearch {
    found: Receiver<Line>,
    has_relayed: Arc<AtomicBool>,
}

#[async_trait]
impl Search for FakeSearch {
    async fn next_line(&mut self) -> Option<Line> {
        let line = self.found.next().await?;
        self.has_relayed.store(true, Relaxed);
        Some(line)
    }

    async fn last_line(self: Box<Self>) -> Line {
        b"last".to_vec()
    }

    fn stop(&mut self) {
        self.found.close();
    }
}

struct Relayed {
    searches: Searches,
    id: String,
    find: Sender<Line>,
    lines: Receiver<Line>,
    has_relayed: Arc<AtomicBool>,
}

fn relayed() -> Relayed {
    let (searches, (find, found)) = (Searches::new(1), crate::stream());
    let has_relayed = Arc::default();
    let search = FakeSearch {
        found,
        has_relayed: Arc::clone(&has_relayed),
    };
    let slot = searches.quota.try_take().unwrap();
    let (location, lines) = searches.relay(Box::new(search), slot).unwrap();
    Relayed {
        searches,
        id: location.id,
        find,
        lines,
        has_relayed,
    }
}

fn lights_game() -> (Arc<Games<Event>>, Game<Event>) {
    let games = Games::new("/lights");
    let game = games.start(lights::game).unwrap();
    (Arc::new(games), game)
}

/// As a request does it, by the game's id.
async fn click(games: &Games<Event>, id: &str) -> Result<(), StatusCode> {
    let clicked = async { games.find(id)?.ask(|out| Event::click(0, 0, out)).await };
    clicked
        .await
        .map(drop)
        .map_err(|refusal: Refusal| refusal.status)
}

#[test]
fn a_click_outranks_the_relaying_of_a_search() {
    explore(|| async {
        let (mut relay, (games, game)) = (relayed(), lights_game());
        relay.find.send(b"better".to_vec()).unwrap();
        click(&games, &game.location.id).await.unwrap();
        assert!(!relay.has_relayed.load(Relaxed));
        assert_eq!(relay.lines.next().await.unwrap(), b"better");
    });
}

#[test]
fn a_search_that_is_stopped_or_drained_gives_its_best_and_its_last_line() {
    for (stops, drains) in [(2, false), (0, true), (1, true)] {
        explore(|| async move {
            let Relayed {
                searches,
                id,
                find,
                mut lines,
                ..
            } = relayed();
            find.send(b"best".to_vec()).unwrap();
            for id in vec![id; stops] {
                spawn(async move { Searches::stop(&id) });
            }
            let group = searches.group.clone();
            spawn(async move { if drains { group.drain().await } else { Ok(()) } });
            assert_eq!(lines.next().await.unwrap(), b"best");
            assert_eq!(lines.next().await.unwrap(), b"last");
            assert_eq!(searches.quota.in_use(), 0);
            assert_eq!(lines.next().await, None);
        });
    }
}

#[test]
fn a_search_ends_when_its_client_leaves_or_stops_reading() {
    for leaves in [true, false] {
        explore(|| async move {
            let Relayed {
                searches,
                find,
                lines,
                ..
            } = relayed();
            for _ in 0..3 {
                find.send(b"better".to_vec()).unwrap();
            }
            spawn(async move {
                if !leaves {
                    sleep(2 * UNREAD_TIME).await;
                }
                drop(lines);
            });
            sleep(if leaves {
                UNREAD_TIME / 2
            } else {
                3 * UNREAD_TIME / 2
            })
            .await;
            assert_eq!(searches.quota.in_use(), 0);
            assert!(find.is_closed());
        });
    }
}

#[test]
fn a_click_that_races_the_end_of_its_game_is_answered_or_not_found() {
    for drains in [true, false] {
        explore(|| async move {
            let (games, game) = lights_game();
            let clicks = [(); 3].map(|()| {
                let (games, id) = (Arc::clone(&games), game.location.id.clone());
                spawn(async move { click(&games, &id).await })
            });
            crate::yield_now().await;
            if drains {
                games.group.drain().await.unwrap();
            } else {
                games.end(&game.location.id).await;
            }
            assert_eq!(games.len(), 0);
            for click in clicks {
                assert!(matches!(
                    click.await.unwrap(),
                    Ok(()) | Err(StatusCode::NOT_FOUND)
                ));
            }
        });
    }
}

#[test]
fn a_game_lasts_while_it_is_played_and_ends_when_left_idle() {
    explore(|| async {
        let (games, game) = lights_game();
        let id = game.location.id.clone();
        drop(game);
        for _ in 0..3 {
            sleep(IDLE_TIME / 2).await;
            assert_eq!(click(&games, &id).await, Ok(()));
        }
        sleep(2 * IDLE_TIME).await;
        assert_eq!(games.len(), 0);
        assert_eq!(click(&games, &id).await, Err(StatusCode::NOT_FOUND));
    });
}

#[tokio::test]
async fn a_game_that_fails_takes_no_other_with_it() {
    let (games, sound) = lights_game();
    let faulty = games.start(|events| events.for_each(async |_event| panic!("a planted fault")));
    let id = faulty.unwrap().location.id;
    assert_eq!(
        click(&games, &id).await,
        Err(StatusCode::INTERNAL_SERVER_ERROR)
    );
    assert_eq!(click(&games, &id).await, Err(StatusCode::NOT_FOUND));
    assert_eq!(click(&games, &sound.location.id).await, Ok(()));
    assert_eq!(games.len(), 1);
}
