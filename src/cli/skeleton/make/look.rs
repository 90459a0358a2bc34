//! The flags that say how the puzzle looks.

use std::fmt::Display;

use crate::cli::Failure;
use crate::cli::input::Input;
use crate::export::{Label, Options, Paper, Setting, Sheets};
use crate::wordlist::WordList;

/// Room for a whole collection of Chinese, Japanese and Korean fonts.
const MAX_FONT_BYTES: usize = 256 << 20;

/// A flag that is not given leaves a saved puzzle's choice as it is. So each switch has a hidden
/// opposite, which undoes it.
#[derive(clap::Args)]
#[command(
    next_help_heading = "Look (each --X switch has the opposite --no-X, and the other way round)"
)]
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
    #[arg(long, hide = true, overrides_with = "lengths")]
    no_lengths: bool,
    /// Set PDF, SVG and HTML in type of 18 points, with larger cells
    #[arg(long)]
    large_print: bool,
    #[arg(long, hide = true, overrides_with = "large_print")]
    no_large_print: bool,
    /// List the answers on the worksheet
    #[arg(long)]
    word_bank: bool,
    #[arg(long, hide = true, overrides_with = "word_bank")]
    no_word_bank: bool,
    /// Leave the gaps of the grid white in PDF and SVG, to save ink
    #[arg(long)]
    no_shading: bool,
    #[arg(long, hide = true, overrides_with = "no_shading")]
    shading: bool,
    /// Print a clue as it is even if it holds its own answer
    #[arg(long)]
    no_blanking: bool,
    #[arg(long, hide = true, overrides_with = "no_blanking")]
    blanking: bool,
    /// Leave the Reveal buttons out of the HTML player
    #[arg(long)]
    no_reveal_buttons: bool,
    #[arg(long, hide = true, overrides_with = "no_reveal_buttons")]
    reveal_buttons: bool,
    /// Give no letters, even if words without clues can then change places
    #[arg(long)]
    no_hint_letters: bool,
    #[arg(long, hide = true, overrides_with = "no_hint_letters")]
    hint_letters: bool,
    /// Fill in these words for the solver; '' is none
    #[arg(long, value_name = "WORD,...", value_delimiter = ',')]
    reveal: Option<Vec<String>>,
    /// The paper of a PDF: a4 or letter [default: a4]
    #[arg(long, value_name = "SIZE")]
    paper: Option<Paper>,
    /// What PDF, SVG and text show: worksheet, key or both [default: both]
    #[arg(long, value_name = "WHICH")]
    sheets: Option<Sheets>,
    /// Reword across, down, word-bank, letters, no-clue, key, name, date or version, as in
    /// down=Senkrecht
    #[arg(long, value_name = "LABEL=TEXT", value_parser = parse_label)]
    label: Vec<(Label, String)>,
    /// A TrueType or OpenType font for the PDF, tried before the built-in and the system's fonts
    #[arg(long, value_name = "FILE")]
    font: Vec<Input>,
}

impl Look {
    /// `options`, with what the flags say.
    pub fn apply(&self, mut options: Options, list: &WordList) -> Result<Options, Failure> {
        type Switch = fn(Options, bool) -> Options;
        let switches: [(bool, bool, Switch); _] = [
            (self.lengths, self.no_lengths, Options::lengths),
            (self.large_print, self.no_large_print, Options::large_print),
            (self.word_bank, self.no_word_bank, Options::word_bank),
            (self.shading, self.no_shading, Options::shading),
            (self.blanking, self.no_blanking, Options::blanking),
            (
                self.reveal_buttons,
                self.no_reveal_buttons,
                Options::reveal_buttons,
            ),
            (
                self.hint_letters,
                self.no_hint_letters,
                Options::hint_letters,
            ),
        ];
        for (on, off, switch) in switches {
            if on || off {
                options = switch(options, on);
            }
        }
        options = self.paper.into_iter().fold(options, Options::paper);
        options = self.sheets.into_iter().fold(options, Options::sheets);
        if let Some(title) = &self.title {
            options = options.title(title);
        }
        if let Some(author) = &self.author {
            options = options.author(author);
        }
        if self.reveal.is_some() {
            options = options.reveal_nothing();
        }
        for word in self.reveal.iter().flatten().filter(|word| !word.is_empty()) {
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
        Some(
            setting @ (Setting::RevealButtons
            | Setting::HintLetters
            | Setting::Shading
            | Setting::Blanking),
        ) => {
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
