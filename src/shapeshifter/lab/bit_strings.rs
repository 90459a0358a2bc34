//! Every string of zeros and ones with a given number of ones.

use std::iter::FusedIterator;
use std::sync::LazyLock;

/// Neighbouring strings mostly differ in their last few characters, which come from a table.
/// Twelve gives runs of hundreds of lines from a table of 48 KiB.
const TAIL: usize = 12;
/// Longer lines are quick enough one at a time, and a whole run of them would be large.
const LONGEST_TABLED_LINE: usize = 128;
/// What a pipe holds on Linux.
const BATCH_BYTES: usize = 64 << 10;

/// For each number of ones, the tails that have it, in ascending order.
static TAILS: LazyLock<Vec<Vec<[u8; TAIL]>>> = LazyLock::new(|| {
    let mut tails = vec![Vec::new(); TAIL + 1];
    for bits in 0..1_u32 << TAIL {
        let tail = std::array::from_fn(|index| b'0' + (bits >> (TAIL - 1 - index) & 1) as u8);
        tails[bits.count_ones() as usize].push(tail);
    }
    tails
});

/// The strings of `0` and `1` with a given length and number of ones, in ascending order.
///
/// It is lazy, and holds one string however many there are.
///
/// ```
/// use klique::shapeshifter::lab::BitStrings;
///
/// assert!(BitStrings::new(3, 1).eq(["001", "010", "100"]));
/// assert_eq!(BitStrings::new(100_000, 50_000).next().map(|first| first.len()), Some(100_000));
/// ```
#[derive(Clone, Debug)]
pub struct BitStrings {
    upcoming: Option<Vec<u8>>,
}

impl BitStrings {
    /// There are none if `ones` exceeds `length`.
    pub fn new(length: usize, ones: usize) -> Self {
        let upcoming = length.checked_sub(ones).map(|zeros| {
            let mut first = vec![b'1'; length];
            first[..zeros].fill(b'0');
            first
        });
        Self { upcoming }
    }

    /// Replaces `text` with the next strings, some tens of kilobytes of them, each followed by a
    /// newline. Returns false when none were left. For output this is far quicker than `next`.
    pub fn next_lines(&mut self, text: &mut Vec<u8>) -> bool {
        text.clear();
        while text.len() < BATCH_BYTES
            && let Some(string) = &mut self.upcoming
        {
            let start = text.len();
            text.extend_from_slice(string);
            text.push(b'\n');
            if string.len() <= LONGEST_TABLED_LINE {
                complete_run(string, text, start);
            }
            self.advance();
        }
        !text.is_empty()
    }

    /// Moves the leftmost one of the last block of ones a place to the left, and the rest of that
    /// block to the far right.
    fn advance(&mut self) {
        let Some(string) = &mut self.upcoming else {
            return;
        };
        let last_one = string.iter().rposition(|&bit| bit == b'1').unwrap_or(0);
        let Some(gap) = string[..last_one].iter().rposition(|&bit| bit == b'0') else {
            self.upcoming = None;
            return;
        };
        string.swap(gap, gap + 1);
        string[gap + 2..].reverse();
    }
}

/// `text` ends with the line of `string`, from `start`. If that is the first of the strings which
/// differ only in their tails, appends the others, and leaves `string` at the last of them.
fn complete_run(string: &mut [u8], text: &mut Vec<u8>, start: usize) {
    let Some((head, tail)) = string.split_last_chunk_mut::<TAIL>() else {
        return;
    };
    if !tail.is_sorted() {
        return;
    }
    let tails = &TAILS[tail.iter().filter(|&&bit| bit == b'1').count()];
    let line_bytes = text.len() - start;
    let end = start + line_bytes * tails.len();
    while text.len() < end {
        let doubling = (text.len() - start).min(end - text.len());
        text.extend_from_within(start..start + doubling);
    }
    for (line, tail) in text[start..].chunks_exact_mut(line_bytes).zip(tails) {
        line[head.len()..][..TAIL].copy_from_slice(tail);
    }
    tail.reverse();
}

impl Iterator for BitStrings {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let string = String::from_utf8_lossy(self.upcoming.as_ref()?).into_owned();
        self.advance();
        Some(string)
    }
}

impl FusedIterator for BitStrings {}
