//! Any text is an error or a Lights Out board that prints back to itself.
#![no_main]

use klique::lights::Board;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(board) = text.parse::<Board>() {
        assert_eq!(board.to_string().parse(), Ok(board));
    }
});
