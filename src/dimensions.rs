//! The notation for a board's size.

use std::num::ParseIntError;

/// Reads `5` as a square, and `4x7` or `4*7` as 4 rows of 7 columns.
pub(crate) fn parse(text: &str) -> Result<(usize, usize), ParseIntError> {
    let (rows, cols) = text
        .split_once(['x', 'X', '×', '*'])
        .unwrap_or((text, text));
    Ok((rows.trim().parse()?, cols.trim().parse()?))
}
