//! What keys and the mouse mean.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::action::{Action, BUTTONS};
use super::view::View;

impl Action {
    pub(super) fn of(input: &Event, view: &View) -> Option<Self> {
        match input {
            Event::Key(key) if key.kind != KeyEventKind::Release => Self::of_key(key, view),
            Event::Mouse(mouse) => Self::of_mouse(mouse, view),
            Event::Resize(..) => Some(Self::Repaint),
            _ => None,
        }
    }

    fn of_key(key: &KeyEvent, view: &View) -> Option<Self> {
        let (row, col) = view.cursor;
        let (page_rows, page_cols) = view.page();
        let moving = |down, right| Some(Self::Move { down, right });
        match key.code {
            KeyCode::Char(letter) if key.modifiers.contains(KeyModifiers::CONTROL) => {
                match letter {
                    'c' | 'd' => Some(Self::Quit),
                    'l' => Some(Self::Repaint),
                    'z' => Some(Self::Undo),
                    _ => None,
                }
            }
            KeyCode::Up => moving(-1, 0),
            KeyCode::Down => moving(1, 0),
            KeyCode::Left => moving(0, -1),
            KeyCode::Right => moving(0, 1),
            KeyCode::PageUp => moving(-page_rows.cast_signed(), 0),
            KeyCode::PageDown => moving(page_rows.cast_signed(), 0),
            KeyCode::Home => moving(0, -page_cols.cast_signed()),
            KeyCode::End => moving(0, page_cols.cast_signed()),
            KeyCode::Enter | KeyCode::Char(' ') => Some(Self::Click { row, col }),
            KeyCode::Backspace => Some(Self::Undo),
            KeyCode::Esc => Some(Self::Quit),
            KeyCode::Char(letter) => BUTTONS.into_iter().find_map(|(name, action)| {
                name.starts_with(letter.to_ascii_lowercase())
                    .then_some(action)
            }),
            _ => None,
        }
    }

    fn of_mouse(mouse: &MouseEvent, view: &View) -> Option<Self> {
        let moving = |down, right| Some(Self::Move { down, right });
        match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => {
                view.action_at(mouse.row.into(), mouse.column.into())
            }
            MouseEventKind::ScrollUp => moving(-1, 0),
            MouseEventKind::ScrollDown => moving(1, 0),
            MouseEventKind::ScrollLeft => moving(0, -1),
            MouseEventKind::ScrollRight => moving(0, 1),
            _ => None,
        }
    }
}
