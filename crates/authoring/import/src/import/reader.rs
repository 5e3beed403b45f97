//! The second pass over the rows: from their cells to what they say of each match.

use std::collections::BTreeMap;
use std::sync::Arc;

use playalike_scene::recording::{Action, Ending, Event, Source};
use playalike_scene::{EntityId, Problem, Seconds, Symbol, Value};
use playalike_sheet::{Row, RowState, label};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{flag, key_state};
use super::clock::Clock;
use super::findings::Findings;
use super::ids::Ids;
use super::limits::{MAX_NAMES, MAX_WORDS};
use super::log::Identity;
use super::names::{BOT_WORDS, has_word, plain_name};
use super::scan::scan;
use super::store::{Labels, Matches, Origin, ROUND_MARK, Rows, Sample, Spill, Store};
use super::table::{DECIMAL_HINT, Table};
use super::{ImportJob, outcomes};
use crate::mapping::{Field, Role};

/// Of the rows that are skipped, and of the files that are cut off.
const MOST_NAMED: usize = 20;

/// What some rows hold, besides their matches' rows.
#[derive(Default)]
struct Part {
    findings: Findings,
    /// For each role and column that names entities without a state: how often, and the first place.
    strangers: BTreeMap<(Role, Field), (usize, Problem)>,
    words: FxHashSet<Symbol>,
    controls: FxHashSet<Symbol>,
    labels: Labels,
    rows: usize,
    bad_rows: usize,
    /// The first few.
    bad: Vec<Problem>,
    cut_off: Vec<Problem>,
}

impl Part {
    fn merge(&mut self, other: Self) {
        self.findings.merge(other.findings);
        other.strangers.into_iter().for_each(|(key, (count, first))| {
            self.strangers.entry(key).or_insert((0, first)).0 += count
        });
        self.words.extend(other.words);
        self.controls.extend(other.controls);
        other
            .labels
            .into_iter()
            .for_each(|(label, count)| *self.labels.entry(label).or_default() += count);
        (self.rows, self.bad_rows) = (self.rows + other.rows, self.bad_rows + other.bad_rows);
        self.bad.extend(other.bad.into_iter().take(MOST_NAMED - self.bad.len()));
        self.cut_off.extend(other.cut_off);
    }

    fn report(mut self, findings: &mut Findings) -> Result<Labels, Problem> {
        if 2 * self.bad_rows > self.rows {
            let hint = "most rows are like this one, so they are not skipped. Is each column taken for what it is?";
            return Err(self.bad.swap_remove(0).hint(hint));
        }
        // A file that is read as two tables has its faults twice.
        [&mut self.bad, &mut self.cut_off].into_iter().for_each(Problem::put_in_order);
        findings.merge(self.findings);
        findings.leave_out(self.bad_rows, "rows that cannot be read");
        findings.leave_out(self.cut_off.len(), "last rows that are cut off");
        let left_out = |mut problem: Problem| {
            problem.cause.insert_str(0, "left out: ");
            problem.hint = None;
            problem
        };
        findings.warnings.extend(
            self.bad.into_iter().chain(self.cut_off.into_iter().take(MOST_NAMED)).map(left_out),
        );
        for ((_, field), (count, mut first)) in self.strangers {
            let (result, what) = match field {
                Field::Target => ("have no target", "targets that have no state"),
                _ => ("are left out", "rows about entities that have no state"),
            };
            first.cause += &format!("; the rows like this one, {count} in all, {result}");
            findings.leave_out(count, what);
            findings.warnings.push(first);
        }
        Ok(self.labels)
    }
}

pub fn with_way_out(problem: Problem) -> Problem {
    let hint = problem.hint.as_ref().map_or(String::new(), |hint| format!("{hint}. Or "));
    problem.hint(hint + "pass --skip-bad to leave out the rows that cannot be read")
}

pub fn read(
    tables: &[Table],
    (clock, ids): (&Clock, &Ids),
    spill: Arc<Spill>,
    findings: &mut Findings,
    job: &ImportJob<'_>,
) -> Result<Matches, Problem> {
    let (mut store, mut all) = (Store::new(spill), Part::default());
    let work = |index: usize, rows: &[Row]| {
        let (part, symbols, values) = Default::default();
        Reader { table: &tables[index], index: index as u32, clock, ids, part, symbols, values }
            .read(rows, job.skip_bad)
    };
    let merge = |index: usize, (matches, part): (Vec<(String, Rows)>, Part)| {
        let fault = |(cause, hint): (String, &str)| {
            Problem::new(&tables[index].sheet.file, cause).hint(hint)
        };
        matches.into_iter().try_for_each(|(name, rows)| store.add(name, rows)).map_err(fault)?;
        all.merge(part);
        let counts = [
            (
                all.words.len(),
                MAX_WORDS,
                "different words",
                "`ignore` a column of free text in the mapping",
            ),
            (all.controls.len(), MAX_NAMES, "controls", "is this the column of their names?"),
        ];
        let excess = counts.into_iter().find(|&(count, limit, ..)| count > limit);
        excess.map_or(Ok(()), |(_, limit, what, hint)| {
            Err(fault((format!("the tables are over the limit of {limit} {what}"), hint)))
        })
    };
    let of_matches =
        Vec::from_iter(tables.iter().enumerate().filter(|(_, it)| it.role != Role::Terrain));
    scan(&of_matches, (job.monitor, "Reading the tables"), work, merge)?;
    Ok(store.finish(all.report(findings)?, findings))
}

