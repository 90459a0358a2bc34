//! Notices for the choices that a format ignores.

use super::Format::{Html, Ipuz, Pdf, Puz, Svg, Text};
use super::options::Look;
use super::{Crossword, Format, Label, Paper, Rendered, Setting, Sheets};

/// Only a choice that departs from the default, and was made for this file, is worth a notice.
/// An ipuz file ignores none but the fonts, since it keeps them for the puzzle's next printing.
pub fn note_choices(puzzle: &Crossword, format: Format, file: &mut Rendered) {
    let options = puzzle.document.options();
    if !options.fonts.is_empty() && format != Pdf {
        file.note("an added font applies only to PDF", Some(Setting::Font));
    }
    let mut note =
        |chosen: &dyn Fn(&Look) -> bool, followed_by: &[Format], setting, notice: &str| {
            let is_ignored = format != Ipuz && !followed_by.contains(&format);
            if is_ignored && chosen(&options.look) && !chosen(&options.opened) {
                file.note(notice, Some(setting));
            }
        };
    note(
        &|look| look.paper != Paper::default(),
        &[Pdf],
        Setting::Paper,
        "the paper size applies only to PDF",
    );
    note(
        &|look| look.sheets != Sheets::default(),
        &[Pdf, Svg, Text],
        Setting::Sheets,
        "the choice of sheets applies only to PDF, SVG and text; other formats hold the puzzle with its answers",
    );
    note(
        &|look| look.large_print,
        &[Pdf, Svg, Html],
        Setting::LargePrint,
        "large print applies only to PDF, SVG and HTML",
    );
    note(
        &|look| !look.shading,
        &[Pdf, Svg],
        Setting::Shading,
        "leaving out the grey applies only to PDF and SVG",
    );
    note(
        &|look| !look.reveal_buttons,
        &[Html],
        Setting::RevealButtons,
        "leaving out the Reveal buttons applies only to HTML",
    );
    note(
        &|look| look.lengths && puzzle.fill_in,
        &[Puz],
        Setting::Lengths,
        "a fill-in puzzle has no clues to put lengths after",
    );
    for label in options.look.labels.keys() {
        let (shown_by, names): (&[Format], _) = match label {
            Label::Name | Label::Date => (&[Pdf, Svg], "PDF and SVG"),
            Label::Key => (&[Pdf, Svg, Text], "PDF, SVG and text"),
            Label::Across | Label::Down => (&[Pdf, Svg, Html, Text], "PDF, SVG, HTML and text"),
            Label::WordBank | Label::Letters | Label::NoClue | Label::Version => continue,
        };
        let notice = format!("the label {:?} appears only in {names}", label.english());
        let is_reworded = |look: &Look| look.labels.contains_key(label);
        note(&is_reworded, shown_by, Setting::Label, &notice);
    }
}
