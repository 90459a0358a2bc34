//! Skeleton, the criss-cross crossword.
