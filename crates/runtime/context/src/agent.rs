//! The paper's performance module: networks alone, a network that decides for a script, or a
//! script alone, as the context in control has it.

use std::cell::Cell;

use playalike_scene::expr::Variables;
use playalike_scene::{Random, Seconds, Symbol, Value};
use playalike_tree::modifiers::AsWritten;
use playalike_tree::{Input, Intent, NodeId, Outcome, Scratch, StateCodec, Status};

use crate::moment::{Run, Sampling};
use crate::steering::ACT;
use crate::{ContextChange, ContextId, Model, Moment, Observer, ScriptRef, Steering};

/// A frame that comes this share of an interval early still counts as on time.
const SLACK: f64 = 0.25;
/// Decisions that one long frame may count for.
const MOST_MISSED: f64 = 256.0;

impl Sampling {
    fn apply(self, scores: &mut [f32]) {
        if self.slowness != 1.0 {
            scores[ACT] -= libm::log(self.slowness) as f32;
        }
        Steering::sharpen(scores, self.sharpness);
    }
}

/// One agent's state. To snapshot it is to clone it.
#[derive(Clone, Debug)]
pub struct Agent {
    pub(crate) observer: Observer,
    pub(crate) random: Random,
    /// The place of its persona among the model's, from 0 to 1.
    persona: f64,
    /// Seconds until the next decision.
    due_in: f64,
    pub(crate) has_just_decided: bool,
    /// What networks have set each control to, and each output of steering.
    pub(crate) controls: Box<[Option<Value>]>,
    /// For each network, whether its inputs have stayed the same since it last ran in this visit.
    is_up_to_date: Box<[bool]>,
    /// Each tracker's noise.
    tremors: Box<[f32]>,
    script: Option<ScriptRef>,
    /// Whether the script has run since it started or last finished.
    is_script_running: bool,
    /// Each tree's memory.
    memories: Box<[Box<[u8]>]>,
}

impl Agent {
    pub fn new(model: &Model, seed: u64) -> Self {
        let behavior = &model.behavior;
        let memories =
            behavior.scripts.iter().map(|script| script.tree.new_memory().into()).collect();
        Self {
            observer: Observer::new(behavior),
            random: Random(seed),
            persona: Random(seed).fork(0).unit(),
            due_in: 0.0,
            has_just_decided: false,
            controls: vec![None; behavior.pressed().len()].into(),
            is_up_to_date: vec![false; behavior.networks.len()].into(),
            tremors: vec![0.0; behavior.trackers.len()].into(),
            script: None,
            is_script_running: false,
            memories,
        }
    }

    /// A new agent whose persona played in a group with this one's, if any did.
    pub fn partner(&self, model: &Model, seed: u64) -> Self {
        let (mut partner, own) = (Self::new(model, seed), self.player(model));
        let party = own.and_then(|own| model.parties.get(own));
        let others = || {
            let all = model.parties.iter().enumerate();
            all.filter(|&(player, it)| Some(it) == party && Some(player) != own)
        };
        if let Some((player, _)) =
            others().nth((partner.persona * others().count() as f64) as usize)
        {
            partner.persona = (player as f64 + 0.5) / model.players.len() as f64;
        }
        partner
    }

    /// Saves its state, or restores it to a new agent.
    pub fn transfer(&mut self, model: &Model, codec: &mut StateCodec<'_>) {
        self.observer.transfer(&model.behavior, codec);
        codec.number(&mut self.random.0);
        if !model.players.is_empty() {
            codec.number(&mut self.persona);
        }
        codec.number(&mut self.due_in);
        self.controls
            .iter_mut()
            .for_each(|control| codec.option(control, Value::Nothing, StateCodec::value));
        self.is_up_to_date.iter_mut().for_each(|flag| codec.flag(flag));
        self.tremors.iter_mut().for_each(|tremor| codec.number(tremor));
        codec.flag(&mut self.is_script_running);
        self.script = self.observer.context().and_then(|context| model.script(context));
        for (script, memory) in model.behavior.scripts.iter().zip(&mut self.memories) {
            script.tree.transfer(memory, codec);
        }
    }

    /// Which of the model's players it plays like.
    pub fn player(&self, model: &Model) -> Option<usize> {
        let cast = model.tuning.cast.as_deref();
        let drawn = (self.persona * cast.map_or(model.players.len(), <[_]>::len) as f64) as usize;
        cast.map_or(Some(drawn), |cast| cast.get(drawn).copied())
            .filter(|&it| it < model.players.len())
    }

    /// Decides if a decision is due, and runs the script, if there is one, on every tick.
    pub fn tick(&mut self, model: &Model, input: Input<'_>) -> Intent {
        Moment::lend(1, |moments| {
            moments[0].clear();
            self.begin(model, input, &mut moments[0]);
            model.infer(moments);
            self.finish(model, input, &mut moments[0])
        })
    }

