//! Recordings as plain tables, with the mapping that reads them back exactly.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use playalike_scene::grid::Cell;
use playalike_scene::recording::{Playback, Recording};
use playalike_scene::{Attributes, EntityId, Point, Symbol, Terrain, Value};
use playalike_sheet::{guarded, same_name};

use crate::import::names::plain_name;
use crate::import::table::{flag, is_null};
use crate::mapping::{
    Angles, DecimalMark, Field, MAPPING_FILE, Mapping, Role, TableMapping, TimeUnit, Up, spelled,
};

/// Each file's name and contents. A table that would be empty is left out.
pub fn export(recordings: &[Recording]) -> Vec<(String, Vec<u8>)> {
    let mut tables: BTreeMap<Role, Rows> = BTreeMap::new();
    let mut taken = BTreeSet::new();
    for recording in recordings {
        let file = Path::new(&recording.name).file_name().unwrap_or_default().to_string_lossy();
        let stem = file.trim_end_matches(".gz").trim_end_matches(".jsonl");
        let mut names =
            [stem.to_owned()].into_iter().chain((2..).map(|copy| format!("{stem}-{copy}")));
        let name = text(&names.find(|name| taken.insert(name.clone())).unwrap_or_default());
        let mut add = |role, cells: Vec<(Field, String)>, values: &Attributes| {
            tables
                .entry(role)
                .or_default()
                .push([(Field::Match, name.clone())].into_iter().chain(cells), values);
        };
        add_header(recording, &mut add);
        add_ticks(recording, &mut add);
    }
    let mut mapping = Mapping {
        time_unit: Some(TimeUnit::Seconds),
        interval: Some(0.0),
        up: Some(Up::Z),
        angles: Some(Angles::Degrees),
        decimal: Some(DecimalMark::Point),
        skip_verbs: Some(Vec::new()),
        vanish: Some(false),
        actions_first: Some(false),
        ..Mapping::default()
    };
    let mut files: Vec<_> =
        tables.into_iter().map(|(role, rows)| rows.into_file(role, &mut mapping)).collect();
    mapping.names.retain(|column, name| column != name);
    files.push((MAPPING_FILE.into(), mapping.to_string().into()));
    files
}

type Add<'a> = dyn FnMut(Role, Vec<(Field, String)>, &Attributes) + 'a;

