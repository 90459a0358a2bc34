//! Files named on the command line, where `-` is standard input.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::Failure;
use crate::text;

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

    /// The whole file as text. Lines keep the ends that they had.
    pub(super) fn text(&self, limit: usize) -> Result<String, Failure> {
        let bytes = self.bytes(limit)?;
        let decoded = text::decode(&bytes, None);
        if let Some(line) = decoded.damaged_line() {
            return Err(self.failure(format_args!("line {line}: not valid {}", decoded.encoding)));
        }
        Ok(match decoded.text {
            // A board may take a gigabyte, so it is not copied.
            Cow::Borrowed(text) if text.len() == bytes.len() => {
                String::from_utf8(bytes).expect("it is its own text")
            }
            text => text.into_owned(),
        })
    }

    /// The lines of the file as they arrive.
    pub(super) fn lines(&self) -> Result<Lines, Failure> {
        Ok(Lines {
            source: self.open()?,
            decoder: encoding_rs::UTF_8.new_decoder(),
            decoded: String::new(),
            taken: 0,
            after_return: false,
            exhausted: false,
        })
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

/// Lines with any ending, from UTF-8, or UTF-16 with a byte-order mark. A bad byte becomes U+FFFD.
pub(super) struct Lines {
    source: Box<dyn BufRead + Send>,
    decoder: encoding_rs::Decoder,
    decoded: String,
    /// How much of `decoded` has been handed out.
    taken: usize,
    /// The last line ended with a carriage return, so a line feed would belong to it.
    after_return: bool,
    exhausted: bool,
}

impl Lines {
    /// The next line without its ending, unless it is longer than `limit` bytes.
    pub(super) fn next(&mut self, limit: usize) -> io::Result<Option<String>> {
        let mut line = String::new();
        while self.fill()? {
            let rest = &self.decoded[self.taken..];
            if std::mem::take(&mut self.after_return) && rest.starts_with('\n') {
                self.taken += 1;
                continue;
            }
            let end = rest.find(['\n', '\r']);
            line += &rest[..end.unwrap_or(rest.len())];
            if line.len() > limit {
                return Err(io::Error::other(format!(
                    "longer than {}",
                    byte_size(limit)
                )));
            }
            self.taken += end.map_or(rest.len(), |end| end + 1);
            if let Some(end) = end {
                self.after_return = rest[end..].starts_with('\r');
                return Ok(Some(line));
            }
        }
        Ok((!line.is_empty()).then_some(line))
    }

    /// Decodes more if all has been handed out, and says whether there is any.
    fn fill(&mut self) -> io::Result<bool> {
        while self.taken == self.decoded.len() && !self.exhausted {
            let bytes = self.source.fill_buf()?;
            self.exhausted = bytes.is_empty();
            self.decoded.clear();
            self.taken = 0;
            let room = self.decoder.max_utf8_buffer_length(bytes.len());
            self.decoded.reserve(room.unwrap_or(bytes.len()));
            let (_, read, _) =
                self.decoder
                    .decode_to_string(bytes, &mut self.decoded, self.exhausted);
            self.source.consume(read);
        }
        Ok(self.taken < self.decoded.len())
    }
}
