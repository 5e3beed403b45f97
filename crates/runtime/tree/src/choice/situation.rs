use std::fmt;
use std::ops::Range;

use playalike_scene::expr::Variables;
use playalike_scene::{EntityId, Random, Symbol, Value};

use super::{Detail, Family, Feature, Habits, Measure};
use crate::modifiers::{Answer, DecisionPoint};

/// Alternatives that weigh the context alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Group {
    /// Leaving it to the tree, when that means no entity. It always scores zero.
    AsWritten,
    /// Intervening, or pausing.
    Intervene,
    /// Any candidate. Its weights are added to those of the candidate's own group.
    Any,
    Accepted(Symbol),
    Rejected(Symbol),
}

/// One answer that a decision point allows.
#[derive(Clone, Debug, PartialEq)]
pub struct Alternative {
    pub answer: Answer,
    pub group: Group,
    /// The candidate that it takes.
    pub entity: Option<EntityId>,
    features: Range<u32>,
}

/// A decision point, as features: the paper's "game state".
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Situation {
    /// The context's features, then each alternative's.
    features: Vec<(Feature, f32)>,
    context_length: usize,
    /// Equal for situations that are alike: for a choice, the tree's pick; else the features that hold.
    pub gist: u64,
    pub alternatives: Vec<Alternative>,
}

impl Situation {
    /// The features that are the same for every alternative.
    pub fn context(&self) -> &[(Feature, f32)] {
        &self.features[..self.context_length]
    }

