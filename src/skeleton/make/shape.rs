//! The boards that a puzzle may have.

use crate::random::Rng;
use crate::skeleton::Size;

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

/// One of the largest roughly square boards that have a `cut` part less area than `present`, and
/// at least a cell less. It is turned the same way, and is likely to keep most of its shape.
pub(super) fn smaller(present: Size, cut: f32, longest: usize, rng: &mut Rng) -> Option<Size> {
    let area = present.area() - 1 - (present.area() as f32 * cut) as usize;
    let mut boards: Vec<Size> = widest_within(area, longest).collect();
    boards.retain(|board| board.cols() >= longest);
    let largest = boards.iter().map(|board| board.area()).max()?;
    boards.retain(|board| board.area() + board.rows() > largest);
    boards.sort_by_key(|board| board.cols().abs_diff(present.longer_side()));
    let choice = rng.below(boards.len()).min(rng.below(boards.len()));
    let is_tall = present.rows() > present.cols();
    Some(if is_tall {
        boards[choice].turned()
    } else {
        boards[choice]
    })
}
