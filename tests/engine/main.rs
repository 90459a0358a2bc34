//! The engine, through its public interface.

mod addresses;
mod choice;
mod cycles;
mod deadlock;
#[cfg(feature = "test-util")]
mod explorer;
mod groups;
mod memory;
mod model;
mod nodes;
mod processes;
mod readers;
mod scheduling;
mod streams;
mod stress;
mod supervision;
mod support;
mod traces;
mod transparency;
mod variables;
