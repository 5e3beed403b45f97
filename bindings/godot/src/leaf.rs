//! Custom leaves in GDScript.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::rc::Rc;

use godot::prelude::*;
use playalike::{Leaf, LeafType, Status, Turn};

use crate::state::WorldState;
use crate::symbol;

const SLOTS: usize = 8;

thread_local! {
    /// The turn of the leaf that is running, or null.
    static CURRENT: Cell<*mut c_void> = const { Cell::new(std::ptr::null_mut()) };
    /// The world whose agents are deciding.
    pub static DECIDING: RefCell<Option<Rc<WorldState>>> = const { RefCell::new(None) };
}

/// A leaf of the game's own. Extend it, define `_tick(turn: PlayalikeTurn) -> int`, and add it to a model's leaves.
///
/// `_halt(turn)` is called if the tree abandons it while it runs. One leaf serves every agent, so it must remember only in the turn.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct PlayalikeLeaf {
    /// As trees write it. Without one, it is the script's `class_name`.
    #[export]
    leaf_name: GString,
    /// The ports that it reads. A stand-in in the tree tells this and the next three.
    #[export]
    inputs: PackedStringArray,
    /// The ports that it writes.
    #[export]
    outputs: PackedStringArray,
    /// The actions that it can perform.
    #[export]
    verbs: PackedStringArray,
    /// Whether it moves the agent.
    #[export]
    moves: bool,
    base: Base<Resource>,
}

#[godot_api]
impl PlayalikeLeaf {
    #[constant]
    const FAILURE: i64 = 0;
    #[constant]
    const SUCCESS: i64 = 1;
    #[constant]
    const RUNNING: i64 = 2;

    pub fn leaf_type(mut this: Gd<Self>) -> LeafType {
        let script = this.call("get_script", &[]).try_to::<Gd<Object>>();
        let (class, own) =
            (script.map(|mut it| it.call("get_global_name", &[]).to_string()), this.bind());
        let name = if own.leaf_name.is_empty() {
            class.unwrap_or_default()
        } else {
            own.leaf_name.to_string()
        };
        let mut leaf = LeafType::new(&name, ScriptLeaf(this.instance_id()))
            .state((SLOTS * size_of::<f64>()) as u16);
        for (names, declare) in [
            (&own.inputs, LeafType::input as fn(_, &str) -> _),
            (&own.outputs, LeafType::output),
            (&own.verbs, LeafType::verb),
        ] {
            leaf =
                names.as_slice().iter().fold(leaf, |leaf, name| declare(leaf, &name.to_string()));
        }
        if own.moves { leaf.moves() } else { leaf }
    }
}

/// The model's resource keeps the leaf alive.
struct ScriptLeaf(InstanceId);

impl ScriptLeaf {
    fn call(&self, method: &str, turn: &mut Turn<'_, '_>) -> Option<i64> {
        let mut leaf =
            Gd::<Object>::try_from_instance_id(self.0).ok().filter(|it| it.has_method(method))?;
        let outer = CURRENT.replace(std::ptr::from_mut(turn).cast());
        let status = leaf.try_call(method, vslice![PlayalikeTurn::new_gd()]);
        CURRENT.set(outer);
        status.ok()?.try_to_relaxed().ok()
    }
}

impl Leaf for ScriptLeaf {
    fn tick(&self, turn: &mut Turn<'_, '_>) -> Status {
        match self.call("_tick", turn) {
            Some(PlayalikeLeaf::SUCCESS) => Status::Success,
            Some(PlayalikeLeaf::RUNNING) => Status::Running,
            _ => Status::Failure,
        }
    }

    fn halt(&self, turn: &mut Turn<'_, '_>) {
        self.call("_halt", turn);
    }
}

fn number_of(status: Status) -> i64 {
    match status {
        Status::Success => PlayalikeLeaf::SUCCESS,
        Status::Running => PlayalikeLeaf::RUNNING,
        _ => PlayalikeLeaf::FAILURE,
    }
}

fn with_turn<T: Default>(work: impl FnOnce(&mut Turn<'_, '_>, &WorldState) -> T) -> T {
    let (pointer, world) =
        (CURRENT.replace(std::ptr::null_mut()), DECIDING.with_borrow(Option::clone));
    // SAFETY: it is set only while `ScriptLeaf::call` holds the turn and waits, and is taken out while it is used.
    let result = unsafe { pointer.cast::<Turn<'_, '_>>().as_mut() }
        .zip(world)
        .map(|(turn, world)| work(turn, &world));
    CURRENT.set(pointer);
    result.unwrap_or_else(|| {
        godot_error!("Playalike: a turn can be used only in its leaf's _tick or _halt");
        T::default()
    })
}

/// What a [PlayalikeLeaf] may see and do during one call. Entities are their nodes.
#[derive(GodotClass)]
#[class(init, base = RefCounted)]
pub struct PlayalikeTurn;

#[godot_api]
impl PlayalikeTurn {
    /// The body that the agent plays.
    #[func]
    fn get_actor(&self) -> Variant {
        with_turn(|turn, world| world.registry.borrow().node(Some(turn.actor())))
    }

    /// The seconds since the agent's last tick.
    #[func]
    fn get_elapsed(&self) -> f64 {
        with_turn(|turn, _| turn.elapsed().0)
    }

    /// What a port holds, or null.
    #[func]
    fn input(&self, port: String) -> Variant {
        with_turn(|turn, world| world.registry.borrow().variant_of(turn.input(&port)))
    }

    /// Writes a port, if the tree connects it to a variable.
    #[func]
    fn output(&self, port: String, value: Variant) {
        with_turn(|turn, world| turn.set_output(&port, world.registry.borrow().value_of(&value)))
    }

    /// One of the leaf's eight numbers in this agent. They start at zero, and are saved with it.
    #[func]
    fn recall(&self, slot: u32) -> f64 {
        with_turn(|turn, _| slot_of(turn, slot).map_or(0.0, |it| f64::from_le_bytes(*it)))
    }

    /// Sets one of those numbers.
    #[func]
    fn remember(&self, slot: u32, number: f64) {
        with_turn(|turn, _| {
            slot_of(turn, slot).into_iter().for_each(|it| *it = number.to_le_bytes())
        })
    }

    /// Does what the stock Act does, and gives its status. Call it on every tick until it stops running.
    #[func]
    fn act(&self, verb: StringName, target: Option<Gd<Node>>) -> i64 {
        with_turn(|turn, world| {
            number_of(
                turn.act(
                    symbol(verb),
                    target.and_then(|it| world.registry.borrow().entity_with(it)),
                ),
            )
        })
    }

    /// Does what the stock MoveTo does, for a node or a vector. Call it in the same way.
    #[func]
    fn move_to(&self, target: Variant) -> i64 {
        with_turn(|turn, world| number_of(turn.move_to(world.registry.borrow().value_of(&target))))
    }
}

fn slot_of<'t>(turn: &'t mut Turn<'_, '_>, slot: u32) -> Option<&'t mut [u8; 8]> {
    crate::logged(
        turn.state()
            .as_chunks_mut()
            .0
            .get_mut(slot as usize)
            .ok_or(format!("a leaf has only the slots 0 to {}", SLOTS - 1)),
    )
}