    /// The part of a tick before its networks infer. The moment must be clear.
    pub fn begin(&mut self, model: &Model, input: Input<'_>, moment: &mut Moment) {
        moment.sampling.player = self.player(model);
        self.observe(model, input, moment);
    }

    /// The part after that.
    pub fn finish(&mut self, model: &Model, mut input: Input<'_>, moment: &mut Moment) -> Intent {
        if let Some(context) = self.observer.context().filter(|_| self.has_just_decided) {
            if self.observer.changes().next().is_some() {
                input.outcome = Outcome::Done;
            }
            self.draw_outputs(model, context, moment);
        }
        self.run_script(model, input)
    }

    /// Whether a tick after so long would decide.
    pub(crate) fn is_due(&self, model: &Model, elapsed: Seconds) -> bool {
        let elapsed = if self.observer.context().is_some() { elapsed.0 } else { 0.0 };
        self.due_in - elapsed <= SLACK * model.behavior.interval.0
    }

    pub(crate) fn observe(&mut self, model: &Model, input: Input<'_>, moment: &mut Moment) {
        if matches!(self.script, Some(ScriptRef::Routine(_))) && input.outcome != Outcome::Running {
            self.is_script_running = false;
        }
        let interval = model.behavior.interval.0;
        self.has_just_decided = self.is_due(model, input.elapsed);
        if self.observer.context().is_some() {
            self.due_in -= input.elapsed.0;
        }
        if self.has_just_decided {
            // A slow frame costs decisions, but timers and delays keep to the game's clock.
            let missed = (SLACK - self.due_in / interval).floor().min(MOST_MISSED);
            self.due_in = (self.due_in + (missed + 1.0) * interval).max(SLACK * interval);
            let (behavior, intervals) = (&*model.behavior, 1 + missed as u32);
            self.observer.observe(
                (behavior, &model.needs),
                (&input.view, moment),
                intervals,
                |_, _, _| (),
            );
            self.observer.recall(behavior, moment);
            if let Some(context) = self.observer.context() {
                if self.observer.changes().next().is_some() {
                    self.hand_over(model, context, input);
                }
                self.list_networks(model, context, moment);
            }
        }
    }

    /// For a tick on which its entity is not in the scene.
    pub fn let_go(&mut self) {
        self.controls.fill(None);
        self.is_up_to_date.fill(false);
        self.has_just_decided = false;
    }

    fn hand_over(&mut self, model: &Model, to: ContextId, input: Input<'_>) {
        if let Some(ScriptRef::Tree(index)) = self.script {
            let (tree, memory) = (&model.behavior.scripts[index].tree, &mut self.memories[index]);
            with_scratch(|scratch| tree.restart(memory, input, scratch));
        }
        (self.script, self.is_script_running) = (model.script(to), false);
        // An instant choice of controls stands if both contexts share its network.
        for (index, plan) in model.behavior.networks.iter().enumerate() {
            self.is_up_to_date[index] &= plan.is_instant
                && !model.behavior.decides(plan)
                && model.running(to).contains(&index);
        }
        for (output, control) in self.controls.iter_mut().enumerate() {
            let stands = |&index: &usize| {
                self.is_up_to_date[index]
                    && model.behavior.networks[index].outputs.contains(&output)
            };
            control.take_if(|_| !model.running(to).iter().any(stands));
        }
        for decision in self.controls.len()..model.behavior.outputs.len() {
            self.observer.set_output(decision, Value::Nothing);
        }
    }

    /// Notes in the moment those that are to run.
    fn list_networks(&mut self, model: &Model, context: ContextId, moment: &mut Moment) {
        for &network in model.running(context) {
            let (plan, layout) = (&model.behavior.networks[network], &model.layouts[network]);
            let is_up_to_date = &mut self.is_up_to_date[network];
            *is_up_to_date &=
                plan.is_instant && layout.sees_alike(moment.frame(0), moment.frame(1));
            // A decision stands while its script is at work, and an instant choice while nothing is new.
            if *is_up_to_date || self.is_script_running && model.behavior.decides(plan) {
                continue;
            }
            *is_up_to_date = true;
            let start = moment.scores.len();
            moment
                .scores
                .extend_from_slice(model.policies[network].as_ref().map_or(&[], |it| &it.constant));
            let (scores, awaits_inference) =
                (start..moment.scores.len(), model.has_weights(network));
            moment.runs.push(Run { network, scores, awaits_inference });
        }
    }

