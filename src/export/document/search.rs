//! The search that a document calls for, set up alike for every front end.

use std::collections::HashSet;

use super::{Contents, Document, Spelling, Wishes};
use crate::export::crossword::has_no_clue;
use crate::skeleton::{self, Brief, Layout, LeftOut, Problem, Word};
use crate::wordlist::{self, Entry};

impl Spelling {
    pub fn asked_by(reading: &wordlist::Options) -> Self {
        Self {
            language: reading.language.clone(),
            drop_accents: reading.drop_accents,
            dotted_i: reading.dotted_i,
        }
    }
}

impl Document {
    pub(crate) fn wishes(&self) -> Wishes {
        self.wishes
    }

    pub(crate) fn with_wishes(self, wishes: Wishes) -> Self {
        Self { wishes, ..self }
    }

    /// `reading`, with this document's spelling for whatever it leaves open.
    pub(crate) fn complete(&self, reading: &wordlist::Options) -> wordlist::Options {
        let own = self.spelling();
        wordlist::Options {
            language: reading.language.clone().or(own.language),
            dotted_i: reading.dotted_i.or(own.dotted_i),
            drop_accents: reading.drop_accents || own.drop_accents,
            ..reading.clone()
        }
    }

    /// The same entries, spelled as `reading` says. It has no layout, since its words may differ.
    pub(crate) fn respelled(&self, reading: &wordlist::Options) -> Self {
        let spelling = Spelling::asked_by(&self.complete(reading));
        let mut contents = Contents {
            spelling,
            outdated: false,
            ..self.contents()
        };
        contents.entries.retain(|row| !row.removed);
        Self::from(contents).with_options(self.options.clone())
    }

    /// What to ask of the search. The words of an `earlier` layout stay where they are.
    pub(crate) fn brief(&self, earlier: Option<&Layout>) -> Result<Brief, skeleton::Error> {
        Ok(earlier.into_iter().fold(self.choose(earlier)?, Brief::keep))
    }

    /// All the words, or so many of them, chosen by the seed. The words of an `earlier` layout are
    /// chosen again.
    pub(crate) fn choose(&self, earlier: Option<&Layout>) -> Result<Brief, skeleton::Error> {
        let Wishes {
            size, words, seed, ..
        } = self.wishes;
        let revealed = self.revealed();
        let brief = match (words, size) {
            (Some(count), _) => {
                let (list, placed) = (self.list.to_words(), spellings(earlier));
                let is_revealed = |word: &Word| revealed.contains(word.spelling());
                let is_kept = |word: &Word| is_revealed(word) || placed.contains(word.spelling());
                let has_room = list.iter().filter(|word| is_kept(word)).count() <= count.get();
                let is_wanted = |word: &Word| is_revealed(word) || has_room && is_kept(word);
                Brief::choose(list, count.get(), seed.unwrap_or(0), size, is_wanted)?
            }
            (None, Some(size)) => Brief::new(self.list.to_words())?.size(size),
            (None, None) => Brief::new(self.list.to_words())?,
        };
        let has_no_clue = has_no_clue(self.list.entries().iter());
        Ok(brief.unclued(|word| has_no_clue(word) && !revealed.contains(word.spelling())))
    }

    /// The words that the search was given and the layout lacks, each with its reason.
    pub(crate) fn left_out(&self) -> Vec<LeftOut> {
        let explain = |layout: &Layout| {
            if self.wishes.for_points {
                return Ok(Problem::new(layout.size(), self.list.to_words())?.left_out(layout));
            }
            let (mut brief, placed) = (self.choose(None)?, spellings(Some(layout)));
            let is_placed = |word: &&Word| placed.contains(word.spelling());
            if brief.words().iter().filter(is_placed).count() < placed.len() {
                brief = self.choose(Some(layout))?;
            }
            Ok::<_, skeleton::Error>(brief.left_out(&layout.clone().into()))
        };
        // A list that has outgrown every search has no words that one left out.
        self.layout.iter().flat_map(explain).flatten().collect()
    }

    /// All that a layout depends on in the list: the words and, in a search for points, their worth.
    /// While this stays the same, so does the layout, whatever the clues and the order.
    pub(crate) fn basis(&self, for_points: bool) -> String {
        let line = |entry: &Entry| {
            let worth = if for_points { entry.points() } else { 1 };
            format!("{} {worth}\n", entry.cells().join(" "))
        };
        let mut lines: Vec<String> = self.list.entries().iter().map(line).collect();
        lines.sort_unstable();
        lines.concat()
    }

    /// The layout of `earlier`, if it serves this document with no search.
    pub(crate) fn layout_from<'a>(&self, earlier: &'a Self) -> Option<&'a Layout> {
        let layout = earlier.layout().filter(|_| !earlier.is_outdated)?;
        let is_same = self.wishes.size.is_none_or(|size| size == layout.size())
            && self.wishes.words == earlier.wishes.words
            && self.basis(false) == earlier.basis(false);
        is_same.then_some(layout)
    }
}

fn spellings(layout: Option<&Layout>) -> HashSet<&str> {
    let places = layout.into_iter().flat_map(Layout::places);
    places.map(|place| place.word().spelling()).collect()
}
