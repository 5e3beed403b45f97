//! Reading a `game.toml`.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use playalike_game::{GameSpec, Mirror};
use playalike_scene::recording::MAX_DURATION;
use playalike_scene::{Problem, Seconds, Symbol, text};
use playalike_tree::MODEL_FILE;
use serde::Deserialize;
use toml::Spanned;

use crate::keys::{Keys, WrittenKey};

/// What such a file is usually called.
pub const GAME_FILE: &str = "game.toml";

const MAX_MEGABYTES: u64 = 1;
const MOST_PLAYERS: f64 = 20_000.0;
const USUAL_TIME_LIMIT: f64 = 300.0;
const USUAL_TIMEOUT: f64 = 10.0;
const NEEDED: &str = "a game needs `name`, `command`, `maps`, `interval`, `speed` and `reach`";

/// What a game's matches have in common.
#[derive(Debug)]
pub struct Rules {
    /// The file as the user named it, or whatever else messages call the game.
    pub path: PathBuf,
    pub interval: Seconds,
    pub reach: f32,
    pub keys: Keys,
}

/// How to run the game.
#[derive(Debug)]
pub struct GameFile {
    /// As the user named it.
    pub path: PathBuf,
    /// Where the command runs. It is absolute.
    pub folder: PathBuf,
    pub program: String,
    pub arguments: Vec<String>,
    pub command_line: usize,
    /// The longest wait for one reply.
    pub timeout: Duration,
    pub skips_text: bool,
    pub restarts: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: Spanned<String>,
    command: Option<Spanned<toml::Value>>,
    maps: Spanned<Vec<Symbol>>,
    interval: Spanned<f64>,
    speed: Spanned<f64>,
    reach: Spanned<f64>,
    players: Option<Spanned<u32>>,
    time_limit: Option<Spanned<f64>>,
    timeout: Option<Spanned<f64>>,
    controls: Option<Spanned<Vec<Symbol>>>,
    outcomes: Option<Spanned<Vec<Symbol>>>,
    routines: Option<Spanned<Vec<Symbol>>>,
    team: Option<Team>,
    #[serde(default)]
    mirror: Vec<Mirror>,
    #[serde(default)]
    key: Vec<Spanned<WrittenKey>>,
    touches: Option<Spanned<Vec<Symbol>>>,
    #[serde(default)]
    skip_text: bool,
    #[serde(default)]
    restart: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Team {
    name: Symbol,
    member: Symbol,
}

struct Source<'a> {
    path: &'a Path,
    text: &'a str,
}

pub fn read(path: &Path) -> Result<(GameFile, Rules, GameSpec), Problem> {
    let text = text::read(path, MAX_MEGABYTES)?;
    let absolute = std::path::absolute(path).map_err(|error| Problem::new(path, error))?;
    let folder = absolute.parent().unwrap_or(&absolute).to_owned();
    // Models are passed around, and whoever opens one must not run what its author chose.
    if folder.join(MODEL_FILE).exists() {
        return Err(Problem::new(path, "this is in a model's folder, which never runs a command")
            .hint("if you trust its command, move it out of that folder"));
    }
    let source = Source { path, text: &text };
    let mut written = source.parse()?;
    let missing = || Problem::at(path, 1, "missing field `command`").hint(NEEDED);
    let command = written.command.take().ok_or_else(missing)?;
    let (program, arguments) = source.command(&command)?;
    let timeout = written.timeout.take().map(|it| source.number("timeout", &it, 0.1..=86_400.0));
    let file = GameFile {
        path: path.into(),
        folder,
        program,
        arguments,
        command_line: source.line(&command),
        timeout: Duration::from_secs_f64(timeout.unwrap_or(Ok(USUAL_TIMEOUT))?),
        skips_text: written.skip_text,
        restarts: written.restart,
    };
    let (rules, spec) = source.describe(written)?;
    Ok((file, rules, spec))
}

/// The text of such a file, for a game that needs no command.
pub fn read_text(name: &Path, text: &str) -> Result<(Rules, GameSpec), Problem> {
    let source = Source { path: name, text };
    source.describe(source.parse()?)
}

