//! The maker's rules of spelling, as two tables for the player, which has no rules of its own.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::RangeInclusive;

use serde_json::{Value, json};
use unicode_properties::{GeneralCategoryGroup as Group, UnicodeGeneralCategory};
use unicode_script::{Script, UnicodeScript};

use crate::export::Crossword;

/// Where keyboards find other ways to write a letter: the alphabets, kana, ligatures, and wide and
/// narrow forms.
const KEYBOARDS: [RangeInclusive<char>; 4] = [
    'A'..='\u{209f}',
    '\u{3040}'..='\u{30ff}',
    '\u{fb00}'..='\u{fb4f}',
    '\u{ff00}'..='\u{ffef}',
];

/// `capitals` has what a character becomes in the grid, where that is not just its capital. `plain`
/// has what a character of the grid comes to without what a solver may leave out. Both keep to the
/// scripts of the puzzle.
pub fn tables(puzzle: &Crossword) -> Value {
    let alphabet = puzzle.document.list().alphabet();
    let in_grid = || puzzle.cells.values().flat_map(|cell| cell.letter.chars());
    let in_list = puzzle
        .answers
        .iter()
        .flat_map(|it| it.entry.spelling().chars());
    let mut scripts: HashSet<Script> = in_grid().map(|letter| letter.script()).collect();
    scripts.extend([Script::Common, Script::Inherited]);
    if scripts.contains(&Script::Hiragana) || scripts.contains(&Script::Katakana) {
        scripts.extend([Script::Hiragana, Script::Katakana]);
    }
    let typable = KEYBOARDS.into_iter().flatten();
    let typable = typable.filter(|letter| scripts.contains(&letter.script()));

    let (mut capitals, mut in_cells) = (BTreeMap::new(), in_grid().collect::<BTreeSet<char>>());
    for letter in typable.chain(in_list).filter(is_letter) {
        let capital = alphabet.word(&letter.to_string());
        in_cells.extend(capital.chars());
        if !capital.chars().eq(letter.to_uppercase()) {
            capitals.insert(letter, capital);
        }
    }
    let plain = in_cells
        .into_iter()
        .map(|letter| (letter, alphabet.plainest(&letter.to_string())));
    let plain: BTreeMap<_, _> = plain
        .filter(|(letter, plain)| !plain.chars().eq([*letter]))
        .collect();
    json!({ "capitals": capitals, "plain": plain })
}

fn is_letter(character: &char) -> bool {
    let group = character.general_category_group();
    matches!(group, Group::Letter | Group::Mark | Group::Number)
}
