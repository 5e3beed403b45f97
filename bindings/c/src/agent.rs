use playalike::{
    Agent, Crowd, EntityId, Intent, Movement, Outcome, Problem, Seconds, SelfCheck, Symbol, Value,
};
use rustc_hash::FxHashMap;

use crate::handles::{Object, PlayalikeHandle, add, change, read};
use crate::leaf;
use crate::model::{Loaded, PlayalikeModel};
use crate::pointers::{answer, items, places};
use crate::result::{Fallible, Fault, PLAYALIKE_HIDDEN_STATE, PlayalikeResult, guard};
use crate::values::{
    self, PLAYALIKE_NO_ENTITY, PlayalikeEntity, PlayalikePoint, PlayalikeSymbol, PlayalikeValue,
    symbol,
};
use crate::world::{PlayalikeWorld, World};

/// One player's worth of state.
pub type PlayalikeAgent = PlayalikeHandle;

/// How the last intent went: its action if it had one, and otherwise its movement.
pub type PlayalikeOutcome = u32;
/// It was carried out, or there was nothing to carry out.
pub const PLAYALIKE_DONE: PlayalikeOutcome = 0;
pub const PLAYALIKE_UNDER_WAY: PlayalikeOutcome = 1;
/// The game refused it, and the agent chooses again.
pub const PLAYALIKE_FAILED: PlayalikeOutcome = 2;

/// How an agent wants to move.
pub type PlayalikeMovement = u32;
pub const PLAYALIKE_STAY: PlayalikeMovement = 0;
/// Towards `point`, by the game's own routes.
pub const PLAYALIKE_TOWARD: PlayalikeMovement = 1;
/// In `direction`, whatever lies there. Only learned movement asks for it.
pub const PLAYALIKE_ALONG: PlayalikeMovement = 2;
/// Out of others' way, if in it.
pub const PLAYALIKE_ASIDE: PlayalikeMovement = 3;

/// What an agent asks of the game for one tick.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PlayalikeIntent {
    pub movement: PlayalikeMovement,
    pub point: PlayalikePoint,
    /// What stands at `point`, or PLAYALIKE_NO_ENTITY.
    pub goal: PlayalikeEntity,
    /// In degrees: 0 is along x, and 90 along y.
    pub direction: f32,
    /// An action to start now in place of any other, or zero. playalike_intent_point and
    /// playalike_intent_arg give its particulars.
    pub verb: PlayalikeSymbol,
    /// Its target, or PLAYALIKE_NO_ENTITY.
    pub target: PlayalikeEntity,
    /// 1 to go on with the action that is under way. Otherwise it is broken off.
    pub keeps_acting: u32,
    /// 1 if the action key is pressed to no effect, as people do. A game may show that.
    pub fumbles: u32,
    /// One of the game's own routines that a context wants run, or zero.
    pub routine: PlayalikeSymbol,
}

impl From<Intent> for PlayalikeIntent {
    fn from(intent: Intent) -> Self {
        let target = intent.order.and_then(|order| order.target);
        let still = Self {
            movement: PLAYALIKE_STAY,
            goal: PLAYALIKE_NO_ENTITY,
            verb: intent.order.map_or(0, |order| order.verb.to_bits()),
            target: target.map_or(PLAYALIKE_NO_ENTITY, |target| target.0),
            keeps_acting: intent.keeps_acting.into(),
            fumbles: intent.fumbles.into(),
            routine: intent.routine.map_or(0, Symbol::to_bits),
            ..Self::default()
        };
        match intent.movement {
            Movement::Toward { point, entity, .. } => Self {
                movement: PLAYALIKE_TOWARD,
                point: point.into(),
                goal: entity.map_or(still.goal, |goal| goal.0),
                ..still
            },
            Movement::Along { direction, .. } => {
                Self { movement: PLAYALIKE_ALONG, direction: direction.0, ..still }
            }
            Movement::Aside => Self { movement: PLAYALIKE_ASIDE, ..still },
            _ => still,
        }
    }
}

pub struct AgentEntry {
    pub place: Place,
    pub check: Option<SelfCheck>,
}

pub enum Place {
    /// With its latest intent, of which a PlayalikeIntent has room for only a part.
    Alone(Agent, Box<Intent>),
    /// The crowd's handle, and its entity there.
    InCrowd(PlayalikeHandle, EntityId),
}

impl Object for AgentEntry {
    const NOUN: &str = "agent";
}

#[derive(Default)]
pub struct CrowdEntry {
    pub crowd: Crowd,
    /// By which each member was added.
    pub handles: FxHashMap<EntityId, PlayalikeHandle>,
    /// Whether any of its agents has had leaves of the game's.
    pub has_leaves: bool,
    pub checks: Vec<SelfCheck>,
}

