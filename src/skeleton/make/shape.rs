//! The boards that a puzzle may have.

use crate::skeleton::Size;

type Cell = (usize, usize);

/// The top left cell and the size of the smallest board around words with these first and last
/// cells. With no words it is one cell.
pub(super) fn extent(words: impl Iterator<Item = (Cell, Cell)>) -> (Cell, Size) {
    let both = |(first, last): (Cell, Cell), (start, end): (Cell, Cell)| {
        (
            (first.0.min(start.0), first.1.min(start.1)),
            (last.0.max(end.0), last.1.max(end.1)),
        )
    };
    let (first, last) = words.reduce(both).unwrap_or_default();
    (
        first,
        Size::clamped(last.0 - first.0 + 1, last.1 - first.1 + 1),
    )
}

/// The longest side that goes with a side of `short`: a third more, or two cells more, or as much
/// as the `longest` word needs.
fn longest_side(short: usize, longest: usize) -> usize {
    (short + (short / 3).max(2))
        .max(longest)
        .min(Size::MAX_SIDE)
}

pub(super) fn is_roughly_square(size: Size, longest: usize) -> bool {
    size.longer_side() <= longest_side(size.rows().min(size.cols()), longest)
}

/// For each height, the widest roughly square board of at most `area` that is no taller than
/// wide. Every roughly square board of at most `area` fits on one of them, perhaps turned.
pub(super) fn widest_within(area: usize, longest: usize) -> impl Iterator<Item = Size> {
    (1..=area.isqrt().min(Size::MAX_SIDE))
        .map(move |rows| Size::clamped(rows, (area / rows).min(longest_side(rows, longest))))
}
