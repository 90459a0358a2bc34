//! The words, indexed so that a few ANDs find all that fit across a letter of the board.
//!
//! Every letter of every word is a [`Hook`]. The hooks of one letter lie side by side on pages of
//! 256, the best words first. A page has a set for each thing that may stand near the crossing:
//! an obstacle, or a letter, at some distance.

use super::hooks::{Hook, HookSet};
use super::prices::Prices;
use crate::search::Pace;
use crate::skeleton::Size;
use crate::skeleton::instance::{Instance, Letter};

/// Letters whose numbers agree modulo this share their sets, which bounds the size of the index.
const CLASSES: usize = 32;
/// How far from the crossing the index knows the letters.
pub(super) const HORIZON: usize = 15;

/// The steps counted for a page: enough to pause for a deadline, and too few to use up a small
/// budget of steps before the search begins.
const PAGE_STEPS: f64 = 1.0;

/// A letter of a word, and the slot of its hook, counted through all pages.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    pub(super) letter: Letter,
    pub(super) slot: u32,
}

/// The hooks of one letter on one page.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shelf {
    pub(super) hooks: HookSet,
    pub(super) page: usize,
}

pub(super) struct Page {
    pub(super) hooks: [Hook; HookSet::CAPACITY],
    /// The hooks of the words that are worth their room.
    pub(super) worthy: HookSet,
    /// Those of the words that gain most by being laid now.
    pub(super) prime: HookSet,
    /// By offset and class: the hooks whose word has that letter there, or ends well short of it.
    agreeing: [[HookSet; CLASSES]; 2 * HORIZON + 2],
    /// The hooks with at most so many letters before them, and after them.
    at_most: [[HookSet; Size::MAX_SIDE]; 2],
}

impl Page {
    fn new(hooks: &[Hook], instance: &Instance, prices: &Prices) -> Self {
        let mut page = Self {
            hooks: [Hook::default(); HookSet::CAPACITY],
            worthy: HookSet::EMPTY,
            prime: HookSet::EMPTY,
            agreeing: [[HookSet::EMPTY; CLASSES]; 2 * HORIZON + 2],
            at_most: [[HookSet::EMPTY; Size::MAX_SIDE]; 2],
        };
        for (slot, &hook) in hooks.iter().enumerate() {
            page.insert(
                slot,
                hook,
                &instance.entries[usize::from(hook.word)].letters,
            );
            if prices.is_worthy(hook.word.into()) {
                page.worthy.toggle(slot);
            }
            if prices.is_prime(hook.word.into()) {
                page.prime.toggle(slot);
            }
        }
        for sets in &mut page.at_most {
            for count in 1..sets.len() {
                sets[count] = sets[count] | sets[count - 1];
            }
        }
        // A word that leaves a blank between itself and a letter agrees with it.
        for distance in 2..=HORIZON {
            for (side, offset) in [HORIZON - distance, HORIZON + distance]
                .into_iter()
                .enumerate()
            {
                for set in &mut page.agreeing[offset] {
                    *set = *set | page.at_most[side][distance - 2];
                }
            }
        }
        page
    }

    fn insert(&mut self, slot: usize, hook: Hook, letters: &[Letter]) {
        let before = usize::from(hook.before);
        self.hooks[slot] = hook;
        self.at_most[0][before].toggle(slot);
        self.at_most[1][letters.len() - 1 - before].toggle(slot);
        for index in before.saturating_sub(HORIZON)..letters.len().min(before + HORIZON + 1) {
            self.agreeing[HORIZON + index - before][letters[index] as usize % CLASSES].toggle(slot);
        }
    }

    /// The hooks with at most `before` letters before them and `after` letters after them.
    #[inline]
    pub(super) fn within(&self, [before, after]: [u32; 2]) -> HookSet {
        self.at_most[0][before as usize % Size::MAX_SIDE]
            & self.at_most[1][after as usize % Size::MAX_SIDE]
    }

    /// The hooks that can bear `letter` at `offset`, where the crossing itself is at [`HORIZON`].
    #[inline]
    pub(super) fn agreeing(&self, offset: usize, letter: Letter) -> HookSet {
        self.agreeing[offset % self.agreeing.len()][letter as usize % CLASSES]
    }
}

pub(crate) struct Lexicon {
    pub(super) pages: Vec<Page>,
    /// Whether the sets alone decide a fit. If not, they may admit a word whose letters clash.
    pub(super) is_exact: bool,
    spellings: Vec<Box<[Glyph]>>,
    /// For each letter.
    shelves: Vec<Vec<Shelf>>,
}

impl Lexicon {
    pub(super) async fn new(instance: &Instance, prices: &Prices, pace: &mut Pace) -> Self {
        let lengths = || instance.entries.iter().map(|entry| entry.letters.len());
        let unshelved = |&letter| Glyph { letter, slot: 0 };
        let spellings = instance
            .entries
            .iter()
            .map(|entry| entry.letters.iter().map(unshelved).collect());
        let mut lexicon = Self {
            pages: Vec::with_capacity(lengths().sum::<usize>() / HookSet::CAPACITY * 3 / 2 + 1),
            is_exact: instance.alphabet <= CLASSES && lengths().all(|len| len <= HORIZON),
            spellings: spellings.collect(),
            shelves: Vec::new(),
        };
        let mut page = Vec::new();
        for hooks in hooks_by_letter(instance, &prices.ranking()) {
            let mut shelves = Vec::new();
            for shelf in hooks.chunks(HookSet::CAPACITY) {
                if page.len() + shelf.len() > HookSet::CAPACITY {
                    lexicon.pages.push(Page::new(&page, instance, prices));
                    page.clear();
                    pace.spend(PAGE_STEPS).await;
                }
                shelves.push(lexicon.shelve(shelf, page.len()));
                page.extend(shelf);
            }
            lexicon.shelves.push(shelves);
        }
        lexicon.pages.push(Page::new(&page, instance, prices));
        lexicon
    }

    /// Notes that `hooks` will lie on the next page, from the slot `first` on.
    fn shelve(&mut self, hooks: &[Hook], first: usize) -> Shelf {
        let mut shelf = Shelf {
            hooks: HookSet::EMPTY,
            page: self.pages.len(),
        };
        for (hook, slot) in hooks.iter().zip(shelf.page * HookSet::CAPACITY + first..) {
            shelf.hooks.toggle(slot);
            self.spellings[usize::from(hook.word)][usize::from(hook.before)].slot = slot as u32;
        }
        shelf
    }

    /// Each word once for each time that it has `letter`.
    pub(super) fn words_with(&self, letter: Letter) -> impl Iterator<Item = usize> {
        self.shelves(letter).iter().flat_map(|shelf| {
            let hooks = &self.pages[shelf.page].hooks;
            shelf.hooks.slots().map(|slot| hooks[slot].word.into())
        })
    }

    #[inline]
    pub(super) fn spelling(&self, word: u16) -> &[Glyph] {
        &self.spellings[usize::from(word)]
    }

    #[inline]
    pub(super) fn shelves(&self, letter: Letter) -> &[Shelf] {
        &self.shelves[letter as usize]
    }
}

fn hooks_by_letter(instance: &Instance, ranking: &[u16]) -> Vec<Vec<Hook>> {
    let mut hooks = vec![Vec::new(); instance.alphabet];
    for &word in ranking {
        let letters = &instance.entries[usize::from(word)].letters;
        for (&letter, before) in letters.iter().zip(0..) {
            hooks[letter as usize].push(Hook::new(word, before, letters.len()));
        }
    }
    hooks
}
