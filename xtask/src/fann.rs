//! The peer: a small C program on the system's FANN, which times what it is asked for.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use playalike_net::train::Patterns;
use tempfile::TempDir;

use crate::common::Result;

pub struct Fann {
    process: Child,
    answers: BufReader<ChildStdout>,
    _folder: TempDir,
}

impl Fann {
    pub fn start(patterns: &Patterns, hidden: usize) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let [source, program, data] =
            ["fann.c", "fann", "data"].map(|name| folder.path().join(name));
        std::fs::write(&source, include_str!("../peers/fann.c"))?;
        let built = Command::new("cc")
            .arg("-O2")
            .arg(&source)
            .arg("-o")
            .arg(&program)
            .args(["-lfloatfann", "-lm"])
            .status();
        if !built.is_ok_and(|status| status.success()) {
            return Err(
                "the peer needs a C compiler and FANN; on Debian: apt install gcc libfann-dev"
                    .into(),
            );
        }
        let Patterns { inputs, targets } = patterns;
        // FANN's tanh units give -1 to 1, where ours are read as 0 to 1.
        let pattern = |row| {
            let targets = targets.row(row).iter().map(|target| 2.0 * target - 1.0);
            inputs.row(row).iter().copied().chain(targets)
        };
        let bytes: Vec<u8> =
            (0..inputs.rows()).flat_map(pattern).flat_map(f32::to_ne_bytes).collect();
        std::fs::write(&data, bytes)?;
        let sizes = [inputs.rows(), inputs.columns(), hidden, targets.columns()];
        let mut process = Command::new(program)
            .arg(data)
            .args(sizes.map(|size| size.to_string()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(process.stdout.take().ok_or("FANN has no output")?);
        Ok(Self { process, answers, _folder: folder })
    }

    pub fn seconds_for_epoch(&mut self) -> Result<f64> {
        self.seconds_for_inferences(0)
    }

    pub fn seconds_for_inferences(&mut self, count: usize) -> Result<f64> {
        writeln!(self.process.stdin.as_ref().ok_or("FANN has no input")?, "{count}")?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        Ok(answer.trim().parse().map_err(|_| "FANN stopped")?)
    }
}

impl Drop for Fann {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.process.wait();
    }
}
