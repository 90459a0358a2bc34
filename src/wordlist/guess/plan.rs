//! The roles that a table's columns may have.

use std::collections::HashSet;

use super::header::Header;
use super::layout::Layout;
use super::reshape::Shape;
use crate::wordlist::Column::{self, Clue, Points, Skip, Word};
use crate::wordlist::names::{Kind, Name, name_of};
use crate::wordlist::row::{Cell, Row, as_typed, column, width};
use crate::wordlist::shape::{self, is_number, share, word_count};
use crate::wordlist::{Format, MAX_COLUMNS, Notes, Options};

/// Unless a header names them, answers and clues are sought among so many columns of text.
const COLUMNS_TRIED: usize = 6;
/// A number, an answer, its clue and its points.
const MAX_TYPED_COLUMNS: usize = 4;

/// One way to read a list.
#[derive(Clone)]
pub struct Plan<'a> {
    pub options: &'a Options,
    pub layout: Layout<'a>,
    pub shape: Shape,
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
    /// The share of its cells that repeat an earlier one.
    pub repeats: f32,
    pub numeric: bool,
    /// Its numbers count the rows.
    pub counts: bool,
    /// At least half of its cells would do as points.
    scores: bool,
    name: Option<Name>,
}

impl Profile {
    fn of(rows: &[Row], index: usize, header: &Row) -> Self {
        let (texts, mut seen) = (|| column(rows, index), HashSet::new());
        let number = |text: &str| shape::whole_number(text.trim_end_matches('.'));
        let numbers = share(texts(), is_number);
        let whole = || Vec::from_iter(texts().filter_map(number));
        Self {
            filled: share(rows, |row| !row.text(index).is_empty()),
            repeats: shape::mean(texts().map(|text| f32::from(!seen.insert(text)))),
            // `3` and `many` are points with a fault, but `3` and `A small number` are clues.
            numeric: numbers > 0.5 || numbers == 0.5 && texts().all(|text| word_count(text) == 1),
            counts: numbers > 0.5 && shape::is_index(&whole()),
            scores: share(texts(), |text| number(text) > Some(0)) >= 0.5,
            name: name_of(header.text(index)),
        }
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.name.is_some_and(|name| name.kind == kind)
    }

    /// Whether it holds text that could be answers or clues.
    pub fn is_text(&self) -> bool {
        self.filled > 0.0 && !self.numeric && !self.is(Kind::Other) && !self.is(Kind::Points)
    }

    /// Whether it is text, and not a category such as a part of speech.
    pub fn is_varied_text(&self) -> bool {
        self.is_text() && self.repeats <= 0.4
    }

    pub fn may_hold_clues(&self) -> bool {
        self.is_varied_text() && self.name.is_none_or(|name| name.kind == Kind::Clue)
    }
}

