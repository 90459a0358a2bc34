//! What a player can do.

/// The words under the board. Each can be clicked, and its first letter is its key.
pub(super) const BUTTONS: [(&str, Action); 5] = [
    ("undo", Action::Undo),
    ("restart", Action::Restart),
    ("hint", Action::Hint),
    ("new", Action::Deal),
    ("quit", Action::Quit),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Move { down: isize, right: isize },
    Click { row: usize, col: usize },
    Undo,
    Restart,
    Hint,
    Deal,
    Repaint,
    Quit,
}
