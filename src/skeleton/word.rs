//! The words of a list.

use std::fmt;
use std::sync::Arc;

/// A word that may be placed: an id, a spelling divided into cells, and its points.
///
/// Two words can cross where they have equal cells. Cells are compared as they are given, so
/// case and Unicode normalization are the caller's choice. Cloning is cheap.
///
/// ```
/// use klique::skeleton::Word;
///
/// assert_eq!(Word::new("klic", "KLIC", 13).len(), 4);
/// assert_eq!(Word::from_cells("ice", ["IJ", "S"], 2).len(), 2);
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Word(Arc<Parts>);

#[derive(PartialEq, Eq, Hash)]
struct Parts {
    id: String,
    spelling: String,
    /// Where each cell starts in `spelling`, and last where the spelling ends.
    cuts: Vec<usize>,
    points: u32,
}

impl Word {
    /// A word with one cell for each `char` of `spelling`.
    pub fn new(id: impl Into<String>, spelling: &str, points: u32) -> Self {
        Self::from_cells(id, spelling.split_inclusive(|_| true), points)
    }

    /// A word whose cells may each hold several code points. Empty cells are skipped.
    pub fn from_cells(
        id: impl Into<String>,
        cells: impl IntoIterator<Item = impl AsRef<str>>,
        points: u32,
    ) -> Self {
        let mut spelling = String::new();
        let mut cuts = vec![0];
        for cell in cells {
            spelling.push_str(cell.as_ref());
            cuts.push(spelling.len());
        }
        cuts.dedup();
        Self(Arc::new(Parts {
            id: id.into(),
            spelling,
            cuts,
            points,
        }))
    }

    /// The name by which solutions refer to the word.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// All the cells, joined.
    pub fn spelling(&self) -> &str {
        &self.0.spelling
    }

    /// What placing the word adds to the score.
    pub fn points(&self) -> u32 {
        self.0.points
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.0.cuts.len() - 1
    }

    /// Whether the word has no cells. A [`Problem`](super::Problem) refuses such a word.
    pub fn is_empty(&self) -> bool {
        self.0.spelling.is_empty()
    }

    /// The cells in reading order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        self.0
            .cuts
            .windows(2)
            .map(|cut| &self.0.spelling[cut[0]..cut[1]])
    }

    /// Whether some cell is more than one code point, so that the spelling does not tell the cells.
    #[cfg(feature = "serde")]
    pub(crate) fn has_wide_cells(&self) -> bool {
        self.spelling().chars().count() != self.len()
    }
}

impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "word({:?}, {:?}, {})",
            self.id(),
            self.spelling(),
            self.points()
        )
    }
}
