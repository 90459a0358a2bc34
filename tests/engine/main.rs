//! The engine, through its public interface.

mod choice;
mod deadlock;
mod groups;
mod model;
mod nodes;
mod processes;
mod readers;
mod scheduling;
mod streams;
mod stress;
mod support;
mod traces;
mod variables;
