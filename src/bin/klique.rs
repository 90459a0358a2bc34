//! The `klique` program.

fn main() {}