impl Object for CrowdEntry {
    const NOUN: &str = "crowd";
}

pub fn no_member(entity: EntityId) -> Fault {
    Fault::argument(format!("the crowd has no agent for entity {entity}"))
}

/// Looks at an agent and its latest intent, wherever it is.
fn look(agent: PlayalikeAgent, see: &mut dyn FnMut(&Agent, &Intent) -> Fallible) -> Fallible {
    read(agent, |entry: &AgentEntry| match entry.place {
        Place::Alone(ref agent, ref intent) => see(agent, intent),
        Place::InCrowd(crowd, entity) => read(crowd, |entry: &CrowdEntry| {
            let member = entry.crowd.get(entity).ok_or_else(|| no_member(entity))?;
            see(member.agent(), member.intent())
        }),
    })
}

unsafe fn answer_value(
    agent: PlayalikeAgent,
    value: *mut PlayalikeValue,
    get: &dyn Fn(&Agent, &Intent) -> Fallible<Value>,
) -> PlayalikeResult {
    let find = || {
        let mut found = Value::Nothing;
        look(agent, &mut |agent, intent| get(agent, intent).map(|value| found = value))?;
        Ok(found.into())
    };
    // SAFETY: the caller's pointer is null or valid.
    guard(|| unsafe { answer(value, "value", find) })
}

/// Fails if the self-check has caught a leaf.
pub fn report_hidden_state(caught: &[Problem]) -> Fallible {
    let told = Vec::from_iter(caught.iter().map(ToString::to_string)).join("\n");
    if told.is_empty() { Ok(()) } else { Err(Fault(PLAYALIKE_HIDDEN_STATE, told)) }
}

pub fn elapsed_seconds(elapsed: f64) -> Fallible<Seconds> {
    let checked = (elapsed.is_finite() && elapsed >= 0.0).then_some(Seconds(elapsed));
    checked.ok_or_else(|| Fault::argument(format!("`elapsed` is {elapsed}")))
}

fn add_agent(
    model: PlayalikeModel,
    make: impl FnOnce(&playalike::Model) -> Fallible<Agent>,
) -> Fallible<PlayalikeAgent> {
    read(model, |loaded: &Loaded| {
        let agent = make(&loaded.model)?;
        Ok(add(AgentEntry {
            place: Place::Alone(agent, Box::default()),
            check: loaded.check.clone(),
        }))
    })
}

/// A new agent that plays `entity`. Give each its own seed, by which it draws a persona.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_agent_new(
    model: PlayalikeModel,
    entity: PlayalikeEntity,
    seed: u64,
    agent: *mut PlayalikeAgent,
) -> PlayalikeResult {
    let make = || add_agent(model, |model| Ok(model.agent(values::entity(entity)?, seed)));
    // SAFETY: the caller's pointer is null or valid.
    guard(|| unsafe { answer(agent, "agent", make) })
}

pub fn outcome(outcome: PlayalikeOutcome) -> Fallible<Outcome> {
    match outcome {
        PLAYALIKE_DONE => Ok(Outcome::Done),
        PLAYALIKE_UNDER_WAY => Ok(Outcome::Running),
        PLAYALIKE_FAILED => Ok(Outcome::Failed),
        other => Err(Fault::argument(format!("{other} is no outcome"))),
    }
}

/// Ticks `count` agents, `elapsed` seconds after their last tick. Each hears its outcome, and gets its
/// intent. If a handle or an outcome is wrong, none is ticked. An agent whose entity is not in the world
/// asks for nothing. It allocates nothing once warm.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_tick(
    world: PlayalikeWorld,
    elapsed: f64,
    agents: *const PlayalikeAgent,
    outcomes: *const PlayalikeOutcome,
    intents: *mut PlayalikeIntent,
    count: usize,
) -> PlayalikeResult {
    let tick_all = |World { level, scene }: &World| {
        // SAFETY: the caller's pointers are null or valid.
        let (agents, outcomes, intents) = unsafe {
            (
                items(agents, count, "agents")?,
                items(outcomes, count, "outcomes")?,
                places(intents, count, "intents")?,
            )
        };
        intents.iter_mut().for_each(|intent| _ = intent.write(Intent::default().into()));
        let elapsed = elapsed_seconds(elapsed)?;
        let is_alone = |entry: &AgentEntry| match entry.place {
            Place::Alone(..) => Ok(()),
            Place::InCrowd(..) => Err(Fault::argument("the agent is in a crowd, which ticks it")),
        };
        for (index, (&agent, &heard)) in agents.iter().zip(outcomes).enumerate() {
            read(agent, is_alone).and(outcome(heard)).map_err(|fault| fault.at_index(index))?;
        }
        let mut caught = Vec::new();
        for ((&agent, &heard), intent) in agents.iter().zip(outcomes).zip(intents) {
            change(agent, |entry: &mut AgentEntry| {
                if let Place::Alone(agent, latest) = &mut entry.place {
                    **latest = agent.tick(level, scene, elapsed, outcome(heard)?);
                    intent.write((**latest).into());
                }
                if let Some(check) = entry.check.as_ref().filter(|_| caught.is_empty()) {
                    caught = check.problems();
                }
                Ok(())
            })?;
        }
        report_hidden_state(&caught)
    };
    guard(|| leaf::in_world(world, || read(world, tick_all)))
}

