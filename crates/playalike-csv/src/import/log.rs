//! The tables' rows as plain data, by match and in the order of time.

use std::collections::BTreeMap;

use playalike_scene::recording::{Action, Ending, Event, Source};
use playalike_scene::{Attributes, EntityId, Point, Problem, Seconds, Symbol, Value};
use playalike_sheet::{Row, label};
use rustc_hash::FxHashSet;

use super::budget::{self, Budget};
use super::clock::Clock;
use super::ids::Ids;
use super::names::plain_name;
use super::table::{Table, flag};
use super::{FEWER, MAX_MATCHES, MAX_NAMES};
use crate::mapping::{Field, Role};

/// A word is kept until the process ends.
const MAX_WORDS: usize = 200_000;

pub const AXES: [Field; 3] = [Field::X, Field::Y, Field::Z];

/// One row of a table of states.
#[derive(Clone, PartialEq)]
pub struct Sample {
    /// Minus infinity for what is there from the start.
    pub time: f64,
    pub kind: Option<Symbol>,
    pub position: Option<Point>,
    pub facing: Option<f32>,
    pub is_removed: bool,
    pub values: Vec<(Symbol, Value)>,
}

#[derive(Clone, Default)]
pub struct Seat {
    pub name: Option<String>,
    pub group: Option<String>,
    pub source: Option<Source>,
}

/// One match. Times are in seconds, and points in the tables' own axes.
#[derive(Clone, Default)]
pub struct Log {
    pub game: Option<Symbol>,
    pub map: Option<Symbol>,
    pub group: Option<String>,
    pub is_open: bool,
    pub speed: Option<f32>,
    pub reach: Option<f32>,
    pub seats: Vec<(EntityId, Seat)>,
    pub tracks: BTreeMap<EntityId, Vec<Sample>>,
    pub actions: Vec<(f64, Action)>,
    pub controls: Vec<(f64, EntityId, Symbol, Value)>,
    pub events: Vec<(f64, Event)>,
}

pub struct Reader<'a> {
    pub clock: &'a Clock,
    pub ids: &'a Ids,
    /// By their match. Rows that name none are under the empty name.
    pub logs: BTreeMap<String, Log>,
    /// For each table and column that names entities without a state: how often, and the first place.
    strangers: BTreeMap<(&'a std::path::Path, Field), (usize, Problem)>,
    budget: &'a mut Budget,
    words: FxHashSet<Symbol>,
    controls: FxHashSet<Symbol>,
}

impl<'a> Reader<'a> {
    pub fn new(clock: &'a Clock, ids: &'a Ids, budget: &'a mut Budget) -> Self {
        let (logs, strangers, words, controls) = Default::default();
        Self { clock, ids, logs, strangers, budget, words, controls }
    }

    pub fn read(&mut self, table: &'a Table) -> Result<(), Problem> {
        for row in table.sheet.rows() {
            let name = match table.has(Field::Match) {
                true => label(table.required(&row, Field::Match)?).into(),
                false => table.only_match.clone().unwrap_or_default(),
            };
            let mut log = self.logs.remove(&name).unwrap_or_default();
            log.map = table.label(&row, Field::Map).map(|map| Symbol::new(&map)).or(log.map);
            self.read_row(table, &row, &mut log)?;
            self.words.extend(log.map);
            self.logs.insert(name, log);
            self.check_counts(table, &row)?;
        }
        Ok(())
    }

    fn check_counts(&self, table: &Table, row: &Row) -> Result<(), Problem> {
        let counts = [
            (self.logs.len(), MAX_MATCHES, "matches", FEWER),
            (
                self.words.len(),
                MAX_WORDS,
                "different words",
                "`ignore` a column of free text in the mapping",
            ),
            (self.controls.len(), MAX_NAMES, "controls", "is this the column of their names?"),
        ];
        match counts.into_iter().find(|&(count, limit, ..)| count > limit) {
            Some((_, limit, what, hint)) => Err(table
                .sheet
                .fault(row, format!("the tables are over the limit of {limit} {what}"))
                .hint(hint)),
            None => Ok(()),
        }
    }

    /// Counts what a row holds: so many bytes, perhaps a name, and its values.
    fn hold(
        &mut self,
        bytes: usize,
        name: Option<Symbol>,
        values: impl Iterator<Item = (Symbol, Value)>,
    ) -> Result<(), String> {
        let word = |(_, value)| if let Value::Symbol(word) = value { Some(word) } else { None };
        self.words.extend(values.filter_map(word).chain(name));
        self.budget.spend(bytes)
    }

