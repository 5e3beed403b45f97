//! Works out what each table holds.

use std::collections::BTreeMap;

use playalike_scene::Problem;
use playalike_sheet::{Sheet, same_name};

use super::columns::{choose_matches, complete, doubt_about_controls};
use super::findings::Findings;
use super::names::{LAST_PLAIN_VERB_STEM, fit, has_word, role_of_sheet, title, verb_in};
use super::shapes;
use crate::mapping::{Field, Mapping, Role, TableMapping, spelled};

/// Of one file, each as another table.
const MOST_READINGS: usize = 4;
/// These befall a player, and are no actions.
const EVENTS: [&str; 8] =
    ["death", "spawn", "respawn", "damage", "score", "checkpoint", "achievement", "goal"];

/// Each table with its mapping, in which all that the user's leaves out is filled in. A file that
/// holds both states and actions makes two tables.
pub fn propose(
    sheets: Vec<Sheet>,
    mapping: &Mapping,
) -> Result<Vec<(Sheet, TableMapping)>, Problem> {
    let mut tables = Vec::new();
    for sheet in sheets {
        let mut entries = given(&sheet, mapping);
        if entries.len() > MOST_READINGS {
            let cause =
                format!("the mapping lists it more often than the limit of {MOST_READINGS}");
            return Err(Problem::new(&sheet.file, cause));
        }
        let last = entries.pop().unwrap_or_default();
        tables.extend(entries.into_iter().map(|entry| (sheet.clone(), entry)));
        tables.push((sheet, last));
    }
    let has = |tables: &[(Sheet, TableMapping)], role| {
        tables.iter().any(|(_, table)| table.holds == Some(role))
    };
    let has_actions = has(&tables, Role::Actions);
    for (_, table) in &mut tables {
        // Many games call their actions events.
        if !has_actions && table.holds == Some(Role::Events) && table.columns.is_empty() {
            table.holds = Some(Role::Actions);
        }
    }
    let is_combined = !has(&tables, Role::States)
        || !has(&tables, Role::Actions) && !has(&tables, Role::Controls);
    choose_matches(&mut tables);
    let mut twins = Vec::new();
    for (sheet, table) in &mut tables {
        let is_given = mapping.tables.iter().any(|it| it.holds == Some(Role::Controls));
        let is_by_shape =
            table.holds == Some(Role::Controls) && role_of_sheet(sheet).is_none() && !is_given;
        let is_doubted =
            is_by_shape && doubt_about_controls(sheet, &completed(sheet, table)?).is_some();
        let lacks_verb = table.holds == Some(Role::Actions)
            && table.verb.is_none()
            && !completed(sheet, table)?.columns.contains_key(&Field::Verb);
        if let Some(verb) = verb_in(sheet).filter(|_| is_doubted || lacks_verb) {
            table.holds = Some(if EVENTS.contains(&&*verb) { Role::Events } else { Role::Actions });
            table.verb = Some(verb);
        }
        match table.holds {
            Some(Role::Controls) if is_doubted => {
                *table = TableMapping { holds: None, ..completed(sheet, table)? }
            }
            Some(Role::States | Role::Actions) if is_combined && holds_both(sheet) => {
                twins.push((sheet.clone(), split(sheet, table)?))
            }
            _ => complete(sheet, table)?,
        }
    }
    tables.extend(twins);
    keep_controls_apart(&mut tables);
    let has_actions = has(&tables, Role::Actions);
    if !has(&tables, Role::Controls) && mapping.tables.iter().all(|it| it.keep.is_empty()) {
        let states = tables
            .iter_mut()
            .filter(|(sheet, table)| table.holds == Some(Role::States) && is_timed(sheet));
        let split = states.filter_map(|(sheet, table)| {
            Some((sheet.clone(), shapes::split_off_controls(sheet, table, has_actions)?))
        });
        let controls = Vec::from_iter(split);
        tables.extend(controls);
    }
    Ok(tables)
}

fn completed(sheet: &Sheet, table: &TableMapping) -> Result<TableMapping, Problem> {
    let mut table = table.clone();
    complete(sheet, &mut table).map(|()| table)
}

/// A key that was also an attribute would give away what a network is to predict.
fn keep_controls_apart(tables: &mut [(Sheet, TableMapping)]) {
    let of_controls = tables.iter().filter(|(_, table)| table.holds == Some(Role::Controls));
    let controls: BTreeMap<_, _> =
        of_controls.map(|(sheet, table)| (sheet.file.clone(), table.keep.clone())).collect();
    for (sheet, table) in tables.iter_mut().filter(|(_, table)| table.holds == Some(Role::States)) {
        let is_control = |column: &mut String| {
            controls.get(&sheet.file).is_some_and(|all| all.iter().any(|it| same_name(it, column)))
        };
        // If neither says what to keep, each has all that is left, and nothing tells them apart.
        let positions = Vec::from_iter(table.columns.values().cloned());
        if controls.get(&sheet.file).is_some_and(|all| !all.iter().any(|it| positions.contains(it)))
        {
            table.ignore.extend(table.keep.extract_if(.., is_control));
        }
    }
}

