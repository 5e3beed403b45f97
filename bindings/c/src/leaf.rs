//! Custom leaves as callbacks.

use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::ptr;

use playalike::{Leaf, LeafType, Status, Turn};

use crate::pointers::{answer, optional_text, text};
use crate::result::{Fallible, Fault, PLAYALIKE_BAD_HANDLE, PlayalikeResult, guard};
use crate::values::{PlayalikeEntity, PlayalikeSymbol, PlayalikeValue, optional_entity, symbol};
use crate::world::PlayalikeWorld;

/// What a leaf answers. Any other number counts as failure.
pub type PlayalikeStatus = u32;
pub const PLAYALIKE_FAILURE: PlayalikeStatus = 0;
pub const PLAYALIKE_SUCCESS: PlayalikeStatus = 1;
pub const PLAYALIKE_RUNNING: PlayalikeStatus = 2;

pub const PLAYALIKE_MAX_STATE_BYTES: usize = 256;

/// What a leaf is given for one callback, and may not keep.
#[repr(C)]
pub struct PlayalikeTurn {
    /// It can be read, and not changed.
    pub world: PlayalikeWorld,
    /// Seconds since the agent's last tick.
    pub elapsed: f64,
    /// The leaf's `state_bytes` in this agent, aligned to 8. They start as zeros, and are saved with it.
    pub state: *mut c_void,
    /// The entity that the agent plays.
    pub actor: PlayalikeEntity,
}

/// A leaf of the game's own. One serves every agent, and a tick may be taken back. So it remembers only
/// in the turn's state, and changes the game only by playalike_turn_act and playalike_turn_move_to.
/// Its callbacks must return: no exception or longjmp may leave them.
#[repr(C)]
pub struct PlayalikeLeaf {
    /// As trees write it.
    pub name: *const c_char,
    pub tick: Option<
        unsafe extern "C" fn(turn: *const PlayalikeTurn, user: *mut c_void) -> PlayalikeStatus,
    >,
    /// Called when the tree abandons the leaf while it is running. It may be null.
    pub halt: Option<unsafe extern "C" fn(turn: *const PlayalikeTurn, user: *mut c_void)>,
    /// Handed to the callbacks for as long as the model or one of its agents lives.
    pub user: *mut c_void,
    /// The ports that it reads and writes, and the actions that it can perform, separated by
    /// spaces. With a stand-in in the tree these may be null, and `moves` zero.
    pub inputs: *const c_char,
    pub outputs: *const c_char,
    pub verbs: *const c_char,
    /// 1 if it moves the agent.
    pub moves: u32,
    pub state_bytes: u32,
}

struct Callbacks {
    tick: unsafe extern "C" fn(*const PlayalikeTurn, *mut c_void) -> PlayalikeStatus,
    halt: Option<unsafe extern "C" fn(*const PlayalikeTurn, *mut c_void)>,
    user: *mut c_void,
}

// SAFETY: `user` is only handed back, on the threads on which the game itself ticks.
unsafe impl Send for Callbacks {}
// SAFETY: as above.
unsafe impl Sync for Callbacks {}

thread_local! {
    static WORLD: Cell<PlayalikeWorld> = const { Cell::new(0) };
    /// The turn of the callback that is running, as the game and as the tree have it.
    static CURRENT: Cell<(*const PlayalikeTurn, *mut c_void)> = const { Cell::new((ptr::null(), ptr::null_mut())) };
}

pub fn in_world<T>(world: PlayalikeWorld, tick: impl FnOnce() -> T) -> T {
    let outer = WORLD.replace(world);
    let result = tick();
    WORLD.set(outer);
    result
}

impl PlayalikeLeaf {
    pub(crate) unsafe fn leaf_type(&self) -> Fallible<LeafType> {
        let lists = [self.inputs, self.outputs, self.verbs];
        // SAFETY: the caller's pointers are null or valid.
        let (name, words) = unsafe {
            (text(self.name, "name")?, lists.map(|list| optional_text(list, "a list of names")))
        };
        let tick =
            self.tick.ok_or_else(|| Fault::argument(format!("the leaf `{name}` has no `tick`")))?;
        if self.state_bytes as usize > PLAYALIKE_MAX_STATE_BYTES {
            return Err(Fault::argument(format!(
                "the state of the leaf `{name}` is over the limit of {PLAYALIKE_MAX_STATE_BYTES} bytes"
            )));
        }
        let mut leaf_type =
            LeafType::new(name, Callbacks { tick, halt: self.halt, user: self.user })
                .state(self.state_bytes as u16);
        for (list, declare) in
            words.into_iter().zip([LeafType::input, LeafType::output, LeafType::verb])
        {
            leaf_type = list?.unwrap_or_default().split_whitespace().fold(leaf_type, declare);
        }
        Ok(if self.moves == 0 { leaf_type } else { leaf_type.moves() })
    }
}

