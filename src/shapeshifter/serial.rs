//! Shapes, boards and games for serde. Reading goes through the constructors, so it validates.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Board, Game, Shape};

#[derive(Serialize, Deserialize)]
struct BoardFields {
    modulus: u8,
    rows: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct GameFields<Shapes> {
    modulus: u8,
    goal: u8,
    board: Vec<String>,
    shapes: Shapes,
    #[serde(default = "default_limit", skip_serializing_if = "is_default_limit")]
    memory_limit: usize,
}

fn default_limit() -> usize {
    Game::DEFAULT_MEMORY_LIMIT
}

fn is_default_limit(limit: &usize) -> bool {
    *limit == default_limit()
}

impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.row_texts())
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_rows(Vec::<String>::deserialize(deserializer)?)
            .map_err(|error| D::Error::custom(format_args!("in a shape, {error}")))
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        BoardFields {
            modulus: self.modulus,
            rows: self.grid.row_texts().collect(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = BoardFields::deserialize(deserializer)?;
        Self::from_rows(fields.modulus, fields.rows).map_err(D::Error::custom)
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = GameFields {
            modulus: self.board().modulus(),
            goal: self.goal(),
            board: self.board().grid.row_texts().collect(),
            shapes: self.shapes(),
            memory_limit: self.memory_limit(),
        };
        fields.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = GameFields::<Vec<Shape>>::deserialize(deserializer)?;
        let board = Board::from_rows(fields.modulus, fields.board)
            .map_err(|error| D::Error::custom(format_args!("in the board, {error}")))?;
        let game = Self::new(board, fields.goal, fields.shapes).map_err(D::Error::custom)?;
        Ok(game.with_memory_limit(fields.memory_limit))
    }
}
