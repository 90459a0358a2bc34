//! The lights benchmark.

fn main() {}
