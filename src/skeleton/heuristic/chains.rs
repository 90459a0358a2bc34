//! A word's worth includes what can be reached only through it.

use std::collections::VecDeque;

use super::model::Model;
use crate::skeleton::placement::Placement;

/// The corners by which a chain must pay for its room, and that each of its words then earns.
const MARGIN: f32 = 6.0;
/// The most corners that the word at the end of a chain earns for being laid now and not later.
const MOST_HASTE: f32 = 30.0;

/// Raises the `bonuses` of valuable words that share no letter with `layout`, and of the words of
/// the shortest chains that lead to them.
pub(super) fn reward(model: &Model, layout: &[Placement], bonuses: &mut [f32]) {
    let (entries, prices) = (&model.instance.entries, &model.prices.words);
    let mut is_reached = vec![false; entries.len()];
    let mut is_followed = vec![false; model.instance.alphabet];
    let mut queue: VecDeque<usize> = layout
        .iter()
        .map(|placement| placement.word.into())
        .collect();
    queue.iter().for_each(|&word| is_reached[word] = true);
    let is_placed = is_reached.clone();
    let mut reached_from = vec![None; entries.len()];
    while let Some(word) = queue.pop_front() {
        for &letter in &entries[word].letters {
            if !std::mem::replace(&mut is_followed[letter as usize], true) {
                for next in model.lexicon.words_with(letter) {
                    if !std::mem::replace(&mut is_reached[next], true) {
                        reached_from[next] = Some(word).filter(|&word| !is_placed[word]);
                        queue.push_back(next);
                    }
                }
            }
        }
    }
    let shortfall = |word: usize| (-prices[word].surplus).max(0.0);
    for end in (0..entries.len())
        .filter(|&end| reached_from[end].is_some() && prices[end].surplus >= MARGIN)
    {
        let links = || std::iter::successors(reached_from[end], |&link| reached_from[link]);
        if entries[end].required
            || prices[end].surplus >= MARGIN + links().map(shortfall).sum::<f32>()
        {
            for link in links() {
                bonuses[link] = bonuses[link].max(shortfall(link) + MARGIN);
            }
            bonuses[end] = bonuses[end].max(MARGIN + (-prices[end].early).clamp(0.0, MOST_HASTE));
        }
    }
}
