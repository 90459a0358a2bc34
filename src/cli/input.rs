//! Files named on the command line, where `-` is standard input.

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::Failure;

/// A file argument. It displays as the name to use in messages.
#[derive(Clone, Debug)]
pub(super) struct Input(PathBuf);

impl Input {
    pub(super) fn stdin() -> Self {
        Self("-".into())
    }

    /// The file's path, or `None` for standard input.
    pub(super) fn path(&self) -> Option<&Path> {
        (self.0.as_os_str() != "-").then_some(&self.0)
    }

    /// A failure that names this file.
    pub(super) fn failure(&self, cause: impl Display) -> Failure {
        Failure::about(self, cause)
    }

    /// Opens the file for reading as it arrives.
    pub(super) fn open(&self) -> Result<Box<dyn BufRead + Send>, Failure> {
        Ok(match self.path() {
            Some(path) => Box::new(BufReader::new(
                File::open(path).map_err(|cause| self.failure(cause))?,
            )),
            None => Box::new(BufReader::new(io::stdin())),
        })
    }

    /// The whole file, unless it is longer than `limit` bytes.
    pub(super) fn bytes(&self, limit: usize) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        let mut allowed = self.open()?.take(limit as u64 + 1);
        allowed
            .read_to_end(&mut bytes)
            .map_err(|cause| self.failure(cause))?;
        if bytes.len() > limit {
            return Err(self.failure(format_args!(
                "larger than the limit of {}",
                byte_size(limit)
            )));
        }
        Ok(bytes)
    }

    /// The whole file as text, from UTF-8 or UTF-16. Lines keep the ends that they had.
    pub(super) fn text(&self, limit: usize) -> Result<String, Failure> {
        decode(self.bytes(limit)?)
            .map_err(|line| self.failure(format_args!("line {line}: not UTF-8 or UTF-16 text")))
    }
}

impl From<OsString> for Input {
    fn from(name: OsString) -> Self {
        Self(name.into())
    }
}

impl Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path() {
            Some(path) => path.display().fmt(formatter),
            None => formatter.write_str("standard input"),
        }
    }
}

fn byte_size(bytes: usize) -> String {
    match bytes.trailing_zeros() {
        20.. => format!("{} MiB", bytes >> 20),
        10.. => format!("{} KiB", bytes >> 10),
        _ => format!("{bytes} bytes"),
    }
}

/// On failure, the number of the first line that is not text.
fn decode(bytes: Vec<u8>) -> Result<String, usize> {
    let line_after = |text: &[u8]| 1 + text.iter().filter(|&&byte| byte == b'\n').count();
    let encoding = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => encoding_rs::UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => encoding_rs::UTF_16BE,
        [0xef, 0xbb, 0xbf, ..] => encoding_rs::UTF_8,
        _ => {
            return String::from_utf8(bytes).map_err(|error| {
                line_after(&error.as_bytes()[..error.utf8_error().valid_up_to()])
            });
        }
    };
    let (text, malformed) = encoding.decode_with_bom_removal(&bytes);
    match text.split_once('\u{fffd}') {
        Some((before, _)) if malformed => Err(line_after(before.as_bytes())),
        _ => Ok(text.into_owned()),
    }
}
