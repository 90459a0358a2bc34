//! Which column holds what, from the headings and from the cells.

use super::names::{Kind, Name, name_of};
use super::row::{Row, column, width};
use crate::wordlist::report::{Notes, quote, spell_columns};
use crate::wordlist::shape::{
    self, Case, answer_likeness, case_of, is_number, mean, share, variety, word_count,
};
use crate::wordlist::{Column, Error};

/// So many rows show what a column is like.
const SAMPLE: usize = 500;
/// Below this likeness a column holds sentences.
const LEAST_FIT: f64 = 0.4;
/// Answers more often come first, so a later column must look this much more like them.
const LATER_MARGIN: f64 = 0.15;
/// `der Hund` and `to run` are this much like answers.
const RIVAL_FIT: f64 = 0.65;

/// What the cells of a column are like.
struct Profile {
    /// The share of rows that have something in it.
    filled: f64,
    numeric: bool,
    /// Holds words that mostly differ, unlike a date, a link or a category.
    wordy: bool,
    /// How much it looks like answers.
    fit: f64,
    /// The mean number of words in a cell.
    words: f64,
    /// Nearly all of its cells have one or two words.
    brief: bool,
    /// Most of its cells begin with a capital.
    capitals: bool,
    name: Option<Name>,
}

impl Profile {
    fn of(rows: &[Row], index: usize, header: Option<&Row>) -> Self {
        let texts = || column(rows, index);
        let filled = texts().count() as f64 / rows.len().max(1) as f64;
        let numbers = share(texts(), is_number);
        // `3` and `many` are points with a fault, but `3` and `A small number` are clues.
        let numeric = numbers > 0.5 || numbers == 0.5 && texts().all(|text| word_count(text) == 1);
        let is_words = |text: &str| text.contains(char::is_alphabetic) && !text.contains("://");
        let variety = variety(texts());
        Self {
            filled,
            numeric,
            wordy: share(texts(), is_words) >= 0.5 && variety >= 0.5,
            fit: mean(texts().map(answer_likeness))
                * (filled + 0.3).min(1.0)
                * (variety + 0.4).min(1.0),
            words: mean(texts().map(|text| word_count(text) as f64)),
            brief: share(texts(), |text| word_count(text) <= 2) > 0.7,
            capitals: share(texts(), |text| text.starts_with(char::is_uppercase)) > 0.5,
            name: header.and_then(|header| name_of(header.text(index))),
        }
    }

    fn kind(&self) -> Option<Kind> {
        self.name.map(|name| name.kind)
    }
}

pub fn assign(rows: &[Row], header: Option<&Row>, notes: &mut Notes) -> Result<Vec<Column>, Error> {
    let count = width(rows).max(header.map_or(0, Row::width));
    let sample: Vec<Row> = rows
        .iter()
        .step_by(1 + rows.len() / SAMPLE)
        .cloned()
        .collect();
    let profiles: Vec<Profile> = (0..count)
        .map(|index| Profile::of(&sample, index, header))
        .collect();
    let mut roles = named_roles(&profiles);
    let guessed = !roles.contains(&Column::Word);
    if guessed {
        let word = pick_answers(&profiles, &roles).ok_or_else(|| {
            let cause = "no column looks like answers; say which it is with --columns, such as --columns clue,word";
            Error::at(rows[0].line, cause)
        })?;
        roles[word] = Column::Word;
    }
    if !roles.contains(&Column::Clue)
        && let Some(clue) = pick_clues(&profiles, &roles, header.is_some())
    {
        roles[clue] = Column::Clue;
    }
    if header.is_none()
        && let Some(points) = pick_points(&profiles, &roles, rows)
    {
        roles[points] = Column::Points;
    }
    let table = Table {
        rows,
        profiles: &profiles,
        roles: &roles,
        has_header: header.is_some(),
        guessed,
    };
    for doubt in table.doubts() {
        let columns = spell_columns(&roles);
        notes.warn(format!(
            "{doubt}; the columns were read as {columns}, and --columns changes that"
        ));
    }
    Ok(roles)
}

/// A table whose columns have their roles.
struct Table<'a> {
    rows: &'a [Row],
    profiles: &'a [Profile],
    roles: &'a [Column],
    has_header: bool,
    /// No heading said where the answers are.
    guessed: bool,
}

impl Table<'_> {
    /// The ways in which the roles may be wrong.
    fn doubts(&self) -> Vec<String> {
        let columns = || 0..self.roles.len();
        let word = columns()
            .take_while(|&index| self.roles[index] != Column::Word)
            .count();
        let describe = |index: usize| {
            let example = column(self.rows, index).next().unwrap_or_default();
            format!("column {} ({}, ...)", index + 1, quote(example))
        };
        let rival = columns().find(|&index| self.is_rival(index, word));
        let mut doubts = Vec::new();
        doubts.extend(rival.map(|index| format!("{} may hold answers", describe(index))));
        if !self.has_header
            && self.roles[..word].contains(&Column::Points)
            && !self.roles.contains(&Column::Clue)
        {
            doubts.push("took the numbers before the answers for points".to_owned());
        }
        let missed = columns().filter(|&index| self.would_be_missed(index, word));
        doubts.extend(missed.map(|index| format!("left out {}", describe(index))));
        doubts
    }

    /// Whether a column could as well be the answers, as in `dog,perro`. A capital sets a clue off
    /// only where it comes second.
    fn is_rival(&self, index: usize, word: usize) -> bool {
        let (other, answers) = (&self.profiles[index], &self.profiles[word]);
        if index == word || other.kind() == Some(Kind::Other) {
            return false;
        }
        if !self.guessed {
            // `Wrong answer` beside `Right answer`.
            return other.kind() == Some(Kind::Word)
                && answers.name.is_some_and(|name| !name.exact);
        }
        let alike = other.brief
            && other.wordy
            && other.fit >= RIVAL_FIT
            && (index < word || other.capitals == answers.capitals);
        other.kind() != Some(Kind::Clue) && (alike || other.fit > answers.fit + 0.105)
    }

    /// Whether a column is skipped that is not plainly something other than words and clues.
    fn would_be_missed(&self, index: usize, word: usize) -> bool {
        let profile = &self.profiles[index];
        let expected = profile.kind().is_some()
            || profile.filled == 0.0
            || index < word && counts_rows(self.rows, index)
            || !self.guessed && !profile.numeric;
        self.roles[index] == Column::Skip && !expected
    }
}

