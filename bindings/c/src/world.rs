use std::ffi::c_char;

use playalike::{Entity, EntityId, Level, Scene, Terrain};

use crate::handles::{Object, PlayalikeHandle, add, change, read};
use crate::pointers::{answer, items, places, text};
use crate::result::{Fallible, Fault, PlayalikeResult, guard};
use crate::values::{
    self, PlayalikeEntity, PlayalikePoint, PlayalikePose, PlayalikeSymbol, PlayalikeValue, symbol,
};

/// A map and the entities on it, as agents and recorders see them.
pub type PlayalikeWorld = PlayalikeHandle;

pub struct World {
    pub level: Level,
    pub scene: Scene,
}

impl Object for World {
    const NOUN: &str = "world";
}

fn absent(entity: PlayalikeEntity) -> Fault {
    Fault::argument(format!("entity {entity} is not in the world"))
}

impl World {
    fn entity(&self, entity: PlayalikeEntity) -> Fallible<&Entity> {
        self.scene.get(values::entity(entity)?).ok_or_else(|| absent(entity))
    }

    /// Checks that each is in the world, and what goes with it at its index.
    fn check_each(
        &self,
        entities: &[PlayalikeEntity],
        check: &dyn Fn(usize) -> Fallible,
    ) -> Fallible {
        entities.iter().enumerate().try_for_each(|(index, &entity)| {
            self.entity(entity).and_then(|_| check(index)).map_err(|fault| fault.at_index(index))
        })
    }
}

/// An empty world on open ground. `reach` is how near a player must be to act.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_world_new(
    map: *const c_char,
    reach: f32,
    world: *mut PlayalikeWorld,
) -> PlayalikeResult {
    // SAFETY: the caller's pointers are null or valid.
    guard(|| unsafe {
        answer(world, "world", || match reach.is_finite() && reach > 0.0 {
            true => Ok(add(World {
                level: Level::new(text(map, "map")?.into(), Terrain::Open, reach),
                scene: Scene::default(),
            })),
            false => Err(Fault::argument("`reach` must be above zero")),
        })
    })
}

/// Adds an entity, or gives one that is there its new kind and pose. It keeps its attributes.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_world_put(
    world: PlayalikeWorld,
    entity: PlayalikeEntity,
    kind: PlayalikeSymbol,
    pose: PlayalikePose,
) -> PlayalikeResult {
    guard(|| {
        change(world, |world: &mut World| {
            let (id, kind, pose) =
                (values::entity(entity)?, symbol(kind, "kind")?, pose.checked()?);
            world.scene.entity_as(id, Some(kind)).ok_or_else(|| absent(entity))?.pose = pose;
            Ok(())
        })
    })
}

/// Takes an entity out, if it is there.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_world_remove(
    world: PlayalikeWorld,
    entity: PlayalikeEntity,
) -> PlayalikeResult {
    guard(|| {
        change(world, |world: &mut World| Ok(world.scene.remove(values::entity(entity)?))).map(drop)
    })
}

/// Sets one of an entity's attributes.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_world_set(
    world: PlayalikeWorld,
    entity: PlayalikeEntity,
    name: PlayalikeSymbol,
    value: PlayalikeValue,
) -> PlayalikeResult {
    guard(|| {
        change(world, |world: &mut World| {
            let found =
                world.scene.get_mut(values::entity(entity)?).ok_or_else(|| absent(entity))?;
            found.attributes.set(symbol(name, "name")?, value.checked()?);
            Ok(())
        })
    })
}

/// Moves `count` entities. If one is not in the world or a pose is wrong, none is moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_world_move_all(
    world: PlayalikeWorld,
    entities: *const PlayalikeEntity,
    poses: *const PlayalikePose,
    count: usize,
) -> PlayalikeResult {
    let set = |world: &mut World| {
        // SAFETY: the caller's pointers are null or valid.
        let (entities, poses) =
            unsafe { (items(entities, count, "entities")?, items(poses, count, "poses")?) };
        world.check_each(entities, &|index| poses[index].checked().map(drop))?;
        let pairs = entities.iter().zip(poses);
        world
            .scene
            .set_poses(pairs.filter_map(|(&id, pose)| Some((EntityId(id), pose.checked().ok()?))));
        Ok(())
    };
    guard(|| change(world, set))
}

/// Sets one attribute of `count` entities. If one is not in the world or a value is wrong, none is set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_world_set_all(
    world: PlayalikeWorld,
    name: PlayalikeSymbol,
    entities: *const PlayalikeEntity,
    values: *const PlayalikeValue,
    count: usize,
) -> PlayalikeResult {
    let set = |world: &mut World| {
        // SAFETY: the caller's pointers are null or valid.
        let (entities, values) =
            unsafe { (items(entities, count, "entities")?, items(values, count, "values")?) };
        world.check_each(entities, &|index| values[index].checked().map(drop))?;
        let pairs = entities
            .iter()
            .zip(values)
            .filter_map(|(&id, value)| Some((EntityId(id), value.checked().ok()?)));
        world.scene.set_attribute(symbol(name, "name")?, pairs);
        Ok(())
    };
    guard(|| change(world, set))
}

/// Reads one of an entity's attributes, which is nothing if it was never set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_world_get(
    world: PlayalikeWorld,
    entity: PlayalikeEntity,
    name: PlayalikeSymbol,
    value: *mut PlayalikeValue,
) -> PlayalikeResult {
    let get =
        |world: &World| Ok(world.entity(entity)?.attributes.get(symbol(name, "name")?).into());
    // SAFETY: the caller's pointer is null or valid.
    guard(|| unsafe { answer(value, "value", || read(world, get)) })
}

/// Lists the entities of a kind, by id. `count` gets how many there are, even if fewer fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_world_list(
    world: PlayalikeWorld,
    kind: PlayalikeSymbol,
    entities: *mut PlayalikeEntity,
    capacity: usize,
    count: *mut usize,
) -> PlayalikeResult {
    let list = |world: &World| {
        // SAFETY: the caller's pointer is null or valid.
        let (places, kind) =
            (unsafe { places(entities, capacity, "entities") }?, symbol(kind, "kind")?);
        let entities = world.scene.of_kind(kind);
        places.iter_mut().zip(entities).for_each(|(place, entity)| _ = place.write(entity.id().0));
        Ok(world.scene.of_kind(kind).count())
    };
    // SAFETY: as above.
    guard(|| unsafe { answer(count, "count", || read(world, list)) })
}

/// The length of the shortest route from one entity to another, which is infinite if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_world_path(
    world: PlayalikeWorld,
    from: PlayalikeEntity,
    to: PlayalikeEntity,
    length: *mut f32,
) -> PlayalikeResult {
    let measure = |world: &World| {
        Ok(world
            .level
            .navigator(&world.scene)
            .path(world.entity(from)?.pose, world.entity(to)?.pose.position))
    };
    // SAFETY: the caller's pointer is null or valid.
    guard(|| unsafe { answer(length, "length", || read(world, measure)) })
}

/// Where an entity would be after walking so far along the shortest route, for a game without routes of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_world_step(
    world: PlayalikeWorld,
    entity: PlayalikeEntity,
    to: PlayalikePoint,
    distance: f32,
    pose: *mut PlayalikePose,
) -> PlayalikeResult {
    let step = |world: &World| {
        Ok(world
            .level
            .navigator(&world.scene)
            .step_toward(world.entity(entity)?.pose, to.checked()?, distance)
            .into())
    };
    // SAFETY: the caller's pointer is null or valid.
    guard(|| unsafe { answer(pose, "pose", || read(world, step)) })
}
