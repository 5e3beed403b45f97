mod destination;
mod results;

use std::path::PathBuf;

use playalike_agent::{AnyModel, Error, Model};
use playalike_game::{Game, GameSpec, Runner, Setup};
use playalike_output::table::counted;
use playalike_output::{Monitor, files};
use playalike_scene::recording::{Player, Recording, Source, TickValidator};
use playalike_scene::{EntityId, Problem, Random, Seconds};
use playalike_tree::movement::Ground;
use rayon::prelude::*;

use crate::name_check::NameCheck;
use destination::Destination;
pub use results::{MatchResult, Played, ScriptShares};

/// Entities times ticks. It keeps a recording well under the format's limit.
const MOST_RECORDED: f64 = 5e6;

/// How to [`run`] agents. The game has the last word on whatever is None.
#[derive(Clone, Debug)]
pub struct RunOptions {
    /// How many to play on each map. The default is 10.
    pub matches: u16,
    /// The same seed gives the same matches. The default is 1.
    pub seed: u64,
    /// The maps to play on, or none for all.
    pub maps: Vec<String>,
    /// How many agents play a match.
    pub players: Option<usize>,
    /// When a match is cut off.
    pub time_limit: Option<Seconds>,
    /// Ticks a second, for a game that can tick at any rate.
    pub rate: Option<u16>,
    /// Whether agents take turns to decide, at the model's own rate, as those of a `Crowd` do. Otherwise all decide on every tick.
    pub crowd: bool,
    /// Whether the result holds the recordings, as it does by default.
    pub keep_recordings: bool,
    /// A folder for the recordings, where they replace the same model's with the same seed. A learned
    /// model that was never written to a folder counts as another model each time.
    pub output: Option<PathBuf>,
    /// Also replaces another model's matches there. A person's recording is never replaced.
    pub replace: bool,
    /// Accepts names in the behavior that look like misspellings of the game's.
    pub allow_unseen: bool,
    /// A file for the table of keys, in a game that has one.
    #[doc(hidden)]
    pub keys: Option<PathBuf>,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            matches: 10,
            seed: 1,
            maps: Vec::new(),
            players: None,
            time_limit: None,
            rate: None,
            crowd: false,
            keep_recordings: true,
            output: None,
            replace: false,
            allow_unseen: false,
            keys: None,
        }
    }
}

struct Job<'a> {
    game: &'a dyn Game,
    model: &'a Model,
    options: &'a RunOptions,
    destination: Option<Destination<'a>>,
}

/// Lets a model's agents play a game, several matches at once, and records them.
///
/// A match depends on the seed, its map and its number, and not on which others are played.
pub fn run(
    game: &dyn Game,
    model: &Model,
    options: RunOptions,
    monitor: &Monitor,
) -> Result<Played, Error> {
    let (spec, any, options) = (game.spec(), model.any(), &options);
    if options.matches == 0 || options.rate == Some(0) {
        return Err(Error::new("--matches, --rate", "these must be at least 1"));
    } else if options.rate.is_some() && spec.rate.is_none() {
        return Err(Error::new("--rate", format!("{} ticks at a fixed rate", spec.title())));
    }
    NameCheck { model: any, allow_unseen: options.allow_unseen, monitor }.against_game(spec)?;
    let maps = chosen_maps(spec, &options.maps)?;
    options.keys.iter().try_for_each(|file| game.check_keys_place(file))?;
    let destination =
        options.output.as_deref().map(|it| Destination::new(it, any, options.replace));
    let job = Job { game, model, options, destination };

    let first_map =
        maps.first().ok_or_else(|| Error::new(spec.title(), "it has no map to play on"))?;
    let (first, _) = job.start(*first_map, 1)?;
    job.check_size(&first)?;
    let ground = Ground::of(&first.match_.level().terrain);
    monitor.warn(untrained_part_warning(any, ground));
    let matches = job.matches(&maps);
    let names = || matches.iter().map(|&(map, number)| job.name(map, number));
    job.destination.iter().try_for_each(|destination| destination.check(names()))?;
    let played = monitor.progress("Playing", matches.len(), |progress| {
        let play = |&(map, number): &(usize, u16)| job.play(map, number).inspect(|_| progress());
        // Without the fuse, the other threads would go on after it is cancelled.
        matches.par_iter().panic_fuse().map(play).collect::<Result<Vec<_>, Error>>()
    })??;

    let mut played = Played::new(spec, any, played, ground);
    if let Some(destination) = &job.destination {
        played.summary.text += &destination.conclude(matches.len(), monitor)?;
    }
    if let Some(file) = &options.keys {
        let tables = played.matches.iter().enumerate();
        let lines = tables.flat_map(|(index, it)| it.keys.split_inclusive('\n').skip(index.min(1)));
        files::replace(file, String::from_iter(lines).as_bytes())?;
        played.summary.text += &format!("Wrote the keys to {}\n", file.display());
    }
    Ok(played)
}

