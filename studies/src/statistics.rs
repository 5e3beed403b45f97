//! How the studies write their statistics.

use playalike_learn::CoverageSummary;
use playalike_learn::statistics::TTest;
use playalike_output::table::decimals;

/// The share that is unexplained.
pub fn spread(summary: &CoverageSummary, digits: usize) -> String {
    format!("{:.digits$} ± {:.digits$}", summary.unexplained, summary.unexplained_deviation)
}

pub fn verdict(test: Option<TTest>) -> String {
    let Some(TTest { t, degrees_of_freedom, p }) = test else {
        return "no difference in any trace".into();
    };
    let p = if p < 0.001 { format!("{p:.0e}") } else { format!("{p:.3}") };
    format!("t({degrees_of_freedom}) = {}, p = {p}", decimals(t, 1))
}
