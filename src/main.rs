//! The `nimtab` program.

mod cli;
mod text;

fn main() -> std::process::ExitCode {
    cli::run()
}
