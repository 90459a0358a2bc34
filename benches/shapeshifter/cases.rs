//! The games of the benchmark.

use klique::shapeshifter::lab::{Start, random_game};
use klique::shapeshifter::{Board, Game, Shape};
use serde_json::Value;

use crate::Result;

/// The levels at which the real game is hardest: crowded small boards, and large ones with three
/// symbols.
const FRONTIER: [(&str, [u32; 4]); 2] = [
    ("levels 47 to 50", [47, 48, 49, 50]),
    ("levels 60, 64, 75, 85", [60, 64, 75, 85]),
];
/// The side and the number of shapes of each size of lab game.
const LAB_SIZES: [(usize, usize); 5] = [(7, 12), (8, 16), (10, 15), (16, 12), (50, 6)];
const GAMES_PER_SET: u32 = 20;

pub struct Case {
    pub name: String,
    pub game: Game,
    pub known_solvable: bool,
}

/// At least one game.
pub struct Set {
    pub name: String,
    pub cases: Vec<Case>,
}

pub fn generate() -> Result<Vec<Set>> {
    let mut sets = vec![set(
        "levels 1 to 100",
        (1..=100).map(|number| level(number, 0)),
    )?];
    for (name, numbers) in FRONTIER {
        let cases = (1..=GAMES_PER_SET).zip(numbers.into_iter().cycle());
        sets.push(set(name, cases.map(|(seed, number)| level(number, seed)))?);
    }
    for (side, shapes) in LAB_SIZES {
        let cases = (1..=GAMES_PER_SET).map(|seed| lab_game(side, shapes, seed));
        sets.push(set(&format!("lab, {side}x{side}, {shapes} shapes"), cases)?);
    }
    Ok(sets)
}

pub fn read(path: &str) -> Result<Set> {
    let text = std::fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
    let cases = lines
        .filter(|(_, line)| !line.trim().is_empty())
        .map(|(number, line)| {
            parse(number, line).map_err(|error| format!("{path}, line {number}: {error}").into())
        });
    set(path.rsplit('/').next().unwrap_or(path), cases)
}

fn set(name: &str, cases: impl Iterator<Item = Result<Case>>) -> Result<Set> {
    let cases: Vec<Case> = cases.collect::<Result<_>>()?;
    if cases.is_empty() {
        return Err(format!("{name} holds no game").into());
    }
    let name = name.to_owned();
    Ok(Set { name, cases })
}

fn level(number: u32, seed: u32) -> Result<Case> {
    Ok(Case {
        name: format!("level {number}, seed {seed}"),
        game: Game::level(number, seed.into())?,
        known_solvable: true,
    })
}

/// Every other game starts from a random grid, and so is most likely impossible.
fn lab_game(side: usize, shapes: usize, seed: u32) -> Result<Case> {
    let known_solvable = seed.is_multiple_of(2);
    let start = if known_solvable {
        Start::Won
    } else {
        Start::Random
    };
    Ok(Case {
        name: format!("seed {seed}"),
        game: random_game(side, side, shapes, seed, start)?,
        known_solvable,
    })
}

fn parse(number: usize, line: &str) -> Result<Case> {
    let json: Value = serde_json::from_str(line)?;
    let digit = |key: &str| {
        serde_json::from_value::<u8>(json[key].clone()).map_err(|error| format!("{key}: {error}"))
    };
    let rows: Vec<String> = serde_json::from_value(json["board"].clone())?;
    let shapes: Vec<Vec<String>> = serde_json::from_value(json["shapes"].clone())?;
    let shapes = shapes
        .iter()
        .map(|rows| Ok(Shape::from_rows(rows)?))
        .collect::<Result<_>>()?;
    let name = json["name"]
        .as_str()
        .map(|name| name.escape_debug().to_string());
    Ok(Case {
        name: name.unwrap_or_else(|| format!("line {number}")),
        game: Game::new(
            Board::from_rows(digit("modulus")?, rows)?,
            digit("goal")?,
            shapes,
        )?,
        known_solvable: json["solvable"] == true,
    })
}
