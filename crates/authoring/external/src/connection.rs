//! One process of a game: a line to it, a line back, and never a wait without an end.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use playalike_agent::Error;
use playalike_scene::Problem;
use serde::de::DeserializeOwned;

use crate::game_file::GameFile;
use crate::last_output::{LastOutput, excerpt};
use crate::messages::{MAX_LINE_MEGABYTES, Request};
use crate::process_group::ProcessGroup;

/// Waits are counted in these and not read from a clock, so that a suspended run does not time out.
const POLL: Duration = Duration::from_millis(50);
/// For a game to end by itself, and for its last output to arrive.
const GRACE_MILLISECONDS: usize = 1000;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct Connection {
    file: Arc<GameFile>,
    /// None once it has failed.
    process: Option<Process>,
    log: LastOutput,
    /// What was last asked, in words, and the last line that came back.
    asked: String,
    reply: Vec<u8>,
}

/// A thread does the writing and reading, since a pipe has no timeout.
struct Process {
    group: ProcessGroup,
    requests: Sender<Vec<u8>>,
    replies: Receiver<Vec<u8>>,
    log_reader: JoinHandle<()>,
}

enum Silence {
    Ended(ExitStatus),
    Closed,
    TimedOut,
}

impl Connection {
    pub fn start(file: Arc<GameFile>) -> Result<Self, Problem> {
        let log = LastOutput::default();
        let process = Process::start(&file, &log).map_err(|error| cannot_start(&file, &error))?;
        Ok(Self { file, process: Some(process), log, asked: String::new(), reply: Vec::new() })
    }

    /// `asked` is the request as an error names it.
    pub fn ask<Reply: DeserializeOwned>(
        &mut self,
        request: &Request,
        asked: String,
    ) -> Result<Reply, Error> {
        let path = &self.file.path;
        let process =
            self.process.as_mut().ok_or_else(|| Error::new(path, "the game has failed"))?;
        let mut line = serde_json::to_vec(request).map_err(|error| Error::new(path, error))?;
        line.push(b'\n');
        self.asked = asked;
        match process.exchange(line, self.file.timeout) {
            Ok(reply) => self.reply = reply,
            Err(silence) => return Err(self.fail(self.silence_problem(silence))),
        }
        self.parse().map_err(|problem| self.reject(problem))
    }

    fn parse<Reply: DeserializeOwned>(&self) -> Result<Reply, Problem> {
        let path = &self.file.path;
        if self.reply.len() as u64 > MAX_LINE_MEGABYTES << 20 {
            let cause = format!("the line is over the limit of {MAX_LINE_MEGABYTES} MB");
            return Err(Problem::new(path, cause).hint("end each reply with a line break"));
        } else if !is_object(&self.reply) {
            return Err(Problem::new(path, "it is not a JSON object").hint(
                "print logs to standard error or, if the engine prints its own, set `skip_text = true`",
            ));
        }
        serde_json::from_slice(self.reply.trim_ascii_end()).map_err(|error| {
            let problem = Problem::in_json(path, 1, &error);
            if error.is_eof() { problem.hint("write each reply on one line") } else { problem }
        })
    }

    pub fn has_failed(&self) -> bool {
        self.process.is_none()
    }

    /// Ends the game for what is wrong with its last reply.
    pub fn reject(&mut self, mut problem: Problem) -> Error {
        problem.cause = format!("the game's reply to {} is wrong: {}", self.asked, problem.cause);
        problem.line = None;
        self.fail(problem)
    }

    fn silence_problem(&self, silence: Silence) -> Problem {
        let (path, asked) = (&self.file.path, &self.asked);
        match silence {
            Silence::Ended(status) => {
                Problem::new(path, format!("the game ended ({status}) before it answered {asked}"))
            }
            Silence::Closed => {
                let cause =
                    format!("the game closed its input or output before it answered {asked}");
                Problem::new(path, cause)
            }
            Silence::TimedOut => {
                let seconds = self.file.timeout.as_secs_f64();
                Problem::new(path, format!("the game did not answer {asked} within {seconds} s"))
                    .hint("end each reply with a line break and flush it; if the game is slow, raise `timeout`")
            }
        }
    }

    fn fail(&mut self, problem: Problem) -> Error {
        if let Some(Process { group, log_reader, .. }) = self.process.take() {
            drop(group);
            within_grace(|| log_reader.is_finished().then_some(()));
        }
        let reply = Some(excerpt(&self.reply)).filter(|line| !line.is_empty());
        let reply = reply.map(|line| Problem::new("its last reply".as_ref(), line));
        let log =
            self.log.lines().into_iter().map(|line| Problem::new("it printed".as_ref(), line));
        Vec::from_iter([problem].into_iter().chain(reply).chain(log)).into()
    }
}

