use std::path::PathBuf;

use playalike::Error;
use playalike::learning::{self, JudgeOptions, Monitor, Summary};
use playalike_project::inputs;

use crate::games;
use crate::options::SkipBad;

#[derive(clap::Args)]
pub struct Arguments {
    /// Recordings of people, or folders of them
    #[arg(long, required = true, num_args = 1.., value_name = "PATHS")]
    people: Vec<PathBuf>,
    /// Recordings of the agents, or folders of them
    #[arg(long, required = true, num_args = 1.., value_name = "PATHS")]
    agents: Vec<PathBuf>,
    /// What the agents learned from, which they must not copy [default: the people]
    #[arg(long, num_args = 1.., value_name = "PATHS")]
    training: Vec<PathBuf>,
    /// The agents' model, which says whom they learned from and who was held out [default: what their recordings say]
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
    /// Write a report, as one HTML file
    #[arg(short = 'o', long, alias = "output", value_name = "FILE")]
    report: Option<PathBuf>,
    /// Seeds the folds, the permutations and the control populations
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    reading: SkipBad,
}

pub fn run(arguments: Arguments, monitor: &Monitor) -> Result<Summary, Error> {
    let load = |paths| arguments.reading.open(paths, monitor);
    let (people, agents) = (load(&arguments.people)?, load(&arguments.agents)?);
    let training =
        (!arguments.training.is_empty()).then(|| load(&arguments.training)).transpose()?;
    let model = arguments.model.map(|path| inputs::model(&path, monitor)).transpose()?;
    let options = JudgeOptions {
        output: arguments.report,
        training,
        model: model.as_ref(),
        game: games::of(&people),
        seed: arguments.seed,
    };
    Ok(learning::judge(people, agents, options, monitor)?.summary)
}
