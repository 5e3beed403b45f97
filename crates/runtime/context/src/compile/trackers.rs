//! Each `[[context.network.tracker]]`.

use super::Compiler;
use super::file::{Text, Tracker};
use super::values::last_name;
use crate::tracker::{LONGEST_REACTION, slot};
use crate::{TrackerColumns, TrackerPlan};

const MOST_OFFSETS: usize = 8;

impl Compiler<'_> {
    pub(super) fn tracker(
        &mut self,
        network: usize,
        written: &Tracker,
        usual_moments: Option<&Text>,
    ) -> Option<()> {
        let (behavior, line) = (&self.behavior, self.line(&written.output));
        let (plan, name) = (&behavior.networks[network], written.output.get_ref());
        let output_name = |&output: &usize| behavior.outputs[output].name.as_str();
        let Some(output) = plan.outputs.iter().copied().find(|it| output_name(it) == name) else {
            let problem = self.problem(line, format!("its network has no output `{name}`"));
            return self.report(problem.suggest(name, plan.outputs.iter().map(output_name)));
        };
        let (gain, delay) = (written.gain.unwrap_or(0.0), written.delay.unwrap_or(0.0));
        let faults = [
            (!behavior.outputs[output].shape().is_axis(), "can only work an axis"),
            (plan.is_instant, "cannot belong to an instant network"),
            (
                behavior.trackers.iter().any(|it| (it.network, it.output) == (network, output)),
                "is the second for that axis",
            ),
            (
                !(0.0..=1.0 / behavior.interval.0).contains(&gain),
                "needs a `gain` from 0 to 1 / `decision_interval`",
            ),
            (!(0.0..=LONGEST_REACTION.into()).contains(&delay), "needs a `delay` from 0 to 0.5"),
            (written.delay.is_some() && written.gain.is_none(), "has a `delay`, but no `gain`"),
            (written.offsets.len() > MOST_OFFSETS, "has over 8 `offsets`"),
        ];
        if let Some((_, fault)) = faults.iter().find(|(holds, _)| *holds) {
            return self.fail(line, format!("the tracker for `{name}` {fault}"));
        }
        let mut inputs = vec![self.input_named(last_name(name).as_str(), line)?];
        let learns_when = written.learns_when.as_ref().or(usual_moments).unwrap_or(&written.when);
        let offsets = written.offsets.iter().chain(&written.own_motion);
        for name in [&written.when, &written.error, learns_when].into_iter().chain(offsets) {
            inputs.push(self.number_named(name)?);
        }
        let mut columns = Vec::new();
        for &input in &inputs {
            self.give_columns(input);
            columns.push(self.behavior.inputs[input].columns.start);
        }
        let offsets = columns.split_off(4);
        let mut row = vec![0.0; slot::OFFSETS + offsets.len()];
        (row[slot::GAIN], row[slot::DELAY], row[slot::FASTEST]) =
            (gain as f32, delay as f32, f32::MAX);
        self.behavior.trackers.push(TrackerPlan {
            network,
            output,
            line,
            columns: TrackerColumns {
                last: columns[0],
                when: columns[1],
                error: columns[2],
                offsets,
                delayed_offsets: written.offsets.len(),
            },
            learns_when: columns[3],
            inputs,
            written: written.gain.map(|_| row),
        });
        Some(())
    }
}
