//! ShapeShifter games as people save them.
