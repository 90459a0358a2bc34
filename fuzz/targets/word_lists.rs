//! Any file is an error or a list, and a list reads back from its own editable text.
#![no_main]

use klique::wordlist::{self, Options, WordList};

fn entries(list: &WordList) -> Vec<(&str, Option<&str>, u32)> {
    let entries = list.entries().iter();
    entries
        .map(|entry| (entry.spelling(), entry.clue(), entry.points()))
        .collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::default();
    if let Ok(list) = wordlist::read(bytes, &options) {
        assert!(list.entries().iter().all(|entry| !entry.cells().is_empty()));
        let again = wordlist::read(list.to_text().as_bytes(), &options).unwrap();
        assert_eq!(entries(&again), entries(&list));
    }
});
