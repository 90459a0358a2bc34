//! Writes a page as an SVG whose text can still be searched and edited.

use super::page::{Anchor, FAINT, Page, Panel, Rule, SHADED, Square, Text};
use crate::export::Crossword;
use crate::export::escape::{language_attribute, markup};

/// Lines were measured in the first of these. It is as wide as any, so a stand-in fits too.
const FONT_FAMILY: &str = "'DejaVu Sans', Verdana, sans-serif";

pub fn write(page: &Page, puzzle: &Crossword) -> String {
    let language = language_attribute("xml:lang", puzzle.language());
    let (width, height) = (page.width.ceil(), page.height.ceil());
    let mut lines = vec![
        r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_owned(),
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" font-family="{FONT_FAMILY}"{language}>"#
        ),
        format!("<title>{}</title>", markup(&puzzle.heading())),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
    ];
    lines.extend(page.panels.iter().map(panel));
    lines.extend(page.squares.iter().map(square));
    lines.extend(page.rules.iter().map(rule));
    lines.extend(page.texts.iter().map(text));
    lines.push("</svg>\n".to_owned());
    lines.join("\n")
}

fn panel(
    &Panel {
        left,
        top,
        width,
        height,
    }: &Panel,
) -> String {
    let fill = colour(SHADED);
    format!(
        r#"<rect x="{left:.2}" y="{top:.2}" width="{width:.2}" height="{height:.2}" fill="{fill}"/>"#
    )
}

fn square(square: &Square) -> String {
    let Square { left, top, side } = *square;
    format!(
        r#"<rect x="{left:.2}" y="{top:.2}" width="{side:.2}" height="{side:.2}" fill="white" stroke="black" stroke-width="{:.2}"/>"#,
        square.outline_width(),
    )
}

fn rule(&Rule { left, right, y }: &Rule) -> String {
    let (stroke, thickness) = (colour(FAINT), Rule::THICKNESS);
    format!(
        r#"<path d="M{left:.2} {y:.2}H{right:.2}" stroke="{stroke}" stroke-width="{thickness}"/>"#
    )
}

fn text(text: &Text) -> String {
    let Text {
        line,
        x,
        baseline,
        size,
        ..
    } = text;
    // In SVG, "start" is the right end of a right-to-left line.
    let anchor = match (text.anchor, line.is_right_to_left()) {
        (Anchor::Centre, _) => "middle",
        (Anchor::Left, false) | (Anchor::Right, true) => "start",
        (Anchor::Left, true) | (Anchor::Right, false) => "end",
    };
    format!(
        r#"<text x="{x:.2}" y="{baseline:.2}" font-size="{size:.2}" fill="{}" text-anchor="{anchor}"{}{}>{}</text>"#,
        colour(text.grey),
        if line.is_bold() {
            r#" font-weight="bold""#
        } else {
            ""
        },
        if line.is_right_to_left() {
            r#" direction="rtl""#
        } else {
            ""
        },
        markup(line.text()),
    )
}

fn colour(grey: u8) -> String {
    format!("#{grey:02x}{grey:02x}{grey:02x}")
}
