//! Every weight of the guess.
//!
//! A reading pays, line by line, for whatever it leaves odd or unexplained, and the cheapest
//! reading wins. A plain word as an answer, with a sentence as its clue, costs nothing. Negative
//! weights are evidence in favour.

// The verdict. Margins are per line on which two readings disagree.

/// A runner-up within this margin is told to the user.
pub const CLOSE: f32 = 2.3;
/// Within this margin, phrases cannot be told from clues, and the list is refused.
pub const TIE: f32 = 0.3;
/// An answer that costs this much is none.
pub const NO_ANSWER: f32 = 5.5;
/// An answer that costs this much more than the usual one is pointed out.
pub const OUTLIER: f32 = 4.0;

// Cutting a line.

/// At a tab, a colon, a dash and the like, or before the points.
pub const FIRM_CUT: f32 = 0.3;
/// At a change of letter case or script, or after a question.
pub const CASE_CUT: f32 = 0.8;
/// At a comma or semicolon that a space follows, or between the lines of a block.
pub const PROSE_CUT: f32 = 1.0;
/// At a mark that is also found inside answers, such as a slash or a bracket.
pub const FAINT_CUT: f32 = 1.5;
/// At a space, with nothing else to show for it.
pub const SPACE_CUT: f32 = 1.9;
/// Between two lines, with nothing else to show for it.
pub const LINE_CUT: f32 = 2.0;
/// Between two lines, where blank lines part the whole list into twos.
pub const BLOCK_CUT: f32 = -2.0;

// The text of an answer.

/// For each word after the first, up to four. In a name, it is half.
pub const EXTRA_WORD: f32 = 1.2;
/// It begins with an article or a preposition, is very long, or is in sentence case.
pub const LIKE_PROSE: f32 = 1.0;
/// It ends as a sentence does, or has a blank to fill, a slash or several forms.
pub const PUNCTUATED: f32 = 2.0;
/// It is one letter or has digits, as `A` and `12D` do.
pub const LIKE_LABEL: f32 = 1.5;
/// It ends in a number, or in brackets that could have been the clue.
pub const UNUSED_END: f32 = 2.3;
/// Its letter case or script changes, as where a clue begins.
pub const CASE_CHANGE: f32 = 3.5;
/// It has no letters, or holds a separator. Likewise, points that are no number.
pub const WRONG_KIND: f32 = 5.0;

// The text of a clue.

/// It is one word. Two cost half.
pub const TERSE: f32 = 1.0;
/// It is in small letters, and its answer is not.
pub const SMALL_CLUE: f32 = 1.2;
/// It is an example that gives the answer away.
pub const EXAMPLE: f32 = 2.0;
/// It is a list of more answers, or a link or a pronunciation, or holds a piece of a separator.
pub const NO_CLUE: f32 = 3.0;

// The fields of a row.

/// The answer is not the first text in the row.
pub const ANSWER_LATER: f32 = 2.2;
/// For each column that the clue stands further right.
pub const CLUE_LATER: f32 = 0.1;
/// A field is empty, times the share of rows that have it.
pub const MISSING: f32 = 2.0;
/// A field is not read, and is no number, category or example.
pub const UNREAD: f32 = 3.0;
/// For each further field that is not read, or that is joined to another.
pub const EXTRA_FIELD: f32 = 0.5;
/// Times the share of the answers, or of the clues, that are repeats.
pub const REPEATED: f32 = 3.0;
/// The row is short of separators, or only some of them have a space.
pub const IRREGULAR: f32 = 2.0;
/// Every field of the row is an answer.
pub const ALL_ANSWERS: f32 = 2.6;
/// The whole list is one long answer, or one answer and its clue.
pub const LONE_ENTRY: f32 = 3.5;
/// The entry lacks the bullet or number that the others have.
pub const UNMARKED: f32 = 4.5;
/// A header names the answers and another column.
pub const NAMED_COLUMNS: f32 = -4.0;

// Rows that are no entries.

/// A wrapped end of the clue above.
pub const CONTINUATION: f32 = 1.5;
/// A sentence below an entry, such as an example.
pub const REMARK: f32 = 3.5;
/// A title, heading or header costs this much more than the usual entry, before its signs.
pub const HEADING: f32 = 4.0;
/// It stands among the entries, in a list that has no sections.
pub const MID_LIST: f32 = 5.0;
/// It has all the fields of an entry.
pub const COMPLETE: f32 = 4.0;
/// It begins with a small letter.
pub const SMALL_HEADING: f32 = 2.0;
/// It is set apart by a blank line, or lacks the separator.
pub const SET_APART: f32 = -2.0;
/// It is unlike what stands below it: in case, as a plural, or as text above numbers.
pub const UNLIKE: f32 = -2.7;
/// A header's cell is short, and stands above sentences.
pub const ABOVE_SENTENCES: f32 = -1.6;
/// A header's cell is a usual name for a column.
pub const COLUMN_NAME: f32 = -2.5;
/// It has a word such as `list` or `week`. With a number too, it is half as much again.
pub const TITLE_WORD: f32 = -3.6;
/// It is like `Trees:`, `Title: Trees` or `Across`.
pub const LABEL: f32 = -12.0;

/// The sum of the weights whose signs are found.
pub fn sum<const N: usize>(signs: [(bool, f32); N]) -> f32 {
    signs
        .iter()
        .filter(|(found, _)| *found)
        .map(|(_, weight)| weight)
        .sum()
}
