//! What a puzzle is made from: a word list or a saved puzzle, the one to start from, and the flags.

use std::collections::HashMap;

use super::Make;
use crate::cli::skeleton::saved;
use crate::cli::{Failure, output};
use crate::export::{Document, Wishes};
use crate::skeleton::{Layout, Place};
use crate::wordlist;

pub(super) struct Source {
    /// The entries and the settings, with no layout.
    pub document: Document,
    /// The saved puzzle whose words are to stay where they are.
    pub earlier: Option<Document>,
    pub origin: Origin,
}

/// What FILE is.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    List,
    Puzzle {
        /// Whether saving it again keeps all that it holds.
        is_whole: bool,
    },
}

impl Source {
    /// A setting comes from its flag, or else from FILE, or else from the puzzle to start from.
    pub fn read(flags: &Make) -> Result<Self, Failure> {
        let file = &flags.list.file;
        let start = match &flags.start {
            Some(start) if start.path().or(file.path()).is_none() => {
                return Err(Failure::new(
                    "only one of the two files can be standard input",
                ));
            }
            Some(start) => Some(saved::read(start, &start.bytes(Document::MAX_BYTES)?)?),
            None => None,
        };
        let reading = wordlist::Options {
            points_unused: true,
            ..flags.list.options()
        };
        let bytes = file.bytes(Document::MAX_BYTES)?;
        let saved = saved::open(file, &bytes)?;
        let origin = saved.as_ref().map_or(Origin::List, |saved| Origin::Puzzle {
            is_whole: saved.losses().is_empty(),
        });
        let (document, earlier) = match (saved, start) {
            (Some(saved), start) => (saved.respelled(&reading), start.or(Some(saved))),
            (None, Some(start)) => {
                let list = flags.list.read(&bytes, &start.complete(&reading))?;
                let title = list.reading().title.iter();
                let options = title.fold(start.options().clone(), |it, title| it.title(title));
                let document = Document::new(&list, &options).with_wishes(start.wishes());
                (document, Some(start))
            }
            (None, None) => {
                let list = flags.list.read(&bytes, &reading)?;
                (Document::new(&list, &Default::default()), None)
            }
        };
        let mut options = flags
            .look
            .apply(document.options().clone(), document.list())?;
        if flags.fresh {
            options = options.version(None);
        }
        let earlier = earlier.filter(|earlier| !flags.fresh && earlier.layout().is_some());
        let (saved, seed) = (document.wishes(), flags.search.seed);
        let wishes = Wishes {
            size: flags.size.or(saved.size),
            words: flags.words.or(saved.words),
            seed: saved.seed.filter(|_| earlier.is_some()).or(Some(seed)),
            for_points: saved.for_points && earlier.is_some(),
        };
        let document = document.with_options(options).with_wishes(wishes);
        let is_unchanged = earlier
            .as_ref()
            .is_some_and(|it| document.layout_from(it).is_some());
        if is_unchanged && flags.versions.is_none() && seed != 0 && Some(seed) != saved.seed {
            output::warn("--seed does not change a saved grid; add --fresh for a new one");
        }
        Ok(Self {
            document,
            earlier,
            origin,
        })
    }
}

/// Says so if the words of `earlier` could not all stay where they were, relative to each other.
pub(super) fn warn_of_moves(earlier: &Layout, later: &Layout) {
    let homes = earlier.places().iter();
    let homes: HashMap<&str, &Place> = homes
        .map(|place| (place.word().spelling(), place))
        .collect();
    let (mut shared, mut by_shift) = (0, HashMap::new());
    for place in later.places() {
        let Some(home) = homes.get(place.word().spelling()) else {
            continue;
        };
        shared += 1;
        let shift = (
            place.row().wrapping_sub(home.row()),
            place.col().wrapping_sub(home.col()),
        );
        *by_shift.entry(shift).or_insert(0) += usize::from(place.direction() == home.direction());
    }
    let moved = shared - by_shift.into_values().max().unwrap_or(0);
    if shared < 2 {
        output::warn("the grid is new, since the list has under two of the saved puzzle's words");
    } else if moved > 0 {
        output::warn(format_args!(
            "{moved} of the saved puzzle's {shared} words had to move, so that all could be joined"
        ));
    }
}
