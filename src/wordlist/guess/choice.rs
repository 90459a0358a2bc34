//! The cheapest plan, and what to say of the runner-up.

use std::collections::BTreeMap;

use super::weights::{CLOSE, ODD, TIE, when};
use super::{layout::Layout, plan::Plan};
use crate::wordlist::Format::{Clues, Lines, Table, Words};
use crate::wordlist::shape::{mean, word_count};
use crate::wordlist::{Column, Error, Notes, Setting, quote, sense};

/// A plan, and the answers that it gives on each line. It gives none if it makes no sense.
type Outcome<'a> = (Plan<'a>, BTreeMap<usize, Vec<String>>);

pub fn best<'a>(mut plans: Vec<Plan<'a>>, notes: &mut Notes) -> Result<Plan<'a>, Error> {
    let lines = plans.iter().map(|it| it.entries.len()).max().unwrap_or(0) as f32;
    plans.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let (mut close, mut least) = (Vec::new(), f32::INFINITY);
    for plan in plans {
        // Only what may win or come close is worth a look at its result.
        if plan.cost <= least + CLOSE * lines {
            let (mut plan, answers) = outcome(plan);
            plan.cost += when(answers.is_empty(), ODD * lines);
            least = least.min(plan.cost);
            close.push((plan, answers));
        }
    }
    let Some(best) = close.extract_if(.., |it| it.0.cost == least).next() else {
        let error = Error::new("no column holds words");
        return Err(error.advise("to say which has the answers", Setting::Columns, ""));
    };
    let doubts = close.iter().filter_map(|rival| doubt(&best, rival));
    if let Some((_, doubt)) = doubts.min_by(|a, b| a.0.total_cmp(&b.0)) {
        notes.warn(doubt?);
    }
    Ok(best.0)
}

fn outcome(plan: Plan) -> Outcome {
    let (drafts, mut answers) = (plan.drafts(), BTreeMap::<_, Vec<_>>::new());
    let makes_sense = sense::check(&drafts, &Notes::default()).is_ok();
    for draft in drafts.iter().filter(|it| makes_sense && it.has_answer()) {
        let bare = draft.spelling.trim_matches(|c: char| !c.is_alphanumeric());
        answers.entry(draft.line).or_default().push(bare.to_owned());
    }
    (plan, answers)
}

/// If a rival came close and a setting would choose it: what it lost by on each line where the
/// answers differ, and the warning that names that setting. A tie is refused instead.
fn doubt(best: &Outcome, rival: &Outcome) -> Option<(f32, Result<Error, Error>)> {
    let ((best, taken), (rival, passed)) = (best, rival);
    let differs = |line: &&usize| taken.get(line) != passed.get(line);
    let [own, other] = [taken, passed].map(|it| it.keys().filter(differs).count());
    let margin = (rival.cost - best.cost) / own.max(other) as f32;
    let (formats, roles) = ([best.format(), rival.format()], Column::list(&rival.roles));
    let mut lines = passed.keys().filter(|it| margin < CLOSE && differs(it));
    let line = lines.find(|line| taken.contains_key(line) || formats[1] == Lines)?;
    let other = quote(&passed[line].join(" | "));
    let own = taken.get(line).map(|it| quote(&it.join(" | ")));
    let took = match &own {
        Some(own) if formats[0] == Lines => format!("took {own} for one phrase"),
        Some(own) => format!("took {own} for the answer"),
        None => format!("took {other} for a clue or heading"),
    };
    let is_same_cut = (rival.layout, rival.shape) == (best.layout, best.shape);
    let (setting, value) = match (formats, rival.layout, own) {
        ([Clues, Lines] | [Lines, Clues], _, Some(own)) if margin < TIE => {
            let text = if formats[0] == Lines { own } else { other };
            let tie = Error::at(*line, text + " reads in several ways")
                .advise("if it is a phrase", Setting::Format, "lines")
                .advise("if it is an answer and its clue", Setting::Format, "clues")
                .advise("if it is several answers", Setting::Format, "words");
            return Some((margin, Err(tie)));
        }
        ([Words, Table], ..) => (Setting::Columns, roles),
        _ if is_same_cut && formats[1] != Words => {
            let column = rival.position(Column::Word)? + 1;
            let doubt = format!("{took}, but column {column} ({other}, ...) may hold answers");
            let doubt = Error::at(*line, doubt).advise("if it does", Setting::Columns, &roles);
            // Phrases in a later column are clues.
            let words = mean(passed.values().map(|it| word_count(&it[0]) as f32));
            let is_likely = words < 2.5 || Some(column) <= best.position(Column::Word);
            return is_likely.then_some((margin, Ok(doubt)));
        }
        ([Lines, Table], Layout::Separated(mark), _) => (Setting::Separator, mark.name().into()),
        // A cut that nothing shows has a warning of its own.
        ([Clues, Lines] | [_, Table], ..) => return None,
        ([own, other], ..) => (own != other).then(|| (Setting::Format, other.to_string()))?,
    };
    let doubt = Error::at(*line, took).advise(&format!("to read {other} instead"), setting, &value);
    Some((margin, Ok(doubt)))
}
