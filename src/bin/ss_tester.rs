//! The `ss_tester` program.

fn main() {}
