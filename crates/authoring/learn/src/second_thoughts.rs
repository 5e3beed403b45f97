//! People change their minds when something happens, such as a partner acting. A step's explanation hides that: it has the
//! player know at the start what they would do in the end. Agents who chose so, and kept to it,
//! would keep doing what their partner has just done. So the rest of each step is explained again
//! from each moment that the tree's `Reconsider` marks, and the modifiers learn a second policy from that.

use playalike_scene::recording::Playback;
use playalike_scene::{Problem, View};
use playalike_tree::choice::Policy;
use playalike_tree::modifiers::Form;
use playalike_tree::{Entry, Preset, Settings};
use rayon::prelude::*;

use crate::adapt::Adapter;
use crate::replay::{Keeps, replay};
use crate::reservoir::{MOST_SAMPLE_BYTES, Reservoir};
use crate::{Replayed, Step, Trace};

/// With fewer, a modifier keeps to its first policy.
const FEWEST_SAMPLES: usize = 50;

impl Replayed<'_> {
    pub fn fit_second_thoughts(&self, entries: &mut [Entry]) -> Result<(), Problem> {
        let tree = &self.tree;
        if !tree.settings.reconsiders() || self.preset == Preset::Paper {
            return Ok(());
        }
        let adapter = Adapter::new(tree, self.preset, |site| {
            tree.site_at(site.node, site.modifier).is_some()
        });
        let reservoir = Reservoir::new(tree, MOST_SAMPLE_BYTES);
        self.traces.map(|index, trace| {
            let news = news(trace, &tree.settings);
            if !news.is_empty() {
                self.think_again(trace, &news, &adapter, Keeps::Samples(&reservoir, index));
            }
        })?;
        let samples = reservoir.finish();
        let samples = samples.par_iter().zip(&self.by_site);
        entries.par_iter_mut().zip(samples).with_max_len(1).for_each(|(entry, (second, first))| {
            if second.kept.len() >= FEWEST_SAMPLES
                && !matches!(entry.form, Form::Pause | Form::Rate)
            {
                // They are few, and only those in which something happened. The first thoughts steady them.
                let both = Vec::from_iter(second.kept.iter().chain(&first.kept));
                let leanings = entry.policy.leanings.clone();
                entry.on_second_thought =
                    Some(Policy { leanings, ..self.policy(entry.form, &both) });
            }
        });
        Ok(())
    }

    fn think_again(
        &self,
        trace: &Trace<'_>,
        news: &[[usize; 2]],
        adapter: &Adapter,
        keeps: Keeps<'_>,
    ) {
        let mut habits_by_step = Vec::new();
        replay(&self.tree, trace, &adapter.adapt(trace), Keeps::Habits, |_, habits| {
            let has_news = news.binary_search_by_key(&habits_by_step.len(), |it| it[0]).is_ok();
            habits_by_step.push(if has_news { habits.0.to_vec() } else { Vec::new() })
        });
        let rest = |&[step, tick]: &[usize; 2]| {
            let (step, ticks) = (trace.steps[step], &trace.recording.ticks);
            let first_tick = tick.min(step.action_tick);
            let start = ticks[first_tick].time;
            let due =
                ((ticks[step.action_tick].time - start).0 / trace.interval.0).round() as usize;
            Step { is_second_thought: true, follows_failure: false, first_tick, start, due, ..step }
        };
        let rests = Trace { steps: news.iter().map(rest).collect(), ..trace.clone() };
        let mut habits_then = news.iter().map(|&[step, _]| &habits_by_step[step]);
        replay(&self.tree, &rests, &adapter.adapt(&rests), keeps, |_, habits| {
            habits_then.next().into_iter().for_each(|then| habits.0.copy_from_slice(then));
        });
    }
}

/// The steps and ticks in which an agent would have had its tree choose again.
fn news(trace: &Trace<'_>, settings: &Settings) -> Vec<[usize; 2]> {
    let (mut playback, mut news) = (Playback::new(&trace.recording.ticks), Vec::new());
    for (index, step) in trace.steps.iter().enumerate() {
        let mut before = None;
        for tick in step.first_tick..=step.action_tick {
            let view = View::of(trace.player.entity, &trace.level, playback.settle(tick));
            let now = view.map(|view| settings.watched(&view));
            news.extend(before.zip(now).filter(|(old, new)| old != new).map(|_| [index, tick]));
            before = now;
        }
    }
    news
}