/// Reads a stretch of one table.
struct Reader<'a> {
    table: &'a Table,
    /// The table's, among all.
    index: u32,
    clock: &'a Clock,
    ids: &'a Ids,
    part: Part,
    /// By their cells.
    symbols: FxHashMap<&'a str, Symbol>,
    /// Of the row in hand.
    values: Vec<(Symbol, Value)>,
}

impl<'a> Reader<'a> {
    fn read(
        mut self,
        rows: &'a [Row],
        skip_bad: bool,
    ) -> Result<(Vec<(String, Rows)>, Part), Problem> {
        let (mut matches, mut places) = (Vec::<(String, Rows)>::new(), FxHashMap::default());
        for row in rows {
            let result = self.table.check_shape(row).and_then(|()| {
                let cell = |field| {
                    self.table.has(field).then(|| self.table.required(row, field)).transpose()
                };
                let (whole, round) = (cell(Field::Match)?, cell(Field::Round)?);
                let place = *places.entry((whole, round)).or_insert_with(|| {
                    let name = whole
                        .map_or(self.table.only_match.clone().unwrap_or_default(), |it| {
                            label(it).into()
                        });
                    matches.push((
                        round.map_or(name.clone(), |it| format!("{name}{ROUND_MARK}{}", label(it))),
                        Rows::default(),
                    ));
                    matches.len() - 1
                });
                self.read_row(row, &mut matches[place].1)
            });
            match result {
                Ok(()) => {}
                Err(problem) if problem.hint.as_deref() == Some(DECIMAL_HINT) => {
                    return Err(problem);
                }
                Err(problem) if row.state == RowState::CutOff => self.part.cut_off.push(problem),
                Err(_) if row.state == RowState::Unterminated && self.may_be_cut(row) => {
                    self.part.cut_off.push(self.table.sheet.fault(row, "the file is cut off here"))
                }
                Err(problem) if skip_bad => {
                    self.part.bad_rows += 1;
                    self.part.bad.extend((self.part.bad.len() < MOST_NAMED).then_some(problem));
                }
                Err(problem) => return Err(with_way_out(problem)),
            }
        }
        self.part.rows = rows.len();
        self.part.words.extend(self.symbols.into_values());
        matches.retain(|(_, rows)| rows.is_used);
        Ok((matches, self.part))
    }

    /// A file's only row is more likely typed wrongly.
    fn may_be_cut(&self, row: &Row) -> bool {
        row.line > self.table.sheet.header.line + 1
    }

    fn word(&mut self, row: &'a Row, field: Field) -> Option<Symbol> {
        let cell = self.table.cell(row, field)?;
        Some(*self.symbols.entry(cell).or_insert_with(|| Symbol::new(&label(cell))))
    }

