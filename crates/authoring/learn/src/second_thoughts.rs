//! People change their minds when something happens, such as a partner acting. A step's explanation hides that: it has the
//! player know at the start what they would do in the end. Agents who chose so, and kept to it,
//! would keep doing what their partner has just done. So the rest of each step is explained again
//! from each moment that the tree's `Reconsider` marks, and the modifiers learn a second policy from that.

use playalike_scene::recording::Playback;
use playalike_scene::{Random, View};
use playalike_tree::choice::{Habits, Policy};
use playalike_tree::modifiers::Form;
use playalike_tree::{Preset, Settings, Tree};

use crate::adapt::Adapter;
use crate::replay::{Keeps, replay};
use crate::reservoir::{MOST_SAMPLE_BYTES, Reservoir};
use crate::{Replayed, SiteSamples, Step, Trace, Traces};

/// With fewer, a modifier keeps to its first policy.
const FEWEST_SAMPLES: usize = 50;
/// Of more play, a random share of the traces is used. So many actions fill the room for samples.
const MOST_ACTIONS: f64 = 50_000.0;

pub struct SecondThoughts<'a> {
    tree: &'a Tree,
    adapter: Adapter,
    reservoir: Reservoir,
    /// Of the traces.
    share: f64,
}

/// The moments of one trace at which an agent would have chosen again.
pub struct News {
    /// Each a step and a tick.
    moments: Vec<[usize; 2]>,
    /// As they were before each moment's step, as far as the replay has come.
    habits: Vec<Vec<u8>>,
    steps_begun: usize,
}

impl News {
    pub fn before_step(&mut self, habits: &Habits<'_>) {
        let own =
            self.moments[self.habits.len()..].iter().take_while(|it| it[0] == self.steps_begun);
        self.habits.extend(own.map(|_| habits.0.to_vec()));
        self.steps_begun += 1;
    }
}

impl<'a> SecondThoughts<'a> {
    /// None if the tree's agents have none.
    pub fn new(tree: &'a Tree, preset: Preset, traces: &Traces<'_>) -> Option<Self> {
        let actions: usize = traces.infos().iter().map(|info| info.actions).sum();
        (tree.settings.reconsiders() && preset != Preset::Paper).then(|| Self {
            tree,
            adapter: Adapter::new(tree, preset, |site| {
                tree.site_at(site.node, site.modifier).is_some()
            }),
            reservoir: Reservoir::new(tree, MOST_SAMPLE_BYTES),
            share: MOST_ACTIONS / actions as f64,
        })
    }

    pub fn news_in(&self, index: usize, trace: &Trace<'_>) -> News {
        let is_used = Random(index as u64).unit() < self.share;
        let moments = if is_used { news(trace, &self.tree.settings) } else { Vec::new() };
        News { moments, habits: Vec::new(), steps_begun: 0 }
    }

    pub fn sample(&self, index: usize, trace: &Trace<'_>, news: News) {
        if news.moments.is_empty() {
            return;
        }
        let rest = |&[step, tick]: &[usize; 2]| {
            let (step, ticks) = (trace.steps[step], &trace.recording.ticks);
            let first_tick = tick.min(step.action_tick);
            let start = ticks[first_tick].time;
            let due =
                ((ticks[step.action_tick].time - start).0 / trace.interval.0).round() as usize;
            Step { is_second_thought: true, follows_failure: false, first_tick, start, due, ..step }
        };
        let rests = Trace { steps: news.moments.iter().map(rest).collect(), ..trace.clone() };
        let (keeps, mut habits_then) = (Keeps::Samples(&self.reservoir, index), news.habits.iter());
        replay(self.tree, &rests, &self.adapter.adapt(&rests), keeps, |_, habits| {
            habits_then.next().into_iter().for_each(|then| habits.0.copy_from_slice(then));
        });
    }

    pub fn finish(self) -> Vec<SiteSamples> {
        self.reservoir.finish()
    }
}

impl Replayed<'_> {
    /// The site's policy for choosing again, if it is to have one.
    pub(crate) fn second_policy(&self, site: usize, form: Form) -> Option<Policy> {
        let second = &self.second_thoughts.get(site)?.kept;
        // They are few, and only those in which something happened. The first thoughts steady them.
        (second.len() >= FEWEST_SAMPLES && !matches!(form, Form::Pause | Form::Rate)).then(|| {
            self.policy(form, &Vec::from_iter(second.iter().chain(&self.by_site[site].kept)))
        })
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
