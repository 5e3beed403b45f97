//! How to read a game's tables. Whatever a mapping leaves out, importing proposes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use playalike_scene::Problem;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::angles::{Angles, Reading, Up};

pub const MAPPING_FILE: &str = "mapping.toml";
/// What a game is called if nothing names it.
pub const UNNAMED_GAME: &str = "game";
/// Version 2 only adds keys, and a file that states none is of version 1.
const VERSION: u32 = 2;
/// Each is sought among a table's columns.
const MAX_NAMES: usize = 10_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mapping {
    #[serde(rename = "playalike_mapping", skip_serializing)]
    pub(crate) _version: Option<u32>,
    pub(crate) game: Option<String>,
    pub(crate) map: Option<String>,
    pub speed: Option<f32>,
    pub reach: Option<f32>,
    pub(crate) open_ground: Option<bool>,
    pub(crate) time_unit: Option<TimeUnit>,
    pub(crate) tick_rate: Option<f64>,
    pub(crate) countdown: Option<bool>,
    pub(crate) duration_unit: Option<TimeUnit>,
    pub(crate) logged_at_end: Option<bool>,
    pub(crate) interval: Option<f64>,
    pub(crate) entity_columns: Option<bool>,
    pub(crate) one_player: Option<bool>,
    pub match_per_file: Option<bool>,
    pub(crate) longest_silence: Option<f64>,
    pub(crate) split_at_resets: Option<bool>,
    pub(crate) up: Option<Up>,
    pub(crate) facing_from: Option<Reading>,
    pub(crate) angles: Option<Angles>,
    pub(crate) box_anchor: Option<Anchor>,
    pub(crate) box_angles: Option<Angles>,
    pub(crate) mesh_axes: Option<MeshAxes>,
    pub(crate) tile_size: Option<f32>,
    pub(crate) tile_origin: Option<[f32; 2]>,
    pub(crate) flip_tiles: Option<bool>,
    pub(crate) solid_tiles: Option<Vec<String>>,
    pub(crate) decimal: Option<DecimalMark>,
    pub(crate) missing: Option<Vec<String>>,
    pub(crate) player_kinds: Option<Vec<String>>,
    pub(crate) bot_words: Option<Vec<String>>,
    pub(crate) skip_verbs: Option<Vec<String>>,
    pub(crate) remove_verbs: Option<Vec<String>>,
    pub(crate) vanish: Option<bool>,
    pub(crate) lasting_kinds: Option<Vec<String>>,
    pub(crate) actions_first: Option<bool>,
    pub keep_names: Option<bool>,
    pub(crate) not_personal: Option<Vec<String>>,
    pub(crate) trust: Option<Vec<Check>>,
    /// Whether it has taken over the settings of a folder's earlier import.
    #[serde(skip)]
    pub(crate) follows: bool,
    /// From a column's plain name to that of its attribute.
    pub(crate) names: BTreeMap<String, String>,
    #[serde(rename = "table")]
    pub(crate) tables: Vec<TableMapping>,
}

/// Each setting in the order of the file, with its comment there.
pub(crate) const SETTINGS: [(&str, &str); 38] = [
    ("game", "The game's name"),
    ("map", "The map of a match that names none"),
    ("speed", "A player's top speed, in units a second"),
    ("reach", "How near a player must be to act"),
    ("open_ground", "Whether a map without a table of terrain truly has no walls"),
    ("time_unit", "seconds, milliseconds, microseconds, nanoseconds or ticks"),
    ("tick_rate", "Ticks a second"),
    ("countdown", "Whether the clock tells the time that is left"),
    ("duration_unit", "The unit of a `duration` whose heading names none"),
    ("logged_at_end", "Whether the time of an action with a `duration` is that of its end"),
    ("interval", "Seconds between the recordings' ticks; 0 keeps the tables' own times"),
    (
        "entity_columns",
        "Whether a table without ids may have columns for each entity, such as red_x and blue_x",
    ),
    ("one_player", "Whether a table of states without ids is all of one player"),
    ("match_per_file", "Whether files without a column for the match are a match each"),
    ("longest_silence", "After so many seconds without a row, a new match starts; 0 for never"),
    (
        "split_at_resets",
        "Whether a new match starts where a player and most of the world jump at once",
    ),
    ("up", "The axis that points up: y or z"),
    (
        "facing_from",
        "Of several numbers: first, second, third, vector, quaternion or quaternion_wxyz",
    ),
    ("angles", "degrees, radians, unity, godot, none, or such as \"degrees from -z to -x\""),
    ("box_anchor", "Whether a box's place is its center or its lowest corner"),
    ("box_angles", "How a box is turned, as for `angles`"),
    (
        "mesh_axes",
        "How a mesh's file differs from the states: same, or any of \"other_up mirror_x mirror_ground\"",
    ),
    ("tile_size", "The side of a tile, where players move freely among tiles"),
    ("tile_origin", "Where the tiles begin, as [x, y]"),
    ("flip_tiles", "Whether the last row of a drawn map is where its tiles begin"),
    ("solid_tiles", "The types of tile that nobody can walk on"),
    ("decimal", "point or comma"),
    ("missing", "What else stands for no number, such as \"-9999\""),
    ("player_kinds", "The kinds of entity that are players, where no table names them"),
    ("bot_words", "A player with one of these words in their name is a bot"),
    ("skip_verbs", "Rows of actions that are only movement"),
    ("remove_verbs", "Actions and events that say that an entity is gone"),
    ("vanish", "Whether an entity is gone once it is no longer sampled"),
    ("lasting_kinds", "The kinds that do not vanish, since they are logged only when they change"),
    ("actions_first", "Whether a state at the very time of an action already shows its effect"),
    ("keep_names", "Whether names and personal text stay, and reach the model"),
    (
        "not_personal",
        "Attributes and arguments that belong to the game, though each player has their own",
    ),
    ("trust", "The checks to skip: positions, actions, facing, walls, players"),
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
pub enum Anchor {
    #[serde(alias = "centre")]
    Center,
    Corner,
}

/// How the axes of a mesh's file differ from those of the states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct MeshAxes {
    /// Whether y is up in one, and z in the other.
    pub swaps_up: bool,
    /// For x, and for the other axis of the ground.
    pub negated: [bool; 2],
}

