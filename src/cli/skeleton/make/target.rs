//! The files that `make` is to write, checked before any time is spent on a search.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use super::look::with_flag;
use crate::cli::input::Input;
use crate::cli::{Failure, output};
use crate::export::{Crossword, Format, Rendered};

pub(super) struct Target {
    path: PathBuf,
    format: Format,
}

impl Target {
    pub fn new(path: &Path, list: &Input) -> Result<Self, Failure> {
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
        if path.is_dir() {
            return Err(refuse(&"this is a folder"));
        }
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        if let Err(cause) = tempfile::tempfile_in(folder) {
            return Err(refuse(&format_args!(
                "cannot write in {}: {}",
                folder.display(),
                cause.kind()
            )));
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
    output::write_files(pairs().map(|(target, file)| (&*target.path, file.bytes())))?;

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

fn is_same_file(first: &Path, second: &Path) -> bool {
    matches!((fs::canonicalize(first), fs::canonicalize(second)), (Ok(first), Ok(second)) if first == second)
}
