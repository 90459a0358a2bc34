//! The roles that a table's columns may have.

use super::header::Header;
use super::layout::Layout;
use super::weights::EXTRA_FIELD;
use crate::wordlist::Column::{self, Clue, Points, Skip, Word};
use crate::wordlist::names::{Kind, Name, name_of};
use crate::wordlist::row::{Cell, Row, column, width};
use crate::wordlist::shape::{self, is_number, share, word_count};
use crate::wordlist::{Format, MAX_COLUMNS, Options};

/// Unless a header names them, answers and clues are sought among so many columns of text.
const COLUMNS_TRIED: usize = 8;
/// A number, an answer, its clue and its points.
const MAX_TYPED_COLUMNS: usize = 4;
/// The share of repeats that makes a column a category, such as a part of speech.
const CATEGORY: f32 = 0.4;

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
    /// The share of its cells that repeat an earlier one.
    pub repeats: f32,
    pub numeric: bool,
    /// Its numbers count the rows.
    pub counts: bool,
    name: Option<Name>,
}

impl Profile {
    fn of(rows: &[Row], index: usize, header: Option<&Row>) -> Self {
        let texts = || column(rows, index);
        let number = |text: &str| shape::whole_number(text.trim_end_matches('.'));
        let numbers = share(texts(), is_number);
        let below_title = texts().skip_while(|text| number(text).is_none());
        let whole: Option<Vec<u32>> = below_title.map(number).collect();
        Self {
            filled: share(rows, |row| !row.text(index).is_empty()),
            repeats: shape::repeats(texts()),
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
        let is_other = matches!(self.kind(), Some(Kind::Other | Kind::Points));
        self.filled > 0.0 && !self.numeric && !is_other
    }

    pub fn is_category(&self) -> bool {
        self.repeats > CATEGORY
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
            let mut plan = Self {
                layout,
                header: at,
                roles,
                columns: Vec::new(),
            };
            let rows = plan.fitted(rows.to_vec());
            let profile = |index| Profile::of(&rows, index, header);
            plan.columns = (0..plan.roles.len()).map(profile).collect();
            plan
        };
        let named = header.map_or(0, Row::width).min(MAX_COLUMNS);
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
        let mut later_cells = rows.iter().flat_map(|row| row.cells.iter().skip(2));
        if later_cells.any(|cell| !cell.is_whole()) {
            let typed = 2..=full.roles.len().min(MAX_TYPED_COLUMNS);
            for count in if named > 1 { named..=named } else { typed } {
                let may_be_clue = |&clue: &usize| {
                    named_clue.map_or(clue < MAX_TYPED_COLUMNS, |named| named == clue)
                };
                for clue in (0..count).filter(may_be_clue) {
                    let mut roles = vec![Skip; count];
                    roles[clue] = Clue;
                    plans.extend(plan(roles).assignments(Some(clue)));
                }
            }
        }
        if header.is_none() && layout.format() == Format::Table && options.format.is_none() {
            plans.push(plan(Vec::new()));
        }
        plans
    }

    /// The columns with the best heading of a kind. A repeated heading begins a second list.
    fn best_named(&self, kind: Kind) -> Vec<usize> {
        let order = |&index: &usize| {
            let profile = &self.columns[index];
            let name = profile.name.filter(|name| name.kind == kind)?;
            let has_use = profile.filled > 0.0 && (profile.numeric || kind != Kind::Value);
            (has_use || kind == Kind::Points).then_some((!name.exact, name.rank))
        };
        let all = 0..self.columns.len();
        let best = all.clone().filter_map(|index| order(&index)).min();
        all.filter(|index| best.is_some() && order(index) == best)
            .collect()
    }

