//! The lab's `ss_player` program.

fn main() -> std::process::ExitCode {
    klique::cli::lab::player()
}