    /// The memory that a clone of it takes, beside itself.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.features[..]) + size_of_val(&self.alternatives[..])
    }

    pub fn all_features(&self) -> &[(Feature, f32)] {
        &self.features
    }

    pub fn features_of(&self, alternative: &Alternative) -> &[(Feature, f32)] {
        &self.features[alternative.features.start as usize..alternative.features.end as usize]
    }

    /// Replaces the situation with this decision point's.
    pub fn observe(&mut self, point: &DecisionPoint<'_>, habits: &Habits<'_>) {
        self.observe_again(point, habits, &mut (0..0));
    }

    /// Like [`Self::observe`], for an agent that may meet several decision points in one scene. `noticed`
    /// starts empty, and is kept from one to the next, since the Notices are most of the work.
    pub fn observe_again(
        &mut self,
        point: &DecisionPoint<'_>,
        habits: &Habits<'_>,
        noticed: &mut Range<usize>,
    ) {
        let old = self.features.len();
        self.observe_context(point);
        let start = self.features.len() - old;
        if Range::is_empty(noticed) || point.tree.settings.notices_read_variables {
            self.observe_notices(point, None);
        } else {
            self.features.extend_from_within(noticed.clone());
        }
        self.features.drain(..old);
        self.alternatives.clear();
        *noticed = start..self.features.len();
        let is_choice = point.tree.site(point.site).form.is_choice();
        let written = point.written_choice().filter(|_| is_choice);
        if habits.are_kept() {
            self.gist = written.map_or_else(|| self.gist_of_context(point), |it| it.0.into());
            habits.general_features(point, self.gist, &mut self.features);
        }
        if let Some(subject) = point.subject {
            self.observe_target(point, habits, subject);
        }
        self.context_length = self.features.len();
        let bare = |answer, group| Alternative { answer, group, entity: None, features: 0..0 };
        if written.is_none() {
            self.alternatives.push(bare(Answer::AsWritten, Group::AsWritten));
        }
        if !is_choice {
            return self.alternatives.push(bare(Answer::Intervene, Group::Intervene));
        }
        let mut ranks = [0.0; 2];
        for candidate in point.candidates {
            let entity = candidate.entity;
            let start = self.features.len() as u32;
            let Some(kind) = self.observe_target(point, habits, entity) else { continue };
            let rank = &mut ranks[usize::from(candidate.is_accepted)];
            let is_written = written == Some(entity);
            self.add(Measure::Rank.feature(), Value::Number(libm::log1p(*rank)));
            self.add(Measure::WrittenChoice.feature(), Value::Flag(is_written));
            self.add(Measure::Rejected.feature(), Value::Flag(!candidate.is_accepted));
            habits.choice_features(point.site, self.gist, entity, &mut self.features);
            *rank += 1.0;
            let group = if candidate.is_accepted { Group::Accepted } else { Group::Rejected };
            self.alternatives.push(Alternative {
                answer: if is_written { Answer::AsWritten } else { Answer::Choose(entity) },
                group: group(kind),
                entity: Some(entity),
                features: start..self.features.len() as u32,
            });
        }
    }

    fn gist_of_context(&self, point: &DecisionPoint<'_>) -> u64 {
        let holds = |&&(feature, amount): &&(Feature, f32)| {
            amount == 1.0 && !point.tree.settings.overlooks(feature)
        };
        Random::digest(self.features.iter().filter(holds).map(|(feature, _)| feature.to_bits()))
    }

    #[inline(always)]
    fn add(&mut self, feature: Feature, value: Value) {
        if let Some(reading) = feature.reading(value) {
            self.features.push(reading);
        }
    }

    fn observe_context(&mut self, point: &DecisionPoint<'_>) {
        let (DecisionPoint { tree, view, blackboard, .. }, earlier) = (point, point.earlier());
        self.features.extend([
            (Measure::Always.feature(), 1.0),
            (Feature::new(Family::Map, view.level.map), 1.0),
        ]);
        for (name, value) in
            view.scene.get(view.actor).iter().flat_map(|actor| actor.attributes.iter())
        {
            self.add(Feature::new(Family::Own, name), value);
        }
        for &variable in tree.info(tree.site(point.site).node).in_scope.iter() {
            // What a list or an entity variable holds is often left over from another branch.
            let value = blackboard.get(variable);
            if value.entity().is_none() && tree.variables[variable.0 as usize].capacity.is_none() {
                self.add(Feature::new(Family::Variable, tree.variable_name(variable)), value);
            }
        }
        self.add(Measure::Held.feature(), Value::Flag(point.held));
        self.add(Measure::AfterSuppress.feature(), Value::Flag(earlier.suppressed));
        self.add(Measure::AfterIgnore.feature(), Value::Flag(earlier.ignored));
        self.add(Measure::AfterFilter.feature(), Value::Flag(earlier.deactivated_filter));
    }

    /// Gives the entity's kind, unless it is gone.
    fn observe_target(
        &mut self,
        point: &DecisionPoint<'_>,
        habits: &Habits<'_>,
        id: EntityId,
    ) -> Option<Symbol> {
        let view = point.view;
        let entity = view.scene.get(id)?;
        for (name, value) in entity.attributes.iter() {
            self.add(Feature::new(Family::Target, name), value);
        }
        let path = f64::from(view.path_to(Value::Entity(id)));
        self.add(Measure::Kind.feature(), Value::Symbol(entity.kind()));
        self.add(Measure::Path.feature(), Value::Number(path));
        self.add(Measure::LogPath.feature(), Value::Number(libm::log1p(path)));
        let place =
            Feature { family: Family::Place, name: view.level.map, detail: Detail::Entity(id) };
        self.features.push((place, 1.0));
        self.observe_notices(point, Some(id));
        habits.target_features(id, &mut self.features);
        Some(entity.kind())
    }

    /// The designer's expressions: those about `it` if there is one, and else the others.
    fn observe_notices(&mut self, point: &DecisionPoint<'_>, it: Option<EntityId>) {
        for (name, notice) in &point.tree.settings.notices {
            if notice.uses_it() == it.is_some() {
                let it = it.map_or(Value::Nothing, Value::Entity);
                let value = notice.eval(point.view, &point.blackboard, it);
                self.add(Feature::new(Family::Notice, *name), value);
            }
        }
    }
}

impl fmt::Display for Group {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AsWritten => write!(formatter, "as written"),
            Self::Intervene => write!(formatter, "intervene"),
            Self::Any => write!(formatter, "any"),
            Self::Accepted(kind) => write!(formatter, "accepted {kind}"),
            Self::Rejected(kind) => write!(formatter, "rejected {kind}"),
        }
    }
}

impl std::str::FromStr for Group {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once(' ') {
            None if text == "intervene" => Ok(Self::Intervene),
            None if text == "any" => Ok(Self::Any),
            Some(("accepted", kind)) => Ok(Self::Accepted(kind.into())),
            Some(("rejected", kind)) => Ok(Self::Rejected(kind.into())),
            _ => Err(format!("`{text}` is not a group of weights")),
        }
    }
}
