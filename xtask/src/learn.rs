use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

use crate::Result;

const RUNS: usize = 5;

/// The median time and the highest memory of several runs on two threads.
pub fn measure() -> Result<Value> {
    let (binary, folder) = (build()?, tempfile::tempdir()?);
    let playalike = |arguments: &str| {
        let mut command = Command::new(&binary);
        command.current_dir(folder.path()).args(arguments.split(' '));
        command
    };
    output_of(&mut playalike("new kitchen ."))?;
    let data: Value = serde_json::from_str(&output_of(&mut playalike("check recordings --json"))?)?;
    let figure = |key: &str| data["recordings"][key].as_f64().ok_or("`check` gave no figure");
    let player_ticks = figure("ticks")? * figure("traces")? / figure("count")?;
    let (mut seconds, mut peak_bytes) = (Vec::new(), None);
    for _ in 0..RUNS {
        let started = Instant::now();
        let (status, bytes) = wait(
            playalike("learn tree.xml recordings -o model --threads 2")
                .stdout(Stdio::null())
                .spawn()?,
        )?;
        seconds.push(started.elapsed().as_secs_f64());
        peak_bytes = peak_bytes.max(bytes);
        if !status.success() {
            return Err("`learn` failed".into());
        }
    }
    seconds.sort_by(f64::total_cmp);
    let median = seconds[RUNS / 2];
    Ok(json!({
        "traces": data["recordings"]["traces"],
        "seconds": (median * 100.0).round() / 100.0,
        "peak_megabytes": peak_bytes.map(|bytes| bytes / 1_000_000),
        "ticks_per_second": (player_ticks / median) as u64,
    }))
}

/// Builds the release binary, and gives its path.
fn build() -> Result<PathBuf> {
    let arguments = [
        "build",
        "--release",
        "--package",
        "playalike-cli",
        "--message-format",
        "json-render-diagnostics",
    ];
    let messages = output_of(Command::new(env!("CARGO")).args(arguments))?;
    let executable =
        |line| Some(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?.into());
    Ok(messages.lines().rev().find_map(executable).ok_or("cargo built no binary")?)
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    if output.status.success() {
        Ok(String::from_utf8(output.stdout)?)
    } else {
        Err(format!("{command:?} failed").into())
    }
}

/// Gives the most memory that the process held, where the system tells it.
fn wait(mut child: Child) -> Result<(ExitStatus, Option<u64>)> {
    #[cfg(unix)]
    return Ok(
        wait4::Wait4::wait4(&mut child).map(|usage| (usage.status, Some(usage.rusage.maxrss)))?
    );
    #[cfg(not(unix))]
    return Ok((child.wait()?, None));
}
