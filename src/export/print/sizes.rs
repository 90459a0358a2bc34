//! The sizes of type and cells, in points, for ordinary and for large print.

pub struct Sizes {
    pub title: f32,
    /// For a title that would take more than two lines.
    pub long_title: f32,
    pub subtitle: f32,
    /// Of the labels before the lines for name and date.
    pub blank: f32,
    pub page_number: f32,
    /// Of the number in an empty cell, as a fraction of the cell's side.
    pub cell_number: f32,
    /// The scales at which one page is tried for, best first.
    pub one_page: &'static [Scale],
    /// Where there will be a second page anyway, nothing needs to be cramped.
    pub roomy: Scale,
    /// An SVG widens until its cells are this large.
    pub svg_cell: f32,
    /// A smaller cell than this gets the notice.
    pub least_cell: f32,
    pub small_cell_notice: &'static str,
}

#[derive(Clone, Copy)]
pub struct Scale {
    /// The side of a cell, if the page has room for that.
    pub cell: f32,
    pub text: f32,
    pub clue_columns: usize,
}

const fn scale(cell: f32, text: f32, clue_columns: usize) -> Scale {
    Scale {
        cell,
        text,
        clue_columns,
    }
}

pub const ORDINARY: Sizes = Sizes {
    title: 21.0,
    long_title: 13.0,
    subtitle: 13.0,
    blank: 10.0,
    page_number: 8.0,
    cell_number: 0.3,
    // From cells of 13 mm down to 6.7 mm, the least that is easy to write in.
    one_page: &[
        scale(37.0, 12.0, 2),
        scale(32.0, 11.0, 2),
        scale(28.0, 11.0, 2),
        scale(25.0, 10.0, 2),
        scale(23.0, 10.0, 2),
        scale(23.0, 10.0, 3),
        scale(21.0, 9.0, 2),
        scale(21.0, 9.0, 3),
        scale(19.0, 9.0, 2),
        scale(19.0, 9.0, 3),
    ],
    roomy: scale(28.0, 10.0, 2),
    svg_cell: 24.0,
    least_cell: 11.3,
    small_cell_notice: "the cells are under 4 mm wide; print on larger paper, or use fewer words",
};

/// Nothing is shrunk to save a page: clues are always 18 points.
pub const LARGE: Sizes = Sizes {
    title: 28.0,
    long_title: 20.0,
    subtitle: 18.0,
    blank: 18.0,
    page_number: 16.0,
    cell_number: 0.4,
    one_page: &[scale(51.0, 18.0, 2), scale(43.0, 18.0, 2)],
    roomy: scale(51.0, 18.0, 2),
    svg_cell: 43.0,
    least_cell: 28.3,
    small_cell_notice: "the cells are under 10 mm wide, which is small for large print; print on larger paper, or use fewer words",
};
