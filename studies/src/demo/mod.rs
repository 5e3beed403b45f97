mod conclusion;
mod flowers;
mod kitchen;
mod population;
mod quest;

use std::path::Path;

use playalike_agent::Error;
use playalike_output::{Monitor, Summary, files};
use playalike_project::model_folder::REPORT_FILE;
use playalike_scene::Problem;
use serde_json::json;

#[derive(Clone, Copy)]
pub struct Demo {
    pub name: &'static str,
    pub about: &'static str,
    /// Unless the user names another.
    folder: &'static str,
    study: fn(&Path, u64, &Monitor) -> Result<Summary, Error>,
}

/// The first is the default.
pub const DEMOS: [Demo; 4] = [
    Demo {
        name: "kitchen",
        about: "Both methods, on people who played Overcooked",
        folder: "playalike-demo",
        study: kitchen::run,
    },
    Demo {
        name: "quest",
        about: "The first paper's experiment, on synthetic players in a shared world of quests",
        folder: "playalike-demo-quest",
        study: quest::run,
    },
    Demo {
        name: "population",
        about: "Whether the kitchen's agents pass for people that they never saw",
        folder: "playalike-demo-population",
        study: population::run,
    },
    Demo {
        name: "flowers",
        about: "Whether agents win and lose at Flower Hunter as people do whom they never saw",
        folder: "playalike-demo-flowers",
        study: flowers::run,
    },
];

impl Demo {
    pub fn run(
        self,
        output: Option<&Path>,
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Summary, Error> {
        let output = output.unwrap_or(self.folder.as_ref());
        // It holds the figures, and marks the folder as one that this demo may write into again.
        let results_file = output.join(self.folder).with_extension("json");
        if !results_file.is_file() {
            if !files::is_empty_or_absent(output) {
                let cause =
                    "exists and is not from an earlier run of this demo, so it is left alone";
                let problem = Problem::new(output, cause);
                return Err(problem.hint("name a new or empty folder with -o").into());
            }
            files::replace(&results_file, b"{}\n")?;
        }
        let mut summary = (self.study)(output, seed, monitor)?;
        files::replace(&results_file, format!("{:#}\n", summary.json).as_bytes())?;
        summary.json["report"] = json!(output.join(REPORT_FILE).to_string_lossy());
        Ok(summary)
    }
}
