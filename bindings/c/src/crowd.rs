use playalike::{Agent, Crowd, Outcome};

use crate::agent::{
    self, AgentEntry, CrowdEntry, PLAYALIKE_DONE, PLAYALIKE_FAILED, PLAYALIKE_UNDER_WAY, Place,
    PlayalikeAgent, PlayalikeIntent, PlayalikeOutcome, elapsed_seconds, no_member,
    report_hidden_state,
};
use crate::handles::{PlayalikeHandle, add, change, read};
use crate::leaf;
use crate::pointers::{answer, items, places};
use crate::result::{Fault, PlayalikeResult, guard};
use crate::values::{self, PlayalikeEntity};
use crate::world::{PlayalikeWorld, World};

/// Many agents that take turns to decide, each at its model's own rate.
pub type PlayalikeCrowd = PlayalikeHandle;

/// An empty crowd that ticks on so many threads, the caller's among them. With leaves or a router of the
/// game's it keeps to the caller's thread. The results are the same either way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_crowd_new(
    threads: u32,
    crowd: *mut PlayalikeCrowd,
) -> PlayalikeResult {
    let make = || {
        let mut crowd = Crowd::new();
        crowd.set_threads(threads as usize).map_err(Fault::argument)?;
        Ok(add(CrowdEntry { crowd, ..CrowdEntry::default() }))
    };
    // SAFETY: the caller's pointer is null or valid.
    guard(|| unsafe { answer(crowd, "crowd", make) })
}

/// Hands an agent over to a crowd, in place of any that plays its entity there. The crowd keeps it even if
/// its handle is freed. Until then that still serves to save it, and to ask about it and its intent.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_crowd_add(
    crowd: PlayalikeCrowd,
    agent: PlayalikeAgent,
) -> PlayalikeResult {
    let handle = agent;
    let join = |entry: &mut CrowdEntry, own: &mut AgentEntry| {
        let Place::Alone(agent, _) = &own.place else {
            return Err(Fault::argument("the agent is in a crowd already"));
        };
        entry.has_leaves |= agent.has_custom_leaves();
        let replaced = entry.crowd.insert(agent.clone());
        give_back(replaced, entry.handles.insert(agent.entity(), handle));
        let check = own.check.take().filter(|own| !entry.checks.iter().any(|it| it.is_same(own)));
        entry.checks.extend(check);
        own.place = Place::InCrowd(crowd, agent.entity());
        Ok(())
    };
    guard(|| change(crowd, |entry| change(agent, |own| join(entry, own))))
}

/// Takes out the agent that plays an entity, if there is one. If its handle has not been freed, it is then alone again.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_crowd_remove(
    crowd: PlayalikeCrowd,
    entity: PlayalikeEntity,
) -> PlayalikeResult {
    let remove = |entry: &mut CrowdEntry| {
        let entity = values::entity(entity)?;
        give_back(entry.crowd.remove(entity), entry.handles.remove(&entity));
        Ok(())
    };
    guard(|| change(crowd, remove))
}

fn give_back(agent: Option<Agent>, handle: Option<PlayalikeAgent>) {
    if let Some((agent, handle)) = agent.zip(handle) {
        _ = change(handle, |own: &mut AgentEntry| {
            own.place = Place::Alone(agent, Box::default());
            Ok(())
        });
    }
}

/// With 0, every agent decides on every tick, as suits a game of turns.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_crowd_set_spreads_decisions(
    crowd: PlayalikeCrowd,
    spreads_decisions: u32,
) -> PlayalikeResult {
    guard(|| {
        change(crowd, |entry: &mut CrowdEntry| {
            entry.crowd.set_spreads_decisions(spreads_decisions != 0);
            Ok(())
        })
    })
}

/// How many agents it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_crowd_size(
    crowd: PlayalikeCrowd,
    size: *mut usize,
) -> PlayalikeResult {
    let count = || read(crowd, |entry: &CrowdEntry| Ok(entry.crowd.members().len()));
    // SAFETY: the caller's pointer is null or valid.
    guard(|| unsafe { answer(size, "size", count) })
}

