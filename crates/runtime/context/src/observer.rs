//! One actor's view of the world in the behavior's terms: named values, context and inputs.

use playalike_net::DelayLine;
use playalike_scene::expr::{VarId, Variables};
use playalike_scene::{Degrees, Value, View};
use playalike_tree::StateCodec;
use playalike_tree::movement::Ground;

use crate::behavior::{self, Behavior, ContextId, MAP, TIME_IN_CONTEXT, ValueKind};
use crate::engine::{ContextChange, Engine};
use crate::signals::Formula;
use crate::{Move, Steering};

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

    fn course(&self, steering: &Steering) -> Degrees {
        let [_, _, course, ..] = steering.variables();
        Degrees(self.get(course).number().unwrap_or(0.0) as f32)
    }

    fn route(&self, steering: &Steering, view: &View<'_>) -> Option<Degrees> {
        let [target, ..] = steering.variables();
        view.navigator().direction(view.pose, view.locate(self.get(target))?.position)
    }

    /// Sets the variables of an input `around`.
    fn look(&mut self, steering: &Steering, view: &View<'_>, way: Degrees) {
        let [.., direction, ahead] = steering.variables();
        let step = if steering.ground == Ground::Grid { 1.0 } else { view.level.reach };
        self.set(direction, Value::Number(way.0.into()));
        self.set(ahead, Value::Point(view.pose.position + way.unit_vector() * step));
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
        let mut observer = Self {
            latest: VariableValues(vec![Value::Nothing; behavior.variables.len()].into()),
            memories: vec![Memory::default(); behavior.values.len()].into(),
            engine: Engine::new(behavior),
            has_had_value: vec![false; behavior.inputs.len()].into(),
            line: DelayLine::new(behavior.frame_width, behavior.longest_delay()),
        };
        for (index, control) in behavior.pressed().iter().enumerate() {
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

    /// Before a moment is observed: where the tree is bound, and whether its last order was carried out.
    pub fn pursue(&mut self, steering: &Steering, view: &View<'_>, goal: Value, has_acted: bool) {
        let [target, acted, course, ..] = steering.variables();
        self.latest.set(target, goal);
        self.latest.set(acted, Value::Flag(has_acted));
        if self.latest.get(course) == Value::Nothing {
            self.latest.set(course, Value::Number(steering.snapped(view.pose.facing).0.into()));
        }
    }

    /// The code that a move would have in this view.
    pub fn code_of(&self, steering: &Steering, view: &View<'_>, made: Move) -> f32 {
        steering.encode(made, self.latest.course(steering), self.latest.route(steering, view))
            as f32
    }

    /// Notes the move that was made in this view, and gives its code.
    pub fn note_move(&mut self, behavior: &Behavior, view: &View<'_>, made: Move) -> f32 {
        let Some(steering) = &behavior.steering else { return 0.0 };
        let (code, route) = (self.code_of(steering, view, made), self.latest.route(steering, view));
        self.set_output(steering.output, behavior.outputs[steering.output].value(code));
        self.set_course(steering, made, route);
        code
    }

    /// The move that a network's code stands for, which is then taken as made.
    pub(crate) fn make_move(
        &mut self,
        steering: &Steering,
        view: &View<'_>,
        code: f32,
        draw: f32,
    ) -> Move {
        let route = self.latest.route(steering, view);
        let made = steering.decode(code as usize, self.latest.course(steering), route, draw);
        self.set_course(steering, made, route);
        made
    }

    fn set_course(&mut self, steering: &Steering, made: Move, route: Option<Degrees>) {
        let [_, _, course, ..] = steering.variables();
        let way = if let Move::Along(way) = made {
            Some(way)
        } else {
            route.filter(|_| made == Move::Route)
        };
        way.into_iter()
            .for_each(|way| self.latest.set(course, Value::Number(steering.snapped(way).0.into())));
    }

    /// An output's code at the last decision.
    pub(crate) fn last_code(&self, behavior: &Behavior, output: usize) -> f32 {
        behavior.outputs[output].code(self.latest.get(behavior::variable_of(output))).unwrap_or(0.0)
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
        let trackers = || behavior.trackers.iter().filter(|it| networks.contains(&it.network));
        let is_seen = |input| {
            plans().any(|it| it.inputs.contains(&input) || it.delayed.contains(&input))
                || trackers().any(|it| it.inputs.contains(&input))
        };
        let front = behavior
            .steering
            .as_ref()
            .map(|it| (it, it.front(latest.course(it), latest.route(it, view))));
        let (frame, mut fault) = (self.line.advance(), None);
        for (index, input) in
            behavior.inputs.iter().enumerate().filter(|(_, input)| !input.columns.is_empty())
        {
            let columns = frame[input.columns.clone()].chunks_mut(input.encoding.width());
            for (parts, columns) in columns.enumerate() {
                if let Some((steering, front)) = front.filter(|_| input.turns.is_some()) {
                    latest.look(steering, view, steering.turned(front, parts as f32));
                }
                let value = latest.eval(&input.formula, view);
                self.has_had_value[index] |= value != Value::Nothing;
                if !input.encoding.encode(value, columns) && is_seen(index) {
                    fault = fault.or(Some((index, value)));
                }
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