fn add_header(recording: &Recording, add: &mut Add<'_>) {
    let (header, none) = (&recording.header, Attributes::default());
    let terrain = match &header.terrain {
        Some(Terrain::Grid(grid)) => {
            let (columns, rows) = grid.size();
            for (x, y) in (0..rows as i32).flat_map(|y| (0..columns as i32).map(move |x| (x, y))) {
                let is_solid = !grid.is_floor(Cell { x, y });
                add(
                    Role::Terrain,
                    vec![
                        (Field::X, x.to_string()),
                        (Field::Y, y.to_string()),
                        (Field::Solid, is_solid.to_string()),
                    ],
                    &none,
                );
            }
            "grid"
        }
        Some(Terrain::Walls(walls)) if walls.polygons().next().is_some() => {
            for (wall, corner) in walls
                .polygons()
                .zip(1..)
                .flat_map(|(corners, wall)| corners.iter().map(move |&corner| (wall, corner)))
            {
                add(
                    Role::Terrain,
                    [(Field::Wall, format!("wall {wall}"))]
                        .into_iter()
                        .chain(axes(corner))
                        .collect(),
                    &none,
                );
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
        add(Role::Players, cells.into(), &none);
    }
}

/// A player has a row on every tick, and anything else when it changes.
fn add_ticks(recording: &Recording, add: &mut Add<'_>) {
    let mut playback = Playback::new(&recording.ticks);
    for (index, tick) in recording.ticks.iter().enumerate() {
        let (scene, time) = (playback.settle(index), (Field::Time, tick.time.0.to_string()));
        for id in &tick.remove {
            add(
                Role::States,
                vec![
                    time.clone(),
                    (Field::Entity, id.to_string()),
                    (Field::Removed, "true".into()),
                ],
                &Attributes::default(),
            );
        }
        let players = recording.header.players.iter().map(|player| player.entity);
        let shown: BTreeSet<EntityId> =
            tick.set.iter().map(|change| change.id).chain(players).collect();
        for entity in shown.into_iter().filter_map(|id| scene.get(id)) {
            let cells = [
                time.clone(),
                (Field::Entity, entity.id().to_string()),
                (Field::Kind, word(entity.kind())),
                (Field::Facing, entity.pose.facing.0.to_string()),
                (Field::Removed, "false".into()),
            ];
            add(
                Role::States,
                cells.into_iter().chain(axes(entity.pose.position)).collect(),
                &entity.attributes,
            );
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
            add(
                Role::Actions,
                cells.into_iter().chain(action.point.into_iter().flat_map(axes)).collect(),
                &action.args,
            );
        }
        for controls in &tick.controls {
            add(
                Role::Controls,
                vec![time.clone(), (Field::Actor, controls.actor.to_string())],
                &controls.values,
            );
        }
        for event in &tick.events {
            add(
                Role::Events,
                vec![
                    time.clone(),
                    (Field::Name, word(event.name)),
                    (Field::Actor, optional(event.actor)),
                ],
                &event.args,
            );
        }
    }
}

fn axes(Point { x, y, z }: Point) -> [(Field, String); 3] {
    [
        (Field::X, x.to_string()),
        (Field::Y, y.to_string()),
        (Field::Z, optional(Some(z).filter(|&z| z != 0.0))),
    ]
}

fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn word(word: Symbol) -> String {
    text(word.as_str())
}

/// Text that neither a spreadsheet nor `import` takes for anything else.
fn text(text: &str) -> String {
    let looks_special = text.starts_with(|first: char| {
        first.is_ascii_digit() || "#(.,−".contains(first) || first.is_whitespace()
    });
    match looks_special || text.is_empty() || is_null(text) || flag(text).is_some() {
        true => format!("'{text}"),
        false => guarded(text).into(),
    }
}

fn cell(value: Value) -> String {
    match value {
        Value::Flag(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Symbol(symbol) => word(symbol),
        Value::Entity(id) => format!("#{id}"),
        Value::Point(Point { x, y, z }) => format!("({x} {y} {z})"),
        _ => "null".into(),
    }
}

#[derive(Default)]
struct Rows {
    fields: BTreeSet<Field>,
    /// In the order in which they first occur.
    names: Vec<Symbol>,
    rows: Vec<(Vec<(Field, String)>, Attributes)>,
}

impl Rows {
    fn push(&mut self, cells: impl Iterator<Item = (Field, String)>, values: &Attributes) {
        let cells: Vec<_> = cells.filter(|(_, cell)| !cell.is_empty()).collect();
        self.fields.extend(cells.iter().map(|&(field, _)| field));
        for (name, _) in values.iter() {
            self.names.extend(Some(name).filter(|name| !self.names.contains(name)));
        }
        self.rows.push((cells, values.clone()));
    }

    fn into_file(self, role: Role, mapping: &mut Mapping) -> (String, Vec<u8>) {
        let heading = |&field: &Field| match (role, field) {
            (Role::Actions, Field::X | Field::Y | Field::Z) => format!("target_{}", spelled(field)),
            _ => spelled(field),
        };
        let mut headings: Vec<String> = self.fields.iter().map(heading).collect();
        for name in self.names.iter().map(|name| name.as_str()) {
            let plain = plain_name(name);
            let mut candidates =
                [plain.clone()].into_iter().chain((2..).map(|copy| format!("{plain}_{copy}")));
            let is_free = |candidate: &String| {
                !headings.iter().any(|taken| same_name(taken, candidate))
                    && mapping.names.get(candidate).is_none_or(|meant| meant == name)
            };
            let free = candidates.find(is_free).unwrap_or_default();
            mapping.names.insert(free.clone(), name.into());
            headings.push(free);
        }
        let mut table = csv::Writer::from_writer(Vec::new());
        // Writing to memory cannot fail.
        _ = table.write_record(&headings);
        for (cells, values) in &self.rows {
            let fixed = self.fields.iter().map(|field| {
                optional(cells.iter().find(|(own, _)| own == field).map(|(_, cell)| cell))
            });
            let kept = self.names.iter().map(|&name| {
                optional(values.iter().find(|&(own, _)| own == name).map(|(_, value)| cell(value)))
            });
            _ = table.write_record(fixed.chain(kept));
        }
        let (file, keep) =
            (format!("{}.csv", spelled(role)), headings.split_off(self.fields.len()));
        let columns = self.fields.into_iter().zip(headings).collect();
        mapping.tables.push(TableMapping {
            files: vec![file.clone()],
            holds: Some(role),
            columns,
            keep,
            ignore: Vec::new(),
        });
        (file, table.into_inner().unwrap_or_default())
    }
}