fn holds_both(sheet: &Sheet) -> bool {
    is_placed(sheet) && names_verb(sheet, LAST_PLAIN_VERB_STEM)
}

/// Makes it a table of states, and gives the mapping of its actions.
fn split(sheet: &Sheet, table: &mut TableMapping) -> Result<TableMapping, Problem> {
    let mut columns = table.columns.clone();
    columns.retain(|field, _| [Field::Match, Field::Round].contains(field));
    let (files, holds) = (table.files.clone(), Some(Role::Actions));
    let mut actions = TableMapping { files, holds, columns, ..TableMapping::default() };
    let axes = [Field::X, Field::Y, Field::Z, Field::Position];
    let is_place = |column: &&str| axes.iter().any(|&it| fit(Role::States, it, column).is_some());
    actions.ignore.extend(sheet.header.cells.iter().filter(is_place).map(String::from));
    complete(sheet, &mut actions)?;
    actions.ignore.append(&mut actions.keep);
    let of_the_action = actions.columns.iter().filter(|(field, _)| {
        ![Field::Match, Field::Round, Field::Time, Field::Tick, Field::Actor].contains(field)
    });
    table.ignore.extend(of_the_action.map(|(_, column)| column.clone()));
    table.holds = Some(Role::States);
    complete(sheet, table).map(|()| actions)
}

fn has_column(sheet: &Sheet, role: Role, field: Field) -> bool {
    sheet.header.cells.iter().any(|column| fit(role, field, column).is_some())
}

/// Whether a column has one of the first names for a verb. The later ones could as well mean a kind.
fn names_verb(sheet: &Sheet, last_stem: usize) -> bool {
    let mut fits =
        sheet.header.cells.iter().filter_map(|column| fit(Role::Actions, Field::Verb, column));
    fits.any(|[stem, ..]| stem <= last_stem)
}

pub fn is_timed(sheet: &Sheet) -> bool {
    has_column(sheet, Role::States, Field::Time) || has_column(sheet, Role::States, Field::Tick)
}

fn is_placed(sheet: &Sheet) -> bool {
    has_column(sheet, Role::States, Field::X) || has_column(sheet, Role::States, Field::Position)
}

/// The entries that list the file or, for a new file, those of a file whose columns it has.
fn given(sheet: &Sheet, mapping: &Mapping) -> Vec<TableMapping> {
    let (name, guess) = (title(sheet), guess_role(sheet));
    let lists_it =
        |table: &&TableMapping| table.files.iter().any(|file| file.eq_ignore_ascii_case(&name));
    let suits_it = |table: &&TableMapping| {
        let named = table.columns.values().chain(&table.keep);
        let is_of_its_verb = table.verb.is_some() && table.verb == verb_in(sheet);
        (is_of_its_verb
            || table.verb.is_none() && (guess.is_none() || table.holds == guess)
            || table.files.is_empty() && !table.columns.is_empty())
            && named.filter(|column| !column.is_empty()).all(|column| sheet.column(column).is_ok())
    };
    let mut entries: Vec<TableMapping> = mapping.tables.iter().filter(lists_it).cloned().collect();
    if entries.is_empty() {
        let first = mapping.tables.iter().find(suits_it).cloned().unwrap_or_default();
        let is_twin =
            |it: &&TableMapping| !it.files.is_empty() && it.files == first.files && **it != first;
        entries.extend(mapping.tables.iter().filter(is_twin).cloned().chain([first.clone()]));
    }
    let of_file = |entry: TableMapping| TableMapping {
        files: vec![name.clone()],
        holds: entry.holds.or(guess),
        ..entry
    };
    entries.into_iter().map(of_file).collect()
}

