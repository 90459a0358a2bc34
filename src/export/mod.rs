//! Finished puzzles in printable and playable formats.
