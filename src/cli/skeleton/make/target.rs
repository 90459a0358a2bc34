//! The files that `make` is to write, checked before any time is spent on a search.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use super::look::with_flag;
use crate::cli::input::Input;
use crate::cli::{Failure, files, output};
use crate::export::{Crossword, Format, Rendered};

pub(super) struct Target {
    path: PathBuf,
    format: Format,
}

impl Target {
    pub fn new(path: &Path, list: &Input, force: bool) -> Result<Self, Failure> {
        let refuse = |cause: &dyn Display| Failure::about(path.display(), cause);
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let format = extension.parse().map_err(|cause| {
            refuse(&format_args!("the extension picks the format, and {cause}"))
        })?;
        if is_same_file(path, list.path().unwrap_or(Path::new("/dev/stdin"))) {
            return Err(refuse(
                &"this is the word list; give the puzzle another name",
            ));
        }
        files::check(path)?;
        // Word lists end in .txt too, and `-o out.pdf *.txt` takes all but the last for outputs.
        if format == Format::Text && !force && holds_other_text(path) {
            return Err(refuse(
                &"this file holds something other than a puzzle; give the puzzle another name, or replace the file with --force",
            ));
        }
        Ok(Self {
            path: path.to_owned(),
            format,
        })
    }

    pub fn render(&self, crossword: &Crossword) -> Result<Rendered, Failure> {
        crossword.render(self.format).map_err(|cause| {
            Failure::about(self.path.display(), with_flag(&cause, cause.setting()))
        })
    }
}

/// Writes every file or, after a refusal or on a full disk, leaves them all as they were.
pub(super) fn write_all(targets: &[Target], crossword: &Crossword) -> Result<(), Failure> {
    let files = targets.iter().map(|target| target.render(crossword));
    let files: Vec<Rendered> = files.collect::<Result<_, _>>()?;
    let pairs = || targets.iter().zip(&files);
    files::write_all(pairs().map(|(target, file)| (&*target.path, file.bytes())))?;

    let mut notices: Vec<(String, Vec<&Target>)> = Vec::new();
    for (target, file) in pairs() {
        for (notice, setting) in file.notices_with_settings() {
            let notice = with_flag(notice, setting);
            match notices.iter_mut().find(|(known, _)| *known == notice) {
                Some((_, sharers)) => sharers.push(target),
                None => notices.push((notice, vec![target])),
            }
        }
    }
    for (notice, sharers) in notices {
        output::warn(format_args!("{}: {notice}", names(sharers)));
    }
    Ok(())
}

pub(super) fn names<'a>(targets: impl IntoIterator<Item = &'a Target>) -> String {
    let names = targets
        .into_iter()
        .map(|target| target.path.to_string_lossy());
    names.collect::<Vec<_>>().join(", ")
}

fn holds_other_text(path: &Path) -> bool {
    /// No puzzle takes as much.
    const MOST_BYTES: usize = 64 << 20;
    let is_puzzle = || {
        let bytes = Input::from(path.as_os_str().to_owned()).bytes(MOST_BYTES);
        bytes.is_ok_and(|bytes| str::from_utf8(&bytes).is_ok_and(is_text_puzzle))
    };
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0) && !is_puzzle()
}

/// Whether `text` has the blocks of [`Format::Text`] and no others: a heading, and then a grid
/// with its lists, or a key, or both.
fn is_text_puzzle(text: &str) -> bool {
    let is_grid = |block: &str| {
        let starts: String = block.lines().flat_map(|line| line.chars().next()).collect();
        let inner_borders = starts.matches('├').count();
        starts == format!("┌│{}└", "├│".repeat(inner_borders))
    };
    let is_clue = |line: &str| {
        let number = line.trim_start().split_once('.');
        number.is_some_and(|(number, _)| number.parse::<usize>().is_ok())
    };
    let is_list = |block: &&str| {
        let is_clues = block.contains('\n') && block.lines().skip(1).all(is_clue);
        is_clues || block.lines().all(|words| words.contains(": "))
    };
    let blocks: Vec<&str> = text.trim_end().split("\n\n").collect();
    let (has_key, before_key) = match &blocks[..] {
        [before @ .., label, key] if is_grid(key) && !label.contains('\n') => (true, before),
        blocks => (false, blocks),
    };
    let worksheet = match before_key {
        [heading, rest @ ..] if heading.lines().count() <= 2 => rest,
        untitled => untitled,
    };
    match worksheet {
        [] => has_key,
        [grid, lists @ ..] => is_grid(grid) && lists.iter().all(is_list),
    }
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    matches!((fs::canonicalize(first), fs::canonicalize(second)), (Ok(first), Ok(second)) if first == second)
}
