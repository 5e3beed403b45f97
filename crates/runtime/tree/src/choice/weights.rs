use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Feature, Group, Situation};

/// Groups times features. A file names only the weights that are not zero.
const MOST_CELLS: usize = 1 << 24;

type Named = BTreeMap<String, BTreeMap<String, f32>>;

/// How much each feature adds to the score of each group of alternatives.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "Named", into = "Named")]
pub struct Weights {
    /// Where each feature's weight lies in every group's column.
    rows: FxHashMap<Feature, usize>,
    /// A column ends after its last weight.
    columns: Vec<(Group, Vec<f32>)>,
}

impl Weights {
    pub fn set(&mut self, group: Group, feature: Feature, weight: f32) {
        let count = self.rows.len();
        let row = *self.rows.entry(feature).or_insert(count);
        let place = self.place_of(group).unwrap_or_else(|| {
            self.columns.push((group, Vec::new()));
            self.columns.len() - 1
        });
        let column = &mut self.columns[place].1;
        column.resize(column.len().max(row + 1), 0.0);
        column[row] = weight;
    }

    pub fn features(&self) -> impl Iterator<Item = Feature> {
        self.rows.keys().copied()
    }

    pub fn score(&self, group: Group, features: &[(Feature, f32)]) -> f64 {
        self.sum([self.column(self.place_of(group)), &[]], features)
    }

    pub(super) fn score_alternatives(&self, situation: &Situation, scores: &mut Vec<f64>) {
        let any = self.column(self.place_of(Group::Any));
        // The context is scored once for each of the first groups, which are usually all.
        let mut contexts = [None; 16];
        scores.clear();
        scores.extend(situation.alternatives.iter().map(|alternative| {
            let place = self.place_of(alternative.group);
            let own = self.column(place);
            let score = || self.sum([own, &[]], situation.context());
            let known = place.and_then(|place| contexts.get_mut(place));
            let context = known.map_or_else(score, |known| *known.get_or_insert_with(score));
            context + self.sum([own, any], situation.features_of(alternative))
        }));
    }

    fn place_of(&self, group: Group) -> Option<usize> {
        self.columns.iter().position(|&(known, _)| known == group)
    }

    fn column(&self, place: Option<usize>) -> &[f32] {
        place.map_or(&[], |place| &self.columns[place].1)
    }

    fn sum(&self, columns: [&[f32]; 2], features: &[(Feature, f32)]) -> f64 {
        if columns.iter().all(|column| column.is_empty()) {
            return 0.0;
        }
        features.iter().fold(0.0, |sum, (feature, amount)| {
            let row = self.rows.get(feature).copied().unwrap_or(usize::MAX);
            let [one, other] = columns.map(|it| f64::from(it.get(row).copied().unwrap_or(0.0)));
            sum + (one + other) * f64::from(*amount)
        })
    }
}

impl PartialEq for Weights {
    fn eq(&self, other: &Self) -> bool {
        Named::from(self.clone()) == Named::from(other.clone())
    }
}

impl TryFrom<Named> for Weights {
    type Error = String;

    fn try_from(named: Named) -> Result<Self, String> {
        let (mut weights, groups) = (Self::default(), named.len());
        for (group, features) in named {
            for (feature, weight) in features {
                if !weight.is_finite() {
                    return Err(format!("the weight of `{feature}` is too large"));
                }
                if groups * weights.rows.len().max(groups) > MOST_CELLS {
                    return Err(format!(
                        "a modifier's groups times its features are over {MOST_CELLS}"
                    ));
                }
                weights.set(group.parse()?, feature.parse()?, weight);
            }
        }
        Ok(weights)
    }
}

impl From<Weights> for Named {
    fn from(Weights { rows, columns }: Weights) -> Self {
        let named = |(group, column): (Group, Vec<f32>)| {
            let weight = |(feature, &row): (&Feature, &usize)| {
                Some((feature.to_string(), *column.get(row).filter(|&&it| it != 0.0)?))
            };
            (group.to_string(), rows.iter().filter_map(weight).collect())
        };
        columns
            .into_iter()
            .filter(|(_, column)| column.iter().any(|&it| it != 0.0))
            .map(named)
            .collect()
    }
}
