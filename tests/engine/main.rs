//! The engine, through its public interface.

mod addresses;
mod choice;
mod cycles;
mod deadlock;
mod explorer;
mod features;
mod groups;
mod memory;
mod model;
mod nodes;
mod processes;
mod readers;
mod recorder;
mod scheduling;
mod sharing;
mod streams;
mod stress;
mod supervision;
mod support;
mod traces;
mod transparency;
mod trees;
mod variables;
mod workers;
