//! Any file, saved pages included, is an error or a ShapeShifter game that reads back from JSON.
#![no_main]

use klique::gamefile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(game) = gamefile::read(bytes) {
        let json = serde_json::to_vec(&game).unwrap();
        let again = gamefile::read(&json).unwrap();
        assert_eq!(
            (again.board(), again.goal(), again.shapes()),
            (game.board(), game.goal(), game.shapes())
        );
    }
});
