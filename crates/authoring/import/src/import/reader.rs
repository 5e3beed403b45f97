//! From the tables' rows to each match's log.

use std::collections::BTreeMap;

use playalike_scene::recording::{Action, Ending, Event, Source};
use playalike_scene::{Attributes, EntityId, Problem, Seconds, Symbol, Value};
use playalike_sheet::{Row, label};
use rustc_hash::FxHashSet;

use super::budget::{self, Budget, FEWER, MAX_MATCHES, MAX_NAMES};
use super::cells::{flag, key_state};
use super::clock::Clock;
use super::findings::Findings;
use super::ids::Ids;
use super::log::{Identity, Log, Origin, Sample};
use super::names::{BOT_WORDS, has_word, plain_name};
use super::outcomes;
use super::table::Table;
use crate::mapping::{Field, Role};

/// Between the names of a match and its round.
const ROUND_MARK: char = '\u{1f}';
/// A word is kept until the process ends.
const MAX_WORDS: usize = 200_000;

pub struct Reader<'a> {
    clock: &'a Clock,
    ids: &'a Ids,
    findings: &'a mut Findings,
    /// By their match. Rows that name none are under the empty name.
    logs: BTreeMap<String, Log>,
    /// For each table and column that names entities without a state: how often, and the first place.
    strangers: BTreeMap<(&'a std::path::Path, Field), (usize, Problem)>,
    budget: &'a mut Budget,
    /// Of the table that is being read.
    has_key_states: bool,
    words: FxHashSet<Symbol>,
    controls: FxHashSet<Symbol>,
}

impl<'a> Reader<'a> {
    pub fn new(
        clock: &'a Clock,
        ids: &'a Ids,
        budget: &'a mut Budget,
        findings: &'a mut Findings,
    ) -> Self {
        let (logs, strangers, has_key_states, words, controls) = Default::default();
        Self { clock, ids, findings, logs, strangers, budget, has_key_states, words, controls }
    }

    /// `index` is the table's among all.
    pub fn read(&mut self, table: &'a Table, index: usize) -> Result<(), Problem> {
        self.has_key_states = table.has(Field::Value) && table.has_key_states();
        for row in table.sheet.rows() {
            let mut name: String = match table.has(Field::Match) {
                true => label(table.required(&row, Field::Match)?).into(),
                false => table.only_match.clone().unwrap_or_default(),
            };
            if table.has(Field::Round) {
                name = format!("{name}{ROUND_MARK}{}", label(table.required(&row, Field::Round)?));
            }
            let mut log = self.logs.remove(&name).unwrap_or_default();
            log.map = table.label(&row, Field::Map).map(|map| Symbol::new(&map)).or(log.map);
            let origin = Origin { table: index as u32, line: row.line as u32 };
            self.read_row(table, &row, origin, &mut log)?;
            self.words.extend(log.map);
            self.logs.insert(name, log);
            self.check_counts(table, &row)?;
        }
        Ok(())
    }

