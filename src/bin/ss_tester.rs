//! The lab's `ss_tester` program.

fn main() -> std::process::ExitCode {
    klique::cli::lab::tester()
}
