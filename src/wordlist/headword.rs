//! The answer in a field that also has notes on it, or further forms of it.

use std::ops::Range;

use super::shape::{is_small_word, word_count};

/// Where the outermost brackets and any `/prəˌnʌnsiˈeɪʃn/` stand, if there are letters outside them.
pub fn asides(text: &str) -> Vec<Range<usize>> {
    let (mut open, mut found, mut has_letters) = (Vec::new(), Vec::<Range<usize>>::new(), false);
    let may_have = text.contains(['(', '[', '{', '（', '【', '/']);
    for (at, c) in text.char_indices().take_while(|_| may_have) {
        has_letters |= open.is_empty() && c.is_alphanumeric();
        let closes = |(_, opener): &mut (usize, char)| c == '/' && *opener == '/';
        let is_spoken =
            || (at == 0 || text[..at].ends_with(' ')) && !text[at + 1..].starts_with([' ', '/']);
        if let Some((start, _)) = open.pop_if(|it| closes(it) || ")]}）】".contains(c)) {
            found.truncate(found.partition_point(|inner| inner.start < start));
            found.push(start..at + c.len_utf8());
        } else if "([{（【".contains(c) || c == '/' && is_spoken() {
            open.push((at, c));
        }
    }
    if has_letters { found } else { Vec::new() }
}

/// The text without its asides, or a part of speech after it.
pub fn without_notes(text: &str) -> String {
    let (mut bare, mut end) = (String::new(), 0);
    for aside in asides(text) {
        let (before, ends_word) = (&text[end..aside.start], text[aside.end..].starts_with(' '));
        bare += if ends_word { before.trim_end() } else { before };
        end = aside.end;
    }
    bare += &text[end..];
    let classes = "n. v. vt. vi. adj. adv. prep. conj. pl. m. f.";
    let is_class = |word: &str| word.ends_with('.') && classes.split(' ').any(|it| it == word);
    let classed = bare.trim().rsplit_once(' ').filter(|it| is_class(it.1));
    classed.map_or(bare.trim(), |it| it.0).to_owned()
}

/// The forms in `small, little`, `Sofa / Couch` or `go - went - gone`. Most texts have one.
pub fn forms(text: &str) -> Vec<&str> {
    // `AC/DC` and `24/7` are one term each.
    let is_term = text.len() < 7 && !text.contains(char::is_lowercase);
    let is_parting = |c| "/／\\;；|\t\n([→".contains(c) && !(c == '/' && is_term);
    let mut forms: Vec<&str> = text.split(is_parting).collect();
    let marks = [" - ", " – ", " — ", " = ", " ~ ", " -> "].into_iter();
    for mark in marks.filter(|mark| text.contains(mark)) {
        forms = forms.iter().flat_map(|form| form.split(mark)).collect();
    }
    // The commas of `hop, skip and jump` and of `Yes, please!` are part of the phrase.
    let is_short = |item: &&str| {
        let mut words = item.split_whitespace().skip_while(|it| is_small_word(it));
        words.nth(2).is_none() && !item.ends_with(['?', '!'])
    };
    let items = Vec::from_iter(forms[0].split([',', '，', '、']));
    if items.iter().all(is_short) && items[0].contains(char::is_alphabetic) {
        forms.splice(..1, items);
    }
    let forms = forms.into_iter().map(str::trim);
    Vec::from_iter(forms.filter(|form| form.contains(char::is_alphanumeric)))
}

/// The first form, without notes. Curly quotes say that what they hold is one answer as it stands.
pub fn headword(field: &str) -> String {
    if field.chars().all(char::is_alphanumeric) {
        return field.to_owned();
    }
    // In `lose his/her temper` only the pronoun has two forms.
    let pronouns = regex!(r"\b(his|him|he|my|someone|somebody|sb)/(her|she|your|something|sth)\b");
    let bare = without_notes(field);
    let bare = if bare.contains('/') {
        pronouns.replace_all(&bare, "$1")
    } else {
        bare.as_str().into()
    };
    let first = match (unquoted(field), &forms(&bare)[..]) {
        (Some(whole), _) => return whole.to_owned(),
        // In `el/la estudiante` only the article has two forms.
        (_, [article, .., last]) if is_small_word(article) && word_count(last) == 2 => {
            format!("{article} {}", last.rsplit(' ').next().unwrap_or_default())
        }
        (_, forms) => forms.first().unwrap_or(&"").to_string(),
    };
    first.trim_matches(['*', '"', '`', ',', ' ']).to_owned()
}

pub fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix('“')?.strip_suffix('”')
}
