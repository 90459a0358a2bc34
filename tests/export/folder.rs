//! A folder to run `klique skeleton make` in.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const KLIQUE: &str = env!("CARGO_BIN_EXE_klique");
/// Its search ends in no proof.
pub const NATURE: &str = include_str!("../../examples/lists/nature.txt");
pub const RING: &str = "cat,It purrs\ncow,It moos\nten,Five twice\nwin,Come first\n";

/// A folder that holds `list.txt`.
pub struct Folder(pub TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn with_list(list: &str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("list.txt"), list).unwrap();
        Self(folder)
    }

    pub fn make(&self, arguments: &str) -> Run {
        let arguments = format!("--steps=20000 --threads=1 {arguments}");
        let mut command = self.command(Command::new(KLIQUE), &arguments);
        command.output().unwrap().into()
    }

    pub fn command(&self, mut program: Command, arguments: &str) -> Command {
        program
            .args(["skeleton", "make"])
            .args(arguments.split(' '))
            .current_dir(self.0.path());
        program
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    pub fn file_count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            status: output.status.code().unwrap(),
            stdout,
            stderr,
        }
    }
}

impl Run {
    pub fn json(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

/// Words that have many grids, with their clues.
pub const SKY: &str = "word,clue\nplanet,It circles a star\ncomet,It has a tale\nmeteor,A streak\n\
    orbit,A path\ncrater,A hollow\nnebula,A cloud\neclipse,A shadow\ngalaxy,Many stars\n\
    rocket,It lifts off\nsaturn,It has rings\n";

/// A word's row, its column, and whether it goes down.
pub type Spot = (isize, isize, bool);

impl Folder {
    /// The words of an ipuz file's solution, found with no help from the library.
    pub fn words_in(&self, name: &str) -> BTreeMap<String, Spot> {
        let file: Value = serde_json::from_slice(&self.read(name)).unwrap();
        let letter = |row: isize, col: isize| {
            let cell = &file["solution"][usize::try_from(row).ok()?][usize::try_from(col).ok()?];
            cell.as_str().filter(|&letter| letter != "#")
        };
        let mut words = BTreeMap::new();
        for (row, col) in (0..64).flat_map(|row| (0..64).map(move |col| (row, col))) {
            for (down, right) in [(0, 1), (1, 0)] {
                let at = |step: isize| letter(row + down * step, col + right * step);
                if at(-1).is_none() && at(0).and(at(1)).is_some() {
                    words.insert((0..).map_while(at).collect(), (row, col, down == 1));
                }
            }
        }
        words
    }
}