/// Only the recordings, for a caller that has had [`run`] check the same game, model and options.
pub(crate) fn record_matches(
    game: &dyn Game,
    model: &Model,
    options: &RunOptions,
) -> Result<Vec<Recording>, Error> {
    let job = Job { game, model, options, destination: None };
    let matches = job.matches(&chosen_maps(game.spec(), &options.maps)?);
    let play = |(map, number)| job.play(map, number).map(|(_, recording)| recording).transpose();
    let played: Vec<_> = matches.into_par_iter().with_max_len(1).filter_map(play).collect();
    played.into_iter().collect()
}

pub(crate) fn chosen_maps(game: &GameSpec, wanted: &[String]) -> Result<Vec<usize>, Problem> {
    let names = || game.maps.iter().map(|map| map.as_str());
    if let Some(unknown) = wanted.iter().find(|&name| names().all(|map| map != name)) {
        let cause = format!("{} has no map `{unknown}`", game.title());
        return Err(Problem::new("--map".as_ref(), cause).suggest(unknown, names()));
    }
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|map| map == name);
    Ok(names().enumerate().filter(|(_, name)| is_wanted(name)).map(|(index, _)| index).collect())
}

/// Why agents will not play by all that their behavior could learn, unless that is for a dial.
fn untrained_part_warning(model: &AnyModel, ground: Ground) -> Option<Problem> {
    let (cause, hint) = match (model, model.trained_on()) {
        (AnyModel::Contexts(model), None) if !model.behavior.networks.is_empty() => (
            "its networks have learned nothing, so only its scripts play".into(),
            "name the folder that `playalike learn` wrote".into(),
        ),
        (AnyModel::Tree(model), Some(_)) => {
            let grounds = &model.grounds;
            let (dials, here) = (&model.tuning.dials, ground.describe());
            if !dials.movement || dials.humanness <= 0.0 || grounds.contains(&ground) {
                return None;
            }
            // `learn` has said why a model has none at all, and that may be as it should be.
            let there = grounds.first()?.describe();
            let cause = format!("its movement was learned on {there}, and is not used on {here}");
            let hint = format!("learn from recordings of play on {here}, or pass --no-movement");
            (cause + ", so its agents take the game's routes", hint)
        }
        _ => return None,
    };
    Some(Problem::new(model.path(), cause).hint(hint))
}