impl MeshAxes {
    /// The likeliest first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self { swaps_up: bits & 4 > 0, negated: [bits & 2 > 0, bits & 1 > 0] })
    }
}

impl From<MeshAxes> for String {
    fn from(MeshAxes { swaps_up, negated: [x, other] }: MeshAxes) -> Self {
        let words = [(swaps_up, "other_up"), (x, "mirror_x"), (other, "mirror_ground")];
        let words = Vec::from_iter(words.into_iter().filter(|it| it.0).map(|it| it.1));
        if words.is_empty() { "same".into() } else { words.join(" ") }
    }
}

impl TryFrom<String> for MeshAxes {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, &'static str> {
        let words = |text: &str| {
            BTreeSet::from_iter(
                text.split([' ', ',']).filter(|it| !it.is_empty()).map(str::to_lowercase),
            )
        };
        let found = Self::all().find(|&it| words(&String::from(it)) == words(&text));
        found.ok_or("expected `same`, or any of `other_up`, `mirror_x` and `mirror_ground`")
    }
}

/// A check that a user may skip, for a game in which its sign of a fault is normal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    Positions,
    Actions,
    Facing,
    Walls,
    Players,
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
    /// The verb or the name of all its rows, if they are of one kind of action or event.
    pub verb: Option<String>,
    pub columns: BTreeMap<Field, String>,
    /// The columns that become attributes, arguments, controls or outcomes.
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
    Round,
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
    Corners,
    MeshPart,
    Door,
    Wall,
    X,
    Y,
    Z,
    ToX,
    ToY,
    ToZ,
    Width,
    Depth,
    Height,
    Tile,
    Solid,
    Walkable,
    Facing,
    FacingX,
    FacingY,
    FacingZ,
    FacingW,
    Removed,
    End,
    Duration,
    Outcome,
    Name,
    Value,
    Account,
    Group,
    Source,
    Bot,
    Human,
    Terrain,
    Speed,
    Reach,
}

/// A name as a mapping writes it.
pub fn spelled(item: impl Serialize) -> String {
    json!(item).as_str().unwrap_or_default().into()
}

impl Mapping {
    pub(crate) fn trusts(&self, check: Check) -> bool {
        self.trust.as_ref().is_some_and(|skipped| skipped.contains(&check))
    }

    /// The settings as JSON. Through text, so that a speed of 0.1 is not widened to 0.10000000149.
    pub(crate) fn settings(&self) -> Value {
        let text = serde_json::to_string(&Self { tables: Vec::new(), ..self.clone() });
        text.and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
    }

