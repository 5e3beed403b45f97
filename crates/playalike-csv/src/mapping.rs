//! How to read a game's tables. Whatever a mapping leaves out, importing proposes.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use playalike_scene::Problem;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub const MAPPING_FILE: &str = "mapping.toml";
/// Each is sought among a table's columns.
const MAX_NAMES: usize = 10_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mapping {
    pub(crate) game: Option<String>,
    pub(crate) map: Option<String>,
    pub speed: Option<f32>,
    pub reach: Option<f32>,
    pub(crate) open_ground: Option<bool>,
    pub(crate) time_unit: Option<TimeUnit>,
    pub(crate) tick_rate: Option<f64>,
    pub(crate) interval: Option<f64>,
    pub(crate) up: Option<Up>,
    pub(crate) angles: Option<Angles>,
    pub(crate) decimal: Option<DecimalMark>,
    pub(crate) player_kinds: Option<Vec<String>>,
    pub(crate) skip_verbs: Option<Vec<String>>,
    pub(crate) vanish: Option<bool>,
    pub(crate) actions_first: Option<bool>,
    /// From a column's plain name to that of its attribute.
    pub(crate) names: BTreeMap<String, String>,
    #[serde(rename = "table")]
    pub(crate) tables: Vec<TableMapping>,
}

