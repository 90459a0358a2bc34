//! ShapeShifter.
