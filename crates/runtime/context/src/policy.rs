//! From the delay line to a network's pattern, and from its scores to outputs.

use std::ops::Range;

use playalike_net::{Activations, Head, Kernels, Network, Reading, Scaling, Shape};
use playalike_scene::CompactSort;
use playalike_tree::Preset;

use crate::{Behavior, NetworkPlan};

/// What a preset makes of a declared network.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The pattern, as stretches of frames: each a delay, and columns.
    taps: Vec<(usize, Range<usize>)>,
    pub delays: Vec<usize>,
    /// The column that is 0 at moments that it does not learn from.
    pub learns_when: Option<usize>,
    /// With the persona, which comes last.
    pub width: usize,
    /// One for each output.
    pub heads: Vec<Head>,
}

impl Layout {
    /// A persona has so many `traits`.
    pub fn new(behavior: &Behavior, plan: &NetworkPlan, preset: Preset, traits: usize) -> Self {
        let (delays, reading): (Vec<usize>, _) = match preset {
            Preset::Default => (plan.delays.clone(), Reading::Sampled),
            Preset::Paper => {
                ((1..=plan.delays.last().map_or(0, |&last| last)).collect(), Reading::Thresholded)
            }
        };
        let now = plan.inputs.iter().map(|&input| (0, input));
        let past =
            delays.iter().flat_map(|&delay| plan.delayed.iter().map(move |&input| (delay, input)));
        let mut taps: Vec<(usize, Range<usize>)> = Vec::new();
        for (delay, input) in now.chain(past) {
            let columns = behavior.inputs[input].columns.clone();
            match taps.last_mut() {
                Some((known, last)) if (*known, last.end) == (delay, columns.start) => {
                    last.end = columns.end
                }
                _ => taps.push((delay, columns)),
            }
        }
        let head = |&output: &usize| match (behavior.outputs[output].shape(), preset) {
            (Shape::UnsteadyAxis, Preset::Paper) => Head { shape: Shape::Axis, reading },
            (shape, _) => Head { shape, reading },
        };
        let width = taps.iter().map(|(_, columns)| columns.len()).sum::<usize>() + traits;
        let learns_when = plan.learns_when.filter(|_| preset == Preset::Default);
        let learns_when = learns_when.map(|input| behavior.inputs[input].columns.start);
        Self { taps, delays, learns_when, width, heads: plan.outputs.iter().map(head).collect() }
    }

    /// How many scores the network has.
    pub fn scores(&self) -> usize {
        self.heads.iter().map(|head| head.width()).sum()
    }

    /// Each head, with the columns of its scores and targets.
    pub fn spans(&self) -> impl Iterator<Item = (Head, Range<usize>)> + '_ {
        self.heads.iter().scan(0, |end, &head| {
            *end += head.width();
            Some((head, *end - head.width()..*end))
        })
    }

    /// The columns of one output's scores, if the network has it.
    pub fn span_of(&self, plan: &NetworkPlan, output: usize) -> Option<Range<usize>> {
        self.spans().zip(&plan.outputs).find(|&(_, &it)| it == output).map(|((_, span), _)| span)
    }

    /// Fills `pattern`, given the frame at each delay. An empty persona is the average player's.
    pub fn gather<'a>(
        &self,
        frame: impl Fn(usize) -> &'a [f32],
        persona: &[f32],
        pattern: &mut [f32],
    ) {
        let mut start = 0;
        for (delay, columns) in &self.taps {
            pattern[start..][..columns.len()].copy_from_slice(&frame(*delay)[columns.clone()]);
            start += columns.len();
        }
        for (index, cell) in pattern[start..].iter_mut().enumerate() {
            *cell = persona.get(index).copied().unwrap_or(0.0);
        }
    }

    /// Whether a network without delays sees the same in both frames.
    pub fn sees_alike(&self, first: &[f32], second: &[f32]) -> bool {
        self.taps.iter().all(|(_, columns)| first[columns.clone()] == second[columns.clone()])
    }
}

impl Behavior {
    /// A checksum of all that gives a network's weights their meaning.
    pub fn checksum_of(&self, plan: &NetworkPlan, layout: &Layout) -> u32 {
        let mut read = [&plan.inputs[..], &plan.delayed].concat();
        for tracker in
            self.trackers.iter().filter(|it| std::ptr::eq(&self.networks[it.network], plan))
        {
            read.extend_from_slice(&tracker.inputs);
        }
        let inputs = || read.iter().map(|&input| &self.inputs[input]);
        let outputs = plan.outputs.iter().map(|&output| &self.outputs[output]);
        let reads =
            |variable| inputs().any(|input| input.formula.uses.variables.contains(&variable));
        let values = self.values.iter().filter(|named| reads(named.variable));
        let mut values: Vec<&str> = values.map(|named| &*named.definition).collect();
        values.compact_sort();
        values.dedup();
        let delays: Vec<String> = layout.delays.iter().map(usize::to_string).collect();
        let hidden: Vec<String> = plan.hidden.iter().map(usize::to_string).collect();
        let (interval, count) = (self.interval.0, plan.inputs.len());
        let (delays, hidden) = (delays.join(","), hidden.join(","));
        let shape = format!("{interval:.6} {count} {} {delays} {hidden}", plan.is_instant);
        let lines = inputs()
            .map(|input| &*input.definition)
            .chain(outputs.map(|output| &*output.definition));
        playalike_scene::CRC32.checksum(
            lines.chain(values).chain([&*shape]).collect::<Vec<_>>().join("\n").as_bytes(),
        )
    }
}

/// What was learned for one network.
#[derive(Clone, Debug)]
pub struct Policy {
    /// With the scaling of its inputs. There is none if it was not worth keeping.
    pub network: Option<(Scaling, Network)>,
    /// The best scores that ignore the inputs.
    pub constant: Vec<f32>,
    /// Of the targets. Only the axes are scaled.
    pub targets: Scaling,
}

/// Working memory that any number of agents on one thread can share.
#[derive(Debug, Default)]
pub struct Workspace {
    pattern: Vec<f32>,
    activations: Activations,
    scores: Vec<f32>,
}

impl Policy {
    pub fn scores<'a, 'f>(
        &self,
        layout: &Layout,
        frame: impl Fn(usize) -> &'f [f32],
        persona: &[f32],
        Workspace { pattern, activations, scores }: &'a mut Workspace,
    ) -> &'a mut [f32] {
        scores.clear();
        scores.extend_from_slice(self.network.as_ref().map_or(
            &self.constant,
            |(scaling, network)| {
                pattern.resize(layout.width, 0.0);
                layout.gather(frame, persona, pattern);
                scaling.apply(pattern);
                network.infer(Kernels::fastest(), pattern, activations)
            },
        ));
        scores
    }

    /// Writes the targets for one output's code into `span` of a row.
    pub fn write_targets(&self, head: Head, span: Range<usize>, code: f32, row: &mut [f32]) {
        let code = if head.shape.is_axis() { self.targets.scaled(span.start, code) } else { code };
        head.write_targets(code, &mut row[span]);
    }

    /// One output's code: the likeliest or, given a draw from 0 to 1, the one to play.
    pub fn code(&self, head: Head, span: Range<usize>, scores: &[f32], draw: Option<f32>) -> f32 {
        match (head.shape.is_axis(), draw) {
            (true, _) => self.targets.restored(
                span.start,
                head.position(&scores[span.clone()], &self.constant[span], draw),
            ),
            (_, Some(unit)) => head.pick(&scores[span], unit) as f32,
            (_, None) => head.likeliest(&scores[span]) as f32,
        }
    }
}
