//! The nodes that are entities, and what agents see of them.

use std::collections::{BTreeMap, HashMap};

use godot::prelude::*;
use playalike::{Door, EntityId, Point, Scene, Symbol, Value};

use crate::body::{Body, point_of, vector_of};
use crate::symbol;

pub struct Watched {
    pub body: Body,
    pub kind: Symbol,
    /// Each property's path, and its attribute's name.
    pub properties: Vec<(Property, Symbol)>,
    pub door_width: f32,
}

pub enum Property {
    Own(StringName),
    /// Such as `stats:health`.
    Nested(NodePath),
}

#[derive(Default)]
pub struct Registry {
    watched: BTreeMap<EntityId, Watched>,
    ids: HashMap<InstanceId, EntityId>,
    /// They stay in the scene until the next step, since this step's actions may name them.
    gone: Vec<(InstanceId, EntityId)>,
    next_id: u32,
    pub is_flat: bool,
}

impl Registry {
    /// One that comes back gets its `earlier` id, if that is free.
    pub fn add(
        &mut self,
        [wanted, earlier]: [Option<EntityId>; 2],
        watched: Watched,
    ) -> Result<EntityId, String> {
        let id =
            wanted.or(earlier.filter(|it| !self.watched.contains_key(it))).unwrap_or_else(|| {
                let free = (self.next_id..)
                    .find(|&it| !self.watched.contains_key(&EntityId(it)))
                    .unwrap_or_default();
                self.next_id = free + 1;
                EntityId(free)
            });
        if let Some(other) = self.watched.get(&id) {
            return Err(format!(
                "{} and {} both have the id {id}",
                other.body.node().get_path(),
                watched.body.node().get_path()
            ));
        }
        self.is_flat = watched.body.is_flat();
        self.ids.insert(watched.body.id(), id);
        self.watched.insert(id, watched);
        Ok(id)
    }

    pub fn remove(&mut self, id: EntityId) {
        self.gone.extend(self.watched.remove(&id).map(|it| (it.body.id(), id)));
    }

    pub fn id_of(&self, body: InstanceId) -> Option<EntityId> {
        self.ids.get(&body).copied()
    }

    /// The node may be a part of the entity, as the collider that a ray hits is.
    pub fn entity_with(&self, node: Gd<Node>) -> Option<EntityId> {
        std::iter::successors(Some(node), |it| it.get_parent())
            .find_map(|it| self.id_of(it.instance_id()))
    }

    pub fn node(&self, id: Option<EntityId>) -> Variant {
        id.and_then(|id| self.watched.get(&id))
            .map_or(Variant::nil(), |it| it.body.node().to_variant())
    }

    pub fn place_of(&self, id: EntityId) -> Option<Point> {
        Some(self.watched.get(&id)?.body.pose().position)
    }

    pub fn doors(&self) -> Vec<Door> {
        let door = |(&entity, Watched { body, door_width, .. }): (&EntityId, &Watched)| {
            let [from, to] =
                [-0.5, 0.5].map(|share| body.to_global(Point::new(share * door_width, 0.0)));
            Door { entity, from, to }
        };
        self.watched.iter().filter(|(_, it)| it.door_width > 0.0).map(door).collect()
    }

    pub fn forget_gone(&mut self, scene: &mut Scene) {
        for (body, id) in self.gone.drain(..) {
            scene.remove(id);
            if self.watched.get(&id).is_none_or(|it| it.body.id() != body)
                && self.ids.get(&body) == Some(&id)
            {
                self.ids.remove(&body);
            }
        }
    }

    pub fn describe(&self, scene: &mut Scene) {
        for (&id, Watched { body, kind, properties, .. }) in &self.watched {
            let Some(entity) = scene.entity_as(id, Some(*kind)) else { continue };
            entity.pose = body.pose();
            for (property, name) in properties {
                let node = body.as_node();
                let value = match property {
                    Property::Own(name) => node.get(name),
                    Property::Nested(path) => node.get_indexed(path),
                };
                entity.attributes.set(*name, self.value_of(&value));
            }
        }
    }

    pub fn value_of(&self, variant: &Variant) -> Value {
        match variant.get_type() {
            VariantType::BOOL => Value::Flag(variant.to()),
            VariantType::INT => Value::Number(variant.to::<i64>() as f64),
            VariantType::FLOAT => Some(variant.to::<f64>())
                .filter(|it| it.is_finite())
                .map_or(Value::Nothing, Value::Number),
            VariantType::STRING | VariantType::STRING_NAME => Some(symbol(variant))
                .filter(|it| !it.is_empty())
                .map_or(Value::Nothing, Value::Symbol),
            VariantType::OBJECT => variant
                .try_to()
                .ok()
                .and_then(|it| self.entity_with(it))
                .map_or(Value::Nothing, Value::Entity),
            _ => point_of(variant).filter(|it| it.is_finite()).map_or(Value::Nothing, Value::Point),
        }
    }

    pub fn variant_of(&self, value: Value) -> Variant {
        match value {
            Value::Flag(flag) => flag.to_variant(),
            Value::Number(number) => number.to_variant(),
            Value::Symbol(word) => word.as_str().to_variant(),
            Value::Entity(id) => self.node(Some(id)),
            Value::Point(point) => vector_of(point, self.is_flat),
            _ => Variant::nil(),
        }
    }
}
