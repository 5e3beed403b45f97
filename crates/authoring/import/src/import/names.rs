//! What games call their columns and their files.

use std::path::{Path, PathBuf};

use playalike_privacy::{is_anonymous, words};
use playalike_sheet::Sheet;

use crate::mapping::{Field, Role, TimeUnit};

/// A column's name is one of the stems, perhaps with a prefix and a suffix. Each is a list of
/// words, the likeliest first.
#[derive(Clone, Copy)]
struct Names(&'static str, &'static str, &'static str);

const UNITS: &str = "s sec secs seconds ms msec millis milliseconds us usec micros microseconds ns nanos nanoseconds utc frames ticks";
const ID: &str = "id guid uid uuid key no number name";
const PLACE: &str = "pos position loc location world worldpos worldposition p coord center centre c cell tile grid \
    player playerpos playerposition entity actor unit object transform transformposition translation globalposition globalpos \
    localposition playerlocation actorlocation origin coords coordinates agent character avatar";
/// The place of `event` among the names of a verb.
pub const LAST_PLAIN_VERB_STEM: usize = 5;
const TURNED: &str =
    "player transform world global local view look aim body rot actor control camera";
pub const ROTATION: [Field; 4] = [Field::FacingX, Field::FacingY, Field::FacingZ, Field::FacingW];
const AXIS: &str = "pos position coord m cm";

fn names(role: Role, field: Field) -> Names {
    use Field::*;
    let axis = |x, y, z| {
        [x, y, z][[X, Y, Z, ToX, ToY, ToZ].iter().position(|&axis| axis == field).unwrap_or(0) % 3]
    };
    match (field, role) {
        (Match, Role::Matches) => {
            Names("", "match session round episode run recording trial replay playtest id", ID)
        }
        (Match, _) => Names(
            "",
            "match session episode run recording trial replay playthrough playtest game round",
            ID,
        ),
        (Round, _) => Names("", "round episode run trial attempt stage level map scene", ID),
        (Game, _) => Names("", "game", "name"),
        // In a table of states, `level` is more likely a character's.
        (Map, Role::States) => Names("", "map scene layout levelname", "name id"),
        (Map, _) => Names("", "map scene layout level arena stage", "name id"),
        (Time, _) => Names(
            "game match sim session elapsed event action start server client log unix epoch time unity real world current",
            "time t timestamp ts seconds secs sec ms msec millis milliseconds elapsed clock datetime at when timesincelevelload realtimesincestartup timesincestart",
            UNITS,
        ),
        (Tick, _) => Names(
            "game sim server physics time",
            "tick frame step ticks frames timestep",
            "id no number index count",
        ),
        (Entity, Role::Players) => {
            Names("", "entity actor player user character unit id steam account", ID)
        }
        (Entity, _) => Names(
            "",
            "entity object obj actor unit character agent instance net eid id guid uid uuid player steam account user name",
            ID,
        ),
        (Actor, _) => Names(
            "",
            "actor player entity source subject attacker instigator user agent unit character who by from id killer shooter caster",
            "id guid uid entity entityid steamid name",
        ),
        (Kind, _) => Names(
            "entity object obj actor unit",
            "kind type class archetype prefab category tag",
            "name",
        ),
        (Verb, _) => Names(
            "",
            "verb action ability skill command event act interaction type name kind",
            "type name kind",
        ),
        (Target, _) => Names(
            "",
            "target victim object other to on itemid enemyid npcid",
            "id guid uid entity entityid steamid name",
        ),
        (Position, _) => Names(
            "world global local player entity actor transform",
            "position pos location loc translation coordinates coords",
            "",
        ),
        (X | Y | Z, Role::Actions) => Names(
            "target point aim dest cast targetpos targetposition targetloc targetpoint aimpos castpos pos position",
            axis("x", "y", "z"),
            "",
        ),
        (X | Y | Z, Role::Terrain) => Names(
            PLACE,
            axis(
                "x minx xmin x1 fromx startx col column",
                "y miny ymin y1 fromy starty row",
                "z minz zmin z1 fromz startz",
            ),
            AXIS,
        ),
        (X | Y | Z, _) => Names(PLACE, axis("x", "y", "z"), AXIS),
        (ToX | ToY | ToZ, _) => Names(
            "",
            axis("maxx xmax x2 tox endx", "maxy ymax y2 toy endy", "maxz zmax z2 toz endz"),
            "",
        ),
        (Width, _) => Names("half", "width w sizex extentx extentsx scalex", ""),
        (Depth, _) => Names(
            "half",
            "depth d sizez extentz extentsz scalez length height h sizey extenty extentsy scaley",
            "",
        ),
        (Height, _) => Names("half", "sizey extenty extentsy scaley", ""),
        (Corners, _) => Names("", "points vertices corners polygon outline wkt geometry", ""),
        (MeshPart, _) => Names("", "meshpart", ""),
        (Door, _) => Names("", "door entity", ID),
        (Tile, _) => Names("", "tile type kind terrain value", "id type"),
        (Wall, _) => Names("", "wall polygon obstacle shape id", ID),
        (Solid, _) => Names("is", "solid blocked wall", ""),
        (Walkable, _) => Names("is", "walkable floor passable free", ""),
        (Facing, _) => Names(
            TURNED,
            "facing yaw heading rotation rot angle orientation euler eulerangles quaternion quat forward direction dir",
            "deg degrees rad radians yaw angle angledeg anglerad",
        ),
        (FacingX | FacingY | FacingZ | FacingW, _) => Names(
            TURNED,
            "facing rotation rot rotationdegrees rotationdeg euler eulerangles angle orientation quaternion quat q \
                forward fwd direction dir",
            ["x", "y", "z", "w"][ROTATION.iter().position(|&part| part == field).unwrap_or(0)],
        ),
        (Removed, _) => Names("is", "removed gone despawned deleted", ""),
        (End, _) => {
            Names("", "end endtime endtimestamp endts endedat endtick endframe until", UNITS)
        }
        (Duration, _) => Names("", "duration lasts casttime channeltime actionduration", UNITS),
        (Outcome, _) => Names("", "outcome result success succeeded ok", ""),
        (Name, Role::Controls) => Names("", "control input button key axis name", "name"),
        (Name, Role::Events) => Names("", "event name type kind", "name type"),
        (Name, Role::Matches) => {
            Names("", "player user nickname nick gamertag tester participant", "name")
        }
        (Name, Role::States) => {
            Names("player user display", "nickname nick gamertag pseudonym name", "")
        }
        (Name, _) => Names(
            "player user display",
            "name pseudonym nickname nick gamertag player user tester participant",
            "id",
        ),
        (Account, _) => Names(
            "player user",
            "steam account xuid puuid userid participant tester email mail",
            "id id64 address",
        ),
        (Bot, _) => Names("is isa b bis bisa playeris", "bot ai cpu npc", "controlled player"),
        (Human, _) => Names("is isa b bis bisa playeris", "human person", "controlled player"),
        (Value, _) => Names("", "value pressed down state event action phase", ""),
        (Group, _) => Names("", "group team party pair squad cohort", ID),
        (Source, _) => Names(
            "",
            "playedby controlledby controller control controllertype playertype source type kind",
            "",
        ),
        (Terrain, _) => Names("", "terrain", ""),
        (Speed, _) => Names("max top", "speed", ""),
        (Reach, _) => Names("", "reach", ""),
    }
}

impl Role {
    /// In the order in which they pick their columns.
    pub(super) fn fields(self) -> &'static [Field] {
        use Field::*;
        match self {
            Self::States => &[
                Match, Round, Map, Time, Tick, Kind, Entity, X, Y, Z, Position, Facing, FacingY,
                FacingZ, FacingX, FacingW, Removed, Account, Name, Bot, Human, Source,
            ],
            Self::Actions => {
                &[Match, Round, Time, Tick, Verb, Target, Actor, X, Y, Z, End, Duration, Outcome]
            }
            Self::Controls => &[Match, Round, Time, Tick, Actor, Value, Name],
            Self::Events => &[Match, Round, Time, Tick, Name, Actor],
            Self::Terrain => &[
                Match, Map, X, Y, Z, ToX, ToY, ToZ, Width, Depth, Height, Corners, MeshPart, Door,
                Wall, Solid, Walkable, Tile, Facing, FacingY, FacingZ, FacingX, FacingW,
            ],
            Self::Players => &[Match, Map, Entity, Account, Name, Group, Source, Bot, Human],
            Self::Matches => {
                &[Game, Match, Map, Terrain, Speed, Reach, Group, Account, Name, Source, Bot, Human]
            }
        }
    }
}

