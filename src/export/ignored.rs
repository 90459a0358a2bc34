//! Notices for the choices that a format ignores.

use super::Format::{Html, Ipuz, Pdf, Puz, Svg, Text};
use super::{Crossword, Format, Label, Paper, Rendered, Setting, Sheets};

/// Only a choice that departs from the default is worth a notice.
pub fn note_choices(puzzle: &Crossword, format: Format, file: &mut Rendered) {
    let options = &puzzle.options;
    let mut note = |chosen: bool, followed_by: &[Format], setting, notice: &str| {
        if chosen && !followed_by.contains(&format) {
            file.note(notice, Some(setting));
        }
    };
    note(
        options.paper != Paper::default(),
        &[Pdf],
        Setting::Paper,
        "the paper size applies only to PDF",
    );
    note(
        !options.fonts.is_empty(),
        &[Pdf],
        Setting::Font,
        "an added font applies only to PDF",
    );
    note(
        options.sheets != Sheets::default(),
        &[Pdf, Svg, Text],
        Setting::Sheets,
        "the choice of sheets applies only to PDF, SVG and text; other formats hold the puzzle with its answers",
    );
    note(
        options.large_print,
        &[Pdf, Svg, Html],
        Setting::LargePrint,
        "large print applies only to PDF, SVG and HTML",
    );
    note(
        options.no_reveal_buttons,
        &[Html],
        Setting::RevealButtons,
        "leaving out the Reveal buttons applies only to HTML",
    );
    note(
        options.lengths && puzzle.fill_in,
        &[Ipuz, Puz],
        Setting::Lengths,
        "a fill-in puzzle has no clues to put lengths after",
    );
    for label in options.labels.keys() {
        let (shown_by, names): (&[Format], _) = match label {
            Label::Name | Label::Date => (&[Pdf, Svg], "PDF and SVG"),
            Label::Key => (&[Pdf, Svg, Text], "PDF, SVG and text"),
            Label::Across | Label::Down => (&[Pdf, Svg, Html, Text], "PDF, SVG, HTML and text"),
            Label::WordBank | Label::Letters | Label::NoClue => continue,
        };
        let notice = format!("the label {:?} appears only in {names}", label.english());
        note(true, shown_by, Setting::Label, &notice);
    }
}
