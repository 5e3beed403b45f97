mod kitchen;
mod population;
mod quest;

use std::path::{Path, PathBuf};

use playalike_scene::Problem;
use serde_json::{Value, json};

use crate::console::{Console, Failure, Outcome};
use crate::files;
use crate::model_folder::REPORT_FILE;
use crate::report::Report;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Demo {
    /// Both methods, on people who played Overcooked
    Kitchen,
    /// The first paper's experiment, on synthetic players in a shared world of quests
    Quest,
    /// Whether the kitchen's agents pass for people that they never saw
    Population,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(default_value = "kitchen")]
    demo: Demo,
    /// The folder for the recordings, the models and the report [default: playalike-demo, or playalike-demo-DEMO]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Seeds the networks, the agents' matches and the synthetic players
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
}

pub fn run(
    &Arguments { demo, ref output, seed }: &Arguments,
    console: &Console,
) -> Result<Outcome, Failure> {
    let (name, run): (_, fn(&Path, u64, &Console) -> _) = match demo {
        Demo::Kitchen => (kitchen::NAME, kitchen::run),
        Demo::Quest => (quest::NAME, quest::run),
        Demo::Population => (population::NAME, population::run),
    };
    let output = output.as_deref().unwrap_or(name.as_ref());
    // It holds the figures, and marks the folder as one that this demo may write into again.
    let results_file = output.join(name).with_extension("json");
    if !results_file.is_file() {
        if !files::is_empty_or_absent(output) {
            let problem = Problem::new(
                output,
                "exists and is not from an earlier run of this demo, so it is left alone",
            );
            return Err(problem.hint("name a new or empty folder with -o").into());
        }
        files::replace(&results_file, b"{}\n")?;
    }
    let mut outcome = run(output, seed, console)?;
    files::replace(&results_file, format!("{:#}\n", outcome.json).as_bytes())?;
    outcome.json["report"] = json!(output.join(REPORT_FILE).to_string_lossy());
    Ok(outcome)
}

/// Writes the report, and says its tables.
fn conclude(output: &Path, report: &Report<'_>, json: Value) -> Result<Outcome, Failure> {
    let file = output.join(REPORT_FILE);
    files::replace(&file, report.html(&file)?.as_bytes())?;
    let mut text = format!("{}\n", report.data);
    text.extend(report.credit.map(|credit| format!("{credit}.\n")));
    text.extend(report.tables.iter().map(|table| format!("\n{table}")));
    text += &format!("\nThe report is {}\n", file.display());
    Ok(Outcome { text, json })
}
