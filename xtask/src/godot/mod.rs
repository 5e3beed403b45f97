//! The Godot add-on, laid out and tried in the real engine.

pub mod check;
pub mod crowd;
mod habits;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::binary::Builds;
use crate::common::{Result, copy_files, copy_folder, repository};

/// Into `addons/playalike` below this folder.
pub fn lay_out_addon(folder: &Path, builds: &Builds) -> Result<()> {
    let addon = folder.join("addons/playalike");
    copy_folder(&repository().join("bindings/godot/addon"), &addon)?;
    copy_files(&[builds.command.clone(), builds.extension.clone()], &addon.join("bin"))
}

pub fn lay_out_sample(folder: &Path, builds: &Builds) -> Result<()> {
    copy_folder(&repository().join("examples/vault"), folder)?;
    lay_out_addon(folder, builds)
}

/// A fresh copy of the sample, with the test scripts.
struct Project {
    folder: PathBuf,
    builds: Builds,
}

impl Project {
    fn new(is_quick: bool) -> Result<Self> {
        let project = Self {
            folder: repository().join("target/tested-vault"),
            builds: Builds::of_addon(is_quick)?,
        };
        _ = std::fs::remove_dir_all(&project.folder);
        lay_out_sample(&project.folder, &project.builds)?;
        copy_folder(&repository().join("bindings/godot/tests"), &project.folder)?;
        // Without a window, Godot 4.5 and later crash on leaving if they have only just found an extension (godotengine/godot#111048).
        std::fs::create_dir(project.folder.join(".godot"))?;
        std::fs::write(
            project.folder.join(".godot/extension_list.cfg"),
            "res://addons/playalike/playalike.gdextension\n",
        )?;
        project.godot(&["--import"])?;
        Ok(project)
    }

    fn godot(&self, arguments: &[&str]) -> Result<String> {
        godot_in(&self.folder, arguments)
    }

    fn script(&self, name: &str, arguments: &[&str]) -> Result<String> {
        self.godot(&[&["--fixed-fps", "60", "--script", name, "--"], arguments].concat())
    }

    fn playalike(&self, arguments: &str) -> Result<serde_json::Value> {
        let mut command = Command::new(&self.builds.command);
        command.current_dir(self.folder.join("playalike")).args(arguments.split(' ')).arg("--json");
        Ok(serde_json::from_str(&crate::binary::output_of(&mut command)?)?)
    }

    /// Records synthetic players, and learns as the dock does.
    fn learn(&self, matches: usize) -> Result<()> {
        use rayon::prelude::*;
        let record = |seed: usize| {
            let recorded = self.script(
                "match.gd",
                &["res://playalike/recordings", &seed.to_string(), "synthetic"],
            );
            recorded.map(drop).map_err(|error| error.to_string())
        };
        (1..=matches).into_par_iter().try_for_each(record)?;
        self.script("learn.gd", &[]).map(drop)
    }
}

/// The engine ends well after most errors, so what it printed counts too.
fn godot_in(folder: &Path, arguments: &[&str]) -> Result<String> {
    let program = std::env::var_os("GODOT").unwrap_or("godot".into());
    let mut command = Command::new(&program);
    let output = command
        .current_dir(folder)
        .env("GODOT", &program)
        .arg("--headless")
        .args(arguments)
        .stdin(Stdio::null())
        .output();
    let output = output.map_err(|error| {
        format!("{}: {error}; install Godot 4.4 or later, or name it in GODOT", program.display())
    })?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    match output.status.success() && !printed.contains("ERROR:") {
        true => Ok(printed),
        false => Err(format!("godot {} failed:\n{printed}", arguments.join(" ")).into()),
    }
}
