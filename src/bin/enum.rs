//! The lab's `enum` program.

fn main() -> std::process::ExitCode {
    klique::cli::lab::enumerate()
}
