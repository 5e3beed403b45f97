//! What one player has to choose from. The synthetic players choose by it, and the tally counts by it.

use playalike_scene::{Entity, EntityId, Symbol, Value, View};

use crate::NAMES;
use crate::map::Tags;

/// How far away something can still tempt a player off their task.
const NEARBY: f32 = 15.0;
/// A corpse is abandoned once its owner is further from it than this.
const BESIDE: f32 = 5.0;

/// What something is to one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An NPC who has a quest to give or to take back.
    Business,
    /// A plant, or a mob that nobody fights, that would advance a quest.
    Task,
    /// A mob that nobody fights and no quest needs.
    OffQuest,
    /// A mob that another player fights.
    Engaged,
    /// Another player's kill.
    OthersCorpse,
}

pub struct Sight<'a> {
    pub view: View<'a>,
    me: &'a Entity,
}

fn tags(entity: &Entity, name: Symbol) -> Tags {
    entity.attributes.get(name).number().unwrap_or(0.0) as Tags
}

impl<'a> Sight<'a> {
    pub fn new(view: View<'a>) -> Option<Self> {
        Some(Self { view, me: view.scene.get(view.actor)? })
    }

    pub fn foe(&self) -> Option<EntityId> {
        self.me.attributes.get(NAMES.foe).entity()
    }

    pub fn progress(&self) -> f64 {
        self.me.attributes.get(NAMES.progress).number().unwrap_or(0.0)
    }

    pub fn kind(&self, id: EntityId) -> Option<Symbol> {
        self.view.scene.get(id).map(Entity::kind)
    }

    pub fn is_my_corpse(&self, id: EntityId) -> bool {
        let corpse = self.view.scene.get(id).filter(|entity| entity.kind() == NAMES.corpse);
        corpse.is_some_and(|corpse| {
            corpse.attributes.get(NAMES.owner) == Value::Entity(self.view.actor)
        })
    }

    fn is_needed(&self, entity: &Entity) -> bool {
        tags(entity, NAMES.tag) & tags(self.me, NAMES.needs) != 0
    }

    pub fn role(&self, id: EntityId) -> Option<Role> {
        let (entity, names) = (self.view.scene.get(id)?, &*NAMES);
        let kind = entity.kind();
        if kind == names.npc {
            let business = tags(self.me, names.offers) | tags(self.me, names.hand_ins);
            (tags(entity, names.tag) & business != 0).then_some(Role::Business)
        } else if kind == names.corpse {
            (!self.is_my_corpse(id)).then_some(Role::OthersCorpse)
        } else if kind == names.mob {
            match entity.attributes.get(names.foe).entity() {
                Some(foe) => (foe != self.view.actor).then_some(Role::Engaged),
                None => Some(if self.is_needed(entity) { Role::Task } else { Role::OffQuest }),
            }
        } else {
            (kind == names.plant && self.is_needed(entity)).then_some(Role::Task)
        }
    }

    /// All that something can be done to.
    pub fn inhabitants(&self) -> impl Iterator<Item = &'a Entity> + use<'a> {
        let scene = self.view.scene;
        [NAMES.npc, NAMES.mob, NAMES.corpse, NAMES.plant]
            .into_iter()
            .flat_map(|kind| scene.of_kind(kind))
    }

    fn nearest_first(&self, entities: impl Iterator<Item = &'a Entity>) -> Vec<EntityId> {
        let mut found: Vec<_> = entities
            .map(|entity| (self.view.path_to(Value::Entity(entity.id())), entity.id()))
            .collect();
        found.retain(|(path, _)| path.is_finite());
        found.sort_by(|left, right| left.0.total_cmp(&right.0));
        found.into_iter().map(|(_, id)| id).collect()
    }

    /// Those in this role, nearest first.
    pub fn all(&self, role: Role) -> Vec<EntityId> {
        self.nearest_first(self.inhabitants().filter(|entity| self.role(entity.id()) == Some(role)))
    }

    /// The nearest in this role that is worth leaving a task for.
    pub fn temptation(&self, role: Role) -> Option<EntityId> {
        let is_tempting = |entity: &&Entity| {
            let position = entity.pose.position;
            let owner = self.view.locate(entity.attributes.get(NAMES.owner));
            self.view.pose.position.distance(position) <= NEARBY
                && self.role(entity.id()) == Some(role)
                && owner.is_none_or(|owner| owner.position.distance(position) > BESIDE)
                && entity.attributes.get(NAMES.health).number().is_none_or(|health| health > 0.5)
        };
        self.nearest_first(self.inhabitants().filter(is_tempting)).first().copied()
    }

    pub fn nearest_npc(&self) -> Option<EntityId> {
        self.nearest_first(self.view.scene.of_kind(NAMES.npc)).first().copied()
    }
}
