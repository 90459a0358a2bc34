//! JSON for shapeshifter.
