//! The `ss_solver` program.

fn main() {}
