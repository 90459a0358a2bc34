//! ShapeShifter: its rules, levels, process, searches, files and command.

#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "gamefile")]
mod files;
mod levels;
mod oracle;
#[cfg(feature = "gamefile")]
mod pages;
mod process;
mod rules;
mod searches;
