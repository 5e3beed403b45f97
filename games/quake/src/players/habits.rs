//! How a teacher's habits bear on what a learned player fetches and presses.

use playalike_agent::{Agent, Symbol};

use super::Perception;
use crate::geometry::heading;
use crate::map::{Bounds, Contents};
use crate::senses::{Body, Spot};
use crate::{Habits, Item, Keys, Weapon};

/// What is worth a step aside, and no more.
const IN_PASSING: f32 = 0.04;

impl Habits {
    /// How much a weapon was fired, where the favorite has 1. The blaster is nobody's choice.
    pub(super) fn liking(&self, weapon: Weapon) -> f32 {
        let chosen = self.weapons.iter().filter(|&(&it, _)| it != Weapon::Blaster);
        let highest =
            chosen.clone().map(|(_, habit)| habit.share).fold(f32::MIN_POSITIVE, f32::max);
        chosen.filter(|&(&it, _)| it == weapon).map(|(_, habit)| habit.share / highest).sum()
    }

    /// Among those that can be used, if any but the blaster can.
    pub(super) fn favorite(&self, body: &Body) -> Option<Weapon> {
        let usable = Weapon::ALL.into_iter().filter(|&weapon| {
            body.can_use(weapon) && ![Weapon::Blaster, Weapon::Grenades].contains(&weapon)
        });
        usable.max_by(|&first, &second| self.liking(first).total_cmp(&self.liking(second)))
    }

    /// A player picks up too few weapons to learn from, so those go by how much the teacher fired each.
    fn worth_of_weapon(&self, weapon: Weapon, body: &Body) -> f32 {
        match self.favorite(body) {
            Some(best) if self.liking(best) >= self.liking(weapon) => IN_PASSING,
            _ => 0.2 + 0.8 * self.liking(weapon),
        }
    }

    /// How long a route an item is worth, where the best is worth 1.
    pub(super) fn worth(&self, spot: &Spot, body: &Body, agent: &Agent) -> f32 {
        let is_wanted = agent.value(Symbol::new(&format!("want_{}", spot.item.kind()))).is_true();
        let keenness = if is_wanted { 1.0 } else { 0.4 };
        let learned = spot.variety.and_then(|variety| self.items.get(variety));
        match (spot.item, learned) {
            (Item::Weapon(weapon), _) => self.worth_of_weapon(weapon, body),
            (Item::Ammo(ammo), _) if body.weapon.facts().ammo != Some(ammo) => {
                let spent = Weapon::ALL.into_iter().filter(|&weapon| {
                    weapon.facts().ammo == Some(ammo) && body.owns(weapon) && !body.can_use(weapon)
                });
                spent.map(|weapon| self.worth_of_weapon(weapon, body)).fold(IN_PASSING, f32::max)
            }
            (Item::Health, _) if body.state.health() < 60 => keenness,
            (_, Some(&worth)) => worth * keenness,
            (Item::Health | Item::Armor | Item::Ammo(_), None) => 0.3 * keenness,
            (Item::Powerup, None) => keenness,
        }
    }

    /// It comes no nearer to an enemy in sight than the teacher fought with this weapon.
    pub(super) fn keep_range(
        &self,
        keys: &mut Keys,
        Perception { senses, body, .. }: Perception<'_>,
    ) {
        let range = self.weapons.get(&body.weapon).and_then(|habit| habit.range);
        let enemy = senses.target().filter(|enemy| enemy.is_seen());
        if enemy
            .zip(range)
            .is_some_and(|(enemy, range)| enemy.position.distance(body.position) < range)
        {
            keys.forward = keys.forward.min(0);
        }
    }

    /// It sets off no explosive nearer than the teacher did, whether on the enemy or on a wall.
    pub(super) fn hold_fire(
        &self,
        keys: &mut Keys,
        Perception { senses, body, .. }: Perception<'_>,
    ) {
        if keys.fire && body.weapon.is_explosive() {
            let slope = heading(body.view.pitch);
            let end =
                body.eye + (heading(body.view.yaw) * slope.x).extend(slope.y) * self.blast_room;
            let hits_wall = senses.map.iter().any(|map| {
                map.solids.trace(body.eye, end, Bounds::POINT, Contents::STOPS_PLAYERS).is_some()
            });
            let is_near = senses.target().is_some_and(|it| {
                it.is_seen() && it.position.distance(body.position) < self.blast_room
            });
            keys.fire = !hits_wall && !is_near;
        }
    }
}
