//! The roles that a table's columns may have.

use super::MOST;
use super::header::Header;
use super::layout::Layout;
use crate::wordlist::Column::{self, Clue, Points, Skip, Word};
use crate::wordlist::names::{Kind, Name, name_of};
use crate::wordlist::row::{Cell, Row, column, width};
use crate::wordlist::shape::{self, is_number, share, variety, word_count};
use crate::wordlist::{Format, MAX_COLUMNS, Options};

/// Unless a header names them, answers and clues are sought among so many columns of text.
const COLUMNS_TRIED: usize = 8;
/// A number, an answer, its clue and its points.
const MAX_TYPED_COLUMNS: usize = 4;

/// One way to read a list.
#[derive(Clone)]
pub struct Plan<'a> {
    pub layout: Layout<'a>,
    pub header: Header,
    /// With none, every field is an answer.
    pub roles: Vec<Column>,
    pub columns: Vec<Profile>,
}

/// What the cells of a column are like.
#[derive(Clone, Copy)]
pub struct Profile {
    /// The share of rows that have something in it.
    pub filled: f32,
    /// The share of its cells that differ.
    pub variety: f32,
    pub numeric: bool,
    /// Its numbers count the rows.
    pub counts: bool,
    pub name: Option<Name>,
}

impl Profile {
    fn of(rows: &[Row], index: usize, header: Option<&Row>) -> Self {
        let texts = || column(rows, index);
        let numbers = share(texts(), is_number);
        let number = |text: &str| shape::whole_number(text.trim_end_matches('.'));
        let below_title = texts().skip_while(|text| number(text).is_none());
        let whole: Option<Vec<u32>> = below_title.map(number).collect();
        Self {
            filled: share(rows, |row| !row.text(index).is_empty()),
            variety: if texts().next().is_some() {
                variety(texts())
            } else {
                1.0
            },
            // `3` and `many` are points with a fault, but `3` and `A small number` are clues.
            numeric: numbers > 0.5 || numbers == 0.5 && texts().all(|text| word_count(text) == 1),
            counts: numbers > 0.5 && whole.is_some_and(|numbers| shape::is_index(&numbers)),
            name: header.and_then(|header| name_of(header.text(index))),
        }
    }

    pub fn kind(&self) -> Option<Kind> {
        self.name.map(|name| name.kind)
    }

    /// Whether it holds text that could be answers or clues.
    pub fn is_text(&self) -> bool {
        self.filled > 0.0
            && !self.numeric
            && !matches!(self.kind(), Some(Kind::Other | Kind::Points))
    }

    /// Whether it repeats a few values, as a part of speech or a topic does.
    pub fn is_category(&self) -> bool {
        self.variety < 0.6
    }
}

impl<'a> Plan<'a> {
    /// The plans for rows that are below their header, if they have one.
    pub fn candidates(
        layout: Layout<'a>,
        at: Header,
        header: Option<&Row>,
        rows: &[Row],
        options: &Options,
    ) -> Vec<Self> {
        let plan = |roles: Vec<Column>| {
            let mut rows = rows.to_vec();
            rows.iter_mut().for_each(|row| fit(row, &roles));
            let columns = (0..roles.len())
                .map(|index| Profile::of(&rows, index, header))
                .collect();
            Self {
                layout,
                header: at,
                roles,
                columns,
            }
        };
        if rows.is_empty() {
            return vec![plan(vec![Word])];
        }
        let named = header.map_or(0, Row::width).min(MAX_COLUMNS);
        if let Some(given) = &options.columns {
            // Fields that every row has are columns, and not the ends of clues.
            let is_prose = |row: &Row| row.cells.iter().skip(given.len()).any(Cell::follows_space);
            let shortest = rows
                .iter()
                .filter(|row| row.filled() > 1)
                .map(|row| row.cells.len())
                .min();
            let even = shortest.filter(|_| header.is_none() && !rows.iter().any(is_prose));
            let mut roles = given.clone();
            roles.resize(
                even.unwrap_or(named).min(MAX_COLUMNS).max(given.len()),
                Skip,
            );
            return vec![plan(roles)];
        }
        if let Some(roles) = layout
            .roles()
            .or((options.format == Some(Format::Words)).then_some(&[]))
        {
            return vec![plan(roles.to_vec())];
        }
        let full = plan(vec![Skip; width(rows).clamp(named.max(1), MAX_COLUMNS)]);
        let mut plans = full.assignments(full.best_named(Kind::Clue).first().copied());
        // A clue may hold the separator, and so seem to be several fields.
        if rows
            .iter()
            .any(|row| row.cells.iter().skip(2).any(|cell| !cell.is_whole()))
        {
            let typed = 2..=full.roles.len().min(MAX_TYPED_COLUMNS);
            for count in if named > 1 { named..=named } else { typed } {
                let clues = full
                    .best_named(Kind::Clue)
                    .into_iter()
                    .filter(|&clue| clue < count)
                    .take(1);
                let any = (0..count.min(MAX_TYPED_COLUMNS))
                    .filter(|_| full.best_named(Kind::Clue).is_empty());
                for clue in clues.chain(any) {
                    let mut roles = vec![Skip; count];
                    roles[clue] = Clue;
                    plans.extend(plan(roles).assignments(Some(clue)));
                }
            }
        }
        if header.is_none()
            && layout.format() == Format::Table
            && options.format != Some(Format::Table)
        {
            plans.push(plan(Vec::new()));
        }
        plans
    }

