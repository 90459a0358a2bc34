//! The document that a request brings.

use serde::Deserialize;

use super::layout::ReturnedLayout;
use crate::export::{Contents, Document, Row, Spelling, Wishes};
use crate::skeleton::Layout;
use crate::web::Refusal;
use crate::web::request::Call;

/// The page's list as it stands, and the puzzle on its screen, which may be older.
#[derive(Deserialize)]
pub(super) struct Sent {
    pub contents: Contents,
    puzzle: Option<Puzzle>,
}

#[derive(Deserialize)]
struct Puzzle {
    layout: ReturnedLayout,
    /// Of the list that it was made from.
    fingerprint: Option<u32>,
    /// As it was then.
    #[serde(default)]
    spelling: Spelling,
    /// The rows that have left the list since.
    #[serde(default)]
    retired: Vec<Row>,
}

impl Sent {
    pub(super) fn read(call: &Call) -> Result<Self, Refusal> {
        let mut sent: Self = serde_json::from_slice(&call.body)
            .map_err(|cause| Refusal::bad_input(format_args!("not a document: {cause}")))?;
        sent.contents.search = wishes(call)?;
        Ok(sent)
    }

    pub(super) fn layout(&self) -> Result<Option<Layout>, Refusal> {
        let puzzle = self.puzzle.as_ref();
        puzzle.map(|puzzle| puzzle.layout.check()).transpose()
    }

    /// The document with no layout.
    pub(super) fn list(&self) -> Document {
        self.contents.clone().into()
    }

    /// `list` in the puzzle's layout, if there is a puzzle.
    pub(super) fn lay_out(&self, list: Document) -> Result<Document, Refusal> {
        let Some(puzzle) = &self.puzzle else {
            return Ok(list);
        };
        let layout = puzzle.layout.check()?;
        let laid_out = match puzzle.fingerprint {
            Some(then) if then == fingerprint(&list, list.wishes().for_points) => {
                list.with_layout(&layout)
            }
            _ => list.with_outdated_layout(&layout, &puzzle.spelling, &puzzle.retired),
        };
        laid_out.map_err(Refusal::bad_input)
    }
}

pub(super) fn wishes(call: &Call) -> Result<Wishes, Refusal> {
    Ok(Wishes {
        for_points: call.switch("for-points", false)?,
        size: call.get("size")?,
        words: call.get("words")?,
        seed: Some(call.seed()?),
    })
}

/// Browsers keep this, so if it changed, every saved puzzle would be marked out of date.
pub(super) fn fingerprint(document: &Document, for_points: bool) -> u32 {
    crc32fast::hash(document.basis(for_points).as_bytes())
}
