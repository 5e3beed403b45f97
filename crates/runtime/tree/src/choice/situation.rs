use std::fmt;
use std::ops::Range;

use playalike_scene::expr::Variables;
use playalike_scene::{EntityId, Random, Symbol, Value};

use super::{Cue, Detail, Family, Habits, Measure};
use crate::modifiers::{Answer, Occasion};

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

/// One answer that an occasion allows.
#[derive(Clone, Debug, PartialEq)]
pub struct Alternative {
    pub answer: Answer,
    pub group: Group,
    /// The candidate that it takes.
    pub entity: Option<EntityId>,
    cues: Range<u32>,
}

/// An occasion, as cues: the paper's "game state".
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Situation {
    /// The context's cues, then each alternative's.
    cues: Vec<(Cue, f32)>,
    context_length: usize,
    /// Equal for situations that are alike: for a choice, the tree's pick; else the cues that hold.
    pub gist: u64,
    pub alternatives: Vec<Alternative>,
}

impl Situation {
    /// The cues that are the same for every alternative.
    pub fn context(&self) -> &[(Cue, f32)] {
        &self.cues[..self.context_length]
    }

    /// The memory that a clone of it takes, beside itself.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.cues[..]) + size_of_val(&self.alternatives[..])
    }

    pub fn all_cues(&self) -> &[(Cue, f32)] {
        &self.cues
    }

    pub fn cues_of(&self, alternative: &Alternative) -> &[(Cue, f32)] {
        &self.cues[alternative.cues.start as usize..alternative.cues.end as usize]
    }

    /// Replaces the situation with this occasion's.
    pub fn observe(&mut self, occasion: &Occasion<'_>, habits: &Habits<'_>) {
        self.observe_again(occasion, habits, &mut (0..0));
    }

    /// Like [`Self::observe`], for an agent that may meet several occasions in one scene. `noticed`
    /// starts empty, and is kept from one to the next, since the Notices are most of the work.
    pub fn observe_again(
        &mut self,
        occasion: &Occasion<'_>,
        habits: &Habits<'_>,
        noticed: &mut Range<usize>,
    ) {
        let old = self.cues.len();
        self.observe_context(occasion);
        let start = self.cues.len() - old;
        if Range::is_empty(noticed) || occasion.tree.settings.notices_read_variables {
            self.observe_notices(occasion, None);
        } else {
            self.cues.extend_from_within(noticed.clone());
        }
        self.cues.drain(..old);
        self.alternatives.clear();
        *noticed = start..self.cues.len();
        let is_choice = occasion.tree.site(occasion.site).form.is_choice();
        let written = occasion.written_choice().filter(|_| is_choice);
        if habits.are_kept() {
            self.gist = written.map_or_else(|| self.gist_of_context(occasion), |it| it.0.into());
            habits.general_cues(occasion, self.gist, &mut self.cues);
        }
        if let Some(subject) = occasion.subject {
            self.observe_target(occasion, habits, subject);
        }
        self.context_length = self.cues.len();
        let bare = |answer, group| Alternative { answer, group, entity: None, cues: 0..0 };
        if written.is_none() {
            self.alternatives.push(bare(Answer::AsWritten, Group::AsWritten));
        }
        if !is_choice {
            return self.alternatives.push(bare(Answer::Intervene, Group::Intervene));
        }
        let mut ranks = [0.0; 2];
        for candidate in occasion.candidates {
            let entity = candidate.entity;
            let start = self.cues.len() as u32;
            let Some(kind) = self.observe_target(occasion, habits, entity) else { continue };
            let rank = &mut ranks[usize::from(candidate.is_accepted)];
            let is_written = written == Some(entity);
            self.add(Measure::Rank.cue(), Value::Number(libm::log1p(*rank)));
            self.add(Measure::WrittenChoice.cue(), Value::Flag(is_written));
            self.add(Measure::Rejected.cue(), Value::Flag(!candidate.is_accepted));
            habits.choice_cues(occasion.site, self.gist, entity, &mut self.cues);
            *rank += 1.0;
            let group = if candidate.is_accepted { Group::Accepted } else { Group::Rejected };
            self.alternatives.push(Alternative {
                answer: if is_written { Answer::AsWritten } else { Answer::Choose(entity) },
                group: group(kind),
                entity: Some(entity),
                cues: start..self.cues.len() as u32,
            });
        }
    }

    fn gist_of_context(&self, occasion: &Occasion<'_>) -> u64 {
        let holds =
            |&&(cue, amount): &&(Cue, f32)| amount == 1.0 && !occasion.tree.settings.overlooks(cue);
        Random::digest(self.cues.iter().filter(holds).map(|(cue, _)| cue.to_bits()))
    }

    #[inline(always)]
    fn add(&mut self, cue: Cue, value: Value) {
        if let Some(reading) = cue.reading(value) {
            self.cues.push(reading);
        }
    }

    fn observe_context(&mut self, occasion: &Occasion<'_>) {
        let (Occasion { tree, view, blackboard, .. }, earlier) = (occasion, occasion.earlier());
        self.cues
            .extend([(Measure::Always.cue(), 1.0), (Cue::new(Family::Map, view.level.map), 1.0)]);
        for (name, value) in
            view.scene.get(view.actor).iter().flat_map(|actor| actor.attributes.iter())
        {
            self.add(Cue::new(Family::Own, name), value);
        }
        for &variable in tree.info(tree.site(occasion.site).node).in_scope.iter() {
            // What a list or an entity variable holds is often left over from another branch.
            let value = blackboard.get(variable);
            if value.entity().is_none() && tree.variables[variable.0 as usize].capacity.is_none() {
                self.add(Cue::new(Family::Variable, tree.variable_name(variable)), value);
            }
        }
        self.add(Measure::Held.cue(), Value::Flag(occasion.held));
        self.add(Measure::AfterSuppress.cue(), Value::Flag(earlier.suppressed));
        self.add(Measure::AfterIgnore.cue(), Value::Flag(earlier.ignored));
        self.add(Measure::AfterFilter.cue(), Value::Flag(earlier.deactivated_filter));
    }

    /// Gives the entity's kind, unless it is gone.
    fn observe_target(
        &mut self,
        occasion: &Occasion<'_>,
        habits: &Habits<'_>,
        id: EntityId,
    ) -> Option<Symbol> {
        let view = occasion.view;
        let entity = view.scene.get(id)?;
        for (name, value) in entity.attributes.iter() {
            self.add(Cue::new(Family::Target, name), value);
        }
        let path = f64::from(view.path_to(Value::Entity(id)));
        self.add(Measure::Kind.cue(), Value::Symbol(entity.kind()));
        self.add(Measure::Path.cue(), Value::Number(path));
        self.add(Measure::LogPath.cue(), Value::Number(libm::log1p(path)));
        let place = Cue { family: Family::Place, name: view.level.map, detail: Detail::Entity(id) };
        self.cues.push((place, 1.0));
        self.observe_notices(occasion, Some(id));
        habits.target_cues(id, &mut self.cues);
        Some(entity.kind())
    }

    /// The designer's expressions: those about `it` if there is one, and else the others.
    fn observe_notices(&mut self, occasion: &Occasion<'_>, it: Option<EntityId>) {
        for (name, notice) in &occasion.tree.settings.notices {
            if notice.uses_it() == it.is_some() {
                let it = it.map_or(Value::Nothing, Value::Entity);
                let value = notice.eval(occasion.view, &occasion.blackboard, it);
                self.add(Cue::new(Family::Notice, *name), value);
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