/// The spot at which the action of the agent's latest intent is aimed: a point, or nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_intent_point(
    agent: PlayalikeAgent,
    value: *mut PlayalikeValue,
) -> PlayalikeResult {
    // SAFETY: the caller's pointer is null or valid.
    unsafe {
        answer_value(agent, value, &|_, intent| {
            Ok(intent.point.map_or(Value::Nothing, Value::Point))
        })
    }
}

/// One of that action's args, such as which spell to cast, or nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_intent_arg(
    agent: PlayalikeAgent,
    name: PlayalikeSymbol,
    value: *mut PlayalikeValue,
) -> PlayalikeResult {
    // SAFETY: the caller's pointer is null or valid.
    unsafe { answer_value(agent, value, &|_, intent| Ok(intent.args.get(symbol(name, "name")?))) }
}

/// Writes an agent's whole state, for a saved game. `size` gets its length, so a first call may give no room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_agent_save(
    agent: PlayalikeAgent,
    bytes: *mut u8,
    capacity: usize,
    size: *mut usize,
) -> PlayalikeResult {
    guard(|| {
        let mut saved = Vec::new();
        look(agent, &mut |agent, _| {
            saved = agent.save();
            Ok(())
        })?;
        // SAFETY: the caller's pointers are null or valid.
        let room = unsafe {
            answer(size, "size", || Ok(saved.len())).and_then(|()| places(bytes, capacity, "bytes"))
        }?;
        if (1..saved.len()).contains(&capacity) {
            return Err(Fault::argument(format!(
                "the saved agent takes {} bytes, and `capacity` is {capacity}",
                saved.len()
            )));
        }
        room.iter_mut().zip(saved).for_each(|(place, byte)| _ = place.write(byte));
        Ok(())
    })
}

/// The agent that was saved, which goes on exactly as that one would have. It must be this model's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_agent_restore(
    model: PlayalikeModel,
    bytes: *const u8,
    size: usize,
    agent: *mut PlayalikeAgent,
) -> PlayalikeResult {
    // SAFETY: the caller's pointers are null or valid.
    guard(|| unsafe {
        answer(agent, "agent", || {
            add_agent(model, |model| Ok(model.restore(items(bytes, size, "bytes")?)?))
        })
    })
}

/// For contexts: how its networks are working a key or an axis, or else a decision or a named value. Otherwise nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_agent_get(
    agent: PlayalikeAgent,
    name: PlayalikeSymbol,
    value: *mut PlayalikeValue,
) -> PlayalikeResult {
    let get = |agent: &Agent, _: &Intent| {
        let name = symbol(name, "name")?;
        let worked: Option<Value> =
            agent.controls().find(|&(control, _)| control == name).map(|(_, value)| value);
        Ok(worked.unwrap_or_else(|| agent.value(name)))
    };
    // SAFETY: the caller's pointer is null or valid.
    unsafe { answer_value(agent, value, &get) }
}

/// For contexts: tells an agent what the game pressed for it on this tick, as it carried out a script's intent.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_agent_pressed(
    agent: PlayalikeAgent,
    control: PlayalikeSymbol,
    value: PlayalikeValue,
) -> PlayalikeResult {
    guard(|| {
        let (control, value) = (symbol(control, "control")?, value.checked()?);
        change(agent, |entry: &mut AgentEntry| match entry.place {
            Place::Alone(ref mut agent, _) => {
                agent.pressed(control, value);
                Ok(())
            }
            Place::InCrowd(crowd, entity) => change(crowd, |entry: &mut CrowdEntry| {
                entry
                    .crowd
                    .get_mut(entity)
                    .ok_or_else(|| no_member(entity))?
                    .pressed(control, value);
                Ok(())
            }),
        })
    })
}