impl<'a> Plan<'a> {
    /// The plans for rows that were cut and shaped so. It takes their header off.
    pub fn all(form: (Layout<'a>, Shape), rows: &mut Vec<Row>, options: &'a Options) -> Vec<Self> {
        let (layout, shape) = form;
        let header = Header::find(rows, options, layout.format());
        let names = header.take(rows, &mut Notes::default());
        let named = names.width().min(MAX_COLUMNS);
        let plan = |roles: Vec<Column>| {
            let rows = fitted(&roles, rows.clone());
            let columns = Vec::from_iter((0..roles.len()).map(|at| Profile::of(&rows, at, &names)));
            Self {
                options,
                layout,
                shape,
                header,
                roles,
                columns,
            }
        };
        let settled = match (&options.columns, layout.roles()) {
            (Some(given), _) => Some(padded(given, rows, named)),
            _ if rows.is_empty() => Some(vec![Word]),
            (_, Some(roles)) => Some(roles.to_vec()),
            _ => (options.format == Some(Format::Words)).then(Vec::new),
        };
        if let Some(roles) = settled {
            return vec![plan(roles)];
        }
        let full = plan(vec![Skip; width(rows).clamp(named.max(1), MAX_COLUMNS)]);
        let named_clue = full.best_named(Kind::Clue).first().copied();
        let mut plans = full.assignments(named_clue);
        // A clue may hold the separator, and so seem to be several fields.
        let has_surplus = |row: &Row| row.cells.iter().skip(2).any(|cell| !cell.is_whole());
        let typed = 2..=full.roles.len().min(MAX_TYPED_COLUMNS);
        let counts = if named > 1 { named..=named } else { typed };
        for count in counts.filter(|_| rows.iter().any(has_surplus)) {
            for clue in named_clue.map_or(0..count.min(MAX_TYPED_COLUMNS), |clue| clue..clue + 1) {
                let roles = (0..count).map(|index| if index == clue { Clue } else { Skip });
                plans.extend(plan(roles.collect()).assignments(Some(clue)));
            }
        }
        let is_plain = layout.format() == Format::Table && shape == Shape::Rows;
        let may_be_words = is_plain && named <= 1 && options.format.is_none();
        plans.extend(may_be_words.then(|| plan(Vec::new())));
        plans
    }

    fn columns_where(&self, test: impl Fn(&Profile) -> bool) -> Vec<usize> {
        Vec::from_iter((0..self.columns.len()).filter(|&index| test(&self.columns[index])))
    }

    /// The columns with the best heading of a kind. A repeated heading begins a second list.
    fn best_named(&self, kind: Kind) -> Vec<usize> {
        let name = |column: &Profile| {
            let is_fit = match kind {
                Kind::Points => true,
                Kind::Value => column.numeric,
                // Clues that are mostly missing have to compete with the other columns.
                Kind::Clue => column.filled > 0.3,
                _ => column.filled > 0.0,
            };
            column.name.filter(|_| is_fit && column.is(kind))
        };
        let best = self.columns.iter().filter_map(name).min();
        self.columns_where(|column| best.is_some() && name(column) == best)
    }

    /// Every choice of an answer column, and of a clue column unless that is settled.
    fn assignments(&self, settled: Option<usize>) -> Vec<Self> {
        let named = self.best_named(Kind::Word);
        let is_clue = |clue: &Profile| clue.is_text() || clue.is(Kind::Clue);
        let is_fit = |at: usize| self.columns.get(at).is_some_and(is_clue) && !named.contains(&at);
        if !settled.is_none_or(is_fit) {
            return Vec::new();
        }
        let mut free = self.columns_where(Profile::is_text);
        free.retain(|&index| Some(index) != settled);
        free.truncate(COLUMNS_TRIED);
        // Below a header, a category is not a clue for want of a better.
        let is_varied = |index: usize| !self.has_header() || self.columns[index].repeats <= 0.5;
        let words = if named.is_empty() { &free } else { &named };
        let mut plans = Vec::new();
        for &word in words.iter().take(COLUMNS_TRIED) {
            let others = free.iter().filter(|&&clue| clue != word && is_varied(clue));
            let mut clues: Vec<_> = others.copied().map(Some).collect();
            if settled.is_some() || clues.is_empty() {
                clues = vec![settled];
            }
            plans.extend(clues.into_iter().map(|clue| self.assigned(word, clue)));
        }
        plans
    }

    fn assigned(&self, word: usize, clue: Option<usize>) -> Self {
        let mut points = self.best_named(Kind::Points);
        if !self.has_header() {
            let numeric = self.columns_where(|column| column.numeric);
            // A lone column of 1, 2, 3 after the answers is points all the same.
            let is_lone = |at: usize| at > word && numeric.len() == 1;
            let counts = |at: usize| self.columns[at].counts && !is_lone(at);
            let scores = |&&at: &&usize| self.columns[at].scores && !counts(at);
            points.extend(numeric.iter().filter(scores).min_by_key(|&&at| at < word));
        } else if points.is_empty() {
            points = self.best_named(Kind::Value);
        }
        // `English word` beside `Spanish word` is a pair, and not two lists.
        let words = match self.columns[word].name {
            Some(name) if !name.loose && name.kind == Kind::Word => self.best_named(Kind::Word),
            _ => vec![word],
        };
        let clues = [self.best_named(Kind::Clue), Vec::from_iter(clue)].concat();
        let mut plan = self.clone();
        for (role, columns) in [(Points, points), (Clue, clues), (Word, words)] {
            columns.into_iter().for_each(|at| plan.roles[at] = role);
        }
        plan
    }

    pub fn has_header(&self) -> bool {
        self.header.rows() > 0
    }

    pub fn names_answers(&self) -> bool {
        let is_named = |at: usize| self.columns[at].is(Kind::Word);
        self.positions(Word).any(is_named)
    }

    pub fn format(&self) -> Format {
        let has_roles = self.roles.first();
        has_roles.map_or(Format::Words, |_| self.layout.format())
    }

    pub fn positions(&self, role: Column) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(move |&index| self.roles[index] == role)
    }

    pub fn position(&self, role: Column) -> Option<usize> {
        self.positions(role).next()
    }
}

/// The rows, with the fields that each has too many joined to its clue.
pub fn fitted(roles: &[Column], mut rows: Vec<Row>) -> Vec<Row> {
    let Some(clue) = roles.iter().position(|&role| role == Clue) else {
        return rows;
    };
    let is_prose = |cell: &Cell| cell.follows_space() && !is_number(cell.text());
    for row in rows.iter_mut().filter(|row| clue < row.width()) {
        let mut extra = row.width().saturating_sub(roles.len());
        // The points may be missing, so the surplus can be more than it seems.
        let next = row.cells.get(clue + extra + 1);
        extra += usize::from(roles.get(clue + 1) == Some(&Points) && next.is_some_and(is_prose));
        if !row.cells[clue..=clue + extra].iter().any(Cell::is_whole) {
            row.cells[clue].raw = as_typed(&row.cells[clue..=clue + extra]);
            row.cells.drain(clue + 1..=clue + extra);
            row.surplus += extra;
        }
    }
    rows
}

/// The given roles, and `Skip` for each further column. Fields that a header names, or that every
/// row has, are columns and not the ends of clues.
fn padded(given: &[Column], rows: &[Row], named: usize) -> Vec<Column> {
    let is_prose = |row: &Row| row.cells.iter().skip(given.len()).any(Cell::follows_space);
    let split = rows.iter().filter(|row| row.filled() > 1);
    let shortest = split.map(|row| row.cells.len()).min();
    let even = shortest.filter(|_| named == 0 && !rows.iter().any(is_prose));
    let count = even.unwrap_or(named).min(MAX_COLUMNS);
    [given, &vec![Skip; count.saturating_sub(given.len())]].concat()
}
