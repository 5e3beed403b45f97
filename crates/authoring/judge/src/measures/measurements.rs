//! Measures, each with its name and unit.

use playalike_scene::Symbol;
use playalike_scene::recording::{DURATION, WON};
use serde::Serialize;

use crate::play::{InputSchema, TimeStep};
use crate::resampling::ratio;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// From 0 to 1.
    Share,
    Seconds,
    PerMinute,
    Degrees,
    /// None, or one of the game's own.
    Number,
}

impl Unit {
    pub fn is_timing(self) -> bool {
        matches!(self, Self::Seconds | Self::PerMinute)
    }

    /// Less than this is a trifle, however surely it is measured.
    pub(crate) fn least_difference(self) -> f64 {
        match self {
            Self::Share | Self::Number => 0.01,
            Self::Seconds => 0.02,
            Self::PerMinute => 0.2,
            Self::Degrees => 0.5,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    pub name: String,
    pub unit: Unit,
}

impl Label {
    pub fn of_outcome(name: Symbol) -> Self {
        let unit = match name.as_str() {
            WON => Unit::Share,
            DURATION => Unit::Seconds,
            _ => Unit::Number,
        };
        Self { name: name.to_string(), unit }
    }
}

/// Takes each measure with its name, so that the two cannot fall out of step.
pub struct Measurements<'a> {
    pub steps: &'a [TimeStep],
    pub schema: &'a InputSchema,
    pub values: Vec<Option<f64>>,
    /// Names are only written out when they are wanted.
    labels: Option<&'a mut Vec<Label>>,
}

impl<'a> Measurements<'a> {
    pub fn new(
        steps: &'a [TimeStep],
        schema: &'a InputSchema,
        labels: Option<&'a mut Vec<Label>>,
    ) -> Self {
        Self { steps, schema, values: Vec::new(), labels }
    }

    pub fn put(&mut self, name: impl Name, unit: Unit, value: Option<f64>) {
        self.values.push(value.filter(|value| value.is_finite()));
        if let Some(labels) = &mut self.labels {
            labels.push(Label { name: name.write(), unit });
        }
    }

    pub fn share(&mut self, name: impl Name, part: usize, whole: usize) {
        self.put(name, Unit::Share, ratio(part as f64, whole as f64));
    }

    pub fn rate(&mut self, name: impl Name, times: usize) {
        let minutes = self.schema.seconds(self.steps.len()).0 / 60.0;
        self.put(name, Unit::PerMinute, ratio(times as f64, minutes));
    }

    pub fn time(&mut self, name: impl Name, steps: Option<f64>) {
        self.put(name, Unit::Seconds, steps.map(|steps| steps * self.schema.interval.0));
    }

    /// The lengths of the unbroken stretches of such time steps.
    pub fn runs(&self, is_wanted: impl Fn(&TimeStep) -> bool) -> Vec<f64> {
        let runs = self.steps.split(|step| !is_wanted(step)).filter(|run| !run.is_empty());
        runs.map(|run| run.len() as f64).collect()
    }
}

/// A name, or a way to write it.
pub trait Name {
    fn write(self) -> String;
}

impl Name for &str {
    fn write(self) -> String {
        self.into()
    }
}

impl<F: FnOnce() -> String> Name for F {
    fn write(self) -> String {
        self()
    }
}
