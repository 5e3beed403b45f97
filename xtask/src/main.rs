//! `cargo xtask bench NAME`: benchmarks, beside peers where there are any. And chores.

mod agent;
mod binary;
mod common;
mod contexts;
mod crowd;
mod dist;
mod fann;
mod godot;
mod learn;
mod logs;
mod quake;
mod quest;
mod record;
mod tick;
mod train;
mod windows;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueEnum};

use common::{Result, repository};

#[derive(Parser)]
#[command(name = "cargo xtask")]
struct Arguments {
    #[command(subcommand)]
    task: Task,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Task {
    /// Run a benchmark
    Bench { workload: Workload },
    /// Test on another platform
    Check {
        platform: Platform,
        /// For Godot, take the debug builds
        #[arg(long)]
        quick: bool,
    },
    /// Lay out the Godot sample with the add-on in it, ready to open
    Vault {
        /// [default: target/vault]
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
    /// Lay out and archive the command, the libraries, the header, a Unity package and the Godot add-on, for this system
    Dist {
        /// [default: target/dist]
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
        /// Take the debug builds of the command and the add-on. The C libraries are the same
        #[arg(long)]
        quick: bool,
    },
    /// Write the C header anew
    Header,
}

#[derive(Clone, Copy, ValueEnum)]
enum Platform {
    /// The add-on, in the engine that GODOT names or else in `godot`
    Godot,
    /// Builds for Windows, under Wine
    Windows,
}

#[derive(Clone, Copy, ValueEnum)]
enum Workload {
    /// 500 agents in the Godot add-on, beside the same through the Rust crate
    Godot,
    /// A tick of a tree of thirty nodes, beside bonsai-bt
    Tick,
    /// The decisions of 10,000 learned quest agents in one scene, plain and full, beside bonsai-bt
    Crowd,
    /// `playalike learn` on the embedded recordings and on ten and a hundred times as much, reading and writing included
    Learn,
    /// Inducing and growing a tree, on the embedded recordings and on copies of them
    Induce,
    /// Learning movement, and contexts, from a hundred times the embedded recordings
    Scale,
    /// Importing, cutting and learning from an hour of 200 entities, and from 50,000 short matches. It needs 10 GB of disk
    Logs,
    /// Importing and learning on a grid of 1,024 by 1,024, and among walls of 20,000 points
    Terrain,
    /// The tick and the size of a full agent in the kitchen, and judging 50 of its matches on each layout
    Agent,
    /// A network's training and inference, beside FANN
    Train,
    /// `playalike learn` on ten minutes of synthetic play at 60 Hz, reading and writing included
    Contexts,
    /// The cost of Quake II bots in real time, and of importing an hour of a demo
    Quake,
    /// 5,000 learned agents in one quest world on one thread, and learning from one player's journeys
    Quest,
    /// A recorder on ten minutes at 60 Hz of 500 entities, of which 50 move
    Record,
}

fn main() -> ExitCode {
    run(Arguments::parse())
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(Arguments { task, json }: Arguments) -> Result<()> {
    let figures = match task {
        Task::Bench { workload } => bench(workload)?,
        Task::Check { platform: Platform::Godot, quick } => godot::check::run(quick)?,
        Task::Check { platform: Platform::Windows, .. } => windows::check()?,
        Task::Vault { output } => {
            let folder = output.unwrap_or(repository().join("target/vault"));
            godot::lay_out_sample(&folder, &binary::Builds::of_addon(false)?)?;
            serde_json::json!({ "project": folder.join("project.godot") })
        }
        Task::Dist { output, quick } => {
            dist::lay_out(&output.unwrap_or(repository().join("target/dist")), quick)?
        }
        Task::Header => {
            return Ok(std::fs::write(repository().join(dist::HEADER), dist::header()?)?);
        }
    };
    if json {
        println!("{figures:#}");
    } else {
        for (name, value) in figures.as_object().into_iter().flatten() {
            println!("{name}: {value}");
        }
    }
    Ok(())
}

fn bench(workload: Workload) -> Result<serde_json::Value> {
    match workload {
        Workload::Godot => godot::crowd::measure(),
        Workload::Tick => tick::measure(),
        Workload::Crowd => crowd::measure(),
        Workload::Learn => learn::measure(),
        Workload::Induce => learn::measure_induction(),
        Workload::Scale => learn::measure_networks(),
        Workload::Logs => logs::measure_sizes(),
        Workload::Terrain => logs::measure_terrain(),
        Workload::Agent => agent::measure(),
        Workload::Train => train::measure(),
        Workload::Quake => quake::measure(),
        Workload::Quest => quest::measure(),
        Workload::Contexts => contexts::measure(),
        Workload::Record => record::measure(),
    }
}
