use crate::{Attributes, EntityId, Pose, Symbol};

/// Anything that can act or be a target, an empty counter too.
#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    id: EntityId,
    kind: Symbol,
    /// Where it is, and which way it looks.
    pub pose: Pose,
    /// What expressions read as `entity.name`.
    pub attributes: Attributes,
}

impl Entity {
    /// An entity without attributes.
    pub fn new(id: EntityId, kind: Symbol, pose: Pose) -> Self {
        Self { id, kind, pose, attributes: Attributes::default() }
    }

    /// Its id.
    pub fn id(&self) -> EntityId {
        self.id
    }

    /// What sort of thing it is.
    pub fn kind(&self) -> Symbol {
        self.kind
    }
}

/// What is in the world at one tick.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// Sorted by id, so that no result depends on the order of insertion.
    entities: Vec<Entity>,
    /// Each kind's ids, sorted.
    kinds: Vec<(Symbol, Vec<EntityId>)>,
}

impl Scene {
    /// Adds an entity, and returns the one with its id that it replaces.
    pub fn insert(&mut self, entity: Entity) -> Option<Entity> {
        let (id, kind) = (entity.id, entity.kind);
        let old = match self.index_of(id) {
            Some(index) => Some(std::mem::replace(&mut self.entities[index], entity)),
            None => {
                self.entities.insert(self.entities.partition_point(|known| known.id < id), entity);
                None
            }
        };
        if old.as_ref().is_none_or(|old| old.kind != kind) {
            old.iter().for_each(|old| self.ids_mut(old.kind).retain(|&known| known != id));
            let ids = self.ids_mut(kind);
            ids.insert(ids.partition_point(|&known| known < id), id);
        }
        old
    }

    /// Takes an entity out.
    pub fn remove(&mut self, id: EntityId) -> Option<Entity> {
        let entity = self.entities.remove(self.index_of(id)?);
        self.ids_mut(entity.kind).retain(|&known| known != id);
        Some(entity)
    }

    /// The entity with this id.
    #[inline]
    pub fn get(&self, id: EntityId) -> Option<&Entity> {
        self.entities.get(self.index_of(id)?)
    }

    /// The entity with this id, to change its pose or attributes.
    pub fn get_mut(&mut self, id: EntityId) -> Option<&mut Entity> {
        let index = self.index_of(id)?;
        self.entities.get_mut(index)
    }

    /// The entity with this id. Given a kind, it takes that kind, and is added if it is not there.
    #[doc(hidden)]
    pub fn entity_as(&mut self, id: EntityId, kind: Option<Symbol>) -> Option<&mut Entity> {
        let old = self.get(id);
        if let Some(kind) = kind.filter(|&kind| old.is_none_or(|old| old.kind != kind)) {
            let blank = || Entity::new(id, kind, Pose::default());
            self.insert(Entity { kind, ..old.cloned().unwrap_or_else(blank) });
        }
        self.get_mut(id)
    }

    /// All entities, by id.
    pub fn entities(&self) -> impl Iterator<Item = &Entity> {
        self.entities.iter()
    }

    /// The entities of one kind, by id.
    pub fn of_kind(&self, kind: Symbol) -> impl Iterator<Item = &Entity> {
        let ids = self.kinds.iter().find(|(known, _)| *known == kind);
        ids.map_or(&[][..], |(_, ids)| ids).iter().filter_map(|&id| self.get(id))
    }

    #[inline]
    fn index_of(&self, id: EntityId) -> Option<usize> {
        // Games that number their entities from zero never need the search.
        match self.entities.get(id.0 as usize) {
            Some(entity) if entity.id == id => Some(id.0 as usize),
            _ => self.entities.binary_search_by_key(&id, Entity::id).ok(),
        }
    }

    fn ids_mut(&mut self, kind: Symbol) -> &mut Vec<EntityId> {
        let index = self.kinds.iter().position(|(known, _)| *known == kind).unwrap_or_else(|| {
            self.kinds.push((kind, Vec::new()));
            self.kinds.len() - 1
        });
        &mut self.kinds[index].1
    }
}
