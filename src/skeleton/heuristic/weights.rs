//! The numbers by which the beam judges. The program `fit_weights` finds them, and prints `weights.txt`.

use std::ops::Index;
use std::sync::{Arc, LazyLock};

use super::front::network::{Network, combine};

/// A number whose effect shows only at the end of a sweep. Most are in corners.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Setting {
    /// The worth of a free corner in the open.
    Room,
    /// The part of that which it keeps when the board is all but full.
    LastRoom,
    /// For each free corner that is not the top left of a free square.
    Narrow,
    /// For each side of a free corner that faces a taken one.
    Outline,
    /// For each free square that does not start a strip of four corners.
    Short,
    /// A corner is worth this share of what it earns in the last of the words that would fill the
    /// board best, and more where the middle one earns far more.
    Price,
    PriceByLead,
    /// A word that falls this far short of paying for its room is rarely placed.
    WorthyShortfall,
    /// Within this much of paying for its room, a word may or may not be placed.
    Doubt,
    /// How much likelier a word is to be placed, as such and for common letters.
    Chance,
    ChanceByEase,
    /// What laying a word early costs the rest of the layout: for its surplus, for its common
    /// letters and for its length.
    EarlySurplus,
    EarlyEase,
    EarlyLength,
    /// With room for this many more words, half of what a word could earn later is still to be had.
    SecondChance,
}

pub(crate) const SETTINGS: usize = Setting::SecondChance as usize + 1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings([f32; SETTINGS]);

pub(crate) const TRAITS: usize = 5;
/// What kind of list it is. The settings depend on this linearly.
pub(crate) type Traits = [f32; TRAITS];

impl Index<Setting> for Settings {
    type Output = f32;

    fn index(&self, setting: Setting) -> &f32 {
        &self.0[setting as usize]
    }
}

#[derive(Clone)]
pub(crate) struct Weights {
    /// For each trait.
    pub(crate) settings: [[f32; SETTINGS]; TRAITS],
    pub(crate) network: Arc<Network>,
}

/// The file has thousandths.
pub(crate) const FILE_ONE: f32 = 1000.0;

impl Weights {
    pub(crate) fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Weights> =
            LazyLock::new(|| Weights::parse(include_str!("weights.txt")));
        &SHIPPED
    }

    fn parse(text: &str) -> Self {
        let (mut settings, mut network) = ([[0.0; _]; _], Network::ZERO);
        let mut numbers = text.split_ascii_whitespace().map(str::parse::<i32>);
        let network_weights = network.parts().into_iter().flatten();
        for weight in settings.iter_mut().flatten().chain(network_weights) {
            let number = numbers.next().and_then(Result::ok);
            *weight = number.expect("the file has a number for each weight") as f32 / FILE_ONE;
        }
        Self {
            settings,
            network: Arc::new(network),
        }
    }

    pub(crate) fn settings_for(&self, traits: &Traits) -> Settings {
        Settings(combine(&self.settings, traits))
    }
}
