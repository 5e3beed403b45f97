//! Recordings as plain tables, with the mapping that reads them back exactly.

mod parquet_file;
mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::Path;

use playalike_output::Monitor;
use playalike_scene::grid::Cell;
use playalike_scene::recording::{Playback, Recording, RecordingSource};
use playalike_scene::{Attributes, EntityId, Point, Problem, Terrain};

use crate::angles::{Angles, Up};
use crate::mapping::{Check, DecimalMark, Field, MAPPING_FILE, Mapping, Role, TimeUnit, spelled};
use table::{Columns, Table, optional, text, word};

/// Of one recording's states. A short file can list many players and many ticks.
const MAX_ROWS: usize = 250_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExportFormat {
    Csv,
    Parquet,
}

type Output = Box<dyn Write + Send>;

/// Writes each table, and the mapping, to the file that `create` gives for its name. A table that would be empty is left out.
pub fn export(
    (recordings, count): (&dyn RecordingSource, usize),
    format: ExportFormat,
    create: &mut dyn FnMut(&str) -> Result<Output, Problem>,
    monitor: &Monitor,
) -> Result<(), Problem> {
    let mut columns: BTreeMap<Role, Columns> = BTreeMap::new();
    monitor.progress("Finding the columns", count, |progress| {
        visit_rows(recordings, progress, &mut |role, cells, values| {
            columns.entry(role).or_default().admit(cells, values)
        })
    })??;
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
    let tables = columns
        .into_iter()
        .map(|(role, own)| Ok((role, Table::new(role, own, format, &mut mapping, create)?)));
    let mut tables: BTreeMap<Role, Table> = tables.collect::<Result<_, Problem>>()?;
    monitor.progress("Writing the tables", count, |progress| {
        visit_rows(recordings, progress, &mut |role, cells, values| {
            tables.get_mut(&role).into_iter().for_each(|it| it.add(cells, values))
        })
    })??;
    tables.into_values().try_for_each(Table::finish)?;
    mapping.names.retain(|column, name| column != name);
    create(MAPPING_FILE)?
        .write_all(mapping.to_string().as_bytes())
        .map_err(Problem::cannot_write(MAPPING_FILE.as_ref()))
}

type Visit<'a> = dyn FnMut(Role, &[(Field, String)], &Attributes) + 'a;

fn visit_rows(
    recordings: &dyn RecordingSource,
    progress: &dyn Fn(),
    visit: &mut Visit<'_>,
) -> Result<(), Problem> {
    let (mut taken, mut copies) = (BTreeSet::new(), BTreeMap::new());
    recordings.in_batches(&mut |batch| {
        for recording @ Recording { name, header, ticks } in batch {
            if ticks.len().saturating_mul(header.players.len()) > MAX_ROWS {
                let problem = recording
                    .problem(format!("its players' states are over the limit of {MAX_ROWS} rows"));
                return Err(problem.hint("divide it with `playalike cut`"));
            }
            let file = Path::new(name).file_name().unwrap_or_default().to_string_lossy();
            let stem = file.trim_end_matches(".gz").trim_end_matches(".jsonl");
            let mut name = stem.to_owned();
            while !taken.insert(name.clone()) {
                name = format!(
                    "{stem}-{}",
                    copies.entry(stem.to_owned()).and_modify(|it| *it += 1).or_insert(2)
                );
            }
            let name = text(&name);
            let mut add = |role, mut cells: Vec<(Field, String)>, values: &Attributes| {
                cells.push((Field::Match, name.clone()));
                visit(role, &cells, values);
            };
            add_header(recording, &mut add);
            add_ticks(recording, &mut add);
            progress();
        }
        Ok(())
    })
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
        Some(Terrain::Mesh(mesh)) => {
            let links = mesh.links().iter().map(|it| {
                (if it.one_way { "one_way_link" } else { "link" }, vec![it.from, it.to], None)
            });
            let doors =
                mesh.doors().iter().map(|it| ("door", vec![it.from, it.to], Some(it.entity)));
            for (part, corners, door) in
                mesh.polygons().map(|it| ("floor", it, None)).chain(links).chain(doors)
            {
                let corners =
                    corners.iter().map(|Point { x, y, z }| format!("({x} {y} {z})")).collect();
                add(
                    Role::Terrain,
                    vec![
                        (Field::MeshPart, part.into()),
                        (Field::Corners, corners),
                        (Field::Door, optional(door)),
                    ],
                    &none,
                );
            }
            "mesh"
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