impl Source<'_> {
    fn parse(&self) -> Result<Written, Problem> {
        toml::from_str(self.text).map_err(|error| self.syntax_problem(&error))
    }

    fn describe(&self, written: Written) -> Result<(Rules, GameSpec), Problem> {
        let key = |it: &Spanned<WrittenKey>| {
            it.get_ref().checked().map_err(|cause| self.problem(it, cause))
        };
        let rules = Rules {
            path: self.path.into(),
            interval: Seconds(self.number("interval", &written.interval, 0.001..=10.0)?),
            reach: self.number("reach", &written.reach, 1e-6..=1e9)? as f32,
            keys: Keys {
                all: written.key.iter().map(key).collect::<Result<_, _>>()?,
                touched_kinds: self.names("touches", written.touches)?,
            },
        };
        if written.name.get_ref().trim().is_empty() {
            return Err(self.problem(&written.name, "`name` is empty"));
        } else if written.maps.get_ref().is_empty() {
            return Err(self
                .problem(&written.maps, "`maps` is empty")
                .hint("name at least one, as the game's recordings do"));
        }
        let players = written.players.map(|it| Spanned::new(it.span(), f64::from(*it.get_ref())));
        let players = players.map(|it| self.number("players", &it, 1.0..=MOST_PLAYERS));
        let spans = rules.interval.0..=MAX_DURATION.0;
        let time_limit = written.time_limit.map(|it| self.number("time_limit", &it, spans));
        let spec = GameSpec {
            name: written.name.into_inner(),
            maps: self.names("maps", Some(written.maps))?,
            players: players.unwrap_or(Ok(1.0))? as usize,
            time_limit: Seconds(time_limit.unwrap_or(Ok(USUAL_TIME_LIMIT))?),
            speed: self.number("speed", &written.speed, 1e-6..=1e9)? as f32,
            controls: self.names("controls", written.controls)?,
            outcomes: self.names("outcomes", written.outcomes)?,
            routines: self.names("routines", written.routines)?,
            symmetries: written.mirror,
            team: written.team.map(|team| [team.name.as_str(), team.member.as_str()]),
            ..GameSpec::default()
        };
        Ok((rules, spec))
    }

    fn line<T>(&self, value: &Spanned<T>) -> usize {
        text::line_at(self.text, value.span().start)
    }

    fn problem<T>(&self, value: &Spanned<T>, cause: impl ToString) -> Problem {
        Problem::at(self.path, self.line(value), cause)
    }

    fn syntax_problem(&self, error: &toml::de::Error) -> Problem {
        let offset = error.span().map_or(0, |span| span.start);
        let problem = Problem::in_toml(self.path, self.text, offset, error.message());
        let is_missing = error.message().starts_with("missing field") && offset == 0;
        if is_missing {
            problem.hint(NEEDED)
        } else if error.message().contains("escape") || error.message().contains("unicode") {
            problem.hint("write a path with forward slashes, or in 'single quotes'")
        } else {
            problem
        }
    }

    fn command(&self, command: &Spanned<toml::Value>) -> Result<(String, Vec<String>), Problem> {
        let words = command.get_ref().clone().try_into::<Vec<String>>().unwrap_or_default();
        match words.split_first() {
            Some((program, arguments)) if !program.is_empty() => {
                Ok((program.clone(), arguments.into()))
            }
            _ => Err(self
                .problem(command, "`command` must list a program and its arguments, each in quotes")
                .hint(r#"for example, command = ["python3", "game.py"]"#)),
        }
    }

    fn number(
        &self,
        key: &str,
        value: &Spanned<f64>,
        allowed: RangeInclusive<f64>,
    ) -> Result<f64, Problem> {
        let (number, least, most) = (*value.get_ref(), allowed.start(), allowed.end());
        let unit =
            if ["interval", "time_limit", "timeout"].contains(&key) { " seconds" } else { "" };
        let cause = || format!("`{key}` is {number}, and must be from {least} to {most}{unit}");
        allowed.contains(&number).then_some(number).ok_or_else(|| self.problem(value, cause()))
    }

    fn names(&self, key: &str, list: Option<Spanned<Vec<Symbol>>>) -> Result<Vec<Symbol>, Problem> {
        let Some(list) = list else { return Ok(Vec::new()) };
        let mut seen = HashSet::new();
        match list.get_ref().iter().find(|&&name| name.is_empty() || !seen.insert(name)) {
            Some(name) if name.is_empty() => {
                Err(self.problem(&list, format!("`{key}` has an empty name")))
            }
            Some(name) => Err(self.problem(&list, format!("`{key}` has `{name}` twice"))),
            None => Ok(list.into_inner()),
        }
    }
}
