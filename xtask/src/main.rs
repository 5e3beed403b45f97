//! `cargo xtask bench NAME`: benchmarks of the release binary.

mod learn;

use std::error::Error;

use clap::{Parser, ValueEnum};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Run a benchmark
    Bench {
        workload: Workload,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Workload {
    /// `playalike learn` on the embedded recordings, reading and writing included
    Learn,
}

fn main() -> Result<()> {
    let Task::Bench { workload: Workload::Learn, json } = Task::parse();
    let figures = learn::measure()?;
    if json {
        println!("{figures:#}");
    } else {
        figures
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(name, value)| println!("{name}: {value}"));
    }
    Ok(())
}