    /// For an action or an event, which is copied into its tick and written whole.
    fn hold_deed(&mut self, name: Symbol, args: &Attributes) -> Result<(), String> {
        let bytes =
            budget::DEED + budget::of_text(name.as_str()) + 2 * budget::of_values(args.iter());
        self.hold(bytes, Some(name), args.iter())
    }

    fn read_row(&mut self, table: &'a Table, row: &Row, log: &mut Log) -> Result<(), Problem> {
        let time = self.clock.time(table, row)?.unwrap_or(f64::NEG_INFINITY);
        let word = |field| table.label(row, field).map(|text| Symbol::new(&text));
        let text = |field| table.label(row, field).map(String::from);
        let fault = |cause| table.sheet.fault(row, cause);
        match table.role {
            Role::States => {
                let position = table.point(row, AXES)?;
                let sample = Sample {
                    time,
                    kind: word(Field::Kind),
                    position,
                    facing: table.number(row, Field::Facing)?,
                    is_removed: table.flag(row, Field::Removed)?.unwrap_or(false),
                    values: table.values(row, self.ids, position.is_some())?,
                };
                let bytes = budget::ROW + budget::VALUE * sample.values.len();
                self.hold(bytes, sample.kind, sample.values.iter().copied()).map_err(fault)?;
                if let Some(id) = self.entity(table, row, Field::Entity) {
                    log.tracks.entry(id).or_insert_with(|| Vec::with_capacity(1)).push(sample);
                }
            }
            Role::Actions => {
                let Some(action) = self.action(table, row, time)? else { return Ok(()) };
                self.hold_deed(action.verb, &action.args).map_err(fault)?;
                log.actions.push((time, action));
            }
            Role::Controls => {
                table.required(row, Field::Actor)?;
                let Some(actor) = self.entity(table, row, Field::Actor) else { return Ok(()) };
                let mut values = table.values(row, self.ids, false)?;
                if let Some((name, cell)) =
                    table.cell(row, Field::Name).zip(table.cell(row, Field::Value))
                {
                    values
                        .push((Symbol::new(&plain_name(name)), table.value(row, cell, self.ids)?));
                }
                self.controls.extend(values.iter().map(|&(name, _)| name));
                self.hold(2 * budget::VALUE * values.len(), None, values.iter().copied())
                    .map_err(fault)?;
                log.controls
                    .extend(values.into_iter().map(|(name, value)| (time, actor, name, value)));
            }
            Role::Events => {
                let name = Symbol::new(&label(table.required(row, Field::Name)?));
                let args = table.values(row, self.ids, false)?.into_iter().collect();
                self.hold_deed(name, &args).map_err(fault)?;
                log.events.push((
                    time,
                    Event { name, actor: self.entity(table, row, Field::Actor), args },
                ));
            }
            Role::Players => {
                let seat = Seat {
                    name: text(Field::Name),
                    group: text(Field::Group),
                    source: source(table, row)?,
                };
                log.seats.extend(self.entity(table, row, Field::Entity).map(|id| (id, seat)));
            }
            Role::Matches => {
                (log.game, log.group) = (word(Field::Game), text(Field::Group));
                log.is_open = table
                    .cell(row, Field::Terrain)
                    .is_some_and(|cell| cell.eq_ignore_ascii_case("open"));
                (log.speed, log.reach) =
                    (table.number(row, Field::Speed)?, table.number(row, Field::Reach)?);
            }
            Role::Terrain => {}
        }
        Ok(())
    }

