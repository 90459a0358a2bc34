//! The lab's `ss_random_game` program.

fn main() -> std::process::ExitCode {
    klique::cli::lab::random_game()
}
