//! Playalike's problems as Python's exceptions.

use playalike::Problem;
use pyo3::prelude::*;

pyo3::import_exception!(playalike.errors, Error);

/// Its file, line, cause and hint.
pub type ProblemParts = (String, Option<usize>, String, Option<String>);

pub fn parts(problem: &Problem) -> ProblemParts {
    (problem.file.display().to_string(), problem.line, problem.cause.clone(), problem.hint.clone())
}

pub fn raised(error: impl Into<playalike::Error>) -> PyErr {
    Error::new_err((Vec::from_iter(error.into().problems().iter().map(parts)),))
}
