//! The lab's programs.
