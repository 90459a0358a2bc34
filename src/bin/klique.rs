//! The `klique` command.

fn main() -> std::process::ExitCode {
    klique::cli::main()
}
