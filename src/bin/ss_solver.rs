//! The lab's `ss_solver` program.

fn main() -> std::process::ExitCode {
    klique::cli::lab::solver()
}
