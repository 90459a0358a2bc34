//! The roles that a table's columns may have.

use std::collections::HashSet;

use super::{Separator, layout::Layout, reshape::Shape, sift::sift, weights::NO_ENTRY};
use crate::wordlist::Column::{self, Clue, Points, Skip, Word};
use crate::wordlist::names::{Kind, Name, name_of};
use crate::wordlist::row::{Row, column, width};
use crate::wordlist::shape::{self, is_number, share, whole_number, word_count};
use crate::wordlist::{Format, MAX_COLUMNS, Notes, Options};

/// One way to read a list.
#[derive(Clone)]
pub struct Plan<'a> {
    pub options: &'a Options,
    pub layout: Layout<'a>,
    pub shape: Shape,
    pub header: Option<Row>,
    pub entries: Vec<Row>,
    pub columns: Vec<Profile>,
    /// With none, every field is an answer.
    pub roles: Vec<Column>,
    pub cost: f32,
}

/// What the cells of a column are like.
#[derive(Clone, Copy)]
pub struct Profile {
    /// The share of rows that have something in it.
    pub filled: f32,
    /// The share of its cells that repeat an earlier one.
    pub repeats: f32,
    pub numeric: bool,
    /// Its numbers count the rows.
    pub counts: bool,
    pub name: Option<Name>,
}

impl Profile {
    fn of(rows: &[Row], index: usize, header: &Option<Row>) -> Self {
        let (texts, mut seen) = (|| column(rows, index), HashSet::new());
        let numbers = share(texts(), is_number);
        Self {
            filled: share(rows, |row| !row.text(index).is_empty()),
            repeats: share(texts(), |text| !seen.insert(text)),
            // `3` and `many` are points with a fault, but `3` and `A small number` are clues.
            numeric: numbers > 0.5 || numbers == 0.5 && texts().all(|text| word_count(text) == 1),
            counts: numbers > 0.5 && shape::is_index(texts()),
            name: name_of(header.as_ref().map_or("", |header| header.text(index))),
        }
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.name.is_some_and(|name| name.kind == kind)
    }

    /// Whether it holds text that could be answers or clues.
    fn is_text(&self) -> bool {
        self.filled > 0.0 && !self.numeric && !self.is(Kind::Other) && !self.is(Kind::Points)
    }

    /// Whether it is text, and not a category such as a part of speech.
    pub fn is_varied_text(&self) -> bool {
        self.is_text() && self.repeats <= 0.4
    }
}

impl<'a> Plan<'a> {
    /// Every plan that cuts the lines so, with its cost.
    pub fn all(layout: Layout<'a>, lines: &[Row], options: &'a Options) -> Vec<Self> {
        let (rows, mut plans) = (layout.rows(lines), Vec::new());
        let given = options.columns.as_deref().or(layout.roles());
        for shape in Shape::all(&rows, layout.format(), options) {
            let Some(rows) = shape.entry_rows(&rows) else {
                continue;
            };
            let (header, entries) = sift(&rows, layout, options, &mut Notes::default());
            let count = width(header.iter().chain(&entries)).min(MAX_COLUMNS);
            let all = 0..count.max(given.map_or(0, <[_]>::len));
            let mut plan = Self {
                columns: all.map(|at| Profile::of(&entries, at, &header)).collect(),
                cost: NO_ENTRY * (rows.len() - entries.len()) as f32,
                roles: Vec::new(),
                options,
                layout,
                shape,
                header,
                entries,
            };
            for roles in plan.choices(given) {
                plan.roles = roles;
                plans.push(plan.clone());
            }
        }
        plans.iter_mut().for_each(|plan| plan.cost += plan.price());
        plans
    }