    fn check_counts(&self, table: &Table, row: &Row) -> Result<(), Problem> {
        let free_text = "`ignore` a column of free text in the mapping";
        let counts = [
            (self.logs.len(), MAX_MATCHES, "matches", FEWER),
            (self.words.len(), MAX_WORDS, "different words", free_text),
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
        self.words.extend(values.filter_map(|(_, value)| value.symbol()).chain(name));
        self.budget.spend(bytes)
    }

    /// For an action or an event, which is copied into its tick and written whole.
    fn hold_action(&mut self, name: Symbol, args: &Attributes) -> Result<(), String> {
        let bytes =
            budget::ACTION + budget::of_text(name.as_str()) + 2 * budget::of_values(args.iter());
        self.hold(bytes, Some(name), args.iter())
    }

    fn read_row(
        &mut self,
        table: &'a Table,
        row: &Row,
        origin: Origin,
        log: &mut Log,
    ) -> Result<(), Problem> {
        let time = self.clock.time(table, row)?.unwrap_or(f64::NEG_INFINITY);
        let word = |field| table.label(row, field).map(|text| Symbol::new(&text));
        let fault = |cause| table.sheet.fault(row, cause);
        match table.role {
            Role::States => {
                let position = table.point(row)?;
                let is_broken = position.is_none() && table.has_broken_point(row);
                self.findings.leave_out(is_broken.into(), "positions that lack a coordinate");
                let sample = Sample {
                    time,
                    origin,
                    map: word(Field::Map),
                    kind: word(Field::Kind),
                    position,
                    facing: table.rotation(row)?,
                    is_removed: table.flag(row, Field::Removed)?.unwrap_or(false),
                    values: table.values(row, self.ids, position.is_some())?,
                };
                let bytes = budget::ROW + budget::VALUE * sample.values.len();
                self.hold(bytes, sample.kind, sample.values.iter().copied()).map_err(fault)?;
                if let Some(id) = self.entity(table, row, Field::Entity) {
                    log.tracks.entry(id).or_insert_with(|| Vec::with_capacity(1)).push(sample);
                    if let Some(identity) = identity(table, row)? {
                        log.identities.entry(id).or_default().fill_in(&identity);
                    }
                }
            }
            Role::Actions => {
                let Some(action) = self.action(table, row, time)? else { return Ok(()) };
                self.hold_action(action.verb, &action.args).map_err(fault)?;
                log.actions.push((time, action));
            }
            Role::Controls => {
                let is_nobodys = Ids::means_nobody(table.required(row, Field::Actor)?);
                let Some(actor) = self.entity(table, row, Field::Actor) else {
                    self.findings.leave_out(is_nobodys.into(), "rows of controls without an actor");
                    return Ok(());
                };
                let mut values = table.values(row, self.ids, false)?;
                if let Some((name, cell)) =
                    table.cell(row, Field::Name).zip(table.cell(row, Field::Value))
                {
                    let is_down = key_state(cell).filter(|_| self.has_key_states);
                    let value = is_down.map_or_else(
                        || table.value(row, cell, self.ids),
                        |it| Ok(Value::Flag(it)),
                    )?;
                    values.push((Symbol::new(&plain_name(name)), value));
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
                self.hold_action(name, &args).map_err(fault)?;
                let actor = self.entity(table, row, Field::Actor);
                log.events.push((time, Event { name, actor, args }));
            }
            Role::Players => {
                let mut identity =
                    Identity { is_listed: true, ..identity(table, row)?.unwrap_or_default() };
                if let Some(id) = self.entity(table, row, Field::Entity) {
                    // The first row of a table of players says more than any other.
                    let known = log.identities.entry(id).or_default();
                    if !known.is_listed {
                        std::mem::swap(known, &mut identity);
                    }
                    known.fill_in(&identity);
                    self.read_outcomes(table, row, Some(id), log)?;
                }
            }
            Role::Matches => {
                (log.game, log.usual_identity) =
                    (word(Field::Game), identity(table, row)?.unwrap_or_default());
                log.is_open = table
                    .cell(row, Field::Terrain)
                    .is_some_and(|cell| cell.eq_ignore_ascii_case("open"));
                (log.speed, log.reach) =
                    (table.number(row, Field::Speed)?, table.number(row, Field::Reach)?);
                self.read_outcomes(table, row, None, log)?;
            }
            Role::Terrain => {}
        }
        Ok(())
    }

    fn read_outcomes(
        &mut self,
        table: &Table,
        row: &Row,
        player: Option<EntityId>,
        log: &mut Log,
    ) -> Result<(), Problem> {
        let values = outcomes::read(table, row, self.ids)?;
        if !values.is_empty() {
            let spent = self.budget.spend(budget::of_values(values.iter()));
            spent.map_err(|cause| table.sheet.fault(row, cause))?;
            log.outcomes.entry(player).or_default().set_all(values.iter());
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
            self.findings.leave_out(1, "rows without a verb, as actions");
            return Ok(None);
        };
        let has_actor = table
            .cell(row, Field::Actor)
            .is_some_and(|cell| self.ids.find(cell).is_some() || !Ids::means_nobody(cell));
        let is_removal = super::removals::sounds_like_one(verb);
        let subject = if has_actor || !is_removal { Field::Actor } else { Field::Target };
        let Some(actor) = self.entity(table, row, subject) else {
            self.findings.leave_out((!has_actor).into(), "actions without an actor");
            return Ok(None);
        };
        let mut action = Action::new(actor, verb, self.entity(table, row, Field::Target));
        let lasts = self.clock.duration(table, row)?;
        let by_duration = lasts.map(|lasts| time + lasts).filter(|&end| end != time);
        let end = self.clock.moment(table, row, Field::End)?.or(by_duration);
        if end.is_some_and(|end| end < time) {
            return Err(table.sheet.fault(row, format!("`{verb}` ends before it starts")));
        }
        (action.point, action.end) = (table.point(row)?, end.map(Seconds));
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
                let heading = table.heading(field);
                let cause = format!("`{heading}` is `{cell}`, which no table of states has");
                (0, table.sheet.fault(row, cause))
            };
            self.strangers.entry((&table.sheet.file, field)).or_insert_with(first).0 += 1;
        }
        id
    }

