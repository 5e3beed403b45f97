//! One actor's view of the world in the behavior's terms: named values, context and inputs.

use std::cell::Cell;

use playalike_net::DelayLine;
use playalike_scene::expr::{Directions, Scope, Spelled, VarId, Variables};
use playalike_scene::{Degrees, Point, Value, View};
use playalike_tree::StateCodec;
use playalike_tree::movement::Ground;

use crate::behavior::{self, Behavior, ContextId, MAP, TIME_IN_CONTEXT, ValueKind};
use crate::engine::{ContextChange, Engine};
use crate::signals::Formula;
use crate::{Moment, Move, Needs, Steering};

/// The age of a timer that has not started.
const NEVER: u32 = u32::MAX;

/// The behavior's variables, and then what its named values keep between decisions.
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

    fn course(&self, steering: &Steering) -> Degrees {
        let [_, _, course, ..] = steering.variables();
        Degrees(self.get(course).number().unwrap_or(0.0) as f32)
    }

    fn goal(&self, steering: &Steering, view: &View<'_>) -> Option<Point> {
        let [target, ..] = steering.variables();
        Some(view.locate(self.get(target))?.position)
    }

    fn route(&self, steering: &Steering, view: &View<'_>) -> Option<Degrees> {
        view.navigator().direction(view.pose, self.goal(steering, view)?)
    }
}

/// The same, to change while one scope reads them.
struct SharedValues<'a>(&'a [Cell<Value>]);

impl<'a> SharedValues<'a> {
    fn of(values: &'a mut VariableValues) -> Self {
        Self(Cell::from_mut(&mut *values.0).as_slice_of_cells())
    }

    fn replace(&self, variable: VarId, value: Value) -> Value {
        self.0[variable.0 as usize].replace(value)
    }
}

impl Variables for SharedValues<'_> {
    fn get(&self, variable: VarId) -> Value {
        self.0[variable.0 as usize].get()
    }

    fn assign(&self, variable: VarId, (value, _): Spelled) {
        self.replace(variable, value);
    }
}

#[derive(Clone, Debug)]
pub struct Observer {
    pub(crate) latest: VariableValues,
    /// Decisions since each timer started.
    ages: Box<[u32]>,
    engine: Engine,
    /// Of the remembered columns. It runs on across changes of context.
    line: DelayLine,
}

impl Observer {
    pub fn new(behavior: &Behavior) -> Self {
        let count =
            |has: fn(ValueKind) -> bool| behavior.values.iter().filter(|it| has(it.kind)).count();
        let values = behavior.variables.len() + count(ValueKind::keeps_value);
        let mut observer = Self {
            latest: VariableValues(vec![Value::Nothing; values].into()),
            ages: vec![NEVER; count(ValueKind::is_timer)].into(),
            engine: Engine::new(behavior),
            line: DelayLine::new(behavior.remembered.len(), behavior.longest_delay()),
        };
        for (index, control) in behavior.pressed().iter().enumerate() {
            observer.set_output(index, control.at_rest());
        }
        observer
    }

    pub(crate) fn transfer(&mut self, behavior: &Behavior, codec: &mut StateCodec<'_>) {
        if codec.is_format_1 {
            self.read_format_1(behavior, codec);
        } else {
            self.latest.0.iter_mut().for_each(|value| codec.value(value));
            self.ages.iter_mut().for_each(|age| codec.number(age));
            self.engine.transfer(behavior, codec);
            self.line.state().0.iter_mut().for_each(|cell| codec.number(cell));
        }
        let count = self.line.state().1;
        let mut frames = *count as u32;
        codec.number(&mut frames);
        *count = frames as usize;
    }

    /// The first release kept a value and a timer for every named value, and whole frames.
    fn read_format_1(&mut self, behavior: &Behavior, codec: &mut StateCodec<'_>) {
        self.latest.0[..behavior.variables.len()].iter_mut().for_each(|value| codec.value(value));
        for named in &behavior.values {
            let (mut value, mut age) = (Value::Nothing, None);
            codec.value(&mut value);
            codec.option(&mut age, 0, StateCodec::number);
            if named.kind.keeps_value() {
                self.latest.set(named.kept, value);
            }
            if named.kind.is_timer() {
                self.ages[named.timer] = age.unwrap_or(NEVER);
            }
        }
        self.engine.transfer(behavior, codec);
        let mut cells = self.line.state().0.iter_mut();
        for _ in 0..=behavior.longest_delay() {
            let frame = Vec::from_iter((0..behavior.frame_width).map(|_| codec.read::<f32>()));
            behavior.remembered.iter().zip(&mut cells).for_each(|(&it, cell)| *cell = frame[it]);
        }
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
        let route = matches!(made, Move::Route | Move::Along(_))
            .then(|| self.latest.route(steering, view))
            .flatten();
        let code = steering.encode(made, self.latest.course(steering), route) as f32;
        self.set_output(steering.output, behavior.outputs[steering.output].value(code));
        self.set_course(steering, made, route);
        code
    }

