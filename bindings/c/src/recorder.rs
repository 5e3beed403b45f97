use std::ffi::c_char;

use playalike::{Recorder, Seconds, Source};

use crate::handles::{Object, PlayalikeHandle, add, change, read};
use crate::pointers::{answer, optional_text, text};
use crate::result::{Fallible, Fault, PLAYALIKE_REFUSED, PlayalikeResult, guard};
use crate::values::{
    self, PlayalikeEntity, PlayalikePoint, PlayalikeSymbol, PlayalikeValue, optional_entity, symbol,
};
use crate::world::{PlayalikeWorld, World};

/// Writes a match to a file that `playalike learn` reads. A refused call leaves the recording as it was.
pub type PlayalikeRecorder = PlayalikeHandle;

/// Who is at the controls. Reports call the last two synthetic.
pub type PlayalikeSource = u32;
pub const PLAYALIKE_PERSON: PlayalikeSource = 0;
pub const PLAYALIKE_SCRIPT: PlayalikeSource = 1;
pub const PLAYALIKE_AGENT: PlayalikeSource = 2;

/// None once it is finished.
struct Open(Option<Recorder>);

impl Object for Open {
    const NOUN: &str = "recorder";
}

fn finished() -> Fault {
    Fault(PLAYALIKE_REFUSED, "the recording is finished".into())
}

fn record(
    recorder: PlayalikeRecorder,
    work: impl FnOnce(&mut Recorder) -> Fallible,
) -> PlayalikeResult {
    guard(|| change(recorder, |Open(recorder)| work(recorder.as_mut().ok_or_else(finished)?)))
}

/// Starts a new file, whose name ends in .jsonl, with the world's map and terrain. It never replaces one.
/// `speed` is a player's top speed: units a second or, on a grid, keys a second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_recorder_new(
    path: *const c_char,
    game: *const c_char,
    world: PlayalikeWorld,
    speed: f32,
    recorder: *mut PlayalikeRecorder,
) -> PlayalikeResult {
    // SAFETY: the caller's pointers are null or valid.
    guard(|| unsafe {
        answer(recorder, "recorder", || {
            let (path, game) = (text(path, "path")?, text(game, "game")?);
            read(world, |world: &World| {
                Ok(add(Open(Some(Recorder::create(path, game, &world.level, speed)?))))
            })
        })
    })
}

/// Names a player, before the first tick. Reports show the name, so use a pseudonym. Players of one
/// `group`, which may be null, are never split between learning and testing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_recorder_player(
    recorder: PlayalikeRecorder,
    entity: PlayalikeEntity,
    name: *const c_char,
    group: *const c_char,
    source: PlayalikeSource,
) -> PlayalikeResult {
    record(recorder, |recorder| {
        let source = match source {
            PLAYALIKE_PERSON => Source::Person,
            PLAYALIKE_SCRIPT => Source::Script,
            PLAYALIKE_AGENT => Source::Agent,
            other => return Err(Fault::argument(format!("{other} is no source"))),
        };
        // SAFETY: the caller's pointers are null or valid.
        let (name, group) = unsafe { (text(name, "name")?, optional_text(group, "group")?) };
        Ok(recorder.player(values::entity(entity)?, name, group, source)?)
    })
}

/// Records what has changed in the world, at a time that must rise. Call it ten or more times a second.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_recorder_tick(
    recorder: PlayalikeRecorder,
    seconds: f64,
    world: PlayalikeWorld,
) -> PlayalikeResult {
    record(recorder, |recorder| {
        read(world, |world: &World| Ok(recorder.tick(Seconds(seconds), &world.scene)?))
    })
}

/// Records an action, other than moving, that starts in the latest tick and `lasts` so many seconds.
/// Its effects belong in later ticks.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_recorder_action(
    recorder: PlayalikeRecorder,
    actor: PlayalikeEntity,
    verb: PlayalikeSymbol,
    target: PlayalikeEntity,
    lasts: f64,
) -> PlayalikeResult {
    record(recorder, |recorder| {
        let (actor, verb) = (values::entity(actor)?, symbol(verb, "verb")?);
        Ok(recorder.action(actor, verb, optional_entity(target), Seconds(lasts))?)
    })
}

/// Gives the spot at which the actor's last action of the latest tick was aimed.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_recorder_action_point(
    recorder: PlayalikeRecorder,
    actor: PlayalikeEntity,
    point: PlayalikePoint,
) -> PlayalikeResult {
    record(
        recorder,
        |recorder| Ok(recorder.action_point(values::entity(actor)?, point.checked()?)?),
    )
}

/// Gives one more of that action's particulars, such as which spell it was.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_recorder_action_arg(
    recorder: PlayalikeRecorder,
    actor: PlayalikeEntity,
    name: PlayalikeSymbol,
    value: PlayalikeValue,
) -> PlayalikeResult {
    record(recorder, |recorder| {
        Ok(recorder.action_arg(values::entity(actor)?, symbol(name, "name")?, value.checked()?)?)
    })
}

/// Records how a key or an axis stands. With controls, a tree also learns how players move.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_recorder_control(
    recorder: PlayalikeRecorder,
    actor: PlayalikeEntity,
    name: PlayalikeSymbol,
    value: PlayalikeValue,
) -> PlayalikeResult {
    record(recorder, |recorder| {
        Ok(recorder.control(values::entity(actor)?, symbol(name, "name")?, value.checked()?)?)
    })
}

/// Records anything else, such as the end of a lap. `actor` may be PLAYALIKE_NO_ENTITY.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_recorder_event(
    recorder: PlayalikeRecorder,
    name: PlayalikeSymbol,
    actor: PlayalikeEntity,
) -> PlayalikeResult {
    record(recorder, |recorder| Ok(recorder.event(symbol(name, "name")?, optional_entity(actor))?))
}

/// Records how the match went for a player, as a number or a flag: "won", "score", "deaths", or one of your own.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_recorder_outcome(
    recorder: PlayalikeRecorder,
    player: PlayalikeEntity,
    name: PlayalikeSymbol,
    value: PlayalikeValue,
) -> PlayalikeResult {
    record(recorder, |recorder| {
        Ok(recorder.outcome(values::entity(player)?, symbol(name, "name")?, value.checked()?)?)
    })
}

/// Writes what is left, and closes the file. playalike_free, which is still due, does so too, but cannot tell of a failure.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_recorder_finish(recorder: PlayalikeRecorder) -> PlayalikeResult {
    guard(|| {
        change(recorder, |Open(recorder)| Ok(recorder.take().ok_or_else(finished)?.finish()?))
    })
}
