//! `enum length ones`.

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use super::{saturated, within_limit};
use crate::cli::{Failure, output};
use crate::shapeshifter::lab::BitStrings;

const USAGE: &str = "usage: enum length ones";
/// A line is held in memory twice, and running out would abort without a message.
const LONGEST_STRING: usize = 100_000_000;

pub(super) fn run(arguments: &[OsString]) -> Result<ExitCode, Failure> {
    let numbers: Vec<Option<usize>> = arguments
        .iter()
        .map(|word| saturated(word.to_str()?.parse()))
        .collect();
    let [Some(length), Some(ones)] = numbers[..] else {
        return Err(Failure::new(USAGE));
    };
    within_limit("length", length, LONGEST_STRING)?;
    let mut strings = BitStrings::new(length, ones);
    let mut lines = Vec::new();
    output::with_stdout(|out| {
        while strings.next_lines(&mut lines) {
            out.write_all(&lines)?;
        }
        Ok(())
    })?;
    Ok(ExitCode::SUCCESS)
}
