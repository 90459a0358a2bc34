//! Keeping a layout when its list has changed, in a search for points.

use crate::skeleton::{Error, Layout, Place, Problem, Size};

/// Pins what is left of `earlier`, so that the search only adds to it. A lone word is no layout to
/// keep.
pub(super) fn keep(problem: Problem, earlier: &Layout) -> Result<Problem, Error> {
    let relisted = |place: &Place| {
        let word = problem.word(place.word().id())?;
        let is_same = word.cells().eq(place.word().cells());
        is_same.then(|| Place::new(word.clone(), place.row(), place.col(), place.direction()))
    };
    let places = earlier.places().iter().filter_map(relisted);
    let kept = largest_legal_part(problem.size(), places);
    if kept.len() < 2 {
        return Ok(problem);
    }
    let pin = |problem: Problem, place: &Place| {
        problem.pin(
            place.word().id(),
            place.row(),
            place.col(),
            place.direction(),
        )
    };
    kept.iter().try_fold(problem, pin)?.start_from(kept)
}

/// A word that is gone may have been all that joined the others.
fn largest_legal_part(size: Size, places: impl Iterator<Item = Place>) -> Vec<Place> {
    let fits = |place: &Place| Layout::new(size, [place.clone()]).is_ok();
    let (mut rest, mut largest): (Vec<Place>, _) = (places.filter(fits).collect(), Vec::new());
    while rest.len() > largest.len() {
        let mut part = std::mem::take(&mut rest);
        while let Some(index) = offender(size, &part) {
            rest.push(part.remove(index));
        }
        if part.len() > largest.len() {
            largest = part;
        }
    }
    largest
}

/// One of the places on the cell where a rule is broken, if one is.
fn offender(size: Size, places: &[Place]) -> Option<usize> {
    let at = Layout::new(size, places.iter().cloned()).err()?.cell()?;
    let covers = |place: &Place| place.cells().any(|(cell, _)| cell == at);
    places.iter().position(covers)
}
