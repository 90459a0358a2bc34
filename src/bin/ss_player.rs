//! The `ss_player` program.

fn main() {}
