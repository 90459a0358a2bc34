//! The word lists that the benchmark runs on.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;

use klique::skeleton::{Problem, Size, Word};

/// Letters about as often as English has them.
const LETTERS: &[u8] = b"EEEEEEEEEEESSSSSSSSIIIIIIIIAAAAAAARRRRRRRNNNNNNNTTTTTTOOOOOOLLLLLCCCCDDDDUUUGGGPPPMMMHHBBYFVKW";

/// `count` words of 2 to 12 random letters, with 1 to 20 points.
pub fn generated(side: usize, count: usize, seed: u64) -> Result<Problem, Box<dyn Error>> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut spellings = BTreeSet::new();
    while spellings.len() < count {
        let letters =
            (0..rng.usize(2..=12)).map(|_| char::from(LETTERS[rng.usize(..LETTERS.len())]));
        spellings.insert(letters.collect::<String>());
    }
    let words = spellings
        .iter()
        .map(|spelling| Word::new(spelling, spelling, rng.u32(1..=20)));
    Ok(Problem::new(Size::square(side)?, words)?)
}

/// The files of `folder` whose names start with `20`, read as `WORD POINTS` lines for 20x20.
pub fn from_folder(folder: &Path) -> Result<Vec<Problem>, Box<dyn Error>> {
    let mut paths = Vec::new();
    for entry in folder
        .read_dir()
        .map_err(|error| format!("{}: {error}", folder.display()))?
    {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with("20") {
            paths.push(entry.path());
        }
    }
    if paths.is_empty() {
        return Err(format!("{}: no file's name starts with 20", folder.display()).into());
    }
    paths.sort();
    let read =
        |path: &Path| read(path).map_err(|error| format!("{}: {error}", path.display()).into());
    paths.iter().map(|path| read(path)).collect()
}

fn read(path: &Path) -> Result<Problem, Box<dyn Error>> {
    let mut words = Vec::new();
    for line in std::fs::read_to_string(path)?.lines() {
        let (spelling, points) = line
            .split_once(' ')
            .ok_or("expected WORD POINTS on each line")?;
        words.push(Word::new(spelling, spelling, points.trim().parse()?));
    }
    Ok(Problem::new(Size::square(20)?, words)?)
}