    /// Every choice of an answer column, and of a clue column unless that is settled.
    fn assignments(&self, settled: Option<usize>) -> Vec<Self> {
        let named = self.best_named(Kind::Word);
        let is_free = |&index: &usize| self.columns[index].is_text() && Some(index) != settled;
        let free = (0..self.columns.len()).filter(is_free).take(COLUMNS_TRIED);
        let free: Vec<usize> = free.collect();
        let is_clue = |clue: &Profile| clue.is_text() || clue.kind() == Some(Kind::Clue);
        if settled.is_some_and(|clue| !is_clue(&self.columns[clue]) || named.contains(&clue)) {
            return Vec::new();
        }
        // Below a header, a category is not a clue for want of a better.
        let is_varied = |&index: &usize| !self.has_header() || self.columns[index].repeats <= 0.5;
        let mut plans = Vec::new();
        for &word in if named.is_empty() { &free } else { &named }
            .iter()
            .take(COLUMNS_TRIED)
        {
            let others = free.iter().copied().filter(|&index| index != word);
            let mut clues: Vec<_> = others.filter(is_varied).map(Some).collect();
            if settled.is_some() || clues.is_empty() {
                clues = vec![settled];
            }
            plans.extend(clues.into_iter().map(|clue| self.assigned(word, clue)));
        }
        plans
    }

    fn assigned(&self, word: usize, clue: Option<usize>) -> Self {
        let mut points = self.best_named(Kind::Points);
        if points.is_empty() {
            points = self.best_named(Kind::Value);
        }
        if !self.has_header() {
            let numeric = || (0..self.columns.len()).filter(|&index| self.columns[index].numeric);
            // A lone column of 1, 2, 3 after the answers is points all the same.
            let is_lone = numeric().count() == 1;
            let scores = |&index: &usize| !self.columns[index].counts || index > word && is_lone;
            points.extend(numeric().filter(scores).min_by_key(|&index| index < word));
        }
        // `English word` beside `Spanish word` is a pair, and not two lists.
        let words = match self.columns[word].name {
            Some(name) if name.exact && name.kind == Kind::Word => self.best_named(Kind::Word),
            _ => vec![word],
        };
        let clues = [self.best_named(Kind::Clue), Vec::from_iter(clue)].concat();
        let mut roles = vec![Skip; self.roles.len()];
        for (role, columns) in [(Points, points), (Clue, clues), (Word, words)] {
            columns.into_iter().for_each(|index| roles[index] = role);
        }
        Self {
            roles,
            ..self.clone()
        }
    }

    pub fn has_header(&self) -> bool {
        !matches!(self.header, Header::None | Header::Unlikely(_))
    }

    pub fn positions(&self, role: Column) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(move |&index| self.roles[index] == role)
    }

    pub fn position(&self, role: Column) -> Option<usize> {
        self.positions(role).next()
    }

    /// The rows, with the fields that each has too many joined to its clue.
    pub fn fitted(&self, mut rows: Vec<Row>) -> Vec<Row> {
        let Some(clue) = self.position(Clue) else {
            return rows;
        };
        let before_points = self.roles.get(clue + 1) == Some(&Points);
        let is_prose =
            |cell: &Cell| cell.follows_space() && !cell.is_blank() && !is_number(cell.text());
        for row in rows.iter_mut().filter(|row| clue < row.width()) {
            let mut extra = row.width().saturating_sub(self.roles.len());
            // The points may be missing, so the surplus can be more than it seems.
            if before_points && row.cells.get(clue + extra + 1).is_some_and(is_prose) {
                extra += 1;
            }
            if !row.cells[clue..=clue + extra].iter().any(Cell::is_whole) {
                row.join(clue..clue + extra + 1);
                // Where the clue comes first, nothing but the end of the line shows its own end.
                row.doubt += EXTRA_FIELD * if clue == 0 { 2 * extra } else { extra } as f32;
            }
        }
        rows
    }
}

/// The given roles, and `Skip` for each further column. Fields that a header names, or that every
/// row has, are columns and not the ends of clues.
fn padded(given: &[Column], rows: &[Row], named: usize) -> Vec<Column> {
    let is_prose = |row: &Row| row.cells.iter().skip(given.len()).any(Cell::follows_space);
    let split = rows.iter().filter(|row| row.filled() > 1);
    let shortest = split.map(|row| row.cells.len()).min();
    let even = shortest.filter(|_| named == 0 && !rows.iter().any(is_prose));
    let count = even.unwrap_or(named).min(MAX_COLUMNS);
    let mut roles = given.to_vec();
    roles.resize(count.max(given.len()), Skip);
    roles
}
