//! JSON for skeleton.
