//! What players do: acting, walking and fighting.

use playalike_game::Step;
use playalike_scene::recording::{Action, Controls, Event};
use playalike_scene::{EntityId, Point, Pose, Seconds, Symbol, Value};

use super::hero::{FULL_HEALTH, Hero, facing};
use super::inhabitants::Life;
use super::{Command, SPEED, Walk, World};
use crate::map::{Task, rounded};
use crate::quests::Talk;
use crate::{NAMES, Verb};

const DAMAGE: f32 = 20.0;
const WIND_UP: Seconds = Seconds(0.5);
const BETWEEN_BLOWS: Seconds = Seconds(1.0);
/// A second, outside a fight.
const HEALING: f32 = 8.0;

fn add_event<const N: usize>(
    step: &mut Step,
    name: Symbol,
    actor: EntityId,
    args: [(Symbol, Value); N],
) {
    step.events.push(Event { name, actor: Some(actor), args: args.into_iter().collect() });
}

impl Hero {
    fn count(&mut self, id: EntityId, task: Task, step: &mut Step) {
        for entry in self.log.advance(task) {
            let args = [
                (NAMES.quest, Value::Symbol(entry.title)),
                (NAMES.done, Value::Number(entry.done.into())),
            ];
            add_event(step, NAMES.quest_progress, id, args);
        }
    }
}

impl World {
    pub(super) fn obey(
        &mut self,
        id: EntityId,
        hero: &mut Hero,
        command: Command,
        step: &mut Step,
    ) {
        match command.interface {
            Some((name, Some(target))) => {
                add_event(step, name, id, [(NAMES.target, Value::Entity(target))])
            }
            Some((name, None)) => add_event(step, name, id, []),
            None => {}
        }
        let acted = command.order.and_then(|(verb, target)| self.act(id, hero, verb, target, step));
        let from = hero.pose.position;
        let to = if acted.is_some() { from } else { self.walked(hero.pose, command.walk) };
        step.actions.extend(acted);
        if to != from {
            (hero.pose, hero.fight) = (Pose { position: to, facing: facing(from, to) }, None);
        }
        let heading = from.unit_toward(to);
        let tenths = |amount: f32| (f64::from(amount) * 10.0).round() / 10.0 + 0.0;
        let [x, y] = [heading.x, heading.y].map(tenths);
        let heading = Some(Point::new(x as f32, y as f32));
        if std::mem::replace(&mut hero.heading, heading) != heading {
            let values = [(NAMES.walk_x, Value::Number(x)), (NAMES.walk_y, Value::Number(y))];
            step.controls.push(Controls { actor: id, values: values.into_iter().collect() });
        }
    }

    /// The action, if it can be done.
    fn act(
        &mut self,
        id: EntityId,
        hero: &mut Hero,
        verb: Verb,
        target: EntityId,
        step: &mut Step,
    ) -> Option<Action> {
        let (now, position) = (self.time(), self.inhabitants.get(&target)?.pose.position);
        if !self.is_in_reach(hero.pose, position)
            || hero.fight.is_some_and(|(foe, _)| foe == target)
        {
            return None;
        }
        let inhabitant = self.inhabitants.get_mut(&target)?;
        if Verb::for_kind(inhabitant.kind()) != Some(verb) {
            return None;
        }
        (hero.pose.facing, hero.fight) = (facing(hero.pose.position, position), None);
        match &mut inhabitant.life {
            Life::Mob(mob) => {
                mob.provoke(id, now);
                hero.fight = Some((target, now + WIND_UP));
            }
            &mut Life::Npc(npc) => match hero.log.talk(&self.map, npc) {
                Talk::Accepted(entry) => {
                    let args = [(NAMES.quest, Value::Symbol(entry.title))];
                    add_event(step, NAMES.quest_accepted, id, args);
                }
                Talk::TurnedIn(entry) => {
                    let args = [(NAMES.quest, Value::Symbol(entry.title))];
                    add_event(step, NAMES.quest_turned_in, id, args);
                }
                Talk::Idle => {}
            },
            _ => {
                inhabitant.strip(now);
                if let Some(item) = inhabitant.sort.item {
                    hero.count(id, Task::Collect(item), step);
                }
            }
        }
        let args = [(NAMES.sort, Value::Symbol(inhabitant.sort.name))].into_iter().collect();
        Some(Action { args, ..Action::new(id, verb.symbol(), Some(target)) })
    }

    fn walked(&self, pose: Pose, walk: Walk) -> Point {
        let (from, mut stride) = (pose.position, SPEED * self.interval().0 as f32);
        match walk {
            Walk::Stay => from,
            Walk::To(goal) => {
                let to = self.map.level.navigator(None).walk(pose, goal, &mut stride).position;
                // Along a rock's edge, rounding may lead into the rock, and would do so on every tick.
                [rounded(to), to].into_iter().find(|&it| self.map.is_ground(it)).unwrap_or(from)
            }
            Walk::Along(direction) => {
                let ahead = Point::default().unit_toward(direction);
                let turned = |degrees: f32| {
                    let (sin, cos) = libm::sincosf(degrees.to_radians());
                    let step = ahead.rotated(sin, cos);
                    rounded(from + step * (stride * cos))
                };
                let mut ways = [0.0, 25.0, -25.0, 50.0, -50.0, 70.0, -70.0].into_iter().map(turned);
                ways.find(|&to| self.map.is_open(from, to)).unwrap_or(from)
            }
        }
    }

    /// Lands a blow if one is due, or else heals. A hero who was beaten wakes at the area's start.
    pub(super) fn fight(&mut self, id: EntityId, hero: &mut Hero, step: &mut Step) {
        let now = self.time();
        if hero.health <= 0.0 {
            hero.pose.position = self.map.areas[self.map.area_at(hero.pose.position)].start;
            (hero.health, hero.fight) = (FULL_HEALTH, None);
            return add_event(step, NAMES.defeated, id, []);
        }
        let Some((target, due)) = hero.fight else {
            hero.health = FULL_HEALTH.min(hero.health + HEALING * self.interval().0 as f32);
            return;
        };
        let Some(inhabitant) = self.inhabitants.get_mut(&target) else { return };
        if let Life::Mob(mob) = &mut inhabitant.life
            && due.reached_by(now)
        {
            mob.provoke(id, now);
            mob.health -= DAMAGE;
            hero.fight = Some((target, due + BETWEEN_BLOWS));
        }
        // The kill is theirs who engaged it, whoever struck last.
        if inhabitant.dies_by(id, now) {
            add_event(step, NAMES.killed, id, [(NAMES.sort, Value::Symbol(inhabitant.sort.name))]);
            hero.count(id, Task::Kill(inhabitant.sort.name), step);
        }
        hero.fight.take_if(|_| inhabitant.kind() != NAMES.mob);
    }
}
