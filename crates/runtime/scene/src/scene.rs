use crate::spatial_index::SpatialIndex;
use crate::totals::Totals;
use crate::{Attributes, EntityId, Point, Pose, Symbol, Value};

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
    kinds: Vec<Kind>,
    /// The entity that was last handed out to be changed, and where the spatial index still has it.
    lent: Option<(usize, Point)>,
}

#[derive(Clone, Debug)]
struct Kind {
    name: Symbol,
    /// Sorted.
    ids: Vec<EntityId>,
    places: Option<SpatialIndex>,
    totals: Box<Totals>,
}

impl Scene {
    /// Adds an entity, and returns the one with its id that it replaces.
    pub fn insert(&mut self, entity: Entity) -> Option<Entity> {
        self.take_back();
        let (id, kind, position) = (entity.id, entity.kind, entity.pose.position);
        let old = match self.index_of(id) {
            Some(index) => Some(std::mem::replace(&mut self.entities[index], entity)),
            None => {
                self.entities.insert(self.entities.partition_point(|known| known.id < id), entity);
                None
            }
        };
        let (like, unlike) = match old.as_ref().map(|old| (old.kind, old.pose.position)) {
            Some((same, from)) if same == kind => (Some(from), None),
            other => (None, other),
        };
        unlike.into_iter().for_each(|(kind, from)| self.shift(kind, id, Some(from), None));
        self.shift(kind, id, like, Some(position));
        old
    }

    /// Takes an entity out.
    pub fn remove(&mut self, id: EntityId) -> Option<Entity> {
        self.take_back();
        let entity = self.entities.remove(self.index_of(id)?);
        self.shift(entity.kind, id, Some(entity.pose.position), None);
        Some(entity)
    }

    /// The entity with this id.
    #[inline]
    pub fn get(&self, id: EntityId) -> Option<&Entity> {
        self.entities.get(self.index_of(id)?)
    }

    /// The entity with this id, to change its pose or attributes.
    ///
    /// To put another entity in its place, use [`Self::insert`]. The scene does not find one that
    /// was assigned through this reference with another id or kind.
    pub fn get_mut(&mut self, id: EntityId) -> Option<&mut Entity> {
        self.take_back();
        let index = self.index_of(id)?;
        let entity = self.entities.get_mut(index)?;
        self.lent = Some((index, entity.pose.position));
        if let Some(kind) = self.kinds.iter_mut().find(|kind| kind.name == entity.kind) {
            kind.totals.forget();
        }
        Some(entity)
    }

    /// Moves many entities. It passes over ids that are not in the scene, and returns how many were.
    pub fn set_poses(&mut self, poses: impl IntoIterator<Item = (EntityId, Pose)>) -> usize {
        let set = |(id, pose)| self.get_mut(id).map(|entity| entity.pose = pose);
        poses.into_iter().filter_map(set).count()
    }

    /// Sets one attribute of many entities. It passes over ids that are not in the scene, and returns how many were.
    pub fn set_attribute(
        &mut self,
        name: Symbol,
        values: impl IntoIterator<Item = (EntityId, Value)>,
    ) -> usize {
        let set = |(id, value)| self.get_mut(id).map(|entity| entity.attributes.set(name, value));
        values.into_iter().filter_map(set).count()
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
        self.kind(kind).map_or(&[][..], |kind| &kind.ids).iter().filter_map(|&id| self.get(id))
    }

    /// Visits the entities of one kind within `radius` on the ground, and maybe others, in no order.
    #[inline]
    pub(crate) fn around(
        &self,
        kind: Symbol,
        (center, radius): (Point, f32),
        mut visit: impl FnMut(EntityId, Point),
    ) {
        let Some(places) = self.places(kind).filter(|places| places.helps_within(radius)) else {
            return self.of_kind(kind).for_each(|entity| visit(entity.id, entity.pose.position));
        };
        let lent = self.lent.map(|(index, _)| &self.entities[index]).filter(|it| it.kind == kind);
        lent.into_iter().for_each(|entity| visit(entity.id, entity.pose.position));
        let met = lent.map(Entity::id);
        places.around(center, radius, &mut |members| {
            let others = members.iter().filter(|&&(id, _)| Some(id) != met);
            others.for_each(|&(id, position)| visit(id, position));
        });
    }

    /// A number that depends on the attributes of one kind alone, and that `key` tells from others.
    pub(crate) fn total(&self, kind: Symbol, key: u64, work_out: &mut dyn FnMut() -> f64) -> f64 {
        match self.kind(kind).filter(|kind| kind.ids.len() >= Totals::FEWEST_ENTITIES) {
            Some(kind) => kind.totals.get(key, work_out),
            None => work_out(),
        }
    }

    pub(crate) fn places(&self, kind: Symbol) -> Option<&SpatialIndex> {
        self.kind(kind)?.places.as_ref()
    }

    fn kind(&self, name: Symbol) -> Option<&Kind> {
        self.kinds.iter().find(|kind| kind.name == name)
    }

    #[inline]
    fn index_of(&self, id: EntityId) -> Option<usize> {
        // Games that number their entities from zero never need the search.
        match self.entities.get(id.0 as usize) {
            Some(entity) if entity.id == id => Some(id.0 as usize),
            _ => self.entities.binary_search_by_key(&id, Entity::id).ok(),
        }
    }

    #[inline]
    fn take_back(&mut self) {
        let Some((index, from)) = self.lent.take() else { return };
        let &Entity { id, kind, pose, .. } = &self.entities[index];
        if pose.position != from && self.entities.len() >= SpatialIndex::FEWEST_ENTITIES / 2 {
            self.shift(kind, id, Some(from), Some(pose.position));
        }
    }

    /// Notes that an entity has joined a kind, moved or left it.
    fn shift(&mut self, name: Symbol, id: EntityId, from: Option<Point>, to: Option<Point>) {
        let slot = self.kinds.iter().position(|kind| kind.name == name).unwrap_or_else(|| {
            self.kinds.push(Kind { name, ids: Vec::new(), places: None, totals: Box::default() });
            self.kinds.len() - 1
        });
        let Kind { ids, places, totals, .. } = &mut self.kinds[slot];
        totals.forget();
        match (from.xor(to).map(|_| ids.binary_search(&id)), to) {
            (Some(Err(place)), Some(_)) => ids.insert(place, id),
            (Some(Ok(place)), None) => drop(ids.remove(place)),
            _ => {}
        }
        // Half, so that a kind whose size hovers there is not indexed over and over.
        places.take_if(|_| ids.len() < SpatialIndex::FEWEST_ENTITIES / 2);
        let needs_index = match places {
            Some(places) => {
                places.shift(id, from, to);
                places.is_outdated(ids.len())
            }
            None => ids.len() >= SpatialIndex::FEWEST_ENTITIES,
        };
        if needs_index {
            let placed = self.of_kind(name).map(|entity| (entity.id, entity.pose.position));
            self.kinds[slot].places = Some(SpatialIndex::of(&Vec::from_iter(placed)));
        }
    }
}
