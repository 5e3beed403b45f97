//! Recordings as plain tables, with the mapping that reads them back exactly.

mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use playalike_scene::grid::Cell;
use playalike_scene::recording::{Playback, Recording};
use playalike_scene::{Attributes, EntityId, Point, Problem, Terrain};

use crate::angles::{Angles, Up};
use crate::mapping::{Check, DecimalMark, Field, MAPPING_FILE, Mapping, Role, TimeUnit, spelled};
use table::{Columns, Table, optional, text, word};

const MAX_ROWS: usize = 10_000_000;
const MAX_MEGABYTES: usize = 512;

/// Each file's name and contents. A table that would be empty is left out.
pub fn export(recordings: &[Recording]) -> Result<Vec<(String, Vec<u8>)>, Problem> {
    check_rows(recordings)?;
    let mut columns: BTreeMap<Role, Columns> = BTreeMap::new();
    visit_rows(recordings, |role, cells, values| {
        columns.entry(role).or_default().admit(cells, values);
        true
    })?;
    let all_checks =
        [Check::Positions, Check::Actions, Check::Facing, Check::Walls, Check::Players];
    let mut mapping = Mapping {
        time_unit: Some(TimeUnit::Seconds),
        interval: Some(0.0),
        up: Some(Up::Z),
        countdown: Some(false),
        split_at_resets: Some(false),
        longest_silence: Some(0.0),
        angles: Some(Angles::DEGREES),
        missing: Some(Vec::new()),
        bot_words: Some(Vec::new()),
        remove_verbs: Some(Vec::new()),
        keep_names: Some(true),
        trust: Some(all_checks.into()),
        decimal: Some(DecimalMark::Point),
        skip_verbs: Some(Vec::new()),
        vanish: Some(false),
        actions_first: Some(false),
        ..Mapping::default()
    };
    let mut tables = BTreeMap::from_iter(
        columns.into_iter().map(|(role, own)| (role, Table::new(role, own, &mut mapping))),
    );
    visit_rows(recordings, |role, cells, values| {
        tables.get_mut(&role).into_iter().for_each(|table| table.add(cells, values));
        tables.values().map(Table::bytes).sum::<usize>() <= MAX_MEGABYTES << 20
    })?;
    mapping.names.retain(|column, name| column != name);
    let files = tables.into_values().map(Table::into_file);
    Ok(files.chain([(MAPPING_FILE.into(), mapping.to_string().into())]).collect())
}

fn too_large(recording: &Recording) -> Problem {
    let cause = format!(
        "with it, the tables are over the limit of {MAX_ROWS} rows of states or {MAX_MEGABYTES} MB"
    );
    recording.problem(cause).hint("export fewer recordings at a time")
}

/// Before any is made, since a short file can list many players and many ticks.
fn check_rows(recordings: &[Recording]) -> Result<(), Problem> {
    let mut rows = 0;
    let is_over = |Recording { header, ticks, .. }: &&Recording| {
        rows += ticks.iter().map(|tick| tick.set.len().max(header.players.len())).sum::<usize>();
        rows > MAX_ROWS
    };
    recordings.iter().find(is_over).map(too_large).map_or(Ok(()), Err)
}

/// `visit` answers whether there is room for more.
fn visit_rows(
    recordings: &[Recording],
    mut visit: impl FnMut(Role, &[(Field, String)], &Attributes) -> bool,
) -> Result<(), Problem> {
    let mut taken = BTreeSet::new();
    for recording in recordings {
        let file = Path::new(&recording.name).file_name().unwrap_or_default().to_string_lossy();
        let stem = file.trim_end_matches(".gz").trim_end_matches(".jsonl");
        let mut names =
            [stem.to_owned()].into_iter().chain((2..).map(|copy| format!("{stem}-{copy}")));
        let name = text(&names.find(|name| taken.insert(name.clone())).unwrap_or_default());
        let mut has_room = true;
        let mut add = |role, mut cells: Vec<(Field, String)>, values: &Attributes| {
            cells.push((Field::Match, name.clone()));
            has_room = has_room && visit(role, &cells, values);
        };
        add_header(recording, &mut add);
        add_ticks(recording, &mut add);
        if !has_room {
            return Err(too_large(recording));
        }
    }
    Ok(())
}

type Add<'a> = dyn FnMut(Role, Vec<(Field, String)>, &Attributes) + 'a;