    fn action(
        &mut self,
        table: &'a Table,
        row: &Row,
        time: f64,
    ) -> Result<Option<Action>, Problem> {
        // What has no verb or no actor is no player's action, though a log of all events holds it.
        let Some(verb) = table.label(row, Field::Verb).map(|verb| Symbol::new(&verb)) else {
            return Ok(None);
        };
        let Some(actor) = self.entity(table, row, Field::Actor) else { return Ok(None) };
        let mut action = Action::new(actor, verb, self.entity(table, row, Field::Target));
        let lasts = self.clock.seconds(table, row, Field::Duration)?;
        let end = self
            .clock
            .seconds(table, row, Field::End)?
            .or(lasts.map(|lasts| time + lasts).filter(|&end| end != time));
        if end.is_some_and(|end| end < time) {
            return Err(table.sheet.fault(row, format!("`{verb}` ends before it starts")));
        }
        (action.point, action.end) = (table.point(row, AXES)?, end.map(Seconds));
        action.args = table.values(row, self.ids, false)?.into_iter().collect();
        if let Some(cell) = table.cell(row, Field::Outcome) {
            action.outcome = ending(cell);
            if action.outcome.is_none() {
                action.args.set("outcome".into(), table.value(row, cell, self.ids)?);
            }
        }
        if let Some(cell) = table
            .cell(row, Field::Target)
            .filter(|cell| action.target.is_none() && !Ids::means_nobody(cell))
        {
            action.args.set("target".into(), Value::Symbol(Symbol::new(&label(cell))));
        }
        Ok(Some(action))
    }

    fn entity(&mut self, table: &'a Table, row: &Row, field: Field) -> Option<EntityId> {
        let cell = table.cell(row, field)?;
        let id = self.ids.find(cell);
        if id.is_none() && !Ids::means_nobody(cell) {
            let first = || {
                (
                    0,
                    table.sheet.fault(
                        row,
                        format!(
                            "`{}` is `{cell}`, which no table of states has",
                            table.heading(field)
                        ),
                    ),
                )
            };
            self.strangers.entry((&table.sheet.file, field)).or_insert_with(first).0 += 1;
        }
        id
    }

    /// The matches, to each of which the rows that name none belong.
    pub fn finish(mut self, warnings: &mut Vec<Problem>) -> Result<BTreeMap<String, Log>, String> {
        for ((_, field), (count, mut first)) in self.strangers {
            let result = if field == Field::Target { "have no target" } else { "are left out" };
            first.cause += &format!("; the rows like this one, {count} in all, {result}");
            warnings.push(first);
        }
        if let Some(common) =
            Some("").filter(|_| self.logs.len() > 1).and_then(|name| self.logs.remove(name))
        {
            let samples = common.tracks.values().flatten();
            let bytes = samples.map(|sample| 3 * budget::ROW + budget::VALUE * sample.values.len());
            let names = common.seats.iter().flat_map(|(_, seat)| [&seat.name, &seat.group]);
            let bytes: usize = bytes
                .chain(names.map(|name| budget::ROW + name.as_ref().map_or(0, String::len)))
                .sum();
            self.budget.spend(bytes * self.logs.len())?;
            for log in self.logs.values_mut() {
                log.map = log.map.or(common.map);
                log.seats.extend(common.seats.iter().cloned());
                common.tracks.iter().for_each(|(&id, track)| {
                    log.tracks.entry(id).or_default().extend(track.iter().cloned())
                });
            }
        }
        for log in self.logs.values_mut() {
            log.tracks
                .values_mut()
                .for_each(|track| track.sort_by(|left, right| left.time.total_cmp(&right.time)));
            log.actions.sort_by(|left, right| {
                left.0.total_cmp(&right.0).then(left.1.actor.cmp(&right.1.actor))
            });
            log.controls
                .sort_by(|left, right| left.0.total_cmp(&right.0).then(left.1.cmp(&right.1)));
            log.events.sort_by(|left, right| {
                left.0.total_cmp(&right.0).then(left.1.actor.cmp(&right.1.actor))
            });
        }
        Ok(self.logs)
    }
}

fn ending(cell: &str) -> Option<Ending> {
    let is_among = |words: &str| words.split(' ').any(|word| word.eq_ignore_ascii_case(cell));
    if flag(cell) == Some(true) || is_among("done 1 ok success succeeded completed") {
        Some(Ending::Done)
    } else {
        (flag(cell) == Some(false) || is_among("failed 0 fail failure refused rejected"))
            .then_some(Ending::Failed)
    }
}

fn source(table: &Table, row: &Row) -> Result<Option<Source>, Problem> {
    let Some(cell) = table.cell(row, Field::Source) else { return Ok(None) };
    Ok(Some(match &*cell.to_lowercase() {
        "person" | "human" => Source::Person,
        "script" | "bot" | "synthetic" => Source::Script,
        "agent" => Source::Agent,
        _ => return Err(table.wrong(row, Field::Source, "person, script or agent")),
    }))
}