/// The state is copied, since it lies unaligned in the agent's block.
fn call_back<T>(turn: &mut Turn<'_, '_>, call: impl FnOnce(*const PlayalikeTurn) -> T) -> T {
    #[repr(align(8))]
    struct Aligned([u8; PLAYALIKE_MAX_STATE_BYTES]);
    let (mut state, bytes) = (Aligned([0; _]), turn.state().len());
    state.0[..bytes].copy_from_slice(turn.state());
    let given = PlayalikeTurn {
        world: WORLD.get(),
        elapsed: turn.elapsed().0,
        state: state.0.as_mut_ptr().cast(),
        actor: turn.actor().0,
    };
    let outer = CURRENT.replace((&raw const given, ptr::from_mut(turn).cast()));
    let result = call(&raw const given);
    CURRENT.set(outer);
    turn.state().copy_from_slice(&state.0[..bytes]);
    result
}

impl Leaf for Callbacks {
    fn tick(&self, turn: &mut Turn<'_, '_>) -> Status {
        // SAFETY: the game gave this function for this use.
        match call_back(turn, |given| unsafe { (self.tick)(given, self.user) }) {
            PLAYALIKE_RUNNING => Status::Running,
            status => (status == PLAYALIKE_SUCCESS).into(),
        }
    }

    fn halt(&self, turn: &mut Turn<'_, '_>) {
        if let Some(halt) = self.halt {
            // SAFETY: as above.
            call_back(turn, |given| unsafe { halt(given, self.user) });
        }
    }
}

/// The game's pointer is only compared, so one that it has kept too long does no harm.
fn during<T>(
    given: *const PlayalikeTurn,
    work: impl FnOnce(&mut Turn<'_, '_>) -> Fallible<T>,
) -> Fallible<T> {
    let (current, turn) = CURRENT.get();
    if given.is_null() || given != current {
        let cause = "a turn lasts only as long as its callback, on that thread";
        return Err(Fault(PLAYALIKE_BAD_HANDLE, cause.into()));
    }
    // SAFETY: `call_back` is waiting further up this thread's stack, and has lent its turn.
    work(unsafe { &mut *turn.cast() })
}

fn status_of(status: Status) -> PlayalikeStatus {
    match status {
        Status::Success => PLAYALIKE_SUCCESS,
        Status::Running => PLAYALIKE_RUNNING,
        _ => PLAYALIKE_FAILURE,
    }
}

/// What a port holds, which is nothing if the tree does not give it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_turn_input(
    turn: *const PlayalikeTurn,
    port: PlayalikeSymbol,
    value: *mut PlayalikeValue,
) -> PlayalikeResult {
    let input = || during(turn, |turn| Ok(turn.input(symbol(port, "port")?.as_str()).into()));
    // SAFETY: the caller's pointer is null or valid.
    guard(|| unsafe { answer(value, "value", input) })
}

/// Writes a port, if the tree connects it to a variable.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_turn_output(
    turn: *const PlayalikeTurn,
    port: PlayalikeSymbol,
    value: PlayalikeValue,
) -> PlayalikeResult {
    guard(|| {
        during(turn, |turn| {
            turn.set_output(symbol(port, "port")?.as_str(), value.checked()?);
            Ok(())
        })
    })
}

/// Does what the stock Act does. Call it on every tick until `status` is no longer PLAYALIKE_RUNNING.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_turn_act(
    turn: *const PlayalikeTurn,
    verb: PlayalikeSymbol,
    target: PlayalikeEntity,
    status: *mut PlayalikeStatus,
) -> PlayalikeResult {
    let act = || {
        during(turn, |turn| Ok(status_of(turn.act(symbol(verb, "verb")?, optional_entity(target)))))
    };
    // SAFETY: the caller's pointer is null or valid.
    guard(|| unsafe { answer(status, "status", act) })
}

/// Does what the stock MoveTo does, for an entity or a point. Call it in the same way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_turn_move_to(
    turn: *const PlayalikeTurn,
    target: PlayalikeValue,
    status: *mut PlayalikeStatus,
) -> PlayalikeResult {
    let move_to = || during(turn, |turn| Ok(status_of(turn.move_to(target.checked()?))));
    // SAFETY: the caller's pointer is null or valid.
    guard(|| unsafe { answer(status, "status", move_to) })
}
