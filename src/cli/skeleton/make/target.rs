//! The files that `make` is to write, checked before any time is spent on a search.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::guard::Guard;
use super::look::with_flag;
use crate::cli::{Failure, files, output};
use crate::export::{Crossword, Format, Rendered};

pub(super) struct Target {
    path: PathBuf,
    format: Format,
    /// The place among the versions of the one that it holds. A PDF holds them all.
    version: usize,
}

impl Target {
    fn new(path: &Path, guard: &Guard<'_>) -> Result<Self, Failure> {
        let refuse = |cause: &dyn Display| Failure::about(path.display(), cause);
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let format = extension.parse().map_err(|cause| {
            refuse(&format_args!("the extension picks the format, and {cause}"))
        })?;
        files::check(path)?;
        if let Some(objection) = guard.objection(path, format) {
            return Err(refuse(&objection));
        }
        Ok(Self {
            path: path.to_owned(),
            format,
            version: 0,
        })
    }

    /// This target, or for `count` versions in a format that holds one, `NAME-1.ipuz` and so on.
    pub fn for_versions(
        path: &Path,
        count: Option<usize>,
        guard: &Guard<'_>,
    ) -> Result<Vec<Self>, Failure> {
        let extension = path.extension().unwrap_or_default();
        let format = extension.to_string_lossy().parse::<Format>();
        let Some(count) = count.filter(|_| format.is_ok_and(|format| format != Format::Pdf)) else {
            return Ok(vec![Self::new(path, guard)?]);
        };
        let numbered = |version: usize| {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{}.", version + 1));
            name.push(extension);
            Ok(Self {
                version,
                ..Self::new(&path.with_file_name(name), guard)?
            })
        };
        (0..count).map(numbered).collect()
    }

    /// Whether it has something to hold, if just `count` versions were made.
    pub fn is_among(&self, count: usize) -> bool {
        self.version < count
    }

    pub fn render(&self, versions: &[Crossword]) -> Result<Rendered, Failure> {
        let file = match self.format {
            Format::Pdf => Crossword::render_set(versions),
            format => versions[self.version].render(format),
        };
        file.map_err(|cause| {
            Failure::about(self.path.display(), with_flag(&cause, cause.setting()))
        })
    }
}

/// Writes every file or, after a refusal or on a full disk, leaves them all as they were.
pub(super) fn write_all(targets: &[Target], versions: &[Crossword]) -> Result<(), Failure> {
    let files = targets.iter().map(|target| target.render(versions));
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