    /// The matches. What is said of none belongs to each, and what is said of one to its rounds.
    pub fn finish(mut self) -> Result<Vec<Log>, String> {
        for ((_, field), (count, mut first)) in self.strangers {
            let (result, what) = match field {
                Field::Target => ("have no target", "targets that have no state"),
                _ => ("are left out", "rows about entities that have no state"),
            };
            first.cause += &format!("; the rows like this one, {count} in all, {result}");
            self.findings.leave_out(count, what);
            self.findings.warnings.push(first);
        }
        let wholes =
            self.logs.keys().filter_map(|name| Some(name.split_once(ROUND_MARK)?.0.into()));
        let all = (self.logs.len() > 1).then(String::new);
        let names = Vec::from_iter(wholes.chain(all));
        let shared: BTreeMap<String, Log> =
            names.into_iter().filter_map(|name| self.logs.remove_entry(&name)).collect();
        let is_alone = self.logs.len() == 1;
        for common in shared.values().filter(|_| !is_alone) {
            self.findings.leave_out(common.outcomes.len(), outcomes::OF_SEVERAL_MATCHES);
        }
        for (name, log) in &mut self.logs {
            let whole =
                name.split_once(ROUND_MARK).map(|(whole, _)| whole).filter(|it| !it.is_empty());
            for common in whole.into_iter().chain([""]).filter_map(|name| shared.get(name)) {
                self.budget.spend(weight(common))?;
                inherit(log, common);
                for (&player, values) in common.outcomes.iter().filter(|_| is_alone) {
                    log.outcomes.entry(player).or_default().set_all(values.iter());
                }
            }
            let own = name.replace(ROUND_MARK, "-");
            log.name =
                if name.contains(ROUND_MARK) { own.trim_start_matches('-') } else { name }.into();
            log.sort();
        }
        Ok(self.logs.into_values().collect())
    }
}

fn weight(log: &Log) -> usize {
    let samples = log.samples().map(|sample| 3 * budget::ROW + budget::VALUE * sample.values.len());
    let names = log
        .identities
        .values()
        .flat_map(|identity| [&identity.name, &identity.account, &identity.group]);
    samples.chain(names.map(|name| budget::ROW + name.as_ref().map_or(0, String::len))).sum()
}

fn inherit(log: &mut Log, common: &Log) {
    (log.game, log.map) = (log.game.or(common.game), log.map.or(common.map));
    (log.speed, log.reach) = (log.speed.or(common.speed), log.reach.or(common.reach));
    log.usual_identity.fill_in(&common.usual_identity);
    log.is_open |= common.is_open;
    for (&id, identity) in &common.identities {
        log.identities.entry(id).or_default().fill_in(identity);
    }
    for (&id, track) in &common.tracks {
        log.tracks.entry(id).or_default().extend(track.iter().cloned());
    }
}

/// None if the row says nothing of a person.
fn identity(table: &Table, row: &Row) -> Result<Option<Identity>, Problem> {
    let text = |field| table.label(row, field).map(String::from);
    let hint = |problem: Problem| {
        problem.hint("give the table a column `is_bot` with true or false or, if nobody is a bot, `ignore` this one in a mapping")
    };
    let is_bot =
        table.flag(row, Field::Bot).map_err(hint)?.or(table.flag(row, Field::Human)?.map(|it| !it));
    let source = match (table.cell(row, Field::Source), is_bot) {
        (Some(cell), _) => Some(
            source(cell)
                .ok_or_else(|| table.wrong(row, Field::Source, "person, script or agent"))?,
        ),
        (None, is_bot) => is_bot.map(|is_bot| if is_bot { Source::Script } else { Source::Person }),
    };
    let (name, group) = (text(Field::Name), text(Field::Group));
    let account = text(Field::Account).filter(|account| !Ids::means_nobody(account));
    let says_any = name.is_some() || account.is_some() || group.is_some() || source.is_some();
    Ok(says_any.then_some(Identity { name, account, group, source, is_listed: false }))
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

/// Such as `human`, `AI_Hard` or `PlayerController`.
pub fn source(cell: &str) -> Option<Source> {
    let has_any = |words: &[&str]| words.iter().any(|word| has_word(cell, word));
    // A run of capitals is one word with what follows it.
    let is_bot =
        has_any(&BOT_WORDS) || has_any(&["script", "synthetic", "aicontroller", "aiplayer"]);
    Some(match () {
        () if is_bot => Source::Script,
        () if has_any(&["agent"]) => Source::Agent,
        () if has_any(&["person", "human", "player", "local", "remote"]) => Source::Person,
        () => return None,
    })
}
