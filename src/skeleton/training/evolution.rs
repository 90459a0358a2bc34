//! An evolution strategy for the settings, whose effect shows only in the final score.

use super::descent::spread;
use super::games::Game;
use crate::random::Rng;
use crate::skeleton::heuristic::weights::{SETTINGS, TRAITS, Weights};

/// Narrow sweeps are cheap, and want much the same settings as wide ones.
const WIDTH: usize = 40;
/// A sweep that fails outright says no more than one that loses this share of the score.
const MOST_GAIN: f32 = 0.06;

/// For each setting, a first guess and how far a trial moves it.
const GUESSES: [(f32, f32); SETTINGS] = [
    (1.1, 0.05),
    (0.85, 0.15),
    (0.6, 0.15),
    (-0.45, 0.12),
    (-0.12, 0.06),
    (1.1, 0.05),
    (0.2, 0.08),
    (1.5, 0.7),
    (1.5, 0.6),
    (0.0, 0.6),
    (1.0, 1.2),
    (-1.1, 0.1),
    (-0.6, 0.3),
    (0.1, 0.15),
    (7.0, 2.0),
];

/// The first and the last trait stand for the two aims.
pub(super) fn first_settings() -> [[f32; SETTINGS]; TRAITS] {
    let mut settings = [[0.0; _]; _];
    settings[0] = GUESSES.map(|(guess, _)| guess);
    settings[TRAITS - 1] = settings[0];
    settings
}

/// Plays `game` with the settings moved in a random direction and in the opposite one, and moves
/// them towards the better.
pub(super) fn step(weights: &mut Weights, game: &Game, rate: f32, rng: &mut Rng) {
    let nudges = GUESSES.map(|(_, nudge)| [nudge, -nudge][rng.below(2)]);
    let seed = rng.next_u64();
    let [up, down] = [1.0, -1.0].map(|sign| {
        let (mut tried, mut aims) = (weights.clone(), [0.0; TRAITS]);
        (aims[0], aims[TRAITS - 1]) = (sign, sign);
        spread(&mut tried.settings, &aims, &nudges);
        game.play(&tried, WIDTH, &mut Rng::new(seed)).worth.points() as f32
    });
    let gain = (up / down).ln().clamp(-MOST_GAIN, MOST_GAIN);
    spread(
        &mut weights.settings,
        &game.traits,
        &nudges.map(|nudge| rate * gain * nudge),
    );
}