/// Each setting in the order of the file, with its comment there.
const SETTINGS: [(&str, &str); 15] = [
    ("game", "The game's name"),
    ("map", "The map of a match that names none"),
    ("speed", "A player's top speed, in units a second"),
    ("reach", "How near a player must be to act"),
    ("open_ground", "Whether a map without a table of terrain truly has no walls"),
    ("time_unit", "seconds, milliseconds, microseconds, nanoseconds or ticks"),
    ("tick_rate", "Ticks a second"),
    ("interval", "Seconds between the recordings' ticks; 0 keeps the tables' own times"),
    ("up", "The axis that points up: y or z"),
    (
        "angles",
        "degrees or radians from x towards the other axis of the ground; or a yaw of unity or godot",
    ),
    ("decimal", "point or comma"),
    ("player_kinds", "The kinds of entity that are players, where no table names them"),
    ("skip_verbs", "Rows of actions that are only movement"),
    ("vanish", "Whether an entity is gone once it is no longer sampled"),
    ("actions_first", "Whether a state at the very time of an action already shows its effect"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimeUnit {
    #[serde(alias = "s")]
    Seconds,
    #[serde(alias = "ms")]
    Milliseconds,
    Microseconds,
    Nanoseconds,
    #[serde(alias = "frames")]
    Ticks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Up {
    #[serde(alias = "Y")]
    Y,
    #[serde(alias = "Z")]
    Z,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Angles {
    Degrees,
    Radians,
    Unity,
    Godot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TableMapping {
    pub files: Vec<String>,
    pub holds: Option<Role>,
    pub columns: BTreeMap<Field, String>,
    /// The columns that become attributes, arguments or controls.
    pub keep: Vec<String>,
    pub ignore: Vec<String>,
}

/// What a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    States,
    Actions,
    Controls,
    Events,
    Terrain,
    Players,
    Matches,
}

/// What a column means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Match,
    Game,
    Map,
    Time,
    Tick,
    Entity,
    Actor,
    Kind,
    Verb,
    Target,
    Position,
    Wall,
    X,
    Y,
    Z,
    ToX,
    ToY,
    ToZ,
    Width,
    Depth,
    Solid,
    Walkable,
    Facing,
    Removed,
    End,
    Duration,
    Outcome,
    Name,
    Value,
    Group,
    Source,
    Terrain,
    Speed,
    Reach,
}

/// A name as a mapping writes it.
pub fn spelled(item: impl Serialize) -> String {
    json!(item).as_str().unwrap_or_default().into()
}

impl Mapping {
    pub fn parse(file: &Path, text: &str) -> Result<Self, Problem> {
        let mapping: Self = toml::from_str(text).map_err(|error| {
            Problem::in_toml(file, text, error.span().map_or(0, |span| span.start), error.message())
        })?;
        let names =
            |table: &TableMapping| 1 + table.columns.len() + table.keep.len() + table.ignore.len();
        if mapping.tables.iter().map(names).sum::<usize>() > MAX_NAMES {
            return Err(Problem::new(
                file,
                format!("it is over the limit of {MAX_NAMES} tables and columns"),
            ));
        }
        Ok(mapping)
    }

    /// Changes one setting, given as `key=value`. A word needs no quotes, nor a list brackets.
    pub fn set(&mut self, assignment: &str) -> Result<(), Problem> {
        let source = format!("--set {assignment}");
        let fault = |cause: String| Problem::new(source.as_ref(), cause);
        let (key, text) =
            assignment.split_once('=').ok_or_else(|| fault("expected key=value".into()))?;
        let (key, text) = (key.trim(), text.trim());
        let value = match key {
            _ if SETTINGS.iter().all(|&(known, _)| known != key) => {
                return Err(fault(format!("unknown setting `{key}`"))
                    .suggest(key, SETTINGS.map(|(known, _)| known)));
            }
            "game" | "map" => text.into(),
            "player_kinds" | "skip_verbs" => text.split_terminator(',').map(str::trim).collect(),
            _ => serde_json::from_str(text).unwrap_or_else(|_| Value::from(text)),
        };
        let mut all = json!(Self { tables: Vec::new(), ..self.clone() });
        all[key] = value;
        let changed: Self = serde_json::from_value(all).map_err(|error| {
            let mut problem = Problem::in_data(source.as_ref(), 1, &error.to_string(), "");
            problem.line = None;
            problem
        })?;
        *self = Self { tables: std::mem::take(&mut self.tables), ..changed };
        Ok(())
    }

    /// What each table was taken to hold, a line each, and the settings that are most easily wrong.
    pub fn summary(&self) -> String {
        let describe = |table: &TableMapping| {
            let columns = table.columns.iter().map(|(field, column)| match spelled(field) {
                name if name.eq_ignore_ascii_case(column) => name,
                name => format!("{name} from `{column}`"),
            });
            let lists = [("keeps", &table.keep), ("ignores", &table.ignore)];
            let lists = lists
                .iter()
                .filter(|(_, list)| !list.is_empty())
                .map(|(verb, list)| format!("; {verb} {}", list.join(", ")));
            let more = if table.files.len() > 1 { " and others" } else { "" };
            let (file, role) = (table.files.first().map_or("", |file| file), spelled(table.holds));
            format!(
                "  {file}{more}, {role}: {}{}\n",
                Vec::from_iter(columns).join(", "),
                String::from_iter(lists)
            )
        };
        let all = json!(self);
        let telling = ["time_unit", "up", "player_kinds", "skip_verbs", "vanish", "actions_first"];
        let settings = telling
            .iter()
            .filter(|&&key| !all[key].is_null())
            .map(|&key| format!("{key} = {}", all[key]));
        self.tables
            .iter()
            .map(describe)
            .chain([format!("  {}\n", Vec::from_iter(settings).join(", "))])
            .collect()
    }
}

/// As TOML, which reads JSON's strings, numbers and lists, but for one character that it wants escaped.
impl fmt::Display for Mapping {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text)?;
        out.write_str(&text.replace('\u{7f}', "\\u007f"))
    }
}

impl Mapping {
    fn write(&self, out: &mut impl fmt::Write) -> fmt::Result {
        writeln!(
            out,
            "# How `playalike import csv` reads these tables. What is left out here, it proposes.\n"
        )?;
        // Through text, so that a speed of 0.1 is not widened to 0.10000000149.
        let all: Value = serde_json::to_string(&Self { tables: Vec::new(), ..self.clone() })
            .and_then(|text| serde_json::from_str(&text))
            .map_err(|_| fmt::Error)?;
        for (key, comment) in SETTINGS {
            let line = if all[key].is_null() {
                format!("# {key} =")
            } else {
                format!("{key} = {}", all[key])
            };
            writeln!(out, "{line:30} # {comment}")?;
        }
        writeln!(
            out,
            "\n[names] # To give an attribute another name than its column's, as in max_hp = \"maxHp\""
        )?;
        self.names
            .iter()
            .try_for_each(|(column, name)| writeln!(out, "{} = {}", json!(column), json!(name)))?;
        for TableMapping { files, holds, columns, keep, ignore } in &self.tables {
            writeln!(out, "\n[[table]]\nfiles = {}", json!(files))?;
            match holds {
                Some(role) => writeln!(out, "holds = {}", json!(role)),
                None => writeln!(
                    out,
                    "# holds = states, actions, controls, events, terrain, players or matches"
                ),
            }?;
            columns.iter().try_for_each(|(field, column)| {
                writeln!(out, "columns.{} = {}", spelled(field), json!(column))
            })?;
            writeln!(out, "keep = {}\nignore = {}", json!(keep), json!(ignore))?;
        }
        Ok(())
    }
}