    /// The roles that the options and the layout leave open.
    fn choices(&self, given: Option<&[Column]>) -> Vec<Vec<Column>> {
        let (options, mut choices) = (self.options, Vec::new());
        if options.format == Some(Format::Words) || self.layout == Layout::Words {
            return vec![Vec::new()];
        } else if let Some(given) = given {
            return vec![[given, &vec![Skip; self.columns.len() - given.len()]].concat()];
        }
        for word in self.candidates(Kind::Word, None) {
            let clues = self.candidates(Kind::Clue, Some(word));
            choices.extend(clues.iter().map(|&clue| self.assign(word, &[clue])));
            choices.extend(clues.is_empty().then(|| self.assign(word, &[])));
        }
        if let Shape::Joined(clue, _) = self.shape {
            choices.retain(|roles| roles.get(clue) == Some(&Clue));
        }
        let is_plain = self.layout.format() == Format::Table && self.shape == Shape::Rows;
        let is_open = self.layout != Layout::Separated(Separator("("))
            && self.header.is_none()
            && options.format.is_none()
            && options.header.is_none();
        choices.extend((is_plain && is_open || self.entries.is_empty()).then(Vec::new));
        choices
    }

    fn columns_where(&self, test: impl Fn(&Profile) -> bool) -> Vec<usize> {
        Vec::from_iter((0..self.columns.len()).filter(|&index| test(&self.columns[index])))
    }

    /// The columns with the best heading of a kind. A repeated heading begins a second list.
    fn best_named(&self, kind: Kind) -> Vec<usize> {
        // Clues that are mostly missing have to compete with the other columns.
        let needed = if kind == Kind::Clue { 0.3 } else { 0.0 };
        let name = |it: &Profile| it.name.filter(|_| it.is(kind) && it.filled > needed);
        let best = self.columns.iter().filter_map(name).min();
        self.columns_where(|column| best.is_some() && name(column) == best)
    }

    /// The columns that may hold answers, or clues. Below a header, a category holds neither.
    fn candidates(&self, kind: Kind, taken: Option<usize>) -> Vec<usize> {
        const TRIED: usize = 6;
        let (mut found, named_clues) = (self.best_named(kind), self.best_named(Kind::Clue));
        if found.is_empty() {
            let is_varied = |it: &Profile| self.header.is_none() || it.repeats <= 0.5;
            found = self.columns_where(|it| it.is_text() && is_varied(it));
            found.retain(|&at| Some(at) != taken && !named_clues.contains(&at));
        }
        Vec::from_iter(found.into_iter().take(TRIED))
    }

    fn assign(&self, word: usize, clue: &[usize]) -> Vec<Column> {
        let is_open = |it: &Profile| self.header.is_none() || it.is(Kind::Value);
        let numeric = self.columns_where(|it| it.numeric && is_open(it));
        // A lone column of 1, 2, 3 after the answers is points all the same.
        let counts = |at: usize| self.columns[at].counts && (at < word || numeric.len() > 1);
        let scores = |at| share(column(&self.entries, at), |it| whole_number(it) > Some(0)) >= 0.5;
        let mut points = self.best_named(Kind::Points);
        // Several numbers before an answer are its place in a grid.
        let is_sole = numeric.iter().filter(|&&at| !counts(at)).count() == 1;
        let may_score = |at: usize| scores(at) && !counts(at) && (is_sole || at > word);
        let is_guess = |&&at: &&usize| points.is_empty() && may_score(at);
        points.extend(numeric.iter().filter(is_guess).min_by_key(|&&at| at < word));
        // `English word` beside `Spanish word` is a pair, and not two lists.
        let words = match self.columns[word].name {
            Some(name) if !name.loose && name.kind == Kind::Word => self.best_named(Kind::Word),
            _ => vec![word],
        };
        let clues = [&self.best_named(Kind::Clue), clue].concat();
        let mut roles = vec![Skip; self.columns.len()];
        for (role, columns) in [(Points, points), (Clue, clues), (Word, words)] {
            columns.into_iter().for_each(|at| roles[at] = role);
        }
        roles
    }

    pub fn names_answers(&self) -> bool {
        (self.positions(Word)).any(|at| self.columns[at].is(Kind::Word))
    }

    pub fn format(&self) -> Format {
        (self.roles.first()).map_or(Format::Words, |_| self.layout.format())
    }

    pub fn positions(&self, role: Column) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(move |&index| self.roles[index] == role)
    }

    pub fn position(&self, role: Column) -> Option<usize> {
        self.positions(role).next()
    }
}
