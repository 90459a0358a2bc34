//! The JSON lines that the front ends print.
