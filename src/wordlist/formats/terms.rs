//! The contest's notation: `word(Id, "SPELLING", Points)` in a list, in a query, or one by one.

use std::collections::HashMap;

use crate::term::{self, Kind, Reader, Term};
use crate::wordlist::{Draft, Drafts, Error, quote};

/// Whether a text begins as terms do, and not as `word (noun) - a unit of language` does.
pub fn is_meant(text: &str) -> bool {
    let start = regex!(
        r#"(?x) ^(\s | %.*\n | /\*([^*] | \*[^/])*\*/)* ( word \s*\( [^)]* ,\s*"
        | (\[ | (skeleton\s*:\s*)? solve \s*\( [^(]*) (\s | %.*\n)* word \s*\( )"#
    );
    start.is_match(text)
}

pub fn read(text: &str) -> Drafts {
    let mut drafts = Vec::new();
    Reader::new(text)
        .try_for_each(|term| collect(&term?, &mut drafts))
        .map_err(|error| Error::at(error.line().unwrap_or(1), error.cause()))?;
    let mut owners = HashMap::new();
    for draft in &drafts {
        let Draft { answer, line, .. } = owners.entry(&draft.id).or_insert(draft);
        if *answer != draft.answer {
            let cause = format!(" has the same id as {} on line {line}", quote(answer));
            return Err(Error::at(draft.line, quote(&draft.answer) + &cause));
        }
    }
    Ok(drafts)
}

fn collect(term: &Term, drafts: &mut Vec<Draft>) -> Result<(), term::Error> {
    match term.kind() {
        Kind::List(items) => items.iter().try_for_each(|item| collect(item, drafts)),
        Kind::Functor(name, parts) if matches!((&**name, parts.len()), (":", 2) | ("solve", 3)) => {
            collect(&parts[1], drafts)
        }
        _ => {
            let [id, spelling, points] = term.arguments("word")?;
            let (line, points) = (term.line().unwrap_or(1), points.as_integer()?.to_string());
            let mut draft = Draft::new(line, spelling.as_string()?, "", &points);
            (draft.id, draft.is_named) = (Some(id.as_atom()?.to_owned()), true);
            drafts.push(draft);
            Ok(())
        }
    }
}
