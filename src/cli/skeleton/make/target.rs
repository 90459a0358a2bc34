//! The files that `make` is to write, checked before any time is spent on a search.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use crate::cli::Failure;
use crate::cli::input::Input;
use crate::export::Format;

pub(super) struct Target {
    pub path: PathBuf,
    pub format: Format,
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

    /// A failure that names this file.
    pub fn failure(&self, cause: impl Display) -> Failure {
        Failure::about(self.path.display(), cause)
    }
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    matches!((fs::canonicalize(first), fs::canonicalize(second)), (Ok(first), Ok(second)) if first == second)
}