pub fn guess_role(sheet: &Sheet) -> Option<Role> {
    let has = |role, field| has_column(sheet, role, field);
    let (is_timed, is_placed, name) = (is_timed(sheet), is_placed(sheet), title(sheet));
    let has_victim = sheet.header.cells.iter().any(|column| has_word(column, "victim"))
        && verb_in(sheet).is_some();
    let is_map = ["tile", "tiles", "tilemap", "map", "level", "grid", "maze"]
        .iter()
        .any(|word| has_word(&name, word));
    let has_verb = has(Role::Actions, Field::Verb);
    let shapes_ground = [Field::ToX, Field::Width, Field::Solid, Field::Walkable, Field::Corners]
        .into_iter()
        .any(|field| has(Role::Terrain, field));
    let stem = sheet.file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_of_matches =
        [&*stem, &*sheet.part].iter().any(|it| ["matches", "sessions"].contains(it));
    if has(Role::Terrain, Field::MeshPart) {
        return Some(Role::Terrain);
    }
    role_of_sheet(sheet).or(match (is_timed, is_placed) {
        (true, _) if has_victim => Some(Role::Actions),
        (true, true) if !names_verb(sheet, 1) => Some(Role::States),
        (true, _) if has_verb => Some(Role::Actions),
        (true, _) => (has(Role::Controls, Field::Actor)
            || verb_in(sheet).is_some()
            || has_word(&name, "keys"))
        .then_some(Role::Controls),
        (false, true) if is_map && !has(Role::States, Field::Entity) => Some(Role::Terrain),
        (false, true) if has(Role::States, Field::Kind) && !shapes_ground => Some(Role::States),
        (false, _) if has(Role::Terrain, Field::X) || has(Role::Terrain, Field::Corners) => {
            Some(Role::Terrain)
        }
        (false, _) if is_of_matches && has(Role::Matches, Field::Match) => Some(Role::Matches),
        (false, _) if has(Role::Players, Field::Entity) => Some(Role::Players),
        (false, _) => has(Role::Matches, Field::Match).then_some(Role::Matches),
    })
}

/// Names the first thing without which a table cannot be read.
pub fn check(
    sheet: &Sheet,
    table: &TableMapping,
    mapping: &mut Mapping,
    findings: &mut Findings,
) -> Result<(), Problem> {
    let advice = "`--propose mapping.toml` writes a mapping to edit; then name it among the files";
    let Some(role) = table.holds else {
        let doubt = doubt_about_controls(sheet, table)
            .filter(|_| table.columns.contains_key(&Field::Actor));
        let cause =
            doubt.unwrap_or("neither its name nor its columns tell what this table holds".into());
        return Err(sheet
            .fault(&sheet.header, cause)
            .hint(format!("say what it `holds`, or leave it out: {advice}")));
    };
    let timed: &[Field] = &[Field::Time, Field::Tick];
    let has = |field: &Field| table.columns.contains_key(field);
    let is_of_one = role == Role::States && !has(&Field::Entity) && timed.iter().any(has);
    let is_of_one =
        is_of_one && (mapping.one_player.is_some() || shapes::has_one_row_at_a_time(sheet, table));
    let reason = || Ok((true, format!("`{}` has no ids, and one row at a time", title(sheet))));
    let ids: &[Field] =
        if is_of_one && findings.settle("one_player", &mut mapping.one_player, reason)? {
            timed
        } else {
            &[Field::Entity]
        };
    let needed: &[&[Field]] = match role {
        Role::States if has(&Field::X) => &[ids, &[Field::Y, Field::Z]],
        Role::States => &[ids],
        Role::Actions | Role::Events if table.verb.is_some() => &[timed],
        Role::Actions => &[timed, &[Field::Verb]],
        Role::Controls => &[timed],
        Role::Events => &[timed, &[Field::Name]],
        Role::Terrain if has(&Field::Corners) => &[],
        Role::Terrain => &[&[Field::X], &[Field::Y, Field::Z]],
        Role::Players => &[&[Field::Entity]],
        Role::Matches => &[&[Field::Match]],
    };
    let Some(missing) =
        needed.iter().find(|any| !any.iter().any(|field| table.columns.contains_key(field)))
    else {
        return Ok(());
    };
    let found = Vec::from_iter(&sheet.header.cells).join("`, `");
    let (role, field) = (spelled(role), spelled(missing[0]));
    let cause = format!(
        "this table of {role} has no column that looks like its `{field}`; found `{found}`"
    );
    Err(sheet.fault(&sheet.header, cause).hint(advice))
}

/// Tables that are read alike share an entry.
pub fn merged<'a>(tables: impl Iterator<Item = &'a TableMapping>) -> Vec<TableMapping> {
    let mut entries: Vec<TableMapping> = Vec::new();
    for table in tables {
        let is_alike = |entry: &&mut TableMapping| {
            **entry == TableMapping { files: entry.files.clone(), ..table.clone() }
        };
        match entries.iter_mut().find(is_alike) {
            Some(entry) if entry.files.contains(&table.files[0]) => {}
            Some(entry) => entry.files.extend(table.files.iter().cloned()),
            None => entries.push(table.clone()),
        }
    }
    entries.sort_by_key(|entry| entry.holds);
    entries
}
