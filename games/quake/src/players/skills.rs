//! The scripted ways of getting about, which synthetic players and a model's routines share. Each
//! gives a course until it has finished or has found nothing to do.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use playalike_scene::Random;
use rustc_hash::FxHashMap;

use super::Perception;
use crate::catalog::overheals;
use crate::geometry::{Aim, heading};
use crate::navigation::{Course, Graph, PathFollower, Place};
use crate::protocol::FRAME_SECONDS;
use crate::senses::{Body, Spot};
use crate::{Item, Keys, Weapon};

/// Seconds for which an item that could not be had is left alone.
const SHUNNING: f32 = 12.0;
/// A hunted enemy that has moved further than this calls for a new route.
const STALE_GOAL: f32 = 96.0;
/// Of routes that are searched for cover.
const LONGEST_ESCAPE: f32 = 1500.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Task {
    Fetch(u16),
    Hunt(Vec3),
    Hide,
    Wander,
    Wriggle(Vec2),
}

pub struct Skills {
    pub random: Random,
    /// Whether it goes for health that takes it over 100.
    pub seeks_overhealth: bool,
    follower: PathFollower,
    task: Option<Task>,
    shunned: Vec<(u16, f32)>,
    /// Of items, by their positions.
    places: FxHashMap<[u32; 3], Option<Place>>,
}

/// Whether picking an item up would do anything.
fn is_useful(spot: &Spot, body: &Body, seeks_overhealth: bool) -> bool {
    match spot.item {
        // Where weapons stay, one that is owned cannot be picked up for its ammunition.
        Item::Weapon(weapon) => !body.owns(weapon),
        Item::Ammo(ammo) => Weapon::ALL
            .into_iter()
            .any(|weapon| weapon.facts().ammo == Some(ammo) && body.owns(weapon)),
        Item::Health => {
            body.state.health() < 100 || seeks_overhealth && spot.variety.is_some_and(overheals)
        }
        Item::Armor | Item::Powerup => true,
    }
}

/// Eases the view toward a point. Nobody turns faster than `fastest` degrees a second.
pub fn look_at(keys: &mut Keys, body: &Body, point: Vec3, fastest: f32) {
    const EAGERNESS: f32 = 4.5;
    let line = point - body.position;
    let turn = body.view.to(Aim::along(line));
    let is_underfoot = line.xy().length() < 40.0;
    keys.turn = if is_underfoot { 0.0 } else { (turn.yaw * EAGERNESS).clamp(-fastest, fastest) };
    keys.look = (((turn.pitch + body.view.pitch).clamp(-12.0, 12.0) - body.view.pitch) * EAGERNESS)
        .clamp(-fastest, fastest);
}

/// Presses the keys for a course, given how the view is about to turn.
pub fn follow(keys: &mut Keys, body: &Body, course: Course) {
    keys.walk(course.push, body.view, FRAME_SECONDS);
    // The key must come up between two jumps.
    keys.up = i8::from(course.jumps && body.is_on_ground() && !body.has_jumped);
}

impl Skills {
    pub fn new(graph: Arc<Graph>, random: Random) -> Self {
        let (shunned, places) = Default::default();
        Self {
            random,
            seeks_overhealth: false,
            follower: PathFollower::new(graph),
            task: None,
            shunned,
            places,
        }
    }

    pub fn drop_errand(&mut self) {
        self.task = None;
    }

    pub fn is_at_lift(&self, body: &Body) -> bool {
        self.follower.graph.is_at_lift(body.position)
    }

    fn carry_on(&mut self, Perception { senses, body, .. }: Perception<'_>) -> Option<Course> {
        let course = self.task.and_then(|_| self.follower.steer(body, senses.elapsed));
        self.task = self.task.filter(|_| course.is_some());
        course
    }

    /// Goes for the item whose route is shortest for what it is `worth`, from 0 to 1.
    pub fn fetch(
        &mut self,
        perception: Perception<'_>,
        worth: impl Fn(&Spot) -> f32,
    ) -> Option<Course> {
        let Perception { senses, body, .. } = perception;
        self.shunned.iter_mut().for_each(|(_, left)| *left -= senses.elapsed);
        self.shunned.retain(|&(_, left)| left > 0.0);
        let entity = match self.task {
            Some(Task::Fetch(entity)) => entity,
            _ => self.choose_item(perception, worth)?,
        };
        self.task = Some(Task::Fetch(entity));
        let mut present = senses.items.present();
        let is_wanted = present
            .any(|(known, spot)| known == entity && is_useful(spot, body, self.seeks_overhealth));
        let course = is_wanted.then(|| self.carry_on(perception)).flatten();
        if course.is_none() {
            self.task = None;
            self.shunned.extend(is_wanted.then_some((entity, SHUNNING)));
        }
        course
    }