/// Lower case letters and digits alone, so that no spelling of a name differs from another.
pub fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A column's name as an expression can spell it.
pub fn plain_name(name: &str) -> String {
    let pieces = name.split(|letter: char| !letter.is_alphanumeric());
    let words: Vec<String> =
        pieces.filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
    let plain = words.join("_");
    if plain.starts_with(char::is_alphabetic) { plain } else { format!("_{plain}") }
}

/// How well a column's name suits a field. Lower is better.
pub fn fit(role: Role, field: Field, column: &str) -> Option<[usize; 3]> {
    let (Names(prefixes, stems, suffixes), name) = (names(role, field), letters(column));
    let optional =
        |words: &'static str| [""].into_iter().chain(words.split_whitespace()).enumerate();
    let fits = optional(prefixes).flat_map(|(prefix, start)| {
        let rest = name.strip_prefix(start);
        stems.split(' ').enumerate().filter_map(move |(stem, middle)| {
            let end = rest?.strip_prefix(middle)?;
            // An action's plain `x` is less likely its point than `target_x` is.
            let is_plain = prefix == 0 && role == Role::Actions && stems.len() == 1;
            let prefix = if is_plain { usize::MAX } else { prefix };
            Some([stem, prefix, optional(suffixes).find(|&(_, suffix)| suffix == end)?.0])
        })
    });
    // A part of a rotation must say which it is.
    fits.filter(|&[.., suffix]| suffix > 0 || !ROTATION.contains(&field)).min()
}

