//! The data that crosses to and from Python.

use playalike::learning::Summary;
use playalike_scene::Problem;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// `what` names the argument in an error.
pub fn read<T: DeserializeOwned>(what: &str, json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(|error| {
        let cause = Problem::in_json(what.as_ref(), 1, &error).cause;
        let cause = cause.split(" (column ").next().unwrap_or_default();
        PyValueError::new_err(format!(
            "{what}: {}",
            cause.replace("u16", "a whole number up to 65,535")
        ))
    })
}

pub fn write(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(|error| PyValueError::new_err(error.to_string()))
}

/// Its text and its JSON.
pub type SummaryParts = (String, String);

pub fn summary(Summary { text, json }: Summary) -> SummaryParts {
    (text, json.to_string())
}
