use std::path::Path;

use playalike_agent::Error;
use playalike_output::{Summary, files};
use playalike_project::model_folder::REPORT_FILE;
use playalike_report::Report;
use serde_json::Value;

/// Writes the report, and says its tables.
pub fn conclude(output: &Path, report: &Report<'_>, json: Value) -> Result<Summary, Error> {
    let file = output.join(REPORT_FILE);
    files::replace(&file, report.html()?.as_bytes())?;
    let mut text = format!("{}\n", report.data);
    text.extend(report.credit.map(|credit| format!("{credit}.\n")));
    text.extend(report.tables.iter().map(|table| format!("\n{table}")));
    text += &format!("\nThe report is {}\n", file.display());
    Ok(Summary { text, json })
}
