//! A game that only takes keys. What each key does is enough to carry out a tree's intents, and to
//! tell a player's actions from what they pressed.

use playalike_agent::{Intent, Movement, Order};
use playalike_scene::grid::{Cell, Heading};
use playalike_scene::recording::Action;
use playalike_scene::{
    Attributes, Degrees, Entity, EntityId, Level, Scene, Symbol, Terrain, Value,
};
use serde::Deserialize;

/// The verb of reaching an entity of one of the touched kinds.
const TOUCH: &str = "touch";
/// A direction key is held for any way that is nearer than this, so two of them make a diagonal.
const WIDEST_KEY: f32 = 67.5;
/// A player walks on while the way is at most this far from their facing.
const WIDEST_FORWARD: f32 = 45.0;

/// A `[[key]]` of a `game.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenKey {
    control: Symbol,
    value: Value,
    walk: Option<f32>,
    turn: Option<f32>,
    #[serde(default)]
    forward: bool,
    verb: Option<Symbol>,
}

#[derive(Debug)]
pub struct Key {
    control: Symbol,
    value: Value,
    effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Effect {
    Walk(Degrees),
    Turn(Degrees),
    Forward,
    Verb(Symbol),
}

#[derive(Debug)]
pub struct Keys {
    pub all: Vec<Key>,
    pub touched_kinds: Vec<Symbol>,
}

/// A player in a scene.
#[derive(Clone, Copy)]
pub struct Standpoint<'a> {
    pub level: &'a Level,
    pub scene: &'a Scene,
    pub player: &'a Entity,
}

impl WrittenKey {
    pub fn checked(&self) -> Result<Key, &'static str> {
        if [self.walk, self.turn].into_iter().flatten().any(|it| !(-360.0..=360.0).contains(&it)) {
            return Err("a key's `walk` or `turn` is in degrees, from -360 to 360");
        }
        let effects = [
            self.walk.map(|way| Effect::Walk(Degrees(way))),
            self.turn.map(|turn| Effect::Turn(Degrees(turn))),
            self.forward.then_some(Effect::Forward),
            self.verb.map(Effect::Verb),
        ];
        match Vec::from_iter(effects.into_iter().flatten())[..] {
            [effect] => Ok(Key { control: self.control, value: self.value, effect }),
            _ => Err("a key needs exactly one of `walk`, `turn`, `forward` and `verb`"),
        }
    }
}

impl Keys {
    pub fn covers(&self, control: Symbol) -> bool {
        self.all.iter().any(|key| key.control == control)
    }

    /// What to hold for this step of an intent, with the order that is under way. None if no key helps.
    pub fn for_intent(
        &self,
        at: Standpoint<'_>,
        intent: &Intent,
        order: Option<Order>,
    ) -> Option<Attributes> {
        let (navigator, pose) = (at.level.navigator(at.scene), at.player.pose);
        let mut way = match intent.movement {
            Movement::Toward { point, .. } => navigator.direction(pose, point),
            Movement::Along { direction, .. } => Some(direction),
            _ => None,
        };
        if let Some(Order { verb, target, .. }) = order {
            let target = match target {
                Some(id) => Some(at.scene.get(id)?),
                None => None,
            };
            let key = self.all.iter().find(|key| key.effect == Effect::Verb(verb));
            match (key, target) {
                (Some(key), _) if target.is_none_or(|it| at.has_in_range(it)) => {
                    return Some(Attributes::from_iter([(key.control, key.value)]));
                }
                (_, Some(target)) if key.is_some() || verb.as_str() == TOUCH => {
                    let straight = at
                        .has_in_range(target)
                        .then(|| pose.position.direction(target.pose.position));
                    way =
                        Some(straight.or_else(|| navigator.direction(pose, target.pose.position))?);
                }
                _ => return None,
            }
        }
        Some(way.map_or_else(Attributes::default, |way| self.toward(way, pose.facing)))
    }

