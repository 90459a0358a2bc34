//! The shapeshifter benchmark.

fn main() {}