fn add_header(recording: &Recording, add: &mut Add<'_>) {
    let (header, none) = (&recording.header, Attributes::default());
    let terrain = match &header.terrain {
        Some(Terrain::Grid(grid)) => {
            let (columns, rows) = grid.size();
            for (x, y) in (0..rows as i32).flat_map(|y| (0..columns as i32).map(move |x| (x, y))) {
                let is_solid = !grid.is_floor(Cell { x, y });
                let (x, y, is_solid) = (x.to_string(), y.to_string(), is_solid.to_string());
                let cells = vec![(Field::X, x), (Field::Y, y), (Field::Solid, is_solid)];
                add(Role::Terrain, cells, &none);
            }
            "grid"
        }
        Some(Terrain::Walls(walls)) if walls.polygons().next().is_some() => {
            let numbered = walls.polygons().zip(1..);
            for (wall, corner) in
                numbered.flat_map(|(all, wall)| all.iter().map(move |&it| (wall, it)))
            {
                let name = (Field::Wall, format!("wall {wall}"));
                add(Role::Terrain, [name].into_iter().chain(axes(corner)).collect(), &none);
            }
            "walls"
        }
        Some(_) => "open",
        None => "",
    };
    let cells = [
        (Field::Game, word(header.game)),
        (Field::Map, word(header.map)),
        (Field::Terrain, terrain.into()),
        (Field::Speed, optional(header.speed)),
        (Field::Reach, optional(header.reach)),
    ];
    add(Role::Matches, cells.into(), &none);
    for player in &header.players {
        let cells = [
            (Field::Entity, player.entity.to_string()),
            (Field::Name, text(&player.name)),
            (Field::Group, optional(player.group.as_deref().map(text))),
            (Field::Source, spelled(player.source)),
        ];
        add(Role::Players, cells.into(), &recording.outcomes_of(player.entity));
    }
}

/// A player has a row on every tick, and anything else when it changes.
fn add_ticks(recording: &Recording, add: &mut Add<'_>) {
    let mut playback = Playback::new(&recording.ticks);
    let mut changes = recording.ticks.iter().flat_map(|tick| &tick.set);
    let has_facing = changes.any(|change| change.facing.is_some());
    for (index, tick) in recording.ticks.iter().enumerate() {
        let (scene, time) = (playback.settle(index), (Field::Time, tick.time.0.to_string()));
        for id in &tick.remove {
            let id = (Field::Entity, id.to_string());
            let cells = vec![time.clone(), id, (Field::Removed, "true".into())];
            add(Role::States, cells, &Attributes::default());
        }
        let players = recording.header.players.iter().map(|player| player.entity);
        let shown: BTreeSet<EntityId> =
            tick.set.iter().map(|change| change.id).chain(players).collect();
        for entity in shown.into_iter().filter_map(|id| scene.get(id)) {
            let cells = [
                time.clone(),
                (Field::Entity, entity.id().to_string()),
                (Field::Kind, word(entity.kind())),
                (Field::Facing, optional(has_facing.then_some(entity.pose.facing.0))),
                (Field::Removed, "false".into()),
            ];
            let cells = cells.into_iter().chain(axes(entity.pose.position)).collect();
            add(Role::States, cells, &entity.attributes);
        }
        for action in &tick.actions {
            let cells = [
                time.clone(),
                (Field::Actor, action.actor.to_string()),
                (Field::Verb, word(action.verb)),
                (Field::Target, optional(action.target)),
                (Field::End, optional(action.end.map(|end| end.0))),
                (Field::Outcome, optional(action.outcome.map(spelled))),
            ];
            let point = action.point.into_iter().flat_map(axes);
            add(Role::Actions, cells.into_iter().chain(point).collect(), &action.args);
        }
        for controls in &tick.controls {
            let cells = vec![time.clone(), (Field::Actor, controls.actor.to_string())];
            add(Role::Controls, cells, &controls.values);
        }
        for event in &tick.events {
            let name = (Field::Name, word(event.name));
            let cells = vec![time.clone(), name, (Field::Actor, optional(event.actor))];
            add(Role::Events, cells, &event.args);
        }
    }
}

fn axes(Point { x, y, z }: Point) -> [(Field, String); 3] {
    let height = optional(Some(z).filter(|&z| z != 0.0));
    [(Field::X, x.to_string()), (Field::Y, y.to_string()), (Field::Z, height)]
}
