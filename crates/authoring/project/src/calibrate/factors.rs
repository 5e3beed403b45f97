//! The dials that calibration may move. Each is a factor, and 1 is as learned.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use playalike_agent::{Error, Model};
use playalike_scene::Problem;
use playalike_tree::modifiers::Form;
use playalike_tree::{Dial, Dials};

/// A factor stays between this and its inverse.
pub const LARGEST: f64 = 4.0;
/// A search of more would need more matches than there is time for.
const MOST_MODIFIERS: usize = 8;
const MOST_CONTROLS: usize = 16;
/// A smaller change is noise, and would only lengthen the list of dials.
const LEAST_CHANGE: f64 = 1.05;

pub struct Factor {
    pub name: String,
    /// As the model came.
    pub value: f64,
    is_modifier: bool,
}

pub struct Factors<'a> {
    pub model: &'a Model,
    pub all: Vec<Factor>,
}

impl<'a> Factors<'a> {
    pub fn of(model: &'a Model) -> Result<Self, Problem> {
        let all = Vec::from_iter(modifiers(model).into_iter().chain(controls(model)));
        let (cause, hint) = match model.any().trained_on() {
            None => ("this has not learned", "name the folder that `playalike learn` wrote"),
            Some(_) if all.is_empty() || model.dials().humanness == 0.0 => (
                "it has no dial that calibration can move",
                "`playalike tune MODEL` lists its dials; those that are off or pinned stay so",
            ),
            Some(_) => return Ok(Self { model, all }),
        };
        Err(Problem::new(model.any().path(), cause).hint(hint))
    }

    pub fn values(&self) -> Vec<f64> {
        self.all.iter().map(|factor| factor.value).collect()
    }

    /// As a designer would write them.
    pub fn rounded(&self, values: &[f64]) -> Vec<f64> {
        let round = |(factor, &new): (&Factor, &f64)| {
            let is_same = new.max(factor.value) < new.min(factor.value) * LEAST_CHANGE;
            if is_same { factor.value } else { (new * 100.0).round() / 100.0 }
        };
        self.all.iter().zip(values).map(round).collect()
    }

    pub fn dials(&self, values: &[f64]) -> Dials {
        let mut dials = self.model.dials();
        for (factor, &value) in self.all.iter().zip(values) {
            if factor.is_modifier {
                dials.set(&factor.name, Dial::Times(value));
            } else {
                dials.controls.insert(factor.name.clone(), value);
            }
        }
        dials.controls.retain(|_, &mut factor| factor != 1.0);
        dials
    }

    pub fn model_with(&self, values: &[f64]) -> Result<Model, Error> {
        self.model.tuned(self.dials(values))
    }
}

/// Those that intervened most, each for all its uses. One that the designer has pinned, turned off
/// or set for a single use is left alone.
fn modifiers(model: &Model) -> Vec<Factor> {
    // Contexts make the pauses, and have dials of their own for that.
    let has_contexts = model.dials().movement && !model.any().contexts().is_empty();
    let Some(model) = model.any().tree() else { return Vec::new() };
    let (dials, mut counts) = (&model.tuning.dials.modifiers, BTreeMap::<_, usize>::new());
    let entries = model.tree.sites().map(|(site, _)| model.entry(site));
    for entry in entries.filter(|entry| !has_contexts || entry.form != Form::Pause) {
        *counts.entry(&entry.id).or_default() += entry.interventions;
    }
    let mut counts = Vec::from_iter(counts.into_iter().filter(|&(_, count)| count > 0));
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let free = |(name, _): (&String, usize)| {
        let has_exception = dials.keys().any(|other| other.starts_with(&format!("{name} in ")));
        match dials.get(name).copied().unwrap_or(Dial::Times(1.0)) {
            Dial::Times(value) if value > 0.0 && !has_exception => {
                Some(Factor { name: name.clone(), value, is_modifier: true })
            }
            _ => None,
        }
    };
    counts.into_iter().filter_map(free).take(MOST_MODIFIERS).collect()
}

/// The tendencies and biases. If there are too many, the biases stay, as they are listed last.
fn controls(model: &Model) -> Vec<Factor> {
    let dials = model.dials();
    let mut names = if dials.movement { model.control_dials() } else { Vec::new() };
    let names = names.split_off(names.len().saturating_sub(MOST_CONTROLS));
    let factor = |name: String| Factor {
        value: dials.controls.get(&name).copied().unwrap_or(1.0),
        name,
        is_modifier: false,
    };
    names.into_iter().map(factor).collect()
}
