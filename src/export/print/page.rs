//! What PDF and SVG both draw. Lengths are in points, from the top left of the page.

use super::paragraph::Paragraph;

/// Shades of grey, from 0 for black to 255 for white.
pub const BLACK: u8 = 0;
pub const FAINT: u8 = 110;
pub const SHADED: u8 = 205;
pub const WHITE: u8 = 255;

#[derive(Default)]
pub struct Page {
    pub width: f32,
    pub height: f32,
    /// Drawn first, then the squares.
    pub panels: Vec<Panel>,
    pub squares: Vec<Square>,
    pub rules: Vec<Rule>,
    pub texts: Vec<Text>,
}

/// The shaded ground of a grid, or else a spot in each gap that would pass for a cell.
pub struct Panel {
    pub left: f32,
    pub top: f32,
    pub width: f32,
    pub height: f32,
}

/// A cell of the grid: white, and outlined in black.
pub struct Square {
    pub left: f32,
    pub top: f32,
    pub side: f32,
}

impl Square {
    pub fn outline_width(&self) -> f32 {
        (self.side / 30.0).min(0.9)
    }
}

/// A thin, faint, horizontal line.
pub struct Rule {
    pub left: f32,
    pub right: f32,
    pub y: f32,
}

impl Rule {
    pub const THICKNESS: f32 = 0.5;
}

/// The part of a line of text that is pinned to its `x`.
#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    Left,
    Centre,
    Right,
}

pub struct Text {
    pub line: Paragraph,
    pub x: f32,
    pub anchor: Anchor,
    pub baseline: f32,
    pub size: f32,
    pub grey: u8,
}

impl Text {
    pub fn left(&self) -> f32 {
        let width = self.line.width() * self.size;
        match self.anchor {
            Anchor::Left => self.x,
            Anchor::Centre => self.x - width / 2.0,
            Anchor::Right => self.x - width,
        }
    }
}

impl Page {
    /// Turns the layout around for readers who start at the right. Each text keeps its own direction.
    pub fn mirror(&mut self) {
        for panel in &mut self.panels {
            panel.left = self.width - panel.left - panel.width;
        }
        for square in &mut self.squares {
            square.left = self.width - square.left - square.side;
        }
        for rule in &mut self.rules {
            (rule.left, rule.right) = (self.width - rule.right, self.width - rule.left);
        }
        for text in &mut self.texts {
            text.x = self.width - text.x;
            text.anchor = match text.anchor {
                Anchor::Left => Anchor::Right,
                Anchor::Centre => Anchor::Centre,
                Anchor::Right => Anchor::Left,
            };
        }
    }
}
