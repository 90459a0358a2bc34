//! The flags that say how the puzzle looks.

use std::fmt::Display;

use crate::cli::Failure;
use crate::cli::input::Input;
use crate::export::{Label, Options, Paper, Setting, Sheets};
use crate::wordlist::WordList;

/// Room for a whole collection of Chinese, Japanese and Korean fonts.
const MAX_FONT_BYTES: usize = 256 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Look")]
pub(super) struct Look {
    /// The title [default: the one above the list, or "Crossword"]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// A line under the title that names the author
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    author: Option<String>,
    /// Put the answer's length after every clue
    #[arg(long)]
    lengths: bool,
    /// Set PDF, SVG and HTML in type of 18 points, with larger cells
    #[arg(long)]
    large_print: bool,
    /// Leave the Reveal buttons out of the HTML player
    #[arg(long)]
    no_reveal_buttons: bool,
    /// List the answers on the worksheet
    #[arg(long)]
    word_bank: bool,
    /// Fill in these words for the solver
    #[arg(long, value_name = "WORD,...", value_delimiter = ',')]
    reveal: Vec<String>,
    /// Give no letters, even if words without clues can then change places
    #[arg(long)]
    no_hint_letters: bool,
    /// The paper of a PDF: a4 or letter
    #[arg(long, value_name = "SIZE", default_value = "a4")]
    paper: Paper,
    /// What PDF, SVG and text show: worksheet, key or both
    #[arg(long, value_name = "WHICH", default_value = "both")]
    sheets: Sheets,
    /// Reword across, down, word-bank, letters, no-clue, key, name or date, as in down=Senkrecht
    #[arg(long, value_name = "LABEL=TEXT", value_parser = parse_label)]
    label: Vec<(Label, String)>,
    /// A TrueType or OpenType font for the PDF, tried before the built-in and the system's fonts
    #[arg(long, value_name = "FILE")]
    font: Vec<Input>,
}

impl Look {
    pub fn options(&self, list: &WordList) -> Result<Options, Failure> {
        let mut options = Options::default()
            .word_bank(self.word_bank)
            .lengths(self.lengths)
            .large_print(self.large_print)
            .reveal_buttons(!self.no_reveal_buttons)
            .hint_letters(!self.no_hint_letters)
            .paper(self.paper)
            .sheets(self.sheets);
        if let Some(title) = &self.title {
            options = options.title(title);
        }
        if let Some(author) = &self.author {
            options = options.author(author);
        }
        for word in &self.reveal {
            list.find(word).ok_or_else(|| {
                Failure::new(format_args!("--reveal: {word:?} is not in the word list"))
            })?;
            options = options.reveal(word);
        }
        for (label, wording) in &self.label {
            options = options.label(*label, wording);
        }
        for file in &self.font {
            options = options
                .font(file.bytes(MAX_FONT_BYTES)?)
                .map_err(|cause| file.failure(cause))?;
        }
        Ok(options)
    }
}

/// A message from the library, with the flag of the setting that bears on it.
pub(super) fn with_flag(message: impl Display, setting: Option<Setting>) -> String {
    match setting {
        None => message.to_string(),
        Some(setting @ (Setting::RevealButtons | Setting::HintLetters)) => {
            format!("{message} (see --no-{setting})")
        }
        Some(setting) => format!("{message} (see --{setting})"),
    }
}

fn parse_label(text: &str) -> Result<(Label, String), String> {
    let (name, wording) = text
        .split_once('=')
        .ok_or("expected LABEL=TEXT, as in down=Senkrecht")?;
    Ok((
        name.parse::<Label>().map_err(|cause| cause.to_string())?,
        wording.to_owned(),
    ))
}
