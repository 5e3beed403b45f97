//! One actor's view of the world in the behavior's terms: named values, context and inputs.

use playalike_net::DelayLine;
use playalike_scene::expr::{VarId, Variables};
use playalike_scene::{Value, View};
use playalike_tree::StateCodec;

use crate::behavior::{self, Behavior, ContextId, MAP, TIME_IN_CONTEXT, ValueKind};
use crate::engine::{ContextChange, Engine};
use crate::signals::Formula;

#[derive(Clone, Debug)]
pub(crate) struct VariableValues(Box<[Value]>);

impl Variables for VariableValues {
    fn get(&self, variable: VarId) -> Value {
        self.0[variable.0 as usize]
    }
}

impl VariableValues {
    fn set(&mut self, variable: VarId, value: Value) {
        self.0[variable.0 as usize] = value;
    }

    fn eval(&self, formula: &Formula, view: &View<'_>) -> Value {
        formula.expr.eval(view, self, Value::Nothing)
    }
}

/// What a named value keeps between decisions.
#[derive(Clone, Copy, Debug, Default)]
struct Memory {
    value: Value,
    /// Decisions since its timer started, if it has.
    age: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Observer {
    pub(crate) latest: VariableValues,
    memories: Box<[Memory]>,
    engine: Engine,
    has_had_value: Box<[bool]>,
    /// It runs on across changes of context.
    pub line: DelayLine,
}

impl Observer {
    pub fn new(behavior: &Behavior) -> Self {
        let delays = behavior.networks.iter().flat_map(|plan| plan.delays.iter().copied());
        let mut observer = Self {
            latest: VariableValues(vec![Value::Nothing; behavior.variables.len()].into()),
            memories: vec![Memory::default(); behavior.values.len()].into(),
            engine: Engine::new(behavior),
            has_had_value: vec![false; behavior.inputs.len()].into(),
            line: DelayLine::new(behavior.frame_width, delays.fold(1, usize::max)),
        };
        for (index, control) in behavior.controls().iter().enumerate() {
            observer.set_output(index, control.at_rest());
        }
        observer
    }

    pub(crate) fn transfer(&mut self, behavior: &Behavior, codec: &mut StateCodec<'_>) {
        self.latest.0.iter_mut().for_each(|value| codec.value(value));
        for memory in &mut self.memories {
            codec.value(&mut memory.value);
            codec.option(&mut memory.age, 0, StateCodec::number);
        }
        self.engine.transfer(behavior, codec);
        let (cells, count) = self.line.state();
        cells.iter_mut().for_each(|cell| codec.number(cell));
        let mut frames = *count as u32;
        codec.number(&mut frames);
        *count = frames as usize;
    }

    /// Takes in a moment that comes `intervals` after the last. Returns the first input of the
    /// context in control that could not be encoded, with its value; it reads as zero.
    pub fn observe(
        &mut self,
        behavior: &Behavior,
        view: &View<'_>,
        intervals: u32,
    ) -> Option<(usize, Value)> {
        let seconds = |decisions| Value::Number(behavior.seconds(decisions));
        let latest = &mut self.latest;
        latest.set(MAP, Value::Symbol(view.level.map));
        let age = self.engine.innermost().map_or(0, |(_, age)| age.saturating_add(intervals));
        latest.set(TIME_IN_CONTEXT, seconds(age));
        for (named, memory) in behavior.values.iter().zip(&mut self.memories) {
            let value = match named.kind {
                ValueKind::Previous => memory.value,
                ValueKind::Plain => latest.eval(&named.formula, view),
                ValueKind::Since | ValueKind::SinceChange => {
                    let now = latest.eval(&named.formula, view);
                    let restarts = match named.kind {
                        ValueKind::Since => now.is_true(),
                        _ => memory.age.is_none() || now != memory.value,
                    };
                    let older = memory.age.map(|age| age.saturating_add(intervals));
                    let age = if restarts { Some(0) } else { older };
                    *memory = Memory { value: now, age };
                    age.map_or(Value::Nothing, seconds)
                }
            };
            latest.set(named.variable, value);
        }
        for (named, memory) in behavior.values.iter().zip(&mut self.memories) {
            if named.kind == ValueKind::Previous {
                memory.value = latest.eval(&named.formula, view);
            }
        }
        self.engine.step(behavior, intervals, &mut |rule, age| {
            latest.set(TIME_IN_CONTEXT, seconds(age));
            latest.eval(&rule.when, view).is_true()
        });
        latest.set(TIME_IN_CONTEXT, seconds(self.engine.innermost().map_or(0, |(_, age)| age)));

        (1..intervals).for_each(|_| self.line.repeat());
        let networks =
            self.engine.innermost().map_or(&[][..], |(id, _)| &behavior.context(id).networks);
        let plans = || networks.iter().map(|&index| &behavior.networks[index]);
        let is_seen =
            |input| plans().any(|it| it.inputs.contains(&input) || it.delayed.contains(&input));
        let (frame, mut fault) = (self.line.advance(), None);
        for (index, input) in
            behavior.inputs.iter().enumerate().filter(|(_, input)| !input.columns.is_empty())
        {
            let value = latest.eval(&input.formula, view);
            self.has_had_value[index] |= value != Value::Nothing;
            if !input.encoding.encode(value, &mut frame[input.columns.clone()]) && is_seen(index) {
                fault = fault.or(Some((index, value)));
            }
        }
        fault
    }

    /// The context in control, once anything has been observed.
    pub fn context(&self) -> Option<ContextId> {
        self.engine.innermost().map(|(id, _)| id)
    }

    /// The changes of context that the latest moment brought.
    pub fn changes(&self) -> impl Iterator<Item = ContextChange> + '_ {
        self.engine.changes()
    }

    /// For each input, whether it has ever been anything but nothing.
    pub fn has_had_value(&self) -> &[bool] {
        &self.has_had_value
    }

    /// Evaluates an expression in the latest moment.
    pub fn eval(&self, formula: &Formula, view: &View<'_>) -> Value {
        self.latest.eval(formula, view)
    }

    /// Notes what was pressed or decided, which the next moment sees.
    pub fn set_output(&mut self, output: usize, value: Value) {
        self.latest.set(behavior::variable_of(output), value);
    }
}
