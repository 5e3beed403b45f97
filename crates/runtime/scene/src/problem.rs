use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::CompactSort;

/// Of a cause or a hint, in bytes. Either may quote a name of any length.
const LONGEST_TEXT: usize = 2000;

/// Something wrong with a file: where, why, and what to try.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The file, as the user named it.
    pub file: PathBuf,
    /// The line, counted from 1, unless the whole file is at fault.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
    /// The next step.
    pub hint: Option<String>,
}

#[doc(hidden)]
impl Problem {
    pub fn new(file: &Path, cause: impl ToString) -> Self {
        Self { file: file.into(), line: None, cause: shortened(cause.to_string()), hint: None }
    }

    pub fn at(file: &Path, line: usize, cause: impl ToString) -> Self {
        Self { line: Some(line), ..Self::new(file, cause) }
    }

    pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::new(path, format!("cannot be written: {error}"))
    }

    /// `what` is such as "model".
    pub fn of_version(file: &Path, what: &str, version: f64, newest: u32) -> Self {
        let cause =
            format!("the {what} has format version {version}, and this release reads {newest}");
        Self::new(file, cause).hint("use the release of Playalike that wrote it, or a later one")
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(shortened(hint.into())), ..self }
    }

    /// Hints at the nearest of the `known` names or, if they are few, lists them.
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let mut known: Vec<&str> = known.into_iter().collect();
        known.compact_sort();
        known.dedup();
        match nearest_name(name, known.iter().copied()) {
            Some(nearest) => self.hint(format!("did you mean `{nearest}`?")),
            None if (1..=16).contains(&known.len()) => {
                self.hint(format!("the choices are `{}`", known.join("`, `")))
            }
            None => self,
        }
    }

    /// In the order of their files' lines, and once each, however often they were met.
    pub fn put_in_order(problems: &mut Vec<Self>) {
        problems.compact_sort_by(|left, right| {
            (&left.file, left.line, &left.cause).cmp(&(&right.file, right.line, &right.cause))
        });
        problems.dedup();
    }

    /// A fault in JSON text that starts on `first_line` of the file.
    pub fn in_json(file: &Path, first_line: usize, error: &serde_json::Error) -> Self {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let line = first_line + error.line().saturating_sub(1);
        Self::in_data(file, line, cause, &format!(" (column {})", error.column()))
    }

    /// A fault that a TOML parser found at this byte of the text.
    pub fn in_toml(file: &Path, text: &str, offset: usize, message: &str) -> Self {
        let line = line_at(text, offset);
        let plain = "this needs double brackets, as in [[name]]";
        let cause = message.replace("invalid type: map, expected a sequence", plain);
        let problem = Self::in_data(file, line, &cause, "");
        let written = text.lines().nth(line - 1).unwrap_or_default();
        if written.contains(['“', '”', '‘', '’']) {
            problem.hint("use straight quotes, not curly ones")
        } else if written.contains('\u{a0}') {
            problem.hint("this line has a no-break space, as pasted text often does; type it again")
        } else {
            problem
        }
    }

    /// A fault as serde words it, in plainer words. `place` follows a cause that names nothing.
    pub fn in_data(file: &Path, line: usize, cause: &str, place: &str) -> Self {
        // serde words these as "unknown field `a`, expected one of `b`, `c`".
        if let Some((unknown, expected)) = cause.split_once("`, expected ")
            && let Some((what @ ("unknown field " | "unknown variant "), name)) =
                unknown.split_once('`')
        {
            let what = if what == "unknown field " { "key" } else { "value" };
            let known = expected.split('`').skip(1).step_by(2);
            return Self::at(file, line, format!("unknown {what} `{name}`")).suggest(name, known);
        }
        let cause = cause
            .replace("expected f32", "expected a number")
            .replace("expected f64", "expected a number")
            .replace("expected u32", "expected a whole number, 0 or more")
            .replace("expected usize", "expected a whole number, 0 or more")
            .replace("expected a sequence", "expected a list");
        Self::at(file, line, cause + place)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.file.display())?;
        if let Some(line) = self.line {
            write!(formatter, ":{line}")?;
        }
        write!(formatter, ": {}", self.cause)?;
        self.hint.iter().try_for_each(|hint| write!(formatter, "\n  help: {hint}"))
    }
}

impl std::error::Error for Problem {}

/// Without its middle, if it is too long.
fn shortened(text: String) -> String {
    let kept = LONGEST_TEXT / 2;
    if text.len() <= LONGEST_TEXT {
        return text;
    }
    let (start, end) = (text.floor_char_boundary(kept), text.ceil_char_boundary(text.len() - kept));
    [&text[..start], "…", &text[end..]].concat()
}

/// The known name that `name` most likely misspells: at most one slip in three letters away.
pub fn nearest_name<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // One comparison costs the product of the two lengths.
    const LONGEST_NAME: usize = 100;
    const MOST_STEPS: usize = 200_000;
    let name = Some(name).filter(|name| name.len() <= LONGEST_NAME)?.to_ascii_lowercase();
    let length = name.chars().count();
    let allowed = (length / 3).max(1);
    let is_about_as_long =
        |it: &&str| it.len() <= LONGEST_NAME && it.chars().count().abs_diff(length) <= allowed;
    let tried = known.into_iter().filter(is_about_as_long).take(MOST_STEPS / (length + 1).pow(2));
    let slips =
        tried.map(|known| (strsim::osa_distance(&name, &known.to_ascii_lowercase()), known));
    slips.min().filter(|&(slips, _)| slips <= allowed).map(|(_, known)| known)
}

/// The line, from 1, on which this byte stands.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