    pub fn parse(file: &Path, text: &str) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        struct Stamp {
            playalike_mapping: Option<u32>,
        }
        let fault = |error: toml::de::Error| {
            Problem::in_toml(file, text, error.span().map_or(0, |span| span.start), error.message())
        };
        let Stamp { playalike_mapping } = toml::from_str(text).map_err(fault)?;
        if let Some(version) = playalike_mapping.filter(|it| !(1..=VERSION).contains(it)) {
            return Err(Problem::of_version(file, "mapping", version.into(), VERSION));
        }
        let mapping: Self = toml::from_str(text).map_err(fault)?;
        let names =
            |table: &TableMapping| 1 + table.columns.len() + table.keep.len() + table.ignore.len();
        if mapping.tables.iter().map(names).sum::<usize>() > MAX_NAMES {
            let cause = format!("it is over the limit of {MAX_NAMES} tables and columns");
            return Err(Problem::new(file, cause));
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
            "player_kinds" | "lasting_kinds" | "skip_verbs" | "remove_verbs" | "bot_words"
            | "missing" | "solid_tiles" | "not_personal" | "trust" => {
                text.split_terminator(',').map(str::trim).collect()
            }
            _ => serde_json::from_str(text).unwrap_or_else(|_| Value::from(text)),
        };
        *self = self.with(key, value).map_err(|error| {
            let mut problem = Problem::in_data(source.as_ref(), 1, &error.to_string(), "");
            problem.line = None;
            problem
        })?;
        Ok(())
    }

    fn with(&self, key: &str, value: Value) -> serde_json::Result<Self> {
        let mut all = self.settings();
        all[key] = value;
        Ok(Self { tables: self.tables.clone(), ..serde_json::from_value(all)? })
    }

    /// Takes over the settings with which a folder's other recordings were made, and refuses to contradict them.
    /// An empty list stays open, and so do the placeholders, since more play may bring some.
    pub fn follow(&mut self, earlier: &Self, file: &Path) -> Result<(), Problem> {
        const OF_EACH_IMPORT: [&str; 4] = ["map", "match_per_file", "keep_names", "mesh_axes"];
        let (own, theirs) = (self.settings(), earlier.settings());
        for (key, _) in SETTINGS.iter().filter(|(key, _)| !OF_EACH_IMPORT.contains(key)) {
            match (&own[key], &theirs[key]) {
                (_, Value::Null) | (Value::Array(_), _) => {}
                (_, Value::Array(list)) if list.is_empty() || *key == "missing" => {}
                (_, Value::Array(list)) => {
                    *self = self
                        .with(key, list.clone().into())
                        .map_err(|error| Problem::new(file, error))?
                }
                (Value::Null, Value::String(word)) => self.set(&format!("{key}={word}"))?,
                (Value::Null, value) => self.set(&format!("{key}={value}"))?,
                // An engine's name leaves the unit open, which the mapping then has.
                (own, theirs) if own == theirs || key.ends_with("angles") => {}
                (own, theirs) => {
                    let cause = format!(
                        "this folder's recordings were made with {key} = {theirs}, and not {own}"
                    );
                    return Err(Problem::new(file, cause).hint("import into an empty folder"));
                }
            }
        }
        if self.tables.is_empty() {
            self.tables.clone_from(&earlier.tables);
        }
        self.names =
            earlier.names.clone().into_iter().chain(std::mem::take(&mut self.names)).collect();
        self.follows = true;
        Ok(())
    }

    /// What each table was taken to hold, a line each.
    pub fn summary(&self) -> String {
        let describe = |table: &TableMapping| {
            let columns = table.columns.iter().map(|(field, column)| match spelled(field) {
                name if name.eq_ignore_ascii_case(column) => name,
                name => format!("{name} from `{column}`"),
            });
            let lists = [("keeps", &table.keep), ("ignores", &table.ignore)];
            let filled = lists.iter().filter(|(_, list)| !list.is_empty());
            let lists = filled.map(|(verb, list)| format!("; {verb} {}", list.join(", ")));
            let more = if table.files.len() > 1 { " and others" } else { "" };
            let (file, role) = (table.files.first().map_or("", |file| file), spelled(table.holds));
            let (columns, lists) = (Vec::from_iter(columns).join(", "), String::from_iter(lists));
            let verb =
                table.verb.as_ref().map(|verb| format!(", all `{verb}`")).unwrap_or_default();
            format!("  {file}{more}, {role}{verb}: {columns}{lists}\n")
        };
        self.tables.iter().map(describe).collect()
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
        writeln!(out, "playalike_mapping = {VERSION}\n")?;
        let all = self.settings();
        for (key, comment) in SETTINGS {
            let value = &all[key];
            let line =
                if value.is_null() { format!("# {key} =") } else { format!("{key} = {value}") };
            writeln!(out, "{line:30} # {comment}")?;
        }
        writeln!(
            out,
            "\n[names] # To give an attribute another name than its column's, as in max_hp = \"maxHp\""
        )?;
        self.names
            .iter()
            .try_for_each(|(column, name)| writeln!(out, "{} = {}", json!(column), json!(name)))?;
        for TableMapping { files, holds, verb, columns, keep, ignore } in &self.tables {
            writeln!(out, "\n[[table]]\nfiles = {}", json!(files))?;
            match holds {
                Some(role) => writeln!(out, "holds = {}", json!(role)),
                None => writeln!(
                    out,
                    "# holds = states, actions, controls, events, terrain, players or matches"
                ),
            }?;
            verb.iter().try_for_each(|verb| writeln!(out, "verb = {}", json!(verb)))?;
            columns.iter().try_for_each(|(field, column)| {
                writeln!(out, "columns.{} = {}", spelled(field), json!(column))
            })?;
            writeln!(out, "keep = {}\nignore = {}", json!(keep), json!(ignore))?;
        }
        Ok(())
    }
}
