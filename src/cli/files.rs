//! Writing files, whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use tempfile::NamedTempFile;

use super::{Failure, signals};

/// Writes one file. A failure leaves what was there before.
pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    write_all([(path, bytes)])
}

/// Replaces no file until all are on the disk, so that a full one leaves no old and new mixed.
pub(super) fn write_all<'a>(
    files: impl IntoIterator<Item = (&'a Path, &'a [u8])>,
) -> Result<(), Failure> {
    // A signal must not leave the drafts behind.
    signals::catch()?;
    let (mut streams, mut drafts) = (Vec::new(), Vec::new());
    for (path, bytes) in files {
        match Destination::of(path).map_err(about(path))? {
            Some(file) => drafts.push((path, file.draft(bytes).map_err(about(path))?)),
            None => streams.push((path, bytes)),
        }
    }
    for (path, draft) in drafts {
        draft.commit().map_err(about(path))?;
    }
    for (path, bytes) in streams {
        signals::printing(|| fs::write(path, bytes)).map_err(about(path))?;
    }
    Ok(())
}

/// Fails if [`write`] is bound to, so that no time is spent on what cannot be saved.
#[cfg(feature = "export")]
pub(super) fn check(path: &Path) -> Result<(), Failure> {
    if let Some(file) = Destination::of(path).map_err(about(path))? {
        // This file has no name, so nothing can leave it behind.
        let trial = tempfile::tempfile_in(file.folder());
        trial.map_err(|cause| about(path)(file.blame_folder(&cause)))?;
    }
    Ok(())
}

fn about(path: &Path) -> impl Fn(io::Error) -> Failure {
    |cause| Failure::about(path.display(), cause)
}

/// A regular file that we may write, which need not exist yet.
struct Destination {
    /// With any links followed, so that they stay links.
    path: PathBuf,
    old: Option<Metadata>,
}

impl Destination {
    /// `None` for a device or a pipe, which can be written to but not replaced.
    fn of(path: &Path) -> io::Result<Option<Self>> {
        // A loop of links fails here.
        let old = match fs::metadata(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            old => Some(old?),
        };
        if path.is_dir() || path.to_string_lossy().ends_with(path::is_separator) {
            return Err(io::Error::other("this is a folder"));
        }
        match &old {
            Some(old) if !old.is_file() => return Ok(None),
            Some(old) if old.permissions().readonly() => {
                return Err(io::Error::other("this file is read-only"));
            }
            // Renaming over a file asks only for its folder's permission.
            Some(_) => drop(File::options().append(true).open(path)?),
            None => {}
        }
        let mut path = path.to_owned();
        while let Ok(linked) = fs::read_link(&path) {
            path.pop();
            path.push(linked);
        }
        Ok(Some(Self { path, old }))
    }

    fn folder(&self) -> &Path {
        let folder = self.path.parent();
        folder
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."))
    }

    /// Leaves out the cause's own text, which names a temporary file.
    fn blame_folder(&self, cause: &io::Error) -> io::Error {
        let folder = self.folder().display();
        io::Error::other(match cause.kind() {
            ErrorKind::NotFound => format!("cannot write in {folder}: there is no such folder"),
            kind => format!("cannot write in {folder}: {kind}"),
        })
    }

    fn draft(self, bytes: &[u8]) -> io::Result<Draft<'_>> {
        // Opening it ourselves gives it an ordinary file's permissions, not a temporary file's.
        let draft = tempfile::Builder::new()
            .make_in(self.folder(), |name| File::create_new(name))
            .map_err(|cause| self.blame_folder(&cause))?;
        // Written through the draft itself, an error would name the temporary file.
        let mut file = draft.as_file();
        let mut has_owner = true;
        if let Some(old) = &self.old {
            has_owner = give_owner(file, old).is_ok();
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        Ok(Draft {
            file: draft,
            has_owner,
            bytes,
            destination: self.path,
        })
    }
}

/// A file's new contents, on the disk beside it. Dropping it removes them.
struct Draft<'a> {
    file: NamedTempFile,
    /// Only root may give a file away, so a draft of someone else's cannot take its place.
    has_owner: bool,
    bytes: &'a [u8],
    destination: PathBuf,
}

impl Draft<'_> {
    fn commit(self) -> io::Result<()> {
        if self.has_owner {
            self.file.persist(self.destination)?;
            return Ok(());
        }
        // The draft has shown that there is room, and now makes way.
        self.file.close()?;
        let mut file = File::options().write(true).open(self.destination)?;
        file.write_all(self.bytes)?;
        file.set_len(self.bytes.len() as u64)?;
        file.sync_all()
    }
}

#[cfg(unix)]
fn give_owner(file: &File, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    fchown(file, Some(old.uid()), Some(old.gid()))
}

#[cfg(not(unix))]
fn give_owner(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}
