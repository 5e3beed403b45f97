use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use playalike_scene::recording::{
    Action, Controls, Event, Header, Outcomes, Player, Source, Tick, TickValidator, Writer,
};
use playalike_scene::{Attributes, EntityId, Level, Point, Problem, Scene, Seconds, Symbol, Value};

use crate::Error;

/// The most play that a crash can lose.
const FLUSH_INTERVAL: Seconds = Seconds(1.0);

/// Writes a match to a file that `playalike learn` reads.
///
/// Name the players first. Then call [`Self::tick`] ten or more times a second, and after it tell
/// what the players did in that scene. Only what has changed is written. A call that is refused
/// leaves the recording as it was, so a game may log the error and go on. Once a write has failed,
/// as on a full disk or at the limit of a recording's size, the recording ends there, and opens up
/// to its last whole tick.
///
/// ```
/// # use playalike_agent::{Entity, EntityId, Level, Pose, Recorder, Scene, Seconds, Source, Terrain};
/// # let (folder, hero) = (tempfile::tempdir()?, EntityId(0));
/// # let level = Level::new("meadow".into(), Terrain::Open, 1.0);
/// # let mut scene = Scene::default();
/// # scene.insert(Entity::new(hero, "hero".into(), Pose::default()));
/// let mut recorder = Recorder::create(folder.path().join("match.jsonl"), "coins", &level, 4.0)?;
/// recorder.player(hero, "player 1", None, Source::Person)?;
/// recorder.tick(Seconds(0.0), &scene)?;
/// recorder.action(hero, "wave".into(), None, Seconds(0.0))?;
/// recorder.finish()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Recorder {
    file: PathBuf,
    writer: Writer<BufWriter<File>>,
    header: Header,
    /// The scene as the file has it, with the open tick.
    scene: Scene,
    validator: TickValidator,
    /// The latest, to which actions can still be added.
    open: Option<Tick>,
    held: Vec<(EntityId, Attributes)>,
    flushed_at: Seconds,
    /// A line may be half written, and any that followed it would spoil the file.
    has_failed: bool,
}

