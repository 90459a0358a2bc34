//! `klique skeleton words`, and the loading of a word list for every Skeleton command.

use std::io::{self, Write};

use clap::builder::BoolishValueParser;
use unicode_width::UnicodeWidthStr;

use crate::cli::input::Input;
use crate::cli::{Failure, Status, output};
use crate::output_lines::wordlist::EntryLine;
use crate::wordlist::{self, Advice, Column, Entry, Format, Language, Options, WordList};

#[cfg(feature = "export")]
const MAX_BYTES: usize = crate::export::Document::MAX_BYTES;
#[cfg(not(feature = "export"))]
const MAX_BYTES: usize = wordlist::MAX_BYTES;
const HEADING: &str = "Reading the word list (each is guessed unless given)";

/// A word list, and the flags that say how to read it.
#[derive(clap::Args)]
pub(super) struct ListArgs {
    /// The word list: text, CSV, xlsx, ods, docx, Markdown, JSON, YAML, an Anki or Moodle export, or
    /// contest terms; - is standard input
    #[arg(value_name = "FILE")]
    pub(super) file: Input,
    /// The kind of list: lines, words, points, clues, pairs, table, json, terms, xlsx, ods,
    /// docx, markdown, yaml, anki or moodle
    #[arg(long, value_name = "KIND", help_heading = HEADING)]
    format: Option<Format>,
    /// The text encoding, such as utf-8, utf-16le or windows-1251
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    encoding: Option<String>,
    /// What stands between columns, such as ';', ' - ' or tab
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = HEADING)]
    separator: Option<String>,
    /// How many lines stand above the header or the first word; 0 if there is no title
    #[arg(long, value_name = "LINES", help_heading = HEADING)]
    skip: Option<usize>,
    /// Whether the first row names the columns
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(),
          hide_possible_values = true, help_heading = HEADING)]
    header: Option<bool>,
    /// What each column holds, from the left, such as skip,clue,word,points
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = HEADING)]
    columns: Option<Vec<Column>>,
    /// A workbook's sheet, by name or by number from 1
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    sheet: Option<String>,
    /// Whether the capital of i is İ, as in Turkish
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(),
          hide_possible_values = true, help_heading = HEADING)]
    dotted_i: Option<bool>,
    /// Drop accents from answers, so that É crosses E
    #[arg(long, help_heading = HEADING)]
    drop_accents: bool,
    /// The language of the answers, such as de, es or nl, whose crossword customs then apply
    #[arg(long, value_name = "TAG", help_heading = HEADING)]
    language: Option<Language>,
}

impl ListArgs {
    /// Reads the list, or the entries of a saved puzzle, and prints its warnings.
    pub(super) fn load(&self) -> Result<WordList, Failure> {
        let bytes = self.file.bytes(MAX_BYTES)?;
        #[cfg(feature = "export")]
        if let Some(saved) = super::saved::open(&self.file, &bytes)? {
            return Ok(saved.respelled(&self.options()).list().clone());
        }
        self.read(&bytes, &self.options())
    }

    pub(super) fn read(&self, bytes: &[u8], options: &Options) -> Result<WordList, Failure> {
        let list = wordlist::read(bytes, options)
            .map_err(|cause| self.file.failure(cause.worded(as_flag)))?;
        for warning in list.warnings() {
            output::warn(format_args!("{}: {}", self.file, warning.worded(as_flag)));
        }
        Ok(list)
    }

    pub(super) fn options(&self) -> Options {
        Options {
            file_name: self.file.path().map(|path| path.display().to_string()),
            format: self.format,
            encoding: self.encoding.clone(),
            separator: self.separator.clone(),
            skip: self.skip,
            header: self.header,
            columns: self.columns.clone(),
            sheet: self.sheet.clone(),
            dotted_i: self.dotted_i,
            drop_accents: self.drop_accents,
            language: self.language.clone(),
            points_unused: false,
        }
    }
}

/// Each setting of the reader has a flag of the same name.
fn as_flag(advice: &Advice) -> String {
    let flag = advice.setting();
    match advice.value() {
        None => format!("use --{flag}"),
        Some(value) if value.contains(char::is_alphanumeric) => format!("use --{flag} {value}"),
        Some(marks) => format!("use --{flag} '{marks}'"),
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct Words {
    /// Print one JSON object for each entry
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    list: ListArgs,
}

impl Words {
    pub(super) fn run(self) -> Result<Status, Failure> {
        let list = self.list.load()?;
        output::with_stdout(|out| match self.json {
            true => write_json(out, list.entries()),
            false => write_table(out, &list),
        })?;
        Ok(Status::Answer)
    }
}

fn write_json(out: &mut impl Write, entries: &[Entry]) -> io::Result<()> {
    for entry in entries {
        serde_json::to_writer(&mut *out, &EntryLine::from(entry))?;
        writeln!(out)?;
    }
    Ok(())
}

fn write_table(out: &mut impl Write, list: &WordList) -> io::Result<()> {
    let entries = list.entries();
    let answer = |entry: &Entry| format!("{} {}", entry.word(), entry.enumeration());
    let widest = entries.iter().map(|entry| answer(entry).width()).max();
    let width = widest.unwrap_or(0).max("answer".len());
    let mut row = |line: &str, answer: &str, points: &str, clue: &str| {
        let padding = " ".repeat(width - answer.width());
        let text = format!("{line:>5}  {answer}{padding}  {points:>6}  {clue}");
        writeln!(out, "{}", text.trim_end())
    };
    row("line", "answer", "points", "clue")?;
    for entry in entries {
        let (line, points) = (entry.line().to_string(), entry.points().to_string());
        row(&line, &answer(entry), &points, entry.clue().unwrap_or(""))?;
    }
    let noun = if entries.len() == 1 { "word" } else { "words" };
    writeln!(
        out,
        "\n{} {noun}, read as {}.",
        entries.len(),
        list.reading()
    )
}
