//! The release binary, at work in a scratch folder.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Result, repository};

const RUNS: usize = 5;

pub struct Binary {
    program: PathBuf,
    folder: TempDir,
}

impl Binary {
    pub fn new() -> Result<Self> {
        let program = build(&["--release", "--package", "playalike-cli"])?.swap_remove(0);
        Ok(Self { program, folder: tempfile::tempdir()? })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(self.folder()).args(arguments.split(' '));
        command
    }

    pub fn json(&self, arguments: &str) -> Result<Value> {
        Ok(serde_json::from_str(&output_of(self.command(arguments).arg("--json"))?)?)
    }

    /// Its processor time over its real time, from start to end, where the system tells it.
    pub fn share_of_core(&self, arguments: &str) -> Result<Option<f64>> {
        let started = Instant::now();
        let (status, usage) = wait(self.command(arguments).stdout(Stdio::null()).spawn()?)?;
        let share = usage.map(|(_, busy)| busy.div_duration_f64(started.elapsed()));
        if status.success() {
            Ok(share)
        } else {
            Err(format!("`playalike {arguments}` failed").into())
        }
    }

    /// The median seconds and the most megabytes of several runs on two threads.
    pub fn time(&self, arguments: &str) -> Result<(f64, Option<u64>)> {
        let mut runs = (0..RUNS).map(|_| self.time_once(arguments)).collect::<Result<Vec<_>>>()?;
        runs.sort_by(|one, other| one.0.total_cmp(&other.0));
        Ok((runs[RUNS / 2].0, runs.iter().filter_map(|&(_, megabytes)| megabytes).max()))
    }

    pub fn time_once(&self, arguments: &str) -> Result<(f64, Option<u64>)> {
        let started = Instant::now();
        let (status, usage) =
            wait(self.command(arguments).args(["--threads", "2"]).stdout(Stdio::null()).spawn()?)?;
        if !status.success() {
            return Err(format!("`playalike {arguments}` failed").into());
        }
        Ok((started.elapsed().as_secs_f64(), usage.map(|(bytes, _)| bytes / 1_000_000)))
    }
}

/// Runs `cargo build`, and gives the files of what it built last.
pub fn build(arguments: &[&str]) -> Result<Vec<PathBuf>> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(repository()).args(["build", "--message-format", "json-render-diagnostics"]);
    let files = |line| {
        let message = serde_json::from_str::<Value>(line).ok()?;
        let kinds = message["target"]["kind"].as_array()?;
        let files =
            message["filenames"].as_array()?.iter().filter_map(Value::as_str).map(PathBuf::from);
        kinds.iter().any(|kind| kind == "bin" || kind == "cdylib").then(|| files.collect())
    };
    let output = output_of(cargo.args(arguments))?;
    Ok(output.lines().rev().find_map(files).ok_or("cargo built nothing")?)
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    if output.status.success() {
        Ok(String::from_utf8(output.stdout)?)
    } else {
        Err(format!("{command:?} failed").into())
    }
}

/// Gives the most memory that the process held and its processor time, where the system tells it.
fn wait(mut child: Child) -> Result<(ExitStatus, Option<(u64, Duration)>)> {
    #[cfg(unix)]
    return Ok(wait4::Wait4::wait4(&mut child).map(|usage| {
        (usage.status, Some((usage.rusage.maxrss, usage.rusage.utime + usage.rusage.stime)))
    })?);
    #[cfg(not(unix))]
    return Ok((child.wait()?, None));
}
