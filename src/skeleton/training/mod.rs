//! Fits the weights by self-play on generated lists. `docs/skeleton-search.md` has the command.

mod descent;
mod evolution;
mod examples;
mod games;
mod journal;
mod lists;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;

use self::descent::Adam;
use self::examples::Example;
use self::games::Game;
use self::lists::Language;
use super::heuristic::front::network::{Network, OPENING_TERMS};
use super::heuristic::prices::Aim;
use super::heuristic::weights::{FILE_ONE, Weights};
use crate::random::Rng;
use crate::vector::Instructions;

const ROUNDS: usize = 400;
/// The games of a round. One in three has a tight list.
const GAMES: usize = 12;
/// The width of the sweeps from which the network learns.
const WIDTH: usize = 600;
const EVOLUTION_STEPS_A_GAME: usize = 6;
/// The network learns from the examples of so many last rounds.
const ROUNDS_KEPT: usize = 10;
const BATCH: usize = 256;
/// The rates of learning at the start. They fall to a twentieth.
const NETWORK_RATE: f32 = 0.004;
const SETTINGS_RATE: f32 = 0.6;
/// The part of the network's correction that counts.
const TRUST: f32 = 0.9;

/// Returns the text of `weights.txt`. It takes minutes in a release build.
pub fn fit_weights() -> String {
    let (language, mut rng) = (Language::new(), Rng::new(1));
    let mut weights = first_weights(&mut rng);
    let (mut adam, mut examples) = (Adam::new(), VecDeque::new());
    for round in 0..ROUNDS {
        let pace = 1.0 - 0.95 * round as f32 / ROUNDS as f32;
        let kept = examples.len();
        for aim in [Aim::Points, Aim::Points, Aim::EveryWord].repeat(GAMES / 3) {
            let game = Game::generate(&language, aim, &weights, &mut rng);
            examples.extend(game.examples(&weights, WIDTH, &mut rng));
            for _ in 0..EVOLUTION_STEPS_A_GAME {
                evolution::step(&mut weights, &game, pace * SETTINGS_RATE, &mut rng);
            }
        }
        let fresh = examples.len() - kept;
        examples.drain(..examples.len().saturating_sub(ROUNDS_KEPT * fresh));
        let network = Arc::make_mut(&mut weights.network);
        for _ in 0..3 * fresh / 2 / BATCH {
            let batch: Vec<&Example> = (0..BATCH)
                .map(|_| &examples[rng.below(examples.len())])
                .collect();
            Instructions::fastest().run_narrow(
                #[inline(always)]
                || adam.step(network, &batch, pace * NETWORK_RATE),
            );
        }
    }
    temper(Arc::make_mut(&mut weights.network));
    print(&weights)
}

/// A beam keeps the layouts that the network overrates, so it does better by trusting it less.
fn temper(network: &mut Network) {
    let by_correction = network.glance.iter_mut().map(|terms| &mut terms[0]);
    let outputs = network.direct.as_flattened_mut().iter_mut();
    for weight in outputs.chain(&mut network.output).chain(by_correction) {
        *weight *= TRUST;
    }
}

/// Small random weights, and a first estimate of a move that minds the room that it takes.
fn first_weights(rng: &mut Rng) -> Weights {
    let mut network = Network::ZERO;
    for (part, scale) in network.parts().into_iter().zip([0.1, 0.05, 0.3, 0.1, 0.2]) {
        part.fill_with(|| scale * (2.0 * rng.unit() - 1.0));
    }
    network.direct[0][..2].fill(1.0);
    network.glance[0][0] = 1.0;
    network.glance[0][OPENING_TERMS..]
        .copy_from_slice(&[-1.0, -0.5, 0.0, -0.5, 0.5, 0.0, 0.3, 0.0]);
    Weights {
        settings: evolution::first_settings(),
        network: Arc::new(network),
    }
}

fn print(weights: &Weights) -> String {
    let mut network = Network::clone(&weights.network);
    let settings = weights.settings.iter().map(|row| &row[..]);
    let rows = network.parts().into_iter().flat_map(|part| part.chunks(32));
    let number = |weight: &f32| ((weight * FILE_ONE).round() as i32).to_string();
    let line = |row: &[f32]| row.iter().map(number).collect::<Vec<_>>().join(" ") + "\n";
    settings.chain(rows).map(line).collect()
}
