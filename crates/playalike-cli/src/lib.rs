//! The `playalike` command, as a library so that the Python package can install it too.
//!
//! This crate is internal to Playalike and may change in any release.

mod commands;
mod console;
mod dial_options;
mod game_argument;
pub mod games;
mod options;

use std::ffi::OsString;
use std::num::NonZeroU16;

use clap::{CommandFactory, Parser};

use commands::Command;
use console::Console;
pub use dial_options::DialOptions;
pub use game_argument::GameArgument;
pub use options::World;

/// Makes game agents that play like the people they watched.
#[derive(Parser)]
#[command(name = "playalike", version, after_help = "Example:\n  playalike demo")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object in place of the text
    #[arg(long, global = true)]
    json: bool,
    /// Tell progress in lines on standard error, for a program to read, in place of a bar
    #[arg(long, global = true)]
    progress_lines: bool,
    /// How many threads to use, which changes no result [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroU16>,
}

/// Runs a command line, whose first word is the program, and tells whether it succeeded. Wrong usage ends the process.
pub fn run(words: impl IntoIterator<Item = OsString>) -> bool {
    let arguments = Arguments::parse_from(words);
    let console = Console::new(arguments.json, arguments.progress_lines);
    let threads = arguments.threads.map_or(0, |threads| threads.get().into());
    let result = match rayon::ThreadPoolBuilder::new().num_threads(threads).build_global() {
        Ok(()) => arguments.command.run(Arguments::command, &console.monitor),
        Err(error) => Err(playalike::Error::new("--threads", error)),
    };
    console.finish(result)
}
