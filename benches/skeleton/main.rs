//! The skeleton benchmark.

fn main() {}
