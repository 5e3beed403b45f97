//! Results go to standard output; progress, warnings and errors to standard error.

use std::io::Write;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::{ProgressBar, ProgressStyle};
use playalike::learning::{Monitor, Summary, Update};
use playalike::{Error, Problem};
use serde_json::{Value, json};

/// Further warnings or errors are only counted, except in JSON.
const MOST_SHOWN: usize = 20;

const BAR_STEPS: u64 = 1000;

pub struct Console {
    is_json: bool,
    /// Shows a command's warnings and notes as they come, and a bar if there is a terminal.
    pub monitor: Monitor,
}

impl Console {
    pub fn new(is_json: bool, has_progress_lines: bool) -> Self {
        let (warnings, bar, told) =
            (AtomicUsize::new(0), Mutex::new(None), AtomicUsize::new(usize::MAX));
        let monitor = Monitor::new(move |update| match update {
            Update::Progress(label, share) if has_progress_lines => {
                let percent = (100.0 * share) as usize;
                if told.swap(percent, Ordering::Relaxed) != percent {
                    tell(&format!("progress: {percent}% {label}"));
                }
            }
            Update::Progress(label, share) => {
                bar.lock().iter_mut().for_each(|bar| show_progress(bar, label, share))
            }
            Update::Warning(problem) if warnings.fetch_add(1, Ordering::Relaxed) < MOST_SHOWN => {
                tell_of(problem, "warning")
            }
            Update::Note(message) => tell(message),
            _ => {}
        });
        Self { is_json, monitor }
    }

    /// Tells whether all went well.
    pub fn finish(self, result: Result<Summary, Error>) -> bool {
        let (is_json, warnings) = (self.is_json, self.monitor.warnings());
        tell_of_rest(&warnings, "warning");
        let (succeeded, Summary { text, mut json }) = match result {
            Ok(summary) => (true, summary),
            Err(error) => {
                let problems = error.problems();
                problems.iter().take(MOST_SHOWN).for_each(|problem| tell_of(problem, "error"));
                tell_of_rest(problems, "error");
                let json = json!({ "errors": as_json(problems) });
                (false, Summary { text: String::new(), json })
            }
        };
        json["warnings"] = as_json(&warnings);
        let printed =
            if is_json { printable_json(&format!("{json:#}\n")) } else { printable(&text) };
        let mut out = std::io::stdout();
        match out.write_all(printed.as_bytes()).and_then(|()| out.flush()) {
            // A reader such as `head` may stop listening.
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => false,
            _ => succeeded,
        }
    }
}

fn show_progress(bar: &mut Option<ProgressBar>, label: &str, share: f64) {
    if share >= 1.0 {
        return bar.take().iter().for_each(ProgressBar::finish_and_clear);
    }
    let begin = || {
        let style = ProgressStyle::with_template("{msg:44} {wide_bar} {percent:>3}%");
        let bar = ProgressBar::new(BAR_STEPS).with_message(printable(label));
        bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
    };
    bar.get_or_insert_with(begin).set_position((share * BAR_STEPS as f64) as u64);
}

fn as_json(problems: &[Problem]) -> Value {
    let one = |problem: &Problem| json!({ "file": problem.file.to_string_lossy(), "line": problem.line, "cause": problem.cause, "help": problem.hint });
    problems.iter().map(one).collect()
}

/// A line break in a name must not pass for the start of another message.
fn tell_of(problem: &Problem, what: &str) {
    let mut bare = problem.clone();
    let hint = bare.hint.take().map(|hint| format!("  help: {hint}"));
    for line in [format!("{what}: {bare}")].into_iter().chain(hint) {
        tell(&line.replace('\n', "\u{fffd}"));
    }
}

fn tell_of_rest(problems: &[Problem], what: &str) {
    if problems.len() > MOST_SHOWN {
        tell(&format!("{what}: and {} more, which --json lists", problems.len() - MOST_SHOWN));
    }
}

fn tell(message: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(std::io::stderr(), "{}", printable(message));
}

/// Names come from users' files, and must not reach a terminal as its commands. Besides the control
/// characters, some turn the text that follows them around.
fn is_command(letter: char) -> bool {
    letter.is_control() && letter != '\n'
        || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn printable(text: &str) -> String {
    text.replace(is_command, "\u{fffd}")
}

/// JSON's writer escapes only the first 32 characters. The others can stand only in its strings.
fn printable_json(json: &str) -> String {
    let mut printed = String::with_capacity(json.len());
    for letter in json.chars() {
        match is_command(letter) {
            true => printed += &format!("\\u{:04x}", u32::from(letter)),
            false => printed.push(letter),
        }
    }
    printed
}
