//! The rules again, as plainly as they can be written.

use klique::lights::{Board, Size, Solution};

pub fn size(rows: usize, cols: usize) -> Size {
    Size::new(rows, cols).unwrap()
}

/// Any board at all, solvable or not.
pub fn any_board(size: Size, rng: &mut fastrand::Rng) -> Board {
    let mut board = Board::all_off(size);
    for light in Board::all_on(size).lights() {
        board.set(light.row, light.col, rng.bool());
    }
    board
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model(pub Vec<Vec<bool>>);

impl Model {
    pub fn of(board: &Board) -> Self {
        let row = |row| {
            (0..board.size().cols())
                .map(|col| board.is_on(row, col))
                .collect()
        };
        Self((0..board.size().rows()).map(row).collect())
    }

    /// Returns the contest's reply.
    pub fn click(&mut self, row: usize, col: usize) -> String {
        let messages: Vec<_> = self
            .flip(row, col)
            .into_iter()
            .map(|(row, col)| {
                format!(
                    "{}({row},{col})",
                    if self.0[row][col] { "set" } else { "reset" }
                )
            })
            .collect();
        format!("[{}]", messages.join(","))
    }

    fn flip(&mut self, row: usize, col: usize) -> Vec<(usize, usize)> {
        let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
        let mut cross = vec![
            (up, col),
            (row, left),
            (row, col),
            (row, col + 1),
            (row + 1, col),
        ];
        cross.retain(|&(row, col)| row < self.0.len() && col < self.0[0].len());
        for &(row, col) in &cross {
            self.0[row][col] ^= true;
        }
        cross
    }

    fn is_dark(&self) -> bool {
        self.0.iter().flatten().all(|&on| !on)
    }

    /// Tries every top row. Below it, a light that is on can only be put out from the next row.
    pub fn fewest_clicks(&self) -> Option<usize> {
        let (rows, cols) = (self.0.len(), self.0[0].len());
        let clicks_after = |top: u32| {
            let mut model = self.clone();
            let mut count = 0;
            for (row, col) in (0..rows * cols).map(|cell| (cell / cols, cell % cols)) {
                if if row == 0 {
                    top >> col & 1 == 1
                } else {
                    model.0[row - 1][col]
                } {
                    model.flip(row, col);
                    count += 1;
                }
            }
            model.is_dark().then_some(count)
        };
        (0..1 << cols).filter_map(clicks_after).min()
    }
}

#[track_caller]
pub fn assert_solves(board: &Board, solution: &Solution) {
    assert_eq!(solution.clicks().lit(), solution.count());
    assert_puts_out(board, solution.clicks());
}

#[track_caller]
pub fn assert_puts_out(board: &Board, clicks: &Board) {
    assert_eq!(clicks.size(), board.size());
    let mut model = Model::of(board);
    for click in clicks.lights().filter(|light| light.on) {
        model.flip(click.row, click.col);
    }
    assert!(model.is_dark(), "lights stay on in {}", board.size());
}
