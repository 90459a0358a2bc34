//! The serialized forms. Whatever is read goes through the same checks as what is built in code.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Error, Layout, Place, Problem, Size, Violation, Word};

/// Serializes `$type` as `$form`, which converts from a reference to it and back with a check.
macro_rules! serialize_as {
    ($type:ty, $form:ty) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                <$form>::of(self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$form>::deserialize(deserializer)?
                    .build()
                    .map_err(D::Error::custom)
            }
        }
    };
}

serialize_as!(Word, WordForm);
serialize_as!(Size, SizeForm);
serialize_as!(Layout, LayoutForm);
serialize_as!(Problem, ProblemForm);

#[derive(Serialize, Deserialize)]
struct WordForm {
    id: String,
    word: String,
    points: u32,
    /// Given only when some cell is more than one code point.
    #[serde(default)]
    cells: Option<Vec<String>>,
}

impl WordForm {
    fn of(word: &Word) -> Self {
        Self {
            id: word.id().to_owned(),
            word: word.spelling().to_owned(),
            points: word.points(),
            cells: word
                .has_wide_cells()
                .then(|| word.cells().map(str::to_owned).collect()),
        }
    }

    fn build(self) -> Result<Word, String> {
        match self.cells {
            None => Ok(Word::new(self.id, &self.word, self.points)),
            Some(cells) if cells.concat() == self.word => {
                Ok(Word::from_cells(self.id, cells, self.points))
            }
            Some(_) => Err(format!("the cells do not spell {}", self.word)),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct SizeForm {
    rows: usize,
    cols: usize,
}

impl SizeForm {
    fn of(size: &Size) -> Self {
        Self {
            rows: size.rows(),
            cols: size.cols(),
        }
    }

    fn build(self) -> Result<Size, Error> {
        Size::new(self.rows, self.cols)
    }
}

#[derive(Serialize, Deserialize)]
struct LayoutForm {
    size: Size,
    places: Vec<Place>,
}

impl LayoutForm {
    fn of(layout: &Layout) -> Self {
        Self {
            size: layout.size(),
            places: layout.places().to_vec(),
        }
    }

    fn build(self) -> Result<Layout, Violation> {
        Layout::new(self.size, self.places)
    }
}

#[derive(Serialize, Deserialize)]
struct ProblemForm {
    size: Size,
    words: Vec<Word>,
    /// Ids.
    #[serde(default)]
    required: Vec<String>,
    #[serde(default)]
    pins: Vec<Place>,
    #[serde(default)]
    start: Option<Vec<Place>>,
}

impl ProblemForm {
    fn of(problem: &Problem) -> Self {
        Self {
            size: problem.size(),
            words: problem.words().to_vec(),
            required: problem
                .required()
                .iter()
                .map(|word| word.id().to_owned())
                .collect(),
            pins: problem.pins().to_vec(),
            start: problem.start().map(|layout| layout.places().to_vec()),
        }
    }

    fn build(self) -> Result<Problem, Error> {
        let mut problem = Problem::new(self.size, self.words)?;
        for id in &self.required {
            problem = problem.require(id)?;
        }
        for pin in &self.pins {
            problem = problem.pin(pin.word().id(), pin.row(), pin.col(), pin.direction())?;
        }
        match self.start {
            Some(places) => problem.start_from(places),
            None => Ok(problem),
        }
    }
}
