//! Results go to standard output; progress, warnings and errors to standard error.

use std::io::Write;
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::{ProgressBar, ProgressStyle};
use playalike_scene::Problem;
use playalike_studio::Progress;
use serde_json::{Value, json};

/// Further warnings or errors are only counted, except in JSON.
const MOST_SHOWN: usize = 20;

/// What a command has to say, in both forms.
pub struct Outcome {
    pub text: String,
    /// An object.
    pub json: Value,
}

/// Why a command stopped.
pub struct Failure(pub Vec<Problem>);

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl From<Vec<Problem>> for Failure {
    fn from(problems: Vec<Problem>) -> Self {
        Self(problems)
    }
}

pub struct Console {
    is_json: bool,
    is_quiet: bool,
    warnings: Mutex<Vec<Problem>>,
    /// Hears of progress in place of the terminal.
    listener: Option<Progress>,
}

impl Console {
    pub fn new(is_json: bool) -> Self {
        Self { is_json, is_quiet: false, warnings: Mutex::default(), listener: None }
    }

    /// For work whose warnings have been given, or are not the user's concern.
    pub fn quiet() -> Self {
        Self { is_quiet: true, ..Self::new(false) }
    }

    /// For work that the studio shows.
    pub fn listened_to(listener: Progress) -> Self {
        Self { listener: Some(listener), ..Self::quiet() }
    }

    pub fn into_warnings(self) -> Vec<Problem> {
        self.warnings.into_inner().unwrap_or_default()
    }

    pub fn warn(&self, problems: impl IntoIterator<Item = Problem>) {
        let Ok(mut warnings) = self.warnings.lock() else { return };
        for problem in problems {
            if warnings.len() < MOST_SHOWN && !self.is_quiet {
                tell_of(&problem, "warning");
            }
            warnings.push(problem);
        }
    }

    /// Says how things stand, while a command is still running.
    pub fn note(&self, message: &str) {
        tell(message);
    }

    /// Shows a bar, on a terminal, while `work` calls its argument `steps` times.
    pub fn progress<T>(
        &self,
        label: &str,
        steps: usize,
        work: impl FnOnce(&(dyn Fn() + Sync)) -> T,
    ) -> T {
        if let Some(listener) = &self.listener {
            let done = AtomicUsize::new(0);
            listener(label, 0.0);
            return work(&|| {
                listener(label, (1 + done.fetch_add(1, Ordering::Relaxed)) as f64 / steps as f64)
            });
        }
        let style = ProgressStyle::with_template("{msg:44} {wide_bar} {percent:>3}%");
        let bar = ProgressBar::new(steps as u64).with_message(printable(label));
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let result = work(&|| bar.inc(1));
        bar.finish_and_clear();
        result
    }

    pub fn finish(self, result: Result<Outcome, Failure>) -> ExitCode {
        let (is_json, warnings) = (self.is_json, self.into_warnings());
        tell_of_rest(&warnings, "warning");
        let (code, Outcome { text, mut json }) = match result {
            Ok(outcome) => (ExitCode::SUCCESS, outcome),
            Err(Failure(problems)) => {
                problems.iter().take(MOST_SHOWN).for_each(|problem| tell_of(problem, "error"));
                tell_of_rest(&problems, "error");
                (
                    ExitCode::FAILURE,
                    Outcome { text: String::new(), json: json!({ "errors": as_json(&problems) }) },
                )
            }
        };
        json["warnings"] = as_json(&warnings);
        let printed =
            if is_json { printable_json(&format!("{json:#}\n")) } else { printable(&text) };
        match std::io::stdout().write_all(printed.as_bytes()) {
            // A reader such as `head` may stop listening.
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => ExitCode::FAILURE,
            _ => code,
        }
    }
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