/// Whether a column that no field has taken only numbers, names or dates the rows.
pub fn is_bookkeeping(role: Role, column: &str) -> bool {
    const NAMES: &str = "id row rowid index idx seq sequence eventid actionid name entityname date build version unnamed0 indexlevel0";
    let name = letters(column);
    let is_placing = |field| fit(role, field, column).is_some();
    name.is_empty()
        || NAMES.split(' ').any(|known| known == name)
        || [Field::Time, Field::Tick].into_iter().any(is_placing)
}

/// Whether a column of whole numbers may hold other entities' ids.
pub fn suggests_entity(column: &str) -> bool {
    let name = letters(column);
    "id target owner holder carrier parent killer attacker by"
        .split(' ')
        .any(|ending| name.ends_with(ending))
}

pub fn unit_in(column: &str) -> Option<TimeUnit> {
    let name = letters(column);
    let ends_in = |endings: &str| endings.split(' ').any(|ending| name.ends_with(ending));
    Some(match () {
        () if ends_in("frames ticks") => TimeUnit::Ticks,
        () if ends_in("ms msec millis milliseconds") => TimeUnit::Milliseconds,
        () if ends_in("us usec micros microseconds") => TimeUnit::Microseconds,
        () if ends_in("ns nanos nanoseconds") => TimeUnit::Nanoseconds,
        () if ends_in("sec secs seconds") || plain_name(column).ends_with("_s") => {
            TimeUnit::Seconds
        }
        () => return None,
    })
}

pub const BOT_WORDS: [&str; 5] = ["bot", "ai", "cpu", "npc", "computer"];

