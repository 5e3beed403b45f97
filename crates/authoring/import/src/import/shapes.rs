//! Tables that do not have a row for each entity and a column for its id, or that hold two things at once.

use playalike_privacy::words;
use playalike_scene::Problem;
use playalike_sheet::{Row, Sheet, number};
use rustc_hash::FxHashSet;

use super::cells::is_binary;
use super::columns::{SAMPLED_ROWS, cells, column_for};
use super::findings::Findings;
use super::names::{letters, title};
use crate::formats::wide::Layout;
use crate::mapping::{Field, Mapping, Role, TableMapping};

const WHEN: [Field; 4] = [Field::Match, Field::Round, Field::Time, Field::Tick];
/// A heading that starts or ends in one of these is a control.
const CONTROL_WORDS: &str = "key keys input btn button pressed axis stick joystick mouse";
/// These may also be states, if the game logs its actions elsewhere.
const LIKELY_CONTROLS: &str = "steer steering throttle brake handbrake accelerate boost fire shoot attack jump sprint crouch \
    dash use interact reload horizontal vertical movex movey movez strafe turn forward backward back left right up down w a s d";

/// Gives sheets with the same headings a row for each entity, if they have columns for each instead.
pub fn lengthen(
    sheets: &mut [(usize, Sheet)],
    mapping: &mut Mapping,
    findings: &mut Findings,
) -> Result<(), Problem> {
    let first = &sheets[0].1;
    let is_mapped = |table: &TableMapping| {
        table.columns.get(&Field::X).is_some_and(|it| first.column(it).is_ok())
    };
    let Some(layout) = Layout::of(first)
        .filter(|_| mapping.entity_columns == Some(true) || !mapping.tables.iter().any(is_mapped))
    else {
        return Ok(());
    };
    let named = |field| {
        Some((field, first.header.cell(column_for(first, Role::States, field)?).to_owned()))
    };
    let by_names = TableMapping {
        columns: WHEN.into_iter().filter_map(named).collect(),
        ..TableMapping::default()
    };
    let is_wide = mapping.entity_columns.is_some() || has_one_row_at_a_time(first, &by_names);
    let reason = format!(
        "`{}` has the places of {} entities in each row",
        title(first),
        layout.entities.len()
    );
    if is_wide
        && findings.settle("entity_columns", &mut mapping.entity_columns, || Ok((true, reason)))?
    {
        sheets.iter_mut().for_each(|(_, sheet)| *sheet = layout.lengthen(sheet));
    }
    Ok(())
}

/// The first rows of a table of states, each with what tells its match and its time.
fn moments(sheet: &Sheet, table: &TableMapping) -> Vec<(Vec<String>, Row)> {
    let columns = Vec::from_iter(
        WHEN.iter().filter_map(|field| sheet.column(table.columns.get(field)?).ok()),
    );
    sheet
        .sample(SAMPLED_ROWS)
        .map(|row| (columns.iter().map(|&it| row.cell(it).into()).collect(), row))
        .collect()
}

/// A coarse clock may repeat a time now and then.
pub fn has_one_row_at_a_time(sheet: &Sheet, table: &TableMapping) -> bool {
    let moments = moments(sheet, table);
    10 * FxHashSet::from_iter(moments.iter().map(|it| &it.0)).len() >= 9 * moments.len()
}

/// The column that is unique within a tick, and has the fewest values of those.
pub fn id_column(sheet: &Sheet, table: &TableMapping) -> Option<String> {
    let moments = moments(sheet, table);
    let has_other_meaning = |heading: &str| {
        let of_others = table
            .columns
            .iter()
            .filter(|(field, _)| ![Field::Kind, Field::Name, Field::Account].contains(field));
        of_others.map(|it| it.1).chain(&table.keep).chain(&table.ignore).any(|it| it == heading)
    };
    let count = |(column, heading): (usize, &str)| {
        let (mut seen, mut ids) = (FxHashSet::default(), FxHashSet::default());
        for (moment, row) in &moments {
            let cell = row.cell(column);
            let is_id = !cell.is_empty() && number(cell).is_none_or(|it| it.fract() == 0.0);
            (is_id && seen.insert((moment, cell))).then(|| ids.insert(cell))?;
        }
        (2 * ids.len() <= moments.len()).then(|| (ids.len(), column, heading.to_owned()))
    };
    sheet.headings().filter(|it| !has_other_meaning(it.1)).filter_map(count).min().map(|it| it.2)
}

/// Takes the keys out of a table of states, and gives the mapping that reads them as controls.
pub fn split_off_controls(
    sheet: &Sheet,
    states: &mut TableMapping,
    has_actions: bool,
) -> Option<TableMapping> {
    let is_among = |list: &str, word: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let is_control = |heading: &mut String| {
        let is_bounded =
            |cell: String| is_binary(&cell) || number(&cell).is_some_and(|it| it.abs() <= 1.0);
        let is_worked =
            || sheet.column(heading).is_ok_and(|column| cells(sheet, column).all(is_bounded));
        let parts = Vec::from_iter(words(heading));
        let is_named =
            parts.first().into_iter().chain(parts.last()).any(|word| is_among(CONTROL_WORDS, word));
        match has_actions {
            true => {
                is_named
                    && parts.len() > 1
                    && !parts.contains(&"has")
                    && !parts.contains(&"keys")
                    && is_worked()
            }
            false => is_named || is_among(LIKELY_CONTROLS, &letters(heading)) && is_worked(),
        }
    };
    let keep =
        Some(Vec::from_iter(states.keep.extract_if(.., is_control))).filter(|it| !it.is_empty())?;
    states.ignore.extend(keep.iter().cloned());
    let mut columns = states.columns.clone();
    columns.retain(|field, _| WHEN.contains(field));
    columns.extend(states.columns.get(&Field::Entity).map(|it| (Field::Actor, it.clone())));
    let is_unused = |heading: &&str| {
        !heading.is_empty() && !columns.values().chain(&keep).any(|it| it == heading)
    };
    let ignore = sheet.header.cells.iter().filter(is_unused).map(String::from).collect();
    Some(TableMapping {
        files: states.files.clone(),
        holds: Some(Role::Controls),
        verb: None,
        columns,
        keep,
        ignore,
    })
}