    /// One that fails has added nothing.
    fn read_row(&mut self, row: &'a Row, rows: &mut Rows) -> Result<(), Problem> {
        let table = self.table;
        let time = self.clock.time(table, row)?.unwrap_or(f64::NEG_INFINITY);
        let map = self.word(row, Field::Map);
        match table.role {
            Role::States => {
                let (position, facing, identity) =
                    (table.point(row)?, table.rotation(row)?, identity(table, row)?);
                let (is_removed, kind) = (
                    table.flag(row, Field::Removed)?.unwrap_or(false),
                    self.word(row, Field::Kind),
                );
                table.values(row, self.ids, position.is_some(), &mut self.values)?;
                let Some(id) = self.entity(row, Field::Entity) else {
                    // A log of all events also tells of the start of a session, and the like.
                    if position.is_none() && table.id(row, Field::Entity).is_none() {
                        self.part
                            .findings
                            .leave_out(1, "rows with neither an id nor a position, as states");
                        return Ok(());
                    }
                    return table.required(row, Field::Entity).map(drop);
                };
                let is_broken = position.is_none() && table.has_broken_point(row);
                self.part.findings.leave_out(is_broken.into(), "positions that lack a coordinate");
                let origin = Origin { table: self.index, line: row.line as u32 };
                rows.add_sample(
                    id,
                    &Sample {
                        time,
                        origin,
                        map,
                        kind,
                        position,
                        facing,
                        is_removed,
                        values: &self.values,
                    },
                );
                identity.into_iter().for_each(|identity| rows.log.identify(id, identity));
                kind.into_iter()
                    .for_each(|kind| *self.part.labels.entry((false, kind)).or_default() += 1);
            }
            Role::Actions => {
                let Some(action) = self.action(row, time)? else { return Ok(()) };
                *self.part.labels.entry((true, action.verb)).or_default() += 1;
                self.part.words.extend(action.args.iter().filter_map(|(_, value)| value.symbol()));
                rows.add_action(time, &action);
            }
            Role::Controls => {
                let cell = table
                    .id(row, Field::Actor)
                    .map_or_else(|| table.required(row, Field::Actor), Ok)?;
                let Some(actor) = self.entity(row, Field::Actor) else {
                    self.part.findings.leave_out(
                        Ids::means_nobody(cell).into(),
                        "rows of controls without an actor",
                    );
                    return Ok(());
                };
                table.values(row, self.ids, false, &mut self.values)?;
                if let Some((name, cell)) =
                    table.cell(row, Field::Name).zip(table.cell(row, Field::Value))
                {
                    let is_down = key_state(cell).filter(|_| table.has_key_states);
                    let value = is_down.map_or_else(
                        || table.value(row, cell, self.ids),
                        |it| Ok(Value::Flag(it)),
                    )?;
                    self.values.push((Symbol::new(&plain_name(name)), value));
                }
                self.part.controls.extend(self.values.iter().map(|&(name, _)| name));
                rows.add_controls(time, actor, &self.values);
            }
            Role::Events => {
                let name = table.verb.map_or_else(
                    || table.required(row, Field::Name).map(|it| Symbol::new(&label(it))),
                    Ok,
                )?;
                table.values(row, self.ids, false, &mut self.values)?;
                self.part.words.insert(name);
                let args = self.values.iter().copied().collect();
                rows.add_event(time, &Event { name, actor: self.entity(row, Field::Actor), args });
            }
            Role::Players => {
                let identity =
                    Identity { is_listed: true, ..identity(table, row)?.unwrap_or_default() };
                let Some(id) = self.entity(row, Field::Entity) else { return Ok(()) };
                self.read_outcomes(row, Some(id), rows)?;
                rows.log.identify(id, identity);
            }
            Role::Matches => {
                let (identity, speed, reach) = (
                    identity(table, row)?,
                    table.number(row, Field::Speed)?,
                    table.number(row, Field::Reach)?,
                );
                self.read_outcomes(row, None, rows)?;
                let log = &mut rows.log;
                (log.game, log.usual_identity, log.speed, log.reach) =
                    (self.word(row, Field::Game), identity.unwrap_or_default(), speed, reach);
                log.is_open = table
                    .cell(row, Field::Terrain)
                    .is_some_and(|cell| cell.eq_ignore_ascii_case("open"));
            }
            Role::Terrain => {}
        }
        self.part.words.extend(self.values.drain(..).filter_map(|(_, value)| value.symbol()));
        (rows.log.map, rows.is_used) = (map.or(rows.log.map), true);
        Ok(())
    }

    fn read_outcomes(
        &self,
        row: &Row,
        player: Option<EntityId>,
        rows: &mut Rows,
    ) -> Result<(), Problem> {
        let values = outcomes::read(self.table, row, self.ids)?;
        if !values.is_empty() {
            rows.log.outcomes.entry(player).or_default().set_all(values.iter());
        }
        Ok(())
    }

    fn action(&mut self, row: &'a Row, time: f64) -> Result<Option<Action>, Problem> {
        let table = self.table;
        // What has no verb or no actor is no player's action, though a log of all events holds it.
        let Some(verb) = table.verb.or_else(|| self.word(row, Field::Verb)) else {
            self.part.findings.leave_out(1, "rows without a verb, as actions");
            return Ok(None);
        };
        let has_actor = table
            .id(row, Field::Actor)
            .is_some_and(|cell| self.ids.find(cell).is_some() || !Ids::means_nobody(cell));
        let is_removal = super::removals::sounds_like_one(verb);
        let subject = if has_actor || !is_removal { Field::Actor } else { Field::Target };
        let Some(actor) = self.entity(row, subject) else {
            self.part.findings.leave_out((!has_actor).into(), "actions without an actor");
            return Ok(None);
        };
        let mut action = Action::new(actor, verb, self.entity(row, Field::Target));
        let lasts = self.clock.duration(table, row)?;
        let by_duration = lasts.map(|lasts| time + lasts).filter(|&end| end != time);
        let end = self.clock.moment(table, row, Field::End)?.or(by_duration);
        if end.is_some_and(|end| end < time) {
            return Err(table.sheet.fault(row, format!("`{verb}` ends before it starts")));
        }
        (action.point, action.end) = (table.point(row)?, end.map(Seconds));
        table.values(row, self.ids, false, &mut self.values)?;
        action.args = self.values.iter().copied().collect();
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

    fn entity(&mut self, row: &Row, field: Field) -> Option<EntityId> {
        let (table, cell) = (self.table, self.table.id(row, field)?);
        let id = self.ids.find(cell);
        if id.is_none() && !Ids::means_nobody(cell) {
            let first = || {
                let heading = table.heading(field);
                let cause = format!("`{heading}` is `{cell}`, which no table of states has");
                (0, table.sheet.fault(row, cause))
            };
            self.part.strangers.entry((table.role, field)).or_insert_with(first).0 += 1;
        }
        id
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
