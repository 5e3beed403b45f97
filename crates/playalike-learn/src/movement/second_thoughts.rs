//! People change their minds when a partner acts. A step's explanation hides that: it has the
//! player know at the start what they would do in the end. Agents who chose so, and kept to it,
//! would keep doing what their partner has just done. So the rest of each step is explained again
//! from each such moment, and the modifiers learn a second policy from that.

use playalike_tree::Entry;
use playalike_tree::choice::Policy;
use playalike_tree::modifiers::Form;
use rayon::prelude::*;

use super::keys::Beat;
use crate::adapt::Adapter;
use crate::replay::{Keeps, replay};
use crate::{Replayed, Sample, Step, Trace};

/// With fewer, a modifier keeps to its first policy.
const FEWEST_SAMPLES: usize = 50;

impl Replayed<'_> {
    /// `news` has the moments of each trace.
    pub(super) fn fit_second_thoughts(&self, news: &[&[Beat]], entries: &mut [Entry]) {
        let tree = &self.tree;
        let adapter = Adapter::new(tree, self.preset, |site| {
            tree.site_at(site.node, site.modifier).is_some()
        });
        let of_trace =
            self.traces.par_iter().zip(news).with_max_len(1).filter(|(_, news)| !news.is_empty());
        let samples: Vec<Vec<Sample>> =
            of_trace.map(|((trace, _), news)| self.samples_from(trace, news, &adapter)).collect();
        let sites: Vec<_> = tree.sites().collect();
        entries.par_iter_mut().zip(sites).with_max_len(1).for_each(|(entry, (id, site))| {
            let mut own: Vec<&Sample> =
                samples.iter().flatten().filter(|sample| sample.site == id).collect();
            if own.len() >= FEWEST_SAMPLES && !matches!(site.form, Form::Pause | Form::Rate) {
                // They are few, and only those in which something happened. The first thoughts steady them.
                let first = self.traces.iter().flat_map(|(_, result)| &result.samples);
                own.extend(first.filter(|sample| sample.site == id));
                let leanings = entry.policy.leanings.clone();
                entry.on_second_thought = Some(Policy { leanings, ..self.policy(site.form, &own) });
            }
        });
    }

    fn samples_from(&self, trace: &Trace<'_>, news: &[Beat], adapter: &Adapter) -> Vec<Sample> {
        let mut habits_by_step = Vec::new();
        replay(&self.tree, trace, &adapter.adapt(trace), Keeps::Habits, |_, habits| {
            habits_by_step.push(habits.0.to_vec())
        });
        let rest = |beat: &Beat| {
            let (step, ticks) = (trace.steps[beat.step], &trace.recording.ticks);
            let (first_tick, start) =
                (beat.tick.min(step.action_tick), ticks[beat.tick.min(step.action_tick)].time);
            let due =
                ((ticks[step.action_tick].time - start).0 / trace.interval.0).round() as usize;
            Step { is_second_thought: true, follows_failure: false, first_tick, start, due, ..step }
        };
        let rests = Trace { steps: news.iter().map(rest).collect(), ..trace.clone() };
        let mut habits_then = news.iter().map(|beat| &habits_by_step[beat.step]);
        let result =
            replay(&self.tree, &rests, &adapter.adapt(&rests), Keeps::Cues, |_, habits| {
                habits_then.next().into_iter().for_each(|then| habits.0.copy_from_slice(then));
            });
        result.samples
    }
}
