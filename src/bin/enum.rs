//! The `enum` program.

fn main() {}
