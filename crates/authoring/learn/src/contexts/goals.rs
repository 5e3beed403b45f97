//! Where a player was bound at each tick, judged with hindsight. Contexts that steer for a tree
//! learn with this as their `target`.

use std::collections::BTreeSet;

use playalike_context::Steering;
use playalike_scene::recording::{Action, Playback, Recording};
use playalike_scene::{EntityId, Level, Point, Pose, Scene, Seconds, Symbol, Value};
use playalike_tree::movement::Ground;
use rustc_hash::FxHashMap;

use crate::physics::physics;

/// Where no action shows a target, it is guessed from so long a stretch of the player's way.
const LOOK_AHEAD: Seconds = Seconds(2.0);
/// A player who heads within so many degrees of something is making for it.
const STRAIGHT: f32 = 10.0;
/// A rival who acts more seconds of walking away than this takes nothing from the player.
const FARTHEST_RIVAL: f32 = 5.0;

/// What learning the tree has found out.
#[derive(Default)]
pub struct TreeFindings {
    /// The kinds of entity that players act on.
    pub kinds: BTreeSet<Symbol>,
    /// By a recording's place and a player: for each action, until when the tree had no target, and
    /// whether it made room meanwhile.
    pub lead_ins: FxHashMap<(usize, EntityId), Vec<(Seconds, bool)>>,
}

#[derive(Clone, Copy, Default)]
pub struct Goal {
    /// None while the tree would go nowhere, and `nothing` while it would only make room.
    pub target: Option<Value>,
    /// Whether the player pressed the action key, and it worked.
    pub acts: bool,
    /// Whether their next action takes that key.
    pub needs_key: bool,
}

/// One for each tick.
pub struct Goals {
    pub all: Vec<Goal>,
    pub reach: f32,
    pub speed: f32,
}

/// The player's pose on each tick.
pub fn track(recording: &Recording, player: EntityId) -> Vec<Option<Pose>> {
    let mut pose: Option<Pose> = None;
    let after = |tick: &playalike_scene::recording::Tick| {
        pose.take_if(|_| tick.remove.contains(&player));
        for change in tick.set.iter().filter(|change| change.id == player) {
            let pose = pose.get_or_insert_default();
            pose.position = change.position.unwrap_or(pose.position);
            pose.facing = change.facing.unwrap_or(pose.facing);
        }
        pose
    };
    recording.ticks.iter().map(after).collect()
}

impl Goals {
    pub fn of(
        steering: &Steering,
        recording: &Recording,
        (place, player): (usize, EntityId),
        findings: &TreeFindings,
    ) -> Self {
        let (ticks, poses) = (&recording.ticks, track(recording, player));
        let (level, speed) = physics(recording, &mut Vec::new());
        let own = ticks.iter().enumerate().flat_map(|(index, tick)| {
            tick.actions.iter().filter(|it| it.actor == player).map(move |it| (index, it))
        });
        let actions: Vec<(usize, &Action)> = own.collect();
        let lead_ins = findings.lead_ins.get(&(place, player));
        let (mut playback, mut all) = (Playback::new(ticks), vec![Goal::default(); ticks.len()]);
        let mut guess: Option<(EntityId, usize)> = None;
        for (index, tick) in ticks.iter().enumerate() {
            let (scene, step) =
                (playback.settle(index), actions.partition_point(|it| it.0 < index));
            let (next, last) = (actions.get(step), step.checked_sub(1).map(|it| actions[it]));
            let needs_key = |action: &Action| !steering.on_contact.contains(&action.verb);
            let is_busy = last.is_some_and(|(_, it)| {
                needs_key(it) && it.end.is_some_and(|end| !end.reached_by(tick.time))
            });
            let is_due = next.is_some_and(|&(at, _)| at == index);
            all[index].needs_key = next.is_some_and(|(_, it)| needs_key(it));
            all[index].acts = is_due && all[index].needs_key;
            let lead_in = lead_ins
                .and_then(|it| it.get(step))
                .filter(|(until, _)| !until.reached_by(tick.time));
            let wanted = next.and_then(|(_, it)| it.target).filter(|&id| scene.get(id).is_some());
            all[index].target = match (lead_in, wanted) {
                _ if is_busy && !is_due || next.is_some_and(|(_, it)| it.target.is_none()) => None,
                (Some(&(_, makes_room)), _) if !is_due => {
                    (makes_room && steering.ground == Ground::Grid).then_some(Value::Nothing)
                }
                (_, Some(target)) => Some(Value::Entity(target)),
                (_, None) => {
                    guess.take_if(|&mut (id, until)| index >= until || scene.get(id).is_none());
                    guess = guess.or_else(|| {
                        let until =
                            ticks.partition_point(|later| later.time - tick.time <= LOOK_AHEAD);
                        let later = poses[index..until].iter().map_while(|&pose| pose).last();
                        Some((
                            approached(
                                &level,
                                scene,
                                &findings.kinds,
                                player,
                                [poses[index]?, later?],
                            )?,
                            until,
                        ))
                    });
                    guess.map(|(id, _)| Value::Entity(id))
                }
            };
            // Seen from the next target, a walk toward one that a rival got first would look like wandering off.
            let (Some(here), Some(&Some(after))) = (poses[index], poses.get(index + 1)) else {
                continue;
            };
            let makes_for = |id: EntityId| {
                let (from, to) = (here.position, after.position);
                let is_ahead = |point: Point| {
                    from.direction(to).turn_from(from.direction(point)).0.abs() < STRAIGHT
                };
                let point = scene.get(id).map(|it| it.pose.position);
                from != to
                    && point.is_some_and(|it| {
                        is_ahead(it) && from.distance(it) < FARTHEST_RIVAL * speed
                    })
            };
            let mut taken =
                tick.actions.iter().filter(|it| it.actor != player).filter_map(|it| it.target);
            if steering.ground == Ground::Open
                && let Some(lost) = taken.find(|&id| makes_for(id))
                && !wanted.is_some_and(makes_for)
            {
                let earlier = all[last.map_or(0, |(at, _)| at + 1)..=index].iter_mut().rev();
                let same = earlier.take_while(|it| it.target == wanted.map(Value::Entity));
                same.for_each(|it| it.target = Some(Value::Entity(lost)));
            }
        }
        Self { all, reach: level.reach, speed }
    }
}

/// What a walk brought the player nearer to the most. Of several along one way, it is the first.
fn approached(
    level: &Level,
    scene: &Scene,
    kinds: &BTreeSet<Symbol>,
    player: EntityId,
    [from, to]: [Pose; 2],
) -> Option<EntityId> {
    /// Of the route that is left, this share counts against a candidate.
    const FOR_NEARNESS: f32 = 0.05;
    let candidates =
        kinds.iter().flat_map(|&kind| scene.of_kind(kind)).filter(|it| it.id() != player);
    let scored = candidates.map(|it| {
        let [before, after] =
            [from, to].map(|pose| level.navigator(scene).path(pose, it.pose.position));
        (before - after - FOR_NEARNESS * after, it.id())
    });
    let reachable = scored.filter(|(score, _)| score.is_finite());
    reachable.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, id)| id)
}