    /// The columns with the best heading of a kind. A repeated heading begins a second list.
    fn best_named(&self, kind: Kind) -> Vec<usize> {
        let order = |index: usize| {
            let profile = &self.columns[index];
            let usable = if kind == Kind::Value {
                profile.numeric
            } else {
                profile.filled > 0.0 || kind == Kind::Points
            };
            profile
                .name
                .filter(|name| name.kind == kind && usable)
                .map(|name| (!name.exact, name.rank))
        };
        let best = (0..self.columns.len()).filter_map(order).min();
        (0..self.columns.len())
            .filter(|&index| best.is_some() && order(index) == best)
            .collect()
    }

    /// Every choice of an answer column, and of a clue column unless that is settled.
    fn assignments(&self, settled_clue: Option<usize>) -> Vec<Self> {
        let named = self.best_named(Kind::Word);
        let is_free = |&index: &usize| self.columns[index].is_text() && Some(index) != settled_clue;
        let free: Vec<usize> = (0..self.columns.len())
            .filter(is_free)
            .take(COLUMNS_TRIED)
            .collect();
        let mut plans = Vec::new();
        for &word in if named.is_empty() { &free } else { &named } {
            let is_clue = |&index: &usize| {
                index != word && !(self.has_header() && self.columns[index].variety < 0.5)
            };
            let mut clues: Vec<_> = free.iter().copied().filter(is_clue).map(Some).collect();
            if settled_clue.is_some() || clues.is_empty() {
                clues = vec![settled_clue];
            }
            let fits = |clue: usize| {
                clue != word
                    && (self.columns[clue].is_text()
                        || self.columns[clue].kind() == Some(Kind::Clue))
            };
            clues.retain(|clue| clue.is_none_or(fits));
            plans.extend(clues.into_iter().map(|clue| self.assigned(word, clue)));
        }
        plans
    }

    fn assigned(&self, word: usize, clue: Option<usize>) -> Self {
        let mut roles = vec![Skip; self.roles.len()];
        let mut points = self.best_named(Kind::Points);
        if points.is_empty() {
            points = self.best_named(Kind::Value);
        }
        if !self.has_header() {
            let numeric: Vec<usize> = (0..roles.len())
                .filter(|&index| self.columns[index].numeric)
                .collect();
            // A lone column of 1, 2, 3 after the answers is points all the same.
            let scores = |index: &&usize| {
                !self.columns[**index].counts || **index > word && numeric.len() == 1
            };
            points.extend(
                numeric
                    .iter()
                    .filter(scores)
                    .min_by_key(|&&index| index < word),
            );
        }
        // `English word` beside `Spanish word` is a pair, and not two lists.
        let repeats = self.columns[word].name.is_some_and(|name| name.exact);
        let words = self
            .best_named(Kind::Word)
            .into_iter()
            .filter(|_| repeats)
            .chain([word]);
        points.into_iter().for_each(|index| roles[index] = Points);
        self.best_named(Kind::Clue)
            .into_iter()
            .chain(clue)
            .for_each(|index| roles[index] = Clue);
        words.for_each(|index| roles[index] = Word);
        Self {
            roles,
            ..self.clone()
        }
    }

    pub fn has_header(&self) -> bool {
        !matches!(self.header, Header::None | Header::Unlikely(_))
    }

    /// The first column with a role.
    pub fn position(&self, role: Column) -> Option<usize> {
        self.roles.iter().position(|&other| other == role)
    }

    /// Whether more than a few rows have a clue.
    pub fn is_clued(&self) -> bool {
        self.position(Clue)
            .is_some_and(|clue| self.columns[clue].filled > 1.0 - MOST)
    }
}

/// Joins to the clue the fields that a row has too many.
pub fn fit(row: &mut Row, roles: &[Column]) {
    let Some(clue) = roles
        .iter()
        .position(|&role| role == Clue)
        .filter(|&clue| clue < row.width())
    else {
        return;
    };
    let loose = row.cells[clue + 1..row.width()]
        .iter()
        .take_while(|cell| !cell.is_whole());
    let mut extra = row.width().saturating_sub(roles.len());
    // The points may be missing, so the surplus can be more than it seems.
    let next = row
        .cells
        .get(clue + extra + 1)
        .filter(|cell| !cell.is_blank());
    if roles.get(clue + 1) == Some(&Points)
        && next.is_some_and(|cell| cell.follows_space() && !is_number(cell.text()))
    {
        extra += 1;
    }
    if extra <= loose.count() && !row.cells[clue].is_whole() {
        row.join(clue..clue + extra + 1);
        // Where the clue comes first, nothing but the end of the line shows its own end.
        let joins = if clue == 0 { 2 * extra } else { extra };
        row.doubt += joins as f32 * super::weights::EXTRA_FIELD;
    }
}