impl Drop for Connection {
    /// The end of its input asks the game to stop.
    fn drop(&mut self) {
        if let Some(Process { mut group, requests, .. }) = self.process.take() {
            drop(requests);
            within_grace(|| group.child.try_wait().transpose());
        }
    }
}

impl Process {
    fn start(file: &GameFile, log: &LastOutput) -> io::Result<Self> {
        let mut command = if is_path(&file.program) {
            Command::new(file.folder.join(&file.program))
        } else {
            Command::new(&file.program)
        };
        command.args(&file.arguments).current_dir(&file.folder);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = ProcessGroup::spawn(command)?;
        let child = &mut group.child;
        let pipes = child.stdin().take().zip(child.stdout().take()).zip(child.stderr().take());
        let ((input, output), mut errors) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;

        let ((requests, inbox), (outbox, replies)) = (mpsc::channel(), mpsc::channel());
        let skipped = file.skips_text.then(|| log.clone());
        thread::Builder::new().spawn(move || relay((input, output), inbox, &outbox, skipped))?;
        let mut log = log.clone();
        let log_reader =
            thread::Builder::new().spawn(move || _ = io::copy(&mut errors, &mut log))?;
        Ok(Self { group, requests, replies, log_reader })
    }

    fn exchange(&mut self, request: Vec<u8>, timeout: Duration) -> Result<Vec<u8>, Silence> {
        // If the thread has gone, the wait below says so.
        _ = self.requests.send(request);
        let mut ended = None;
        for _ in 0..timeout.as_millis().div_ceil(POLL.as_millis()) {
            match self.replies.recv_timeout(POLL) {
                Ok(reply) => return Ok(reply),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(
                        within_grace(|| self.status()).map_or(Silence::Closed, Silence::Ended)
                    );
                }
                // A child of the game may hold its pipes open. A launcher may leave them to one on purpose.
                Err(RecvTimeoutError::Timeout) if ended.is_some() => break,
                Err(RecvTimeoutError::Timeout) => ended = self.status().filter(|it| !it.success()),
            }
        }
        Err(self.status().map_or(Silence::TimedOut, Silence::Ended))
    }

    fn status(&mut self) -> Option<ExitStatus> {
        self.group.child.try_wait().ok().flatten()
    }
}

/// Until a pipe or a channel closes. Lines of text go to `skipped`, if that is given.
fn relay(
    (mut input, output): (ChildStdin, ChildStdout),
    requests: Receiver<Vec<u8>>,
    replies: &Sender<Vec<u8>>,
    skipped: Option<LastOutput>,
) -> Option<()> {
    let mut output = BufReader::new(output);
    for request in requests {
        // A game that has stopped reading may yet have said why.
        _ = input.write_all(&request);
        replies.send(next_reply(&mut output, skipped.as_ref())?).ok()?;
    }
    // A game may print as it ends, which a closed pipe would cut short.
    drop(input);
    io::copy(&mut output, &mut io::sink()).ok().map(drop)
}

fn next_reply(output: &mut impl BufRead, skipped: Option<&LastOutput>) -> Option<Vec<u8>> {
    loop {
        let mut line = Vec::new();
        let mut limited = output.take((MAX_LINE_MEGABYTES << 20) + 1);
        limited.read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
        if line.starts_with(BYTE_ORDER_MARK) {
            line.drain(..BYTE_ORDER_MARK.len());
        }
        match skipped {
            _ if line.trim_ascii().is_empty() => {}
            Some(log) if !is_object(&line) => log.add(&line),
            _ => return Some(line),
        }
    }
}

fn is_object(line: &[u8]) -> bool {
    line.trim_ascii_start().starts_with(b"{")
}

/// A bare name is looked up on the `PATH` instead.
fn is_path(program: &str) -> bool {
    Path::new(program).components().count() > 1
}

fn cannot_start(file: &GameFile, error: &io::Error) -> Problem {
    let program = &file.program;
    let cause = format!("`{program}` cannot be started: {error}");
    let problem = Problem::at(&file.path, file.command_line, cause);
    match error.kind() {
        io::ErrorKind::NotFound if !is_path(program) && file.folder.join(program).is_file() => {
            problem.hint(format!("write `./{program}` for the one beside this file"))
        }
        io::ErrorKind::NotFound if program.contains(' ') => {
            problem.hint("give the program and each argument as a string of its own")
        }
        io::ErrorKind::NotFound => problem
            .hint("a path starts at this file's folder, and a bare name is looked up on the PATH"),
        _ => problem.hint("make it executable, or name its interpreter first"),
    }
}

fn within_grace<T>(mut poll: impl FnMut() -> Option<T>) -> Option<T> {
    (0..GRACE_MILLISECONDS).find_map(|_| {
        poll().or_else(|| {
            thread::sleep(Duration::from_millis(1));
            None
        })
    })
}
