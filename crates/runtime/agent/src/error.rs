use std::fmt;
use std::path::Path;

use playalike_scene::Problem;

/// Why something was refused: a model, its dials, a saved agent, a recording, or a job of learning.
#[derive(Clone, Debug)]
pub struct Error(pub(crate) Vec<Problem>);

impl Error {
    /// An error of a game's own. The subject is the file or the thing that is at fault.
    pub fn new(subject: impl AsRef<Path>, cause: impl ToString) -> Self {
        Self(vec![Problem::new(subject.as_ref(), cause)])
    }

    /// Everything that is wrong, each with its file and line.
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl From<Vec<Problem>> for Error {
    fn from(problems: Vec<Problem>) -> Self {
        Self(problems)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n").fmt(formatter)
    }
}

impl std::error::Error for Error {}
