//! The `nimtab` program.

mod cli;
mod decode;
mod text;

fn main() -> std::process::ExitCode {
    cli::run()
}
