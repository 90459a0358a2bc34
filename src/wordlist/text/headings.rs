//! The headings that part a list into sections.

use super::lines::{Line, TABLE_SEPARATORS};
use crate::wordlist::report::{Notes, quote};
use crate::wordlist::shape::{self, Case, case_of, share, word_count};

const MAX_WORDS: usize = 3;

/// Drops the headings. One that stands above the whole list is its title. Without `guessing`, only
/// a colon makes a heading.
pub fn drop_from(lines: &mut Vec<Line>, guessing: bool, notes: &mut Notes) {
    let first = lines.first().filter(|_| guessing).map(|line| line.number);
    let has_colon = |line: &Line| {
        let text = line.text.trim().trim_matches('*').strip_suffix(':');
        text.is_some_and(|text| {
            is_whole(text) && (word_count(text) <= MAX_WORDS || Some(line.number) == first)
        })
    };
    // Where half of a longer list ends so, those are answers with their clues below.
    if lines.len() > 4 && share(lines.iter(), has_colon) >= 0.5 {
        return;
    }
    let block_heads = if guessing {
        block_heads(lines)
    } else {
        Vec::new()
    };
    lines.retain(|line| {
        let advice = if has_colon(line) {
            if Some(line.number) == first {
                notes.set_title(line.text.trim());
            }
            ""
        } else if block_heads.binary_search(&line.number).is_ok() {
            "; if it is an entry, use --skip 0"
        } else {
            return true;
        };
        let text = quote(line.text.trim());
        notes.warn_at(line.number, format!("left out {text} as a heading{advice}"));
        false
    });
}

fn is_whole(text: &str) -> bool {
    !text.contains(TABLE_SEPARATORS) && !text.contains([':', '=']) && !text.contains(" - ")
}

/// The numbers of the lines that begin the list's blocks, if every block has one unlike the rest.
fn block_heads(lines: &[Line]) -> Vec<usize> {
    let blocks = || super::lines::blocks(lines).filter(|block| block.len() > 1);
    if blocks().count() < 2 || !blocks().all(has_heading) {
        return Vec::new();
    }
    blocks().map(|block| block[0].number).collect()
}

fn has_heading(block: &[Line]) -> bool {
    let (head, entries) = (block[0].text.trim(), &block[1..]);
    let texts = || entries.iter().map(|line| line.text);
    let is_title =
        |text: &str| shape::sounds_like_title(text) && case_of(text) == Case::Capitalized;
    let unlike = case_of(head) != Case::Lower && shape::stands_out(head, texts())
        || is_title(head) && !texts().any(is_title);
    entries.len() > 1 && is_whole(head) && word_count(head) <= MAX_WORDS && unlike
}
