//! HTML as tokens. Every reader goes through here, since the tokenizer is large and is compiled
//! again for each way of calling it.

use html5gum::{DefaultEmitter, Token, Tokenizer};

/// Each token knows its place in `html`. What a script or a style holds is text.
pub(crate) fn tokens(html: &str) -> impl Iterator<Item = Token<usize>> {
    let mut emitter = DefaultEmitter::new_with_span();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).map(|Ok(token)| token)
}
