//! Any text is a term that prints back to itself, or an error with a place.
#![no_main]

use klique::term::{Reader, Term};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let whole = text.parse::<Term>();
    assert_eq!(
        Reader::new(text).visit_items(|_| Ok(())).err(),
        whole.clone().err()
    );
    match whole {
        Ok(term) => assert_eq!(term.to_string().parse(), Ok(term)),
        Err(error) => assert!(error.line().is_some() && error.column().is_some()),
    }
});
