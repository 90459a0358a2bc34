//! KL1 terms: reading and printing.
