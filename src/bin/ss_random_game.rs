//! The `ss_random_game` program.

fn main() {}
