//! The release binary, at work in a scratch folder.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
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
        let program =
            built(&build(&["--release", "--package", "playalike-cli"])?, &command_name())?;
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

/// What the Godot add-on holds.
pub struct Builds {
    pub command: PathBuf,
    pub extension: PathBuf,
}

impl Builds {
    pub fn of_addon(is_quick: bool) -> Result<Self> {
        let command = Self::command(is_quick)?;
        let files = build(if is_quick {
            &["--workspace", "--lib", "--test", "papers"]
        } else {
            &["--release", "--package", "playalike-godot"]
        })?;
        Ok(Self {
            command,
            extension: built(&files, &format!("{DLL_PREFIX}playalike_godot{DLL_SUFFIX}"))?,
        })
    }

    pub fn command(is_quick: bool) -> Result<PathBuf> {
        // With a test among the targets, the crates have the features with which the tests have built them already.
        let for_tests = ["--workspace", "--bin", "playalike", "--test", "papers"];
        built(
            &build(if is_quick {
                &for_tests
            } else {
                &["--release", "--package", "playalike-cli"]
            })?,
            &command_name(),
        )
    }
}

fn command_name() -> String {
    format!("playalike{EXE_SUFFIX}")
}

pub fn built(files: &[PathBuf], name: &str) -> Result<PathBuf> {
    Ok(files.iter().find(|it| it.ends_with(name)).ok_or(format!("cargo built no {name}"))?.clone())
}

/// Runs `cargo build`, and gives the files of its programs and shared libraries.
pub fn build(arguments: &[&str]) -> Result<Vec<PathBuf>> {
    files_built_by(Command::new(env!("CARGO")).arg("build").args(arguments))
}

/// With the programs of tests.
pub fn files_built_by(cargo: &mut Command) -> Result<Vec<PathBuf>> {
    cargo.current_dir(repository()).args(["--message-format", "json-render-diagnostics"]);
    let files = |line| {
        let message = serde_json::from_str::<Value>(line).ok()?;
        let kinds = message["target"]["kind"].as_array()?;
        let files =
            message["filenames"].as_array()?.iter().filter_map(Value::as_str).map(PathBuf::from);
        kinds
            .iter()
            .any(|kind| kind == "bin" || kind == "cdylib" || kind == "test")
            .then(|| Vec::from_iter(files))
    };
    let output = output_of(cargo)?;
    Ok(output.lines().filter_map(files).flatten().collect())
}

pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    if output.status.success() {
        Ok(String::from_utf8(output.stdout)?)
    } else {
        Err(format!(
            "{command:?} failed:\n{}",
            String::from_utf8_lossy(&output.stdout)
                .lines()
                .filter(|it| !it.starts_with("{\"reason"))
                .collect::<Vec<_>>()
                .join("\n")
        )
        .into())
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