    fn choose_item(
        &mut self,
        Perception { senses, body, .. }: Perception<'_>,
        worth: impl Fn(&Spot) -> f32,
    ) -> Option<u16> {
        let open = senses.items.present().filter(|&(entity, spot)| {
            is_useful(spot, body, self.seeks_overhealth)
                && self.shunned.iter().all(|&(shunned, _)| shunned != entity)
        });
        let mut goals: Vec<_> = open
            .filter_map(|(entity, spot)| {
                let place = *self
                    .places
                    .entry(spot.position.to_array().map(f32::to_bits))
                    .or_insert_with(|| self.follower.graph.place_at(spot.position + Vec3::Z * 9.0));
                Some((place?, entity, spot.position, worth(spot)))
                    .filter(|&(.., worth)| worth > 0.0)
            })
            .collect();
        goals.sort_by_key(|&(place, ..)| place);
        let highest = goals.iter().map(|&(.., worth)| worth).reduce(f32::max)?;
        let mut best = (f32::INFINITY, None);
        self.follower.plan(body, |routes| {
            for (place, cost) in routes {
                if cost / highest > best.0 {
                    break;
                }
                let here = goals[goals.partition_point(|&(known, ..)| known < place)..]
                    .iter()
                    .take_while(|&&(known, ..)| known == place);
                for &(_, entity, position, worth) in here {
                    if cost / worth < best.0 {
                        best = (cost / worth, Some((place, position, entity)));
                    }
                }
            }
            best.1.map(|(place, position, _)| (place, position))
        });
        best.1.map(|(.., entity)| entity)
    }

    /// Makes for where the target is, or was.
    pub fn hunt(&mut self, perception: Perception<'_>) -> Option<Course> {
        let goal = perception.senses.target()?.position;
        if !matches!(self.task, Some(Task::Hunt(old)) if old.distance(goal) < STALE_GOAL) {
            self.task = self.follower.head_for(perception.body, goal).then_some(Task::Hunt(goal));
        }
        self.carry_on(perception)
    }

    /// Stops backing away from the target, and keeps to its sidestep.
    pub fn stand_ground(&self, Perception { senses, body, .. }: Perception<'_>) -> Option<Course> {
        let gaze = senses.target()?.position;
        let toward = (gaze - body.position).xy().normalize_or_zero();
        let sidestep = Some(body.velocity.xy().reject_from_normalized(toward))
            .filter(|sidestep| sidestep.length() > 180.0);
        Some(Course { push: sidestep.unwrap_or_default() + toward * 100.0, gaze, jumps: false })
    }

    /// Makes for a place that is hidden from the target, and well away from it.
    pub fn hide(&mut self, perception: Perception<'_>) -> Option<Course> {
        if self.task != Some(Task::Hide) {
            let (threat, map) =
                (perception.senses.target()?.position, perception.senses.map.as_ref()?);
            let (graph, far) =
                (self.follower.graph.clone(), threat.distance(perception.body.position) + 200.0);
            let is_safe = |point: Vec3| {
                point.distance(threat) > far && !map.solids.can_see(threat + Vec3::Z * 22.0, point)
            };
            let is_found = self.follower.plan(perception.body, |routes| {
                let near = routes.take_while(|&(_, cost)| cost < LONGEST_ESCAPE).step_by(4);
                near.map(|(place, _)| (place, graph.position(place)))
                    .find(|&(_, point)| is_safe(point))
            });
            self.task = is_found.then_some(Task::Hide);
        }
        self.carry_on(perception)
    }

    /// Goes to one of the teacher's haunts, or to anywhere.
    pub fn wander(&mut self, perception: Perception<'_>) -> Option<Course> {
        if self.task != Some(Task::Wander) {
            let graph = &self.follower.graph;
            let goal = graph.position(*graph.haunts.get(self.random.below(graph.haunts.len()))?);
            self.task = self.follower.head_for(perception.body, goal).then_some(Task::Wander);
        }
        self.carry_on(perception)
    }

    /// Hops away in some direction that looks open.
    pub fn get_unstuck(&mut self, Perception { body, .. }: Perception<'_>) -> Course {
        let push = match self.task {
            Some(Task::Wriggle(push)) if self.random.unit() > 0.2 => push,
            _ => {
                self.follower.give_up();
                let walls = body.walls.unwrap_or_default();
                let walls = walls.map(|wall| wall + 0.7 * self.random.unit() as f32);
                let side = (0..4)
                    .min_by(|&first, &second| walls[first].total_cmp(&walls[second]))
                    .unwrap_or(0);
                heading(
                    body.view.yaw + 90.0 * side as f32 + 60.0 * (self.random.unit() as f32 - 0.5),
                )
            }
        };
        self.task = Some(Task::Wriggle(push));
        Course { push, gaze: body.position + (push * 100.0).extend(0.0), jumps: true }
    }

    /// Stops short of lava, or climbs out of it.
    pub fn step_back(&mut self, Perception { body, .. }: Perception<'_>) -> Course {
        let graph = &self.follower.graph;
        let behind = body.position - body.velocity.with_z(0.0) * 0.3;
        let refuge = graph.place_at(behind).map_or(behind, |place| graph.position(place));
        let push = (refuge - body.position).xy() * 4.0 - body.velocity.xy();
        let jumps = body.damage > 0 && refuge.z > body.position.z + 8.0;
        Course { push, gaze: body.position, jumps }
    }
}