/// Lets `elapsed` seconds pass, and gives the entities whose agents decided, each with its intent. There must
/// be room for the whole crowd, since all decide after a slow frame. The others go on as they last asked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_crowd_tick(
    crowd: PlayalikeCrowd,
    world: PlayalikeWorld,
    elapsed: f64,
    entities: *mut PlayalikeEntity,
    intents: *mut PlayalikeIntent,
    capacity: usize,
    count: *mut usize,
) -> PlayalikeResult {
    let tick = |entry: &mut CrowdEntry, World { level, scene }: &World, count: &mut usize| {
        // SAFETY: the caller's pointers are null or valid.
        let (entities, intents) = unsafe {
            (places(entities, capacity, "entities")?, places(intents, capacity, "intents")?)
        };
        let (crowd, elapsed) = (&mut entry.crowd, elapsed_seconds(elapsed)?);
        let agents = crowd.members().len();
        if capacity < agents {
            return Err(Fault::argument(format!(
                "the crowd has {agents} agents, and `capacity` is {capacity}"
            )));
        }
        // An engine's callbacks seldom bear another thread.
        crowd.keep_to_this_thread(entry.has_leaves || level.has_router());
        crowd.tick(level, scene, elapsed);
        for (member, (entity, intent)) in crowd.decided().zip(entities.iter_mut().zip(intents)) {
            entity.write(member.agent().entity().0);
            intent.write((*member.intent()).into());
            *count += 1;
        }
        entry.checks.iter().try_for_each(|check| report_hidden_state(&check.problems()))
    };
    guard(|| {
        // SAFETY: as above.
        let count = unsafe { places(count, 1, "count") }?[0].write(0);
        leaf::in_world(world, || {
            change(crowd, |entry| read(world, |world| tick(entry, world, count)))
        })
    })
}

/// Tells the agents of `count` entities how their intents are going, in any frame. Each hears at its next
/// decision how its action ended, or that a move failed. A new order or a move that is not reported on counts as
/// done, and an action that is under way stays so. If an entity or an outcome is wrong, none is told.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_crowd_report(
    crowd: PlayalikeCrowd,
    entities: *const PlayalikeEntity,
    outcomes: *const PlayalikeOutcome,
    count: usize,
) -> PlayalikeResult {
    let report = |CrowdEntry { crowd, .. }: &mut CrowdEntry| {
        // SAFETY: the caller's pointers are null or valid.
        let (entities, outcomes) =
            unsafe { (items(entities, count, "entities")?, items(outcomes, count, "outcomes")?) };
        for is_checked in [false, true] {
            for (index, (&entity, &outcome)) in entities.iter().zip(outcomes).enumerate() {
                let found = values::entity(entity).and_then(|entity| {
                    Ok((
                        crowd.get_mut(entity).ok_or_else(|| no_member(entity))?,
                        agent::outcome(outcome)?,
                    ))
                });
                let (member, outcome) = found.map_err(|fault| fault.at_index(index))?;
                if is_checked {
                    member.report(outcome);
                }
            }
        }
        Ok(())
    };
    guard(|| change(crowd, report))
}

/// What an entity's agent is to hear next. Save it beside the agent, and report it after loading.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_crowd_outcome(
    crowd: PlayalikeCrowd,
    entity: PlayalikeEntity,
    outcome: *mut PlayalikeOutcome,
) -> PlayalikeResult {
    let get = |entry: &CrowdEntry| {
        let entity = values::entity(entity)?;
        Ok(match entry.crowd.get(entity).ok_or_else(|| no_member(entity))?.outcome() {
            Outcome::Running => PLAYALIKE_UNDER_WAY,
            Outcome::Failed => PLAYALIKE_FAILED,
            _ => PLAYALIKE_DONE,
        })
    };
    // SAFETY: the caller's pointer is null or valid.
    guard(|| unsafe { answer(outcome, "outcome", || read(crowd, get)) })
}
