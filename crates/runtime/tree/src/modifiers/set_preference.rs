//! SetPreference: deactivates a Filter, or makes a SetFromList take another entity.

use playalike_scene::{EntityId, Random};

use super::decision::WAS_REJECTED;
use super::{Answer, Candidate, Form, ModifierDecider, SiteId};
use crate::Kind;
use crate::tick::Pass;

impl<M: ModifierDecider> Pass<'_, M> {
    /// Whether the Filter whose verdicts are in the candidates must let them all through.
    pub(crate) fn deactivates_filter(&mut self, site: SiteId) -> bool {
        let tree = self.tree;
        if let Some(Kind::SetFromList { lowest, .. }) =
            tree.site(site).partner().map(|choice| tree.kind(choice))
        {
            self.rank(lowest.as_deref());
            let chosen = self.choose(site);
            let candidates = &mut self.scratch.candidates;
            for index in 0..candidates.len() {
                while let place = usize::from(candidates[index].place)
                    && place != index
                {
                    candidates.swap(index, place);
                }
            }
            return chosen.is_some_and(|chosen| !chosen.is_accepted);
        }
        if self.scratch.candidates.iter().all(|candidate| candidate.is_accepted) {
            return false;
        }
        let is_off =
            self.decision(site).is_some_and(|decision| decision.answer == Answer::Intervene);
        is_off || self.decide(site, self.on_offer(), None).answer == Answer::Intervene
    }

    /// What the SetFromList whose candidates are ranked takes in place of the first.
    pub(crate) fn preferred(&mut self, site: SiteId) -> Option<EntityId> {
        if self.tree.site(site).form == Form::Choice {
            return self.choose(site).map(|chosen| chosen.entity);
        }
        // The Filter before it has decided already.
        self.chosen(self.decision(site)?.answer).map(|chosen| chosen.entity)
    }

    fn choose(&mut self, site: SiteId) -> Option<Candidate> {
        if let [] | [Candidate { is_accepted: true, .. }] = self.scratch.candidates[..] {
            self.forget(site);
            return None;
        }
        // A preference holds until its entity is gone or newly rejected. Leaving the choice to the
        // tree holds until the offer changes.
        let on_offer = self.on_offer();
        if let Some(decision) = self.decision(site) {
            let was_accepted = decision.situation != WAS_REJECTED;
            match self.chosen(decision.answer) {
                Some(chosen) if chosen.is_accepted || !was_accepted => return Some(chosen),
                None if decision.answer == Answer::AsWritten && decision.situation == on_offer => {
                    return None;
                }
                _ => {}
            }
        }
        let answer = self.ask(site, None);
        let chosen = self.chosen(answer);
        let verdict =
            |chosen: Candidate| if chosen.is_accepted { !WAS_REJECTED } else { WAS_REJECTED };
        self.remember(site, chosen.map_or(on_offer, verdict), answer);
        chosen
    }

    fn chosen(&self, answer: Answer) -> Option<Candidate> {
        self.scratch.candidates.iter().copied().find(|one| answer == Answer::Choose(one.entity))
    }

    /// A digest that ignores the order, which changes as the agent walks.
    fn on_offer(&self) -> u16 {
        let label = |candidate: &Candidate| {
            u64::from(candidate.entity.0) << 1 | u64::from(candidate.is_accepted)
        };
        let labels = self.scratch.candidates.iter();
        let scrambled = labels.map(|one| Random(label(one)).next_word() as u16);
        scrambled.fold(0, u16::wrapping_add)
    }
}