    /// The move that a network's code stands for, which is then taken as made.
    pub(crate) fn make_move(
        &mut self,
        (steering, view, moment): (&Steering, &View<'_>, &mut Moment),
        code: usize,
        draw: f32,
    ) -> Move {
        let goal = self.latest.goal(steering, view).filter(|_| Steering::is_step(code));
        let route = goal.and_then(|goal| moment.route_to(view, goal));
        let made = steering.decode(code, self.latest.course(steering), route, draw);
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

    /// Takes in a moment that comes `intervals` after the last, and fills its present frame. `note`
    /// hears each input's index and value, and whether that could be encoded; if not, it reads as zero.
    pub fn observe(
        &mut self,
        (behavior, needs): (&Behavior, &Needs),
        (view, moment): (&View<'_>, &mut Moment),
        intervals: u32,
        mut note: impl FnMut(usize, Value, bool),
    ) {
        let front =
            behavior.steering.as_ref().filter(|_| !needs.around.is_empty()).map(|steering| {
                let route =
                    self.latest.goal(steering, view).and_then(|it| moment.route_to(view, it));
                (steering, steering.front(self.latest.course(steering), route))
            });
        let Self { latest, ages, engine, line } = self;
        let latest = SharedValues::of(latest);
        let scope = &mut Scope::new(view, &latest);
        let set_age =
            |age: u32| latest.replace(TIME_IN_CONTEXT, Value::Number(behavior.seconds(age)));
        latest.replace(MAP, Value::Symbol(view.level.map));
        set_age(engine.innermost().map_or(0, |(_, age)| age.saturating_add(intervals)));
        work_out_values((behavior, needs), (scope, &latest), ages, intervals);
        engine.step(behavior, intervals, &mut |rule, age| {
            set_age(age);
            scope.eval(&rule.when.expr).is_true()
        });
        set_age(engine.innermost().map_or(0, |(_, age)| age));

        let width = behavior.frame_width;
        moment.frame_width = width;
        moment.frames.resize(width.max(moment.frames.len()), 0.0);
        let frame = &mut moment.frames[..width];
        frame.fill(0.0);
        let mut encode = |index: usize, part: usize, value: Value| {
            let input = &behavior.inputs[index];
            let columns = &mut frame[input.columns.start + part..];
            note(index, value, input.encoding.encode(value, columns));
        };
        let expression = |index: usize| &behavior.inputs[index].formula.expr;
        needs.inputs.iter().for_each(|&index| encode(index, 0, scope.eval(expression(index))));
        if let Some((steering, front)) = front {
            let [.., direction, ahead] = steering.variables();
            let step = if steering.ground == Ground::Grid { 1.0 } else { view.level.reach };
            for first in (0..steering.turns()).step_by(Directions::MOST) {
                let each = (first..steering.turns()).map(|it| steering.turned(front, it as f32));
                let all =
                    &mut Directions::new([direction, ahead], (view.pose.position, step), each);
                for &index in &needs.around {
                    scope.eval_around(expression(index), all, |part, value| {
                        encode(index, first + part, value);
                    });
                }
            }
        }
        (1..intervals).for_each(|_| line.repeat());
        line.advance()
            .iter_mut()
            .zip(&behavior.remembered)
            .for_each(|(cell, &it)| *cell = frame[it]);
    }

    /// Fills in the earlier frames of the moment that it has just observed.
    pub(crate) fn recall(&self, behavior: &Behavior, moment: &mut Moment) {
        let (width, frames) = (behavior.frame_width, self.line.frames());
        moment.frames.resize(moment.frames.len().max(frames.len() * width), 0.0);
        for (delay, kept) in frames.enumerate().skip(1) {
            let frame = &mut moment.frames[delay * width..];
            behavior.remembered.iter().zip(kept).for_each(|(&column, &cell)| frame[column] = cell);
        }
    }

    pub(crate) fn preload(&self) -> u32 {
        let values =
            self.latest.0.iter().step_by(4).filter(|it| matches!(it, Value::Nothing)).count();
        let cell =
            self.line.frames().next().and_then(|frame| frame.first()).map_or(0, |it| it.to_bits());
        values as u32 ^ cell ^ self.ages.first().unwrap_or(&0)
    }

    /// The context in control, once anything has been observed.
    pub fn context(&self) -> Option<ContextId> {
        self.engine.innermost().map(|(id, _)| id)
    }

    /// The changes of context that the latest moment brought.
    pub fn changes(&self) -> impl Iterator<Item = ContextChange> + '_ {
        self.engine.changes()
    }

    /// Evaluates an expression in the latest moment.
    pub fn eval(&self, formula: &Formula, view: &View<'_>) -> Value {
        formula.expr.eval(view, &self.latest, Value::Nothing)
    }

    /// Notes what was pressed or decided, which the next moment sees.
    pub fn set_output(&mut self, output: usize, value: Value) {
        self.latest.set(behavior::variable_of(output), value);
    }
}

fn work_out_values(
    (behavior, needs): (&Behavior, &Needs),
    (scope, latest): (&mut Scope<'_>, &SharedValues<'_>),
    ages: &mut [u32],
    intervals: u32,
) {
    let needed = || needs.values.iter().map(|&index| &behavior.values[index]);
    for named in needed() {
        let mut value = match named.kind {
            ValueKind::Previous => latest.get(named.kept),
            _ => scope.eval(&named.formula.expr),
        };
        if named.kind.is_timer() {
            let age = &mut ages[named.timer];
            let restarts = match named.kind {
                ValueKind::Since => value.is_true(),
                _ => latest.replace(named.kept, value) != value || *age == NEVER,
            };
            *age = if restarts { 0 } else { age.saturating_add(intervals) };
            value =
                if *age == NEVER { Value::Nothing } else { Value::Number(behavior.seconds(*age)) };
        }
        latest.replace(named.variable, value);
    }
    for named in needed().filter(|named| named.kind == ValueKind::Previous) {
        latest.replace(named.kept, scope.eval(&named.formula.expr));
    }
}
