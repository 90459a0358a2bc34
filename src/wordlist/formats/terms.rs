//! The contest's notation: `word(Id, "SPELLING", Points)` in a list, in a query, or one by one.

use std::collections::HashMap;

use crate::term::{self, Kind, Reader, Term};
use crate::wordlist::Error;
use crate::wordlist::entry::{Draft, Drafts};
use crate::wordlist::message::quote;

/// Whether a text begins as terms do, and not as `word (noun) - a unit of language` does.
pub(super) fn is_meant(text: &str) -> bool {
    const LOOKED_AT: usize = 200;
    let text = text.trim_start();
    let text = text
        .strip_prefix("/*")
        .and_then(|rest| rest.split_once("*/"))
        .map_or(text, |(_, code)| code);
    let code = text
        .lines()
        .filter_map(|line| line.split('%').next())
        .flat_map(str::chars);
    let start: String = code
        .filter(|c| !c.is_whitespace())
        .take(LOOKED_AT)
        .collect();
    let is_fact = start
        .strip_prefix("word(")
        .and_then(|rest| rest.split(')').next())
        .is_some_and(|arguments| arguments.contains(",\""));
    is_fact
        || ["[word(", "solve(", "skeleton:solve("]
            .iter()
            .any(|opening| start.starts_with(opening) && start.contains("word("))
}

pub(super) fn read(text: &str) -> Drafts {
    let mut drafts = Vec::new();
    Reader::new(text)
        .try_for_each(|term| collect(&term?, &mut drafts))
        .map_err(|error| Error::at(error.line().unwrap_or(1), error.cause()))?;
    let mut owners: HashMap<&Option<String>, &Draft> = HashMap::new();
    for draft in &drafts {
        let owner = owners.entry(&draft.id).or_insert(draft);
        if owner.answer != draft.answer {
            let cause = format!(
                "{} has the same id as {} on line {}",
                quote(&draft.answer),
                quote(&owner.answer),
                owner.line
            );
            return Err(Error::at(draft.line, cause));
        }
    }
    Ok(drafts)
}

fn collect(term: &Term, drafts: &mut Vec<Draft>) -> Result<(), term::Error> {
    match term.kind() {
        Kind::List(items) => items.iter().try_for_each(|item| collect(item, drafts)),
        Kind::Functor(name, arguments)
            if matches!((name.as_str(), arguments.len()), (":", 2) | ("solve", 3)) =>
        {
            collect(&arguments[1], drafts)
        }
        _ => {
            let [id, spelling, points] = term.arguments("word")?;
            let line = term.line().unwrap_or(1);
            let draft = Draft::new(
                line,
                spelling.as_string()?,
                "",
                &points.as_integer()?.to_string(),
            );
            drafts.push(Draft {
                id: Some(id.as_atom()?.to_owned()),
                ..draft
            });
            Ok(())
        }
    }
}