pub fn has_word(text: &str, wanted: &str) -> bool {
    words(text).any(|word| word.eq_ignore_ascii_case(wanted))
}

/// Whether a kind or an id is that of a person's character.
pub fn sounds_human(kind: &str) -> bool {
    let name = letters(kind);
    let is_bot = BOT_WORDS.iter().any(|word| has_word(kind, word));
    name.contains("player") && !name.contains("nonplayer") && !is_bot
        || ["hero", "human", "user", "avatar", "pc"].contains(&&*name)
}

pub fn names_participant(column: &str) -> bool {
    ["participant", "subject", "tester"].contains(&letters(column).trim_end_matches("id"))
}

/// Whether the ids in a column are of people, and not of any entity.
pub fn names_people(column: &str) -> bool {
    let name = letters(column);
    name.starts_with("player") || names_accounts(column)
}

/// Whether an id in a column is the same person's in every match, even if it is a small number.
pub fn names_accounts(column: &str) -> bool {
    fit(Role::Players, Field::Account, column).is_some() || letters(column) == "user"
}

const FILE_WORDS: [(Role, &str); 5] = [
    (Role::States, "state entity entities position snapshot"),
    (Role::Actions, "action"),
    (Role::Controls, "control input"),
    (Role::Events, "event"),
    (Role::Terrain, "terrain wall obstacle"),
];

/// The role that one word of a file's name suggests, as `actions` and `gamestate` do.
pub fn role_of(word: &str) -> Option<Role> {
    let word = word.to_lowercase();
    let stem = word.trim_end_matches("log").trim_end_matches("data");
    let ends_in = |known| stem.ends_with(known) || stem.trim_end_matches('s').ends_with(known);
    let found = FILE_WORDS.into_iter().find(|(_, known)| known.split(' ').any(ends_in));
    found.map(|(role, _)| role).filter(|_| !word.starts_with("transaction"))
}

/// The role that the last telling word in a file's name suggests.
fn role_in(file: &Path) -> Option<Role> {
    words(&without_endings(file).file_name()?.to_string_lossy()).filter_map(role_of).last()
}

/// A list within a file goes by its own name.
pub fn role_of_sheet(sheet: &Sheet) -> Option<Role> {
    if sheet.part.is_empty() {
        role_in(&sheet.file)
    } else {
        words(&sheet.part).filter_map(role_of).last()
    }
}

/// `states.csv.gz` has two.
pub fn without_endings(file: &Path) -> PathBuf {
    let is_packed = file
        .extension()
        .is_some_and(|it| ["gz", "zst", "zstd"].iter().any(|known| it.eq_ignore_ascii_case(known)));
    if is_packed { file.with_extension("").with_extension("") } else { file.with_extension("") }
}

/// What a mapping calls it.
pub fn title(sheet: &Sheet) -> String {
    let name = sheet.file.file_name().unwrap_or_default().to_string_lossy();
    if sheet.part.is_empty() { name.into() } else { format!("{name}#{}", sheet.part) }
}

/// `kills.csv` is of the verb `kill`. Only a plural counts, since a file may as well be named for its player.
pub fn verb_in(sheet: &Sheet) -> Option<String> {
    const NO_VERBS: &str = "tick frame key stat statistic statu metric score sample value result total setting row record";
    let stem = without_endings(&sheet.file);
    let name = if sheet.part.is_empty() {
        stem.file_name()?.to_string_lossy()
    } else {
        sheet.part.as_str().into()
    };
    let is_telling =
        |word: &&str| !is_anonymous(word, usize::MAX, |_| false) && role_of(word).is_none();
    let word = words(&name).filter(is_telling).last()?.to_lowercase();
    let is_sibilant = ["sses", "shes", "ches", "xes"].iter().any(|it| word.ends_with(it));
    let verb = word.strip_suffix(if is_sibilant { "es" } else { "s" });
    verb.filter(|it| it.len() > 2 && NO_VERBS.split(' ').all(|noun| noun != *it)).map(String::from)
}