    fn draw_outputs(&mut self, model: &Model, context: ContextId, moment: &mut Moment) {
        let behavior = &model.behavior;
        for &Run { network, ref scores, .. } in &moment.runs {
            let (plan, layout) = (&behavior.networks[network], &model.layouts[network]);
            let scores = model.policies[network].as_ref().map(|policy| {
                let scores = &mut moment.scores[scores.clone()];
                let before = |output| self.observer.last_code(behavior, output);
                model.tuning.apply((behavior, network, layout), &moment.frames, &before, scores);
                if let Some(steering) = &behavior.steering
                    && let Some(span) = layout.span_of(plan, steering.output)
                {
                    moment.sampling.apply(&mut scores[span]);
                }
                (policy, &*scores)
            });
            for (&index, (head, span)) in plan.outputs.iter().zip(layout.spans()) {
                let draw = Some(self.random.unit() as f32);
                let code =
                    scores.map_or(0.0, |(policy, scores)| policy.code(head, span, scores, draw));
                let value = behavior.outputs[index].value(code);
                match self.controls.get_mut(index) {
                    Some(control) => *control = Some(value),
                    None => self.observer.set_output(index, value),
                }
            }
        }
        self.run_trackers(model, context, moment);
        for (index, (control, value)) in behavior.pressed().iter().zip(&self.controls).enumerate() {
            self.observer.set_output(index, value.unwrap_or_else(|| control.at_rest()));
        }
    }

    fn run_trackers(&mut self, model: &Model, context: ContextId, moment: &Moment) {
        let interval = model.behavior.interval.0 as f32;
        for (index, plan) in model.behavior.trackers.iter().enumerate() {
            if model.running(context).contains(&plan.network)
                && moment.frame(0)[plan.columns.when] != 0.0
                && let Some(row) = model.tracker_row(index, moment.sampling.player)
            {
                let (tremor, draw) = (&mut self.tremors[index], self.random.unit() as f32);
                let rate = plan.columns.rate(row, interval, |it| moment.frame(it), tremor, draw);
                self.controls[plan.output] = Some(Value::Number(rate.into()));
            }
        }
    }

    fn run_script(&mut self, model: &Model, input: Input<'_>) -> Intent {
        let mut intent = Intent::default();
        let running = self.observer.context().map_or(&[][..], |context| model.running(context));
        let is_deciding =
            running.iter().any(|&it| model.behavior.decides(&model.behavior.networks[it]));
        let awaits_decision = is_deciding && !self.is_script_running && !self.has_just_decided;
        match self.script.filter(|_| !awaits_decision) {
            None => {}
            Some(ScriptRef::Routine(name)) => {
                (intent.routine, self.is_script_running) = (Some(name), true)
            }
            Some(ScriptRef::Tree(index)) => {
                let (script, memory) = (&model.behavior.scripts[index], &mut self.memories[index]);
                for &(ours, its) in &script.bindings {
                    script.tree.set_variable(memory, its, self.observer.latest.get(ours));
                }
                // A tree that has finished must not start again on the old decision.
                let ticked = with_scratch(|scratch| match is_deciding {
                    true => script.tree.tick_once(memory, input, scratch),
                    false => script.tree.tick(NodeId::ROOT, memory, input, &mut AsWritten, scratch),
                });
                intent = script.tree.intent(&ticked, &input.view, memory);
                self.is_script_running = ticked.status == Status::Running;
            }
        }
        intent
    }

    /// The controls that networks are working.
    pub fn controls<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = (Symbol, Value)> + 'a {
        let named = model.behavior.controls().iter().zip(&self.controls);
        named.filter_map(|(control, value)| Some((control.name, (*value)?)))
    }

    /// Notes what the game really pressed. It ignores what the behavior has no place for.
    pub fn pressed(&mut self, model: &Model, name: Symbol, value: Value) {
        let mut controls = model.behavior.controls().iter().enumerate();
        if let Some((index, control)) = controls.find(|(_, control)| control.name == name)
            && let Some(code) = control.code(value)
        {
            self.observer.set_output(index, control.value(code));
        }
    }

    /// A decision or a named value.
    pub fn value(&self, model: &Model, name: Symbol) -> Value {
        let variable = model.behavior.variable(name);
        variable.map_or(Value::Nothing, |variable| self.observer.latest.get(variable))
    }

    pub fn context(&self, model: &Model) -> Option<Symbol> {
        self.observer.context().map(|id| model.behavior.context(id).name)
    }

    /// Those of the latest tick.
    pub fn changes(&self) -> impl Iterator<Item = ContextChange> + '_ {
        self.observer.changes().filter(|_| self.has_just_decided)
    }

    /// Reads a little of each part of its state.
    pub fn preload(&self) -> u32 {
        self.observer.preload() ^ u32::from(self.controls.first().is_some_and(Option::is_some))
    }

    pub fn is_scripted(&self) -> bool {
        self.script.is_some()
    }
}

/// The thread's is taken rather than borrowed, so that a custom leaf may tick another agent.
fn with_scratch<T>(work: impl FnOnce(&mut Scratch) -> T) -> T {
    thread_local!(static SHARED: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });
    let mut scratch = SHARED.take().unwrap_or_default();
    let result = work(&mut scratch);
    SHARED.set(Some(scratch));
    result
}
