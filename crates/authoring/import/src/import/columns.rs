//! Works out what a table's columns mean, by their names and then by their cells.

use std::collections::BTreeMap;

use playalike_scene::Problem;
use playalike_scene::recording::Source;
use playalike_sheet::{Sheet, label, number, same_name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{answer, flag, is_binary, is_null, is_placeholder, key_state, numbers};
use super::names::{
    BOT_WORDS, ROTATION, fit, has_word, is_bookkeeping, letters, names_participant,
};
use super::outcomes;
use super::reader::source;
use super::shapes;
use crate::mapping::{Field, Role, TableMapping, spelled};

pub const SAMPLED_ROWS: usize = 20_000;
/// For what shows only from one match to the next.
pub const MANY_ROWS: usize = 200_000;

/// Fills in all that the user's mapping leaves out.
pub fn complete(sheet: &Sheet, table: &mut TableMapping) -> Result<(), Problem> {
    // Trying a column for a field reads some of its cells.
    const MOST_TRIED: usize = 8;
    let Some(role) = table.holds else { return Ok(()) };
    for (field, column) in &table.columns {
        if !role.fields().contains(field) {
            let (field_name, role_name) = (spelled(field), spelled(role));
            let cause = format!(
                "the mapping gives it a `{field_name}`, which a table of {role_name} cannot have"
            );
            let known = Vec::from_iter(role.fields().iter().map(spelled));
            return Err(Problem::new(&sheet.file, cause)
                .suggest(&spelled(field), known.iter().map(String::as_str)));
        }
        if !column.is_empty() {
            sheet.column(column)?;
        }
    }
    let is_free = |table: &TableMapping, column: &str| {
        let mut taken = table.columns.values().chain(&table.keep).chain(&table.ignore);
        !taken.any(|name| same_name(name, column))
    };
    for &field in role.fields() {
        let is_given = table.verb.is_some() && [Field::Verb, Field::Name].contains(&field);
        let is_open = !is_given
            && !table.columns.contains_key(&field)
            && is_wanted(role, field, &table.columns);
        let free = sheet.headings().filter(|_| is_open);
        let fitting =
            free.filter_map(|(index, column)| Some((fit(role, field, column)?, index, column)));
        let suiting = fitting
            .filter(|&(_, _, column)| is_free(table, column))
            .take(MOST_TRIED)
            .filter(|&(_, index, _)| suits_cells(sheet, index, role, field, &table.columns));
        // An `id` that never comes again numbers the rows.
        let rank = |&(fit, index, _): &(_, usize, _)| {
            (role == Role::States && field == Field::Entity && !repeats(sheet, index), fit)
        };
        if let Some((.., column)) = suiting.min_by_key(rank) {
            table.columns.insert(field, column.into());
        }
    }
    let is_timed =
        table.columns.contains_key(&Field::Time) || table.columns.contains_key(&Field::Tick);
    if role == Role::States
        && is_timed
        && !table.columns.contains_key(&Field::Entity)
        && !shapes::has_one_row_at_a_time(sheet, table)
    {
        let found = shapes::id_column(sheet, table);
        table.columns.extend(found.map(|column| (Field::Entity, column)));
    }
    let tells_source = |table: &TableMapping| {
        [Field::Source, Field::Bot, Field::Human].iter().any(|it| table.columns.contains_key(it))
    };
    for (index, heading) in sheet.headings().filter(|_| role == Role::Players) {
        if !is_free(table, heading) || tells_source(table) || heading.is_empty() {
            continue;
        }
        let sources: Option<Vec<Source>> = cells(sheet, index).map(|cell| source(&cell)).collect();
        if sources.is_some_and(|all| all.iter().any(|&it| it != Source::Person)) {
            table.columns.insert(Field::Source, heading.into());
        } else if BOT_WORDS.iter().any(|word| has_word(heading, word))
            && cells(sheet, index).next().is_some()
        {
            // Reading it then names a cell that says neither yes nor no.
            table.columns.insert(Field::Bot, heading.into());
        }
    }
    // `key` with no `value` beside it is one control, and `state` with no `name` too.
    if role == Role::Controls && !table.columns.contains_key(&Field::Name) {
        table.columns.remove(&Field::Value);
    }
    // A list of what to keep is all of it.
    let keeps_others = table.keep.is_empty();
    let is_worth_keeping = |index, column| match role {
        Role::Players | Role::Matches => {
            let is_figure = |cell: String| {
                flag(&cell).is_some() || number(&cell).is_some() || is_placeholder(&cell)
            };
            outcomes::is_usual(column) && cells(sheet, index).all(is_figure)
        }
        Role::Terrain => false,
        _ => !is_bookkeeping(role, column),
    };
    for (index, column) in sheet.headings().filter(|(_, column)| !column.is_empty()) {
        if is_free(table, column) {
            let is_kept = keeps_others && is_worth_keeping(index, column);
            (if is_kept { &mut table.keep } else { &mut table.ignore }).push(column.into());
        }
    }
    table.columns.retain(|_, column| !column.is_empty());
    Ok(())
}

fn is_wanted(role: Role, field: Field, found: &BTreeMap<Field, String>) -> bool {
    match (role, field) {
        (Role::Controls, Field::Name) => found.contains_key(&Field::Value),
        // It is chosen for all tables at once.
        (_, Field::Round) => false,
        (_, part) if ROTATION.contains(&part) => !found.contains_key(&Field::Facing),
        (_, Field::Position) => !found.contains_key(&Field::X),
        _ => true,
    }
}

fn repeats(sheet: &Sheet, column: usize) -> bool {
    let mut seen = FxHashSet::default();
    sheet.sample(SAMPLED_ROWS).any(|row| !seen.insert(row.cell(column).to_owned()))
}

/// A name is not enough where words in the column would mean something else.
fn suits_cells(
    sheet: &Sheet,
    column: usize,
    role: Role,
    field: Field,
    found: &BTreeMap<Field, String>,
) -> bool {
    const FIRST_ROWS: usize = 200;
    let cells = || cells(sheet, column).take(FIRST_ROWS);
    let name = letters(sheet.header.cell(column));
    match field {
        Field::Facing if ["forward", "dir", "direction"].contains(&&*name) => {
            cells().any(|cell| number(&cell).is_none() && numbers(&cell).is_some())
        }
        Field::Facing => cells().any(|cell| numbers(&cell).is_some()) || cells().next().is_none(),
        // The parts of one rotation have one name.
        _ if ROTATION.contains(&field) => {
            let stem =
                |heading: &str| letters(heading).trim_end_matches(['x', 'y', 'z', 'w']).to_owned();
            let mut others = ROTATION.iter().filter_map(|part| found.get(part));
            others.all(|other| stem(other) == stem(&name))
        }
        Field::Value if ["event", "action", "phase"].contains(&&*name) => {
            cells().all(|cell| key_state(&cell).is_some())
        }
        Field::Corners => cells().any(|cell| cell.contains(['(', '['])),
        // A column that counts the rows up names no entity.
        Field::Entity if role == Role::States => {
            let numbers = Vec::from_iter(cells().map(|cell| number(&cell)));
            let is_timed = found.contains_key(&Field::Time) || found.contains_key(&Field::Tick);
            let counts_up = numbers
                .windows(2)
                .all(|pair| pair[0].is_some() && pair[0].map(|it| it + 1.0) == pair[1]);
            !(is_timed && numbers.len() == FIRST_ROWS && counts_up && !repeats(sheet, column))
        }
        Field::Wall => !cells().all(|cell| is_binary(&cell)) || name != "wall",
        Field::Bot | Field::Human => cells().all(|cell| answer(&cell).is_some()),
        Field::Source if role == Role::Players && ["source", "playedby"].contains(&&*name) => true,
        Field::Source => cells().all(|cell| source(&cell).is_some()) && cells().next().is_some(),
        _ => true,
    }
}

/// The first ones that hold anything.
pub fn cells(sheet: &Sheet, column: usize) -> impl Iterator<Item = String> {
    let all = sheet.sample(SAMPLED_ROWS).map(move |row| row.cell(column).to_owned());
    all.filter(|cell| !cell.is_empty() && !is_null(cell))
}

pub fn column_for(sheet: &Sheet, role: Role, field: Field) -> Option<usize> {
    let fits = sheet.headings().filter_map(|(index, it)| Some((fit(role, field, it)?, index)));
    fits.min().map(|(_, index)| index)
}

/// Picks the columns of the match and the round for all tables at once, since they must agree. A
/// `run` in one table alone is a button.
pub fn choose_matches(tables: &mut [(Sheet, TableMapping)]) {
    let time_of = |sheet: &Sheet| {
        [Field::Time, Field::Tick].into_iter().find_map(|it| column_for(sheet, Role::States, it))
    };
    let is_timed = |(sheet, table): &(Sheet, TableMapping)| {
        time_of(sheet).is_some()
            || [Field::Time, Field::Tick].iter().any(|it| table.columns.contains_key(it))
    };
    let is_states =
        |table: &&(Sheet, TableMapping)| table.1.holds == Some(Role::States) && is_timed(table);
    let Some((states, given)) = tables.iter().find(is_states).cloned() else { return };
    let sharers = |heading: &str| {
        tables.iter().filter(|it| is_timed(it) && it.0.column(heading).is_ok()).count()
    };

    let ranked = |field, is_possible: &dyn Fn(usize, &str) -> bool| {
        let is_free = |heading: &&str| {
            !given.keep.iter().chain(&given.ignore).any(|it| same_name(it, heading))
        };
        let fits = states
            .headings()
            .filter(|it| is_free(&it.1))
            .filter_map(|(index, it)| Some((fit(Role::States, field, it)?, index, it)));
        let possible = fits.filter(|&(_, index, heading)| is_possible(index, heading));
        possible
            .min_by_key(|&(fit, _, heading)| (std::cmp::Reverse(sharers(heading)), fit))
            .map(|it| it.2.to_owned())
    };
    // In a study each participant plays alone, though all their trials have the same numbers.
    let has_ids = given.columns.contains_key(&Field::Entity)
        || column_for(&states, Role::States, Field::Entity).is_some();
    let participant =
        states.header.cells.iter().find(|it| names_participant(it) && !has_ids).map(String::from);
    let of_match = (given.columns.get(&Field::Match).cloned().filter(|it| !it.is_empty()))
        .or(participant.clone())
        .or_else(|| ranked(Field::Match, &|index, _| !is_button(&states, index)));
    let everywhere = tables.iter().filter(|table| is_timed(table)).count();
    let of_round = ranked(Field::Round, &|index, heading| {
        let whole = of_match.as_ref().and_then(|heading| states.column(heading).ok());
        whole != Some(index)
            && sharers(heading) == everywhere
            && (["round", "episode", "trial", "attempt"]
                .iter()
                .any(|word| letters(heading).starts_with(word))
                || time_of(&states).is_some_and(|time| restarts_clock(&states, time, whole, index)))
    });
    let names: FxHashSet<String> = (of_match.iter().filter_map(|it| states.column(it).ok()))
        .flat_map(|column| states.sample(MANY_ROWS).map(move |row| label(row.cell(column)).into()))
        .collect();
    for entry in tables.iter_mut().filter(|table| is_timed(table)) {
        let (sheet, table) = (&entry.0, &mut entry.1);
        let is_named = |&(index, _): &(usize, &str)| {
            cells(sheet, index).any(|cell| names.contains(&*label(&cell)))
        };
        let fitting = sheet.headings().filter(|it| fit(Role::States, Field::Match, it.1).is_some());
        let column = of_match.as_ref().and_then(|heading| sheet.column(heading).ok());
        let same = column.map(|index| sheet.header.cell(index));
        let others = Vec::from_iter(fitting.filter(|&(index, _)| !is_button(sheet, index)));
        // If none agrees with the states, one that is no button still shows that there are several matches.
        let is_plain = |&(index, heading): &(usize, &str)| {
            letters(heading) != "run" || !cells(sheet, index).all(|it| is_binary(&it))
        };
        let other = others.iter().copied().find(is_named).or(others.iter().copied().find(is_plain));
        let heading = same.or(other.map(|(_, heading)| heading)).unwrap_or_default();
        table.columns.entry(Field::Match).or_insert_with(|| heading.into());
        if let Some(person) = participant
            .as_ref()
            .filter(|it| table.holds == Some(Role::States) && sheet.column(it).is_ok())
        {
            table.columns.entry(Field::Account).or_insert_with(|| person.clone());
        }
        if let Some(round) = &of_round {
            table.columns.entry(Field::Round).or_insert_with(|| round.clone());
        }
    }
}

/// Whether a `run` is on and off by turns for one entity.
fn is_button(sheet: &Sheet, column: usize) -> bool {
    let owner = column_for(sheet, Role::States, Field::Entity);
    let (mut latest, mut switches) = (FxHashMap::default(), FxHashMap::<String, usize>::default());
    if letters(sheet.header.cell(column)) != "run"
        || !cells(sheet, column).all(|cell| is_binary(&cell))
    {
        return false;
    }
    sheet.sample(SAMPLED_ROWS).any(|row| {
        let (owner, cell) =
            (owner.map_or("", |it| row.cell(it)).to_owned(), row.cell(column).to_owned());
        let has_switched =
            latest.insert(owner.clone(), cell.clone()).is_some_and(|old| old != cell);
        let count = switches.entry(owner).or_default();
        *count += usize::from(has_switched);
        *count > 1 || number(&cell).is_none()
    })
}

/// Whether the time falls, within one match, where this column changes and hardly anywhere else.
fn restarts_clock(sheet: &Sheet, time: usize, whole: Option<usize>, column: usize) -> bool {
    let rows = || {
        sheet
            .sample(MANY_ROWS)
            .filter_map(|row| Some((number(&row.cell(time).replace(':', ""))?, row)))
    };
    let (mut with_it, mut without) = (0, 0);
    for ((old_time, old), (new_time, new)) in rows().zip(rows().skip(1)) {
        if new_time < old_time && whole.is_none_or(|whole| old.cell(whole) == new.cell(whole)) {
            *if old.cell(column) == new.cell(column) { &mut without } else { &mut with_it } += 1;
        }
    }
    with_it > without
}

/// Why a table that was taken for controls, by its shape alone, does not look like them.
pub fn doubt_about_controls(sheet: &Sheet, table: &TableMapping) -> Option<String> {
    if let Some(target) = column_for(sheet, Role::Actions, Field::Target) {
        return Some(format!(
            "`{}` makes it look like actions, but no column is their `verb`",
            sheet.header.cell(target)
        ));
    }
    let is_control = |heading: &&String| {
        let Ok(column) = sheet.column(heading) else { return false };
        let values = Vec::from_iter(cells(sheet, column).filter_map(|cell| number(&cell)));
        let is_axis = !values.is_empty()
            && (values.iter().all(|value| value.abs() <= 1.0)
                || values.iter().any(|&value| value < 0.0));
        is_axis
            || cells(sheet, column).all(|cell| is_binary(&cell))
            || fit(Role::Controls, Field::Name, heading).is_some()
    };
    let has_some = table.columns.contains_key(&Field::Name)
        || !table.keep.is_empty()
            && 2 * table.keep.iter().filter(is_control).count() >= table.keep.len();
    (!has_some).then(|| "its columns look like neither buttons nor axes".into())
}
