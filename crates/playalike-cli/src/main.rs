use std::process::ExitCode;

fn main() -> ExitCode {
    if playalike_cli::run(std::env::args_os()) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
