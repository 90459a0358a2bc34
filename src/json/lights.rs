//! JSON for lights.
