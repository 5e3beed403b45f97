//! A context's networks.

use playalike_scene::CompactSort;
use playalike_tree::Preset;

use super::Compiler;
use super::file::{File, Network, Text};
use super::reader::Spanned;
use crate::{Behavior, ContextId, Encoding, FOLDS, Layout, NetworkPlan};

const USUAL_HIDDEN_UNITS: usize = 48;
const MAX_HIDDEN_UNITS: usize = 512;
const MAX_HIDDEN_LAYERS: usize = 3;
const LONGEST_DELAY: usize = 256;
/// Of a pattern, with a full delay line, and of the scores.
const MAX_WIDTH: usize = 8192;
const MAX_WEIGHTS: usize = 10_000_000;

impl Compiler<'_> {
    /// For each context, its own networks and then those that it shares.
    pub(super) fn networks(&mut self, file: &File) -> Vec<Vec<usize>> {
        let mut named: Vec<(&str, Option<usize>)> = Vec::new();
        let mut lists = vec![Vec::new(); file.context.len()];
        for ((id, context), list) in (0..).map(ContextId).zip(&file.context).zip(&mut lists) {
            for written in &context.network {
                let network = self.network(id, written);
                self.enlist(network, list, self.line(written));
                let Some(name) = &written.get_ref().name else { continue };
                if named.iter().any(|(known, _)| known == name.get_ref()) {
                    let cause = format!("another network is already named `{}`", name.get_ref());
                    self.refuse(self.line(name), cause);
                }
                named.push((name.get_ref(), network));
            }
        }
        for (context, list) in file.context.iter().zip(&mut lists) {
            for (name, line) in
                Vec::from_iter(context.shares.iter().map(|name| (name.get_ref(), self.line(name))))
            {
                if self.count_names(1, line).is_none() {
                    break;
                }
                match named.iter().find(|(known, _)| known == name) {
                    Some(&(_, network)) => self.enlist(network, list, line),
                    None => {
                        let problem =
                            self.problem(line, format!("no network has the `name` `{name}`"));
                        self.problems
                            .push(problem.suggest(name, named.iter().map(|&(known, _)| known)));
                    }
                }
            }
        }
        lists
    }

    fn enlist(&mut self, network: Option<usize>, list: &mut Vec<usize>, line: usize) {
        let Some(network) = network else { return };
        let Behavior { networks, outputs, .. } = &self.behavior;
        let mut taken = list.iter().flat_map(|&other| &networks[other].outputs);
        match taken.find(|output| networks[network].outputs.contains(output)) {
            Some(&output) => self.refuse(
                line,
                format!("another network of this context already sets `{}`", outputs[output].name),
            ),
            None => list.push(network),
        }
    }

    fn network(&mut self, context: ContextId, written: &Spanned<Network>) -> Option<usize> {
        let (line, network) = (self.line(written), written.get_ref());
        let (inputs, outputs) =
            (self.inputs_named(&network.inputs), self.outputs_named(&network.outputs));
        let delayed =
            network.delayed.as_ref().map_or(inputs.clone(), |it| self.inputs_named(it.get_ref()));
        let mut delays =
            network.delays.as_ref().map_or(Vec::new(), |delays| delays.get_ref().clone());
        delays.retain(|&delay| delay > 0);
        delays.compact_sort();
        delays.dedup();
        let hidden =
            network.hidden.as_ref().map_or(vec![USUAL_HIDDEN_UNITS], |it| it.get_ref().clone());
        let (inputs, outputs) = (inputs?, outputs?);
        let delayed = delayed.map(|list| if delays.is_empty() { Vec::new() } else { list })?;
        let plan = NetworkPlan {
            context,
            line,
            inputs,
            delayed,
            delays,
            outputs,
            hidden,
            learns_when: network.learns_when.as_ref().and_then(|name| self.number_named(name)),
            is_instant: network.instant,
            is_ensemble: network.ensemble,
            is_minibatch: network.minibatch,
        };
        if let Some(cause) = self.fault_in(&plan, network) {
            return self.fail(line, cause);
        }
        plan.inputs
            .iter()
            .chain(&plan.delayed)
            .chain(&plan.learns_when)
            .for_each(|&input| self.give_columns(input));
        let widest = Layout::new(&self.behavior, &plan, Preset::Paper, 0);
        if widest.width.max(widest.scores()) > MAX_WIDTH {
            let cause = format!(
                "with a full delay line, this network is over the limit of {MAX_WIDTH} inputs or outputs"
            );
            return self.fail(line, cause);
        }
        let widths = [&[widest.width], &plan.hidden[..], &[widest.scores()]].concat();
        // An ensemble is stored as one network, whose layers are that many times as wide.
        self.weights += if plan.is_ensemble { FOLDS * FOLDS } else { 1 }
            * widths.windows(2).map(|pair| (pair[0] + 1) * pair[1]).sum::<usize>();
        if self.weights > MAX_WEIGHTS {
            let cause =
                format!("with full delay lines, the networks have over {MAX_WEIGHTS} weights");
            return self.fail(line, cause);
        }
        let index = self.behavior.networks.len();
        self.behavior.networks.push(plan);
        network
            .tracker
            .iter()
            .for_each(|tracker| _ = self.tracker(index, tracker, network.learns_when.as_ref()));
        Some(index)
    }

    pub(super) fn number_named(&mut self, name: &Text) -> Option<usize> {
        let index = self.input_named(name.get_ref(), self.line(name))?;
        let input = &self.behavior.inputs[index];
        if matches!(input.encoding, Encoding::Number | Encoding::Flag) && input.turns.is_none() {
            return Some(index);
        }
        self.fail(self.line(name), "this input must be a plain number or a Boolean")
    }

    /// Makes room for an input in the frame, if it has none yet.
    pub(super) fn give_columns(&mut self, index: usize) {
        let (input, width) = (&mut self.behavior.inputs[index], &mut self.behavior.frame_width);
        if input.columns.is_empty() {
            input.columns = *width..*width + input.turns.unwrap_or(input.encoding.width());
            *width = input.columns.end;
        }
    }

    fn fault_in(&self, plan: &NetworkPlan, written: &Network) -> Option<String> {
        let behavior = &self.behavior;
        let has_control =
            plan.outputs.iter().any(|&output| behavior.outputs[output].label.is_none());
        Some(if plan.inputs.is_empty() || plan.outputs.is_empty() {
            "a network needs at least one input and one output".into()
        } else if has_control && behavior.decides(plan) {
            "a network sets controls or decisions, and not both; declare two".into()
        } else if plan.delays.last().is_some_and(|&last| last > LONGEST_DELAY) {
            format!("a delay counts decisions, and may be at most {LONGEST_DELAY}")
        } else if plan.delays.is_empty() && written.delayed.is_some() {
            "`delayed` needs `delays`, such as [1, 2, 4]".into()
        } else if plan.is_instant && !plan.delays.is_empty() {
            "an instant network sees the present alone, and has no `delays`".into()
        } else if plan.hidden.len() > MAX_HIDDEN_LAYERS
            || plan.hidden.iter().any(|units| !(1..=MAX_HIDDEN_UNITS).contains(units))
        {
            format!(
                "`hidden` lists at most {MAX_HIDDEN_LAYERS} layers, of 1 to {MAX_HIDDEN_UNITS} units each"
            )
        } else {
            return None;
        })
    }

    /// Each once, with sets written out.
    fn inputs_named(&mut self, names: &[Text]) -> Option<Vec<usize>> {
        let members = |name: &Text| match self
            .sets
            .iter()
            .position(|(set, _)| set.as_str() == name.get_ref())
        {
            Some(set) => self
                .count_names(self.sets[set].1.len(), self.line(name))
                .map(|()| self.sets[set].1.clone()),
            None => Some(vec![self.input_named(name.get_ref(), self.line(name))?]),
        };
        distinct(names.iter().map(members).collect())
    }

    fn outputs_named(&mut self, names: &[Text]) -> Option<Vec<usize>> {
        let output = |name: &Text| {
            self.count_names(1, self.line(name))?;
            let known = || self.behavior.outputs.iter().map(|output| output.name.as_str());
            if let Some(index) = known().position(|known| known == name.get_ref()) {
                return Some(vec![index]);
            }
            let cause =
                format!("`{}` is not declared under [controls] or [decisions]", name.get_ref());
            let problem = self.problem(self.line(name), cause).suggest(name.get_ref(), known());
            self.report(problem)
        };
        distinct(names.iter().map(output).collect())
    }
}

fn distinct(lists: Vec<Option<Vec<usize>>>) -> Option<Vec<usize>> {
    let all = lists.into_iter().collect::<Option<Vec<_>>>()?.concat();
    let mut seen = Vec::new();
    for index in all {
        if !seen.contains(&index) {
            seen.push(index);
        }
    }
    Some(seen)
}