    /// On each control, the key that leads nearest to the way.
    fn toward(&self, way: Degrees, facing: Degrees) -> Attributes {
        let off = |from: Degrees| way.turn_from(from).0.abs();
        let miss = |key: &Key| match key.effect {
            Effect::Walk(direction) => Some(off(direction)).filter(|&it| it < WIDEST_KEY),
            Effect::Turn(turn) => {
                Some(off(Degrees(facing.0 + turn.0))).filter(|&it| it < off(facing))
            }
            Effect::Forward => Some(off(facing)).filter(|&it| it <= WIDEST_FORWARD),
            Effect::Verb(_) => None,
        };
        let mut useful = Vec::from_iter(self.all.iter().filter_map(|key| Some((miss(key)?, key))));
        useful.sort_by(|one, other| other.0.total_cmp(&one.0));
        let mut held = Attributes::default();
        held.set_all(useful.iter().map(|(_, key)| (key.control, key.value)));
        held
    }

    /// What a player did in a step, by what they held and the scene after it. A key from which
    /// nothing came is no action.
    pub fn actions(
        &self,
        at: Standpoint<'_>,
        held: &Attributes,
        after: &Scene,
        has_settled_match: bool,
    ) -> Vec<Action> {
        let (actor, later) = (at.player.id(), after.get(at.player.id()));
        let verbs = self.all.iter().filter_map(|key| match key.effect {
            Effect::Verb(verb) if held.get(key.control) == key.value => Some(verb),
            _ => None,
        });
        let pressed = verbs.filter_map(|verb| {
            let target = at.nearest_in_range();
            let has_changed = |entity: &Entity| {
                after.get(entity.id()).is_none_or(|it| {
                    it.kind() != entity.kind() || it.attributes != entity.attributes
                })
            };
            let has_moved =
                |entity: &Entity| after.get(entity.id()).is_some_and(|it| it.pose != entity.pose);
            let worked = has_settled_match
                || has_changed(at.player)
                || target.is_some_and(|it| has_changed(it) || has_moved(it));
            worked.then(|| Action::new(actor, verb, target.map(Entity::id)))
        });
        let touchable = self.touched_kinds.iter().flat_map(|&kind| at.scene.of_kind(kind));
        let touched = touchable.filter(|it| {
            let is_new = !at.touches(at.player, it) || after.get(it.id()).is_none();
            it.id() != actor && is_new && later.is_some_and(|later| at.touches(later, it))
        });
        pressed.chain(touched.map(|it| Action::new(actor, TOUCH.into(), Some(it.id())))).collect()
    }

    /// Whether any of these is a key for moving.
    pub fn moves(&self, held: &Attributes) -> bool {
        self.all
            .iter()
            .any(|key| !matches!(key.effect, Effect::Verb(_)) && held.get(key.control) == key.value)
    }
}

impl<'a> Standpoint<'a> {
    pub fn of(level: &'a Level, scene: &'a Scene, player: EntityId) -> Option<Self> {
        Some(Self { level, scene, player: scene.get(player)? })
    }

    fn has_in_range(&self, target: &Entity) -> bool {
        let (pose, place) = (self.player.pose, target.pose.position);
        match self.level.terrain {
            Terrain::Grid(_) => {
                Cell::at(pose.position).toward(Heading::nearest(pose.facing)) == Cell::at(place)
            }
            _ => pose.position.distance(place) <= self.level.reach,
        }
    }

    fn nearest_in_range(&self) -> Option<&'a Entity> {
        let distance = |it: &Entity| self.player.pose.position.distance(it.pose.position);
        let others =
            self.scene.entities().filter(|it| it.id() != self.player.id() && self.has_in_range(it));
        others.min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }

    fn touches(&self, one: &Entity, other: &Entity) -> bool {
        let [one, other] = [one, other].map(|it| it.pose.position);
        match self.level.terrain {
            Terrain::Grid(_) => Cell::at(one) == Cell::at(other),
            _ => one.distance(other) <= self.level.reach,
        }
    }
}