/// The columns with the best heading of each kind. A repeated heading begins a second list.
fn named_roles(profiles: &[Profile]) -> Vec<Column> {
    let role = |profile: &Profile| match profile.kind()? {
        Kind::Word if profile.filled > 0.0 => Some(Column::Word),
        Kind::Clue if profile.filled > 0.0 => Some(Column::Clue),
        Kind::Points => Some(Column::Points),
        Kind::Value if profile.numeric => Some(Column::Points),
        _ => None,
    };
    let order = |profile: &Profile| {
        profile
            .name
            .map(|name| (name.kind == Kind::Value, !name.exact, name.rank))
    };
    let is_best = |profile: &Profile| {
        profiles
            .iter()
            .all(|other| role(other) != role(profile) || order(other) >= order(profile))
    };
    let mut roles: Vec<Column> = profiles
        .iter()
        .map(|profile| {
            role(profile)
                .filter(|_| is_best(profile))
                .unwrap_or(Column::Skip)
        })
        .collect();
    // `English word` beside `Spanish word` is a pair, not two lists.
    let compound_words = (0..roles.len()).filter(|&index| {
        roles[index] == Column::Word && profiles[index].name.is_some_and(|name| !name.exact)
    });
    for index in compound_words.skip(1).collect::<Vec<_>>() {
        roles[index] = Column::Skip;
    }
    roles
}

fn is_free(profile: &Profile, role: Column) -> bool {
    role == Column::Skip && profile.kind() != Some(Kind::Other)
}

/// The first column that looks nearly as much like answers as any.
fn pick_answers(profiles: &[Profile], roles: &[Column]) -> Option<usize> {
    let free = || (0..roles.len()).filter(|&index| is_free(&profiles[index], roles[index]));
    let fit = |index: usize| profiles[index].fit;
    let best = free().map(fit).fold(0.0, f64::max);
    free().find(|&index| fit(index) >= LEAST_FIT.max(best - LATER_MARGIN))
}

/// The fullest and wordiest of the columns that are left.
fn pick_clues(profiles: &[Profile], roles: &[Column], has_header: bool) -> Option<usize> {
    let free = || {
        (0..roles.len()).filter(|&index| {
            is_free(&profiles[index], roles[index])
                && !profiles[index].numeric
                && profiles[index].filled > 0.0
        })
    };
    let merit = |index: usize| profiles[index].filled * profiles[index].words.min(3.0);
    let wordy = free().filter(|&index| profiles[index].wordy);
    let best = wordy.reduce(|best, next| {
        if merit(next) > merit(best) + 0.3 {
            next
        } else {
            best
        }
    });
    // With nothing else on offer, sums such as `2 + 2` and repeated hints are the clues.
    best.or(free().next().filter(|_| !has_header))
}

fn pick_points(profiles: &[Profile], roles: &[Column], rows: &[Row]) -> Option<usize> {
    let word = roles.iter().position(|&role| role == Column::Word)?;
    let numeric: Vec<usize> = (0..roles.len())
        .filter(|&index| profiles[index].numeric && index != word)
        .collect();
    // A lone column of 1, 2, 3 after the answers is points all the same.
    let is_index = |index: usize| counts_rows(rows, index) && (index < word || numeric.len() > 1);
    let mut points = numeric.iter().copied().filter(|&index| !is_index(index));
    points.clone().find(|&index| index > word).or(points.next())
}

fn counts_rows(rows: &[Row], index: usize) -> bool {
    let numbers: Option<Vec<u32>> = column(rows, index)
        .map(|text| shape::whole_number(text.trim_end_matches('.')))
        .collect();
    numbers.is_some_and(|numbers| !numbers.is_empty() && shape::is_index(&numbers))
}

/// Whether every cell is an answer, as in `red, green, blue`.
pub fn are_all_answers(rows: &[Row]) -> bool {
    let firsts = || rows.iter().map(Row::first_text);
    let others = || rows.iter().flat_map(|row| row.texts().skip(1));
    if others().next().is_none() || firsts().chain(others()).any(is_number) {
        return false;
    }
    let fit = mean(others().map(answer_likeness));
    // A clue begins with a capital more often than its answer does.
    let cases = |row: &Row| (case_of(row.first_text()), row.texts().nth(1).map(case_of));
    let alike = share(rows.iter().map(cases), |(first, second)| {
        second.is_none_or(|case| case == first)
    }) > 0.6;
    match rows {
        [row] if row.filled() == 2 => alike && word_count(row.last_text()) == 1,
        [row] => {
            fit >= 0.7 && (row.filled() > 3 || cases(row) != (Case::Lower, Some(Case::Capitalized)))
        }
        _ => {
            let words = mean(others().map(|text| word_count(text) as f64));
            let cells = mean(rows[..rows.len() - 1].iter().map(|row| row.filled() as f64));
            cells > 2.5
                && alike
                && !rows.iter().any(Row::mixes_spacing)
                && words < 1.4
                && mean(firsts().map(answer_likeness)) >= 0.75
                && variety(others()) > 0.85
        }
    }
}
