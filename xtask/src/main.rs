//! `cargo xtask bench NAME`: benchmarks, beside peers where there are any.

mod agent;
mod binary;
mod contexts;
mod fann;
mod learn;
mod quake;
mod quest;
mod train;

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
    /// A tick of a full agent in the kitchen, and judging 50 of its matches on each layout
    Agent,
    /// A network's training and inference, beside FANN
    Train,
    /// `playalike learn` on ten minutes of synthetic play at 60 Hz, reading and writing included
    Contexts,
    /// The cost of Quake II bots in real time, and of importing an hour of a demo
    Quake,
    /// 5,000 learned agents in one quest world on one thread, and learning from one player's journeys
    Quest,
}

fn main() -> Result<()> {
    let Task::Bench { workload, json } = Task::parse();
    let figures = match workload {
        Workload::Learn => learn::measure()?,
        Workload::Agent => agent::measure()?,
        Workload::Train => train::measure()?,
        Workload::Quake => quake::measure()?,
        Workload::Quest => quest::measure()?,
        Workload::Contexts => contexts::measure()?,
    };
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

fn rounded(figure: f64) -> f64 {
    (figure * 100.0).round() / 100.0
}
