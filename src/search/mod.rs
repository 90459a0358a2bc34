//! The prioritized pool of anytime search tasks.
