//! The moments that one network learns from, in episodes, and which of them are held out.

use std::collections::BTreeSet;

use playalike_context::{Behavior, Layout, NetworkPlan};
use playalike_scene::Random;

use super::Observation;

/// A longer stay in a context is cut, so that one long take still has episodes to hold out.
const LONGEST_EPISODE_SECONDS: f64 = 15.0;
/// One group or episode in this many is held out.
const HELD_OUT_ONE_IN: usize = 5;

/// One decision of one life.
#[derive(Clone, Copy)]
pub struct Example<'a> {
    pub life: &'a Observation<'a>,
    pub decision: usize,
}

impl<'a> Example<'a> {
    /// As in play, a life's first frame stands for those before it.
    pub fn frame(self, delay: usize) -> &'a [f32] {
        self.life.frame(self.decision.saturating_sub(delay))
    }

    pub fn code(self, output: usize) -> Option<f32> {
        self.life.codes[output][self.decision]
    }
}

/// One stay of one player in a context.
pub struct Episode<'a> {
    pub examples: Vec<Example<'a>>,
    /// The same moments in the mirrors, as far as they fall in the same context.
    pub reflected: Vec<Example<'a>>,
}

pub fn episodes<'a>(
    behavior: &Behavior,
    plan: &NetworkPlan,
    layout: &Layout,
    lives: &'a [Observation<'a>],
) -> Vec<Episode<'a>> {
    let longest = (LONGEST_EPISODE_SECONDS / behavior.interval.0).ceil() as usize;
    let is_usable = |example: &Example<'_>| {
        example.life.contexts[example.decision] == plan.context
            && plan.outputs.iter().all(|&output| example.code(output).is_some())
    };
    let repeats = |example: &Example<'_>| {
        let before =
            example.decision.checked_sub(1).map(|decision| Example { decision, ..*example });
        before.filter(is_usable).is_some_and(|before| {
            layout.sees_alike(before.frame(0), example.frame(0))
                && plan.outputs.iter().all(|&output| before.code(output) == example.code(output))
        })
    };
    let is_kept =
        |example: &Example<'_>| is_usable(example) && !(plan.is_instant && repeats(example));
    let mut episodes = Vec::new();
    for life in lives {
        let mut start = 0;
        for stay in life.contexts.chunk_by(PartialEq::eq).flat_map(|stay| stay.chunks(longest)) {
            let decisions = start..start + stay.len();
            start = decisions.end;
            let of = |life| {
                decisions.clone().map(move |decision| Example { life, decision }).filter(is_kept)
            };
            let examples: Vec<_> = of(life).collect();
            if !examples.is_empty() {
                episodes.push(Episode {
                    examples,
                    reflected: life.reflections.iter().flat_map(of).collect(),
                });
            }
        }
    }
    episodes
}

/// The episodes to train on, and those held out: whole groups of players where there are enough.
pub fn split<'a>(episodes: Vec<Episode<'a>>, seed: u64) -> (Vec<Episode<'a>>, Vec<Episode<'a>>) {
    let group = |episode: &Episode<'a>| episode.examples[0].life.player.group();
    let groups = Vec::from_iter(episodes.iter().map(group).collect::<BTreeSet<_>>());
    let offset = Random(seed).below(HELD_OUT_ONE_IN.min(episodes.len()));
    let (held_out, training): (Vec<_>, Vec<_>) =
        episodes.into_iter().enumerate().partition(|(index, episode)| {
            let unit = if groups.len() >= HELD_OUT_ONE_IN {
                groups.partition_point(|&known| known < group(episode))
            } else {
                *index
            };
            unit % HELD_OUT_ONE_IN == offset
        });
    [training, held_out].map(|side| side.into_iter().map(|(_, episode)| episode).collect()).into()
}
