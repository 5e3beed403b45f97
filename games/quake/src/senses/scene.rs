//! The senses as a scene, which recordings hold and contexts read. `docs/reference/quake-bot.md` lists it.

use std::sync::LazyLock;

use glam::{Vec3, Vec3Swizzles};
use playalike_scene::recording::{NameRole, Vocabulary};
use playalike_scene::{Degrees, Entity, EntityId, Point, Pose, Scene, Symbol, Value};

use super::{Body, Enemy, Senses};
use crate::Weapon;
use crate::catalog::VARIETIES;
use crate::geometry::{Aim, heading};
use crate::keys::{CONTROLS, WEAPON_WORDS};

pub const SELF: EntityId = EntityId(0);
const NOISE: EntityId = EntityId(500);
/// An item's id is this and the number of its entity. An enemy's is that number alone.
const FIRST_ITEM: u32 = 1000;

type Reading<T> = (&'static str, fn(&Body, &T) -> Value);

const OF_SELF: [Reading<Senses>; 21] = [
    ("health", |body, _| whole(body.state.health().into())),
    ("armor", |body, _| whole(body.state.armor().into())),
    ("ammo", |body, _| whole(body.state.ammo().into())),
    ("weapon", |body, _| Value::Symbol(WEAPON_WORDS[body.weapon as usize])),
    ("reload", |body, _| fine(body.reload())),
    ("flight", |body, _| fine(1000.0 / body.weapon.facts().shot_speed)),
    ("pitch", |body, _| fine(body.view.pitch)),
    ("speed_ahead", |body, _| whole(body.velocity.xy().dot(heading(body.view.yaw)))),
    ("speed_left", |body, _| whole(body.velocity.xy().dot(heading(body.view.yaw).perp()))),
    ("speed_up", |body, _| whole(body.velocity.z)),
    ("damage", |body, _| whole(body.damage as f32)),
    ("picked_up", |body, _| {
        body.picked_up.map_or(Value::Nothing, |item| Value::Symbol(item.word().into()))
    }),
    ("pickups", |body, _| whole(body.pickups as f32)),
    ("lingered", |body, _| fine((body.lingered * 2.0).floor() / 2.0)),
    ("wall_ahead", |body, _| wall(body, 0)),
    ("wall_left", |body, _| wall(body, 1)),
    ("wall_behind", |body, _| wall(body, 2)),
    ("wall_right", |body, _| wall(body, 3)),
    ("at_brink", |body, _| Value::Flag(body.is_at_brink)),
    ("target", |_, senses| {
        senses.target().map_or(Value::Nothing, |enemy| Value::Entity(id_of(enemy)))
    }),
    ("noise", |_, senses| senses.enemies.noise.map_or(Value::Nothing, |_| Value::Entity(NOISE))),
];

const OF_ENEMY: [Reading<Enemy>; 11] = [
    ("seen", |_, enemy| Value::Flag(enemy.is_seen())),
    ("assumed", |_, enemy| Value::Flag(enemy.is_seen() && enemy.is_assumed)),
    ("seen_for", |_, enemy| fine(enemy.seen_for)),
    ("unseen_for", |_, enemy| fine(enemy.unseen_for)),
    ("fired", |_, enemy| Value::Flag(enemy.has_fired)),
    ("rise", |body, enemy| fine(Aim::along(enemy.position - body.eye).pitch)),
    ("sweep_left", |_, enemy| whole(enemy.sweep.yaw)),
    ("sweep_up", |_, enemy| whole(enemy.sweep.pitch)),
    ("across", |body, enemy| whole(enemy.velocity.xy().dot(toward(body, enemy).perp()))),
    ("nearing", |body, enemy| whole(-enemy.velocity.xy().dot(toward(body, enemy)))),
    ("approached", |body, enemy| whole(body.velocity.xy().dot(toward(body, enemy)))),
];

/// Looked up once, since a scene is described millions of times.
struct Names {
    of_self: [Symbol; OF_SELF.len()],
    of_enemy: [Symbol; OF_ENEMY.len()],
    has: [Symbol; Weapon::ALL.len()],
    name: Symbol,
    variety: Symbol,
    age: Symbol,
    pitch: Symbol,
    /// The player's, an enemy's and a noise's.
    kinds: [Symbol; 3],
}

static NAMES: LazyLock<Names> = LazyLock::new(|| Names {
    of_self: OF_SELF.map(|(name, _)| name.into()),
    of_enemy: OF_ENEMY.map(|(name, _)| name.into()),
    has: Weapon::ALL.map(|weapon| Symbol::new(&format!("has_{}", weapon.facts().word))),
    name: "name".into(),
    variety: "variety".into(),
    age: "age".into(),
    pitch: "pitch".into(),
    kinds: ["player", "enemy", "noise"].map(Symbol::new),
});

/// Adding zero turns -0 into 0.
fn whole(number: f32) -> Value {
    Value::Number(f64::from(number.round()) + 0.0)
}

fn fine(number: f32) -> Value {
    Value::Number((f64::from(number) * 100.0).round() / 100.0 + 0.0)
}

fn wall(body: &Body, side: usize) -> Value {
    body.walls.map_or(Value::Nothing, |walls| fine(walls[side]))
}

fn toward(body: &Body, enemy: &Enemy) -> glam::Vec2 {
    (enemy.position - body.position).xy().normalize_or_zero()
}

fn id_of(enemy: &Enemy) -> EntityId {
    EntityId(enemy.slot.entity().into())
}

fn pose(position: Vec3, yaw: f32) -> Pose {
    let [x, y, z] = ((position * 8.0).round() / 8.0).to_array();
    Pose { position: Point { x, y, z }, facing: Degrees((yaw * 100.0).round() / 100.0) }
}

fn put(
    scene: &mut Scene,
    id: EntityId,
    kind: Symbol,
    pose: Pose,
    values: impl IntoIterator<Item = (Symbol, Value)>,
) {
    if scene.get(id).is_none_or(|entity| entity.kind() != kind) {
        scene.insert(Entity::new(id, kind, pose));
    }
    if let Some(entity) = scene.get_mut(id) {
        entity.pose = pose;
        entity.attributes.set_all(values);
    }
}

impl Senses {
    /// Brings a scene up to date. It must be the one that was last given, or a new one.
    pub fn describe(&self, scene: &mut Scene) {
        let Senses { enemies, items, .. } = self;
        let (names, [player, enemy_kind, noise_kind]) = (&*NAMES, NAMES.kinds);
        let is_gone = |&id: &EntityId| match id {
            SELF => self.body.is_none(),
            NOISE => enemies.noise.is_none(),
            EntityId(number @ FIRST_ITEM..) => {
                items.0.get(&((number - FIRST_ITEM) as u16)).is_none_or(|spot| spot.absence > 0.0)
            }
            _ => enemies.known.iter().all(|enemy| id_of(enemy) != id),
        };
        for id in Vec::from_iter(scene.entities().map(Entity::id).filter(is_gone)) {
            scene.remove(id);
        }
        let Some(body) = &self.body else { return };
        let readings = names.of_self.into_iter().zip(OF_SELF.map(|(_, read)| read(body, self)));
        let arsenal =
            names.has.into_iter().zip(Weapon::ALL.map(|weapon| Value::Flag(body.can_use(weapon))));
        put(scene, SELF, player, pose(body.position, body.view.yaw), readings.chain(arsenal));
        for enemy in &enemies.known {
            let readings =
                names.of_enemy.into_iter().zip(OF_ENEMY.map(|(_, read)| read(body, enemy)));
            put(scene, id_of(enemy), enemy_kind, pose(enemy.position, enemy.yaw), readings);
        }
        if let Some(noise) = enemies.noise {
            let age = (names.age, fine(noise.age));
            put(scene, NOISE, noise_kind, pose(noise.position, 0.0), [age]);
        }
        for (number, spot) in items.present() {
            let (id, pose) = (EntityId(FIRST_ITEM + u32::from(number)), pose(spot.position, 0.0));
            if scene.get(id).is_none_or(|entity| entity.pose != pose) {
                let name = (names.name, Value::Symbol(spot.item.word().into()));
                let variety = spot.variety.map(|word| (names.variety, Value::Symbol(word.into())));
                put(scene, id, spot.item.kind().into(), pose, [name].into_iter().chain(variety));
            }
        }
    }
}

/// Between two frames, only the view changes.
pub(crate) fn turn_view(scene: &mut Scene, view: Aim) {
    if let Some(player) = scene.get_mut(SELF) {
        player.pose.facing = pose(Vec3::ZERO, view.yaw).facing;
        player.attributes.set(NAMES.pitch, fine(view.pitch));
    }
}

/// Every name that a scene of this game can hold, however little one recording shows.
pub fn vocabulary() -> Vocabulary {
    let (names, mut known) = (&*NAMES, Vocabulary::default());
    let items = ["weapon", "ammo", "health", "armor", "powerup"].map(Symbol::new);
    let attributes =
        [&names.of_self[..], &names.of_enemy, &names.has, &[names.name, names.variety, names.age]]
            .concat();
    let kinds = [&names.kinds[..], &items].concat();
    let roles = [
        (NameRole::Attribute, &attributes[..]),
        (NameRole::Kind, &kinds),
        (NameRole::Word, &kinds),
        (NameRole::Word, &*WEAPON_WORDS),
        (NameRole::Word, &VARIETIES.map(|(_, word)| word.into())),
        // What the routines take for a refuge, beside health.
        (NameRole::Word, &["cover".into(), "fight".into()]),
        (NameRole::Control, &*CONTROLS),
        (NameRole::Pose, &["facing".into()]),
    ];
    roles
        .into_iter()
        .for_each(|(role, names)| names.iter().for_each(|&name| known.add(role, name)));
    known
}