impl Recorder {
    /// Starts a new file, whose name ends in `.jsonl`. It never replaces one. `speed` is a
    /// player's top speed: units a second or, on a grid, keys a second.
    pub fn create(
        file: impl AsRef<Path>,
        game: &str,
        level: &Level,
        speed: f32,
    ) -> Result<Self, Error> {
        let file = file.as_ref();
        let header = Header::of_level(game.into(), level, speed);
        if !file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jsonl")) {
            return Err(Error::new(file, "a recording's name must end in .jsonl"));
        }
        header.check().map_err(|cause| Error::new(file, cause))?;
        let out = BufWriter::new(File::create_new(file).map_err(cannot_write(file))?);
        let (scene, validator, held, flushed_at, has_failed) = Default::default();
        Ok(Self {
            file: file.into(),
            writer: Writer::new(out),
            header,
            scene,
            validator,
            open: None,
            held,
            flushed_at,
            has_failed,
        })
    }

    /// Names a player, before the first tick. Reports show the name, so use a pseudonym. Players of
    /// one `group`, such as a team, are never split between learning and testing.
    pub fn player(
        &mut self,
        entity: EntityId,
        name: &str,
        group: Option<&str>,
        source: Source,
    ) -> Result<(), Error> {
        if self.open.is_some() {
            return Err(self.refuse("players are named before the first tick; for one who joins later, start another recording"));
        }
        if self.header.players.iter().any(|player| player.entity == entity) {
            return Err(self.refuse(format!("two players play entity {entity}")));
        }
        let group = group.map(Into::into);
        self.header.players.push(Player { entity, name: name.into(), group, source });
        let checked = self.header.check().inspect_err(|_| _ = self.header.players.pop());
        checked.map_err(|cause| self.refuse(cause))
    }

    /// Records the scene at this time on the game's clock, which must rise.
    pub fn tick(&mut self, time: Seconds, scene: &Scene) -> Result<(), Error> {
        if self.header.players.is_empty() {
            return Err(self.refuse("name a player before the first tick"));
        }
        self.check_unbroken()?;
        let next = Tick::between(time, &self.scene, scene);
        self.validator.admit(&next).map_err(|cause| self.refuse(cause))?;
        next.apply_to(&mut self.scene);
        let is_due = (self.flushed_at + FLUSH_INTERVAL).reached_by(time);
        let mut written = match self.open.replace(next) {
            Some(closed) => self.writer.tick(&closed),
            None => self.writer.header(&self.header),
        };
        if is_due || time < self.flushed_at {
            self.flushed_at = time;
            written = written.and_then(|()| self.writer.out.flush());
        }
        self.has_failed = written.is_err();
        written.map_err(cannot_write(&self.file))
    }

    /// Records an action, other than moving, that starts in the latest scene and `lasts` so long.
    /// Its effects belong in later scenes.
    pub fn action(
        &mut self,
        actor: EntityId,
        verb: Symbol,
        target: Option<EntityId>,
        lasts: Seconds,
    ) -> Result<(), Error> {
        if !(lasts.0.is_finite() && lasts.0 >= 0.0) {
            return Err(self.refuse(format!("`{verb}` lasts {} seconds", lasts.0)));
        }
        let tick = self.open_tick([Some(actor), target])?;
        let end = (lasts.0 > 0.0).then(|| tick.time + lasts);
        push(&mut tick.actions, Action { end, ..Action::new(actor, verb, target) });
        Ok(())
    }

    /// Gives the spot at which the actor's last action of the latest tick was aimed.
    pub fn action_point(&mut self, actor: EntityId, point: Point) -> Result<(), Error> {
        self.last_action(actor, Value::Point(point))?.point = Some(point);
        Ok(())
    }

    /// Gives one more of that action's particulars, such as which spell it was.
    pub fn action_arg(&mut self, actor: EntityId, name: Symbol, value: Value) -> Result<(), Error> {
        let args = &mut self.last_action(actor, value)?.args;
        if args.iter().filter(|&(known, _)| known != name).count() == Attributes::MOST {
            return Err(
                self.refuse(format!("an action is over the limit of {} args", Attributes::MOST))
            );
        }
        args.set(name, value);
        Ok(())
    }

    fn last_action(&mut self, actor: EntityId, value: Value) -> Result<&mut Action, Error> {
        let is_finite =
            value.point().is_none_or(Point::is_finite) && value.number().is_none_or(f64::is_finite);
        let mut actions = self.open.iter_mut().flat_map(|tick| &mut tick.actions);
        match actions.rfind(|action| action.actor == actor) {
            Some(action) if is_finite => Ok(action),
            Some(action) => Err(Error::new(
                &self.file,
                format!("`{}` is given {value}, which is not finite", action.verb),
            )),
            None => Err(Error::new(
                &self.file,
                format!("entity {actor} has no action in the latest tick"),
            )),
        }
    }

    /// Records how a key or an axis stands. It may be told on every tick. With controls, a tree
    /// also learns how players move.
    pub fn control(&mut self, actor: EntityId, name: Symbol, value: Value) -> Result<(), Error> {
        self.open_tick([Some(actor), None])?;
        if value.point().is_some_and(|point| !point.is_finite()) {
            return Err(self.refuse(format!("a coordinate of the control `{name}` is not finite")));
        }
        let known = self.held.iter().position(|&(known, _)| known == actor).unwrap_or_else(|| {
            self.held.push((actor, Attributes::default()));
            self.held.len() - 1
        });
        if self.held[known].1.set(name, value) != value {
            let values = Attributes::from_iter([(name, value)]);
            push(&mut self.open_tick([None; 2])?.controls, Controls { actor, values });
        }
        Ok(())
    }

    /// Records anything else, such as the end of a lap, at which `playalike cut` can cut.
    pub fn event(&mut self, name: Symbol, actor: Option<EntityId>) -> Result<(), Error> {
        let event = Event { name, actor, args: Attributes::default() };
        push(&mut self.open_tick([None; 2])?.events, event);
        Ok(())
    }

    /// Records how the match went for a player, as a number or a flag: `won`, `score`, `deaths`,
    /// `duration` in seconds, or one of your own. The judge compares the last value of each.
    pub fn outcome(&mut self, player: EntityId, name: Symbol, value: Value) -> Result<(), Error> {
        self.open_tick([None; 2])?;
        let outcomes = Outcomes { actor: player, values: Attributes::from_iter([(name, value)]) };
        self.validator.check_outcomes(&outcomes).map_err(|cause| self.refuse(cause))?;
        push(&mut self.open_tick([None; 2])?.outcomes, outcomes);
        Ok(())
    }

    /// Writes what is left. Dropping a recorder does the same, but cannot tell of a failure.
    pub fn finish(mut self) -> Result<(), Error> {
        if self.open.is_none() {
            return Err(self.refuse("no tick was recorded"));
        }
        self.check_unbroken()?;
        self.close().map_err(cannot_write(&self.file))?;
        self.validator.check_players(&self.header).map_err(|cause| self.refuse(cause))
    }

    fn check_unbroken(&self) -> Result<(), Error> {
        match self.has_failed {
            true => Err(self.refuse("the recording ended when a write to it failed")),
            false => Ok(()),
        }
    }

    fn close(&mut self) -> io::Result<()> {
        let last = self.open.take().filter(|_| !self.has_failed);
        last.map_or(Ok(()), |last| self.writer.tick(&last))?;
        self.writer.out.flush()
    }

    fn open_tick(&mut self, involved: [Option<EntityId>; 2]) -> Result<&mut Tick, Error> {
        let absent = involved.into_iter().flatten().find(|&id| self.scene.get(id).is_none());
        match (&mut self.open, absent) {
            (Some(tick), None) => Ok(tick),
            (Some(_), Some(id)) => Err(Error::new(
                &self.file,
                format!("entity {id} is not in the scene of the latest tick"),
            )),
            (None, _) => Err(Error::new(&self.file, "record a tick before what happens in it")),
        }
    }

    fn refuse(&self, cause: impl ToString) -> Error {
        Error::new(&self.file, cause)
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        _ = self.close();
        // A match that never began would leave a file that stops `learn`.
        if self.validator.is_empty() {
            _ = std::fs::remove_file(&self.file);
        }
    }
}

impl std::fmt::Debug for Recorder {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Recorder").field("file", &self.file).finish_non_exhaustive()
    }
}

fn cannot_write(file: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error(vec![Problem::cannot_write(file)(error)])
}

fn push<T>(items: &mut Box<[T]>, item: T) {
    *items = std::mem::take(items).into_iter().chain([item]).collect();
}