impl Job<'_> {
    /// Each by its map and its number.
    fn matches(&self, maps: &[usize]) -> Vec<(usize, u16)> {
        let numbered = |&map: &usize| (1..=self.options.matches).map(move |number| (map, number));
        maps.iter().flat_map(numbered).collect()
    }

    fn name(&self, map: usize, number: u16) -> String {
        format!("{:.30}-seed{}-{number}", self.game.spec().maps[map].as_str(), self.options.seed)
    }

    fn time_limit(&self) -> Seconds {
        self.options.time_limit.unwrap_or(self.game.spec().time_limit)
    }

    fn is_recorded(&self) -> bool {
        self.options.keep_recordings || self.destination.is_some()
    }

    /// A number has the same seed on every map, and so stands for the same players.
    fn start(&self, map: usize, number: u16) -> Result<(Runner, Vec<EntityId>), Error> {
        let (spec, options) = (self.game.spec(), self.options);
        let (seed, wanted) = (Random(options.seed).fork(number.into()).0, options.players);
        let mut runner = Runner::new(self.game, &Setup { map, seed, rate: options.rate })?;
        runner.crowd.set_spreads_decisions(options.crowd);
        let wanted = wanted.unwrap_or(spec.players);
        let agents = Vec::from_iter((0..wanted).map_while(|_| runner.add_agent(self.model)));
        let is_span = |Seconds(time)| time.is_finite() && time >= 1e-4;
        let room = format!("it has room for {}, not {wanted}", counted(agents.len(), "player"));
        let cause = match agents.len() {
            _ if !is_span(runner.match_.interval()) => "its steps take no time",
            _ if !is_span(self.time_limit()) => "its matches need a time limit",
            _ if !(spec.speed.is_finite() && spec.speed > 0.0) => "its spec needs a speed",
            0 => "its matches have no players",
            seats if seats < wanted => &room,
            _ => return Ok((runner, agents)),
        };
        Err(Error::new(spec.title(), cause))
    }

    fn check_size(&self, runner: &Runner) -> Result<(), Problem> {
        let ticks = self.time_limit().0 / runner.match_.interval().0;
        let entities = runner.match_.scene().entities().count();
        if !self.is_recorded() || entities as f64 * ticks <= MOST_RECORDED {
            return Ok(());
        }
        let option = if self.options.keep_recordings { "keep_recordings" } else { "--output" };
        Err(Problem::new(option.as_ref(), "a match of this size is too large to record")
            .hint("lower --players, --seconds or --rate, or do without recordings"))
    }

    fn play(&self, map: usize, number: u16) -> Result<(MatchResult, Option<Recording>), Error> {
        let (mut runner, agents) = self.start(map, number)?;
        let player = |(index, entity)| self.player(entity, index, number);
        let header = runner.header(agents.into_iter().enumerate().map(player).collect());
        let mut recording = Recording { name: self.name(map, number), header, ticks: Vec::new() };
        recording.header.note_teachers(&self.model.any().teachers());
        runner.play(self.time_limit(), |tick| {
            recording.ticks.extend(self.is_recorded().then_some(tick))
        })?;
        runner.note_outcomes(&mut recording);
        // A game's ticks get the checks that a file's would.
        let mut validator = TickValidator::default();
        let checked = recording.ticks.iter().try_for_each(|tick| validator.admit(tick));
        checked
            .and(if self.is_recorded() { recording.header.check() } else { Ok(()) })
            .map_err(|cause| Error::new(&recording.name, cause))?;
        self.destination.iter().try_for_each(|destination| destination.write(&mut recording))?;
        let result = MatchResult {
            map: self.game.spec().maps[map],
            outcomes: runner.match_.outcomes(),
            counts: runner.counts,
            habits: runner.match_.habits(),
            keys: self.options.keys.iter().map(|_| runner.match_.keys(number)).collect(),
        };
        Ok((result, self.options.keep_recordings.then_some(recording)))
    }

    fn player(&self, entity: EntityId, index: usize, number: u16) -> Player {
        let (seed, has_learned) = (self.options.seed, self.model.any().trained_on().is_some());
        let (source, who) =
            if has_learned { (Source::Agent, "agent") } else { (Source::Script, "synthetic") };
        let Some([team, member]) = self.game.spec().team else {
            let noun = if has_learned { "" } else { " player" };
            let name = format!("{who}{noun} {seed}-{number}-{}", index + 1);
            return Player { entity, name, group: None, source };
        };
        let group = format!("{who} {team} seed{seed}-{number}");
        Player { entity, name: format!("{group}, {member} {index}"), group: Some(group), source }
    }
}
