use std::rc::Rc;

use godot::prelude::*;
use playalike::{Attributes, EntityId, Seconds};
use playalike_scene::recording::{Action, Event, Outcomes};

use crate::body::{Body, point_of};
use crate::registry::{Property, Watched};
use crate::state::WorldState;
use crate::world::state_around;
use crate::{logged, symbol};

/// Makes its parent, a Node2D or a Node3D, something that recordings hold and agents see.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct PlayalikeEntity {
    /// What sort of thing it is, as a tree's Scan names it.
    #[export]
    kind: StringName,
    /// The parent's properties to watch, such as `health` or `stats:mana`. The last word names the attribute.
    #[export]
    watch: PackedStringArray,
    /// For each of the parent's signals that tells of an action, its verb. A node among its arguments is the target, and a vector the point.
    #[export]
    action_signals: VarDictionary,
    /// Above zero, it is a door of this width along its own x. It blocks routes while its watched property `open` is false.
    #[export(range = (0.0, 10.0, or_greater))]
    door_width: f32,
    /// At -1 it gets the next free number. A saved game must give each entity its old one, before it enters the tree.
    #[export(range = (-1.0, 1000.0, or_greater))]
    #[init(val = -1)]
    id: i64,
    joined: Option<Joined>,
    earlier_id: Option<EntityId>,
    base: Base<Node>,
}

struct Joined {
    world: Rc<WorldState>,
    id: EntityId,
    body: Body,
    connections: Vec<(StringName, Callable)>,
}

#[godot_api]
impl INode for PlayalikeEntity {
    fn ready(&mut self) {
        self.joined = logged(self.join());
    }

    fn exit_tree(&mut self) {
        if let Some(Joined { world, id, body, connections }) = self.joined.take() {
            connections
                .iter()
                .for_each(|(signal, callable)| body.node().disconnect(signal, callable));
            world.registry.borrow_mut().remove(id);
            self.earlier_id = Some(id);
        }
        // A pool may put it back.
        self.base_mut().request_ready();
    }
}

#[godot_api]
impl PlayalikeEntity {
    /// Tells that the parent has done something, whoever plays it. The target may be null.
    #[func]
    fn report_action(&self, verb: StringName, target: Option<Gd<Node>>) {
        self.report_action_with(verb, target, VarDictionary::new());
    }

    /// The same for one that has just begun and lasts some `seconds`, or has a `point` or other args.
    #[func]
    fn report_action_with(
        &self,
        verb: StringName,
        target: Option<Gd<Node>>,
        details: VarDictionary,
    ) {
        let Some(Joined { world, id, body, .. }) = &self.joined else { return };
        let registry = world.registry.borrow();
        if let Some(stranger) =
            target.as_ref().filter(|&it| registry.entity_with(it.clone()).is_none())
        {
            world.warn_once(format!("the target of `{verb}`, a {}, has no PlayalikeEntity, so it is recorded without one", stranger.get_class()));
        }
        let mut action =
            Action::new(*id, symbol(verb), target.and_then(|it| registry.entity_with(it)));
        for (name, value) in
            details.iter_shared().map(|(name, value)| (symbol(name), registry.value_of(&value)))
        {
            match name.as_str() {
                "seconds" => {
                    action.end =
                        value.number().filter(|&it| it > 0.0).map(|it| world.time() + Seconds(it))
                }
                "point" => action.point = value.point(),
                _ => _ = action.args.set(name, value),
            }
        }
        world.take_in(action, world.driver_of(body.id()).as_ref());
    }

    /// Tells of anything else, such as the end of a lap.
    #[func]
    fn report_event(&self, name: StringName) {
        let Some(Joined { world, id, .. }) = &self.joined else { return };
        world.journal.borrow_mut().happenings.events.push(Event {
            name: symbol(name),
            actor: Some(*id),
            args: Attributes::default(),
        });
    }

    /// Tells how the match is going for this player, as a number or a bool: `won`, `score`, `deaths`, or one of your own.
    #[func]
    fn set_outcome(&self, name: StringName, value: Variant) {
        let Some(Joined { world, id, .. }) = &self.joined else { return };
        let values =
            Attributes::from_iter([(symbol(name), world.registry.borrow().value_of(&value))]);
        world.journal.borrow_mut().happenings.outcomes.push(Outcomes { actor: *id, values });
    }

    /// Its id in recordings and in saved agents, or -1 outside the tree.
    #[func]
    fn get_entity_id(&self) -> i64 {
        self.joined.as_ref().map_or(-1, |it| it.id.0.into())
    }
}

impl PlayalikeEntity {
    fn join(&self) -> Result<Joined, String> {
        let node = self.to_gd().upcast::<Node>();
        let (body, world, path) = (Body::above(&node)?, state_around(&node)?, node.get_path());
        if self.kind.is_empty() {
            return Err(format!("{path} needs a `kind`"));
        }
        let mut watch = Vec::from_iter(self.watch.as_slice().iter().map(GString::to_string));
        watch.extend(
            (self.door_width > 0.0
                && !watch.iter().any(|it| it == "open" || it.ends_with(":open")))
            .then(|| "open".into()),
        );
        let properties = watch
            .iter()
            .map(|it| property(&body, it).map_err(|cause| format!("{path}: {cause}")))
            .collect::<Result<_, _>>()?;
        let signals = Vec::from_iter(
            self.action_signals
                .iter_shared()
                .map(|(signal, verb)| (StringName::from(&signal.to_string()), symbol(verb))),
        );
        if let Some((signal, _)) = signals.iter().find(|it| !body.node().has_signal(&it.0)) {
            return Err(format!("{path}: its parent has no signal `{signal}`"));
        }
        let watched = Watched {
            body: body.clone(),
            kind: symbol(&self.kind),
            properties,
            door_width: self.door_width,
        };
        let id = world
            .registry
            .borrow_mut()
            .add([u32::try_from(self.id).ok().map(EntityId), self.earlier_id], watched)?;
        let connect = |(signal, verb)| {
            let (world, own) = (world.clone(), body.id());
            let callable = Callable::from_fn("report_action", move |arguments: &[&Variant]| {
                let target = arguments
                    .iter()
                    .find_map(|it| world.registry.borrow().entity_with(it.try_to().ok()?));
                let point = arguments.iter().find_map(|it| point_of(it));
                world.take_in(
                    Action { point, ..Action::new(id, verb, target) },
                    world.driver_of(own).as_ref(),
                );
            });
            body.node().connect(&signal, &callable);
            (signal, callable)
        };
        Ok(Joined { connections: signals.into_iter().map(connect).collect(), world, id, body })
    }
}

fn property(body: &Body, path: &str) -> Result<(Property, playalike::Symbol), String> {
    let (first, name) =
        (path.split(':').next().unwrap_or(path), path.rsplit(':').next().unwrap_or(path));
    let is_listed = || {
        body.node()
            .get_property_list()
            .iter_shared()
            .any(|it| it.get("name").is_some_and(|it| it.to_string() == first))
    };
    if body.node().get(first).is_nil() && !is_listed() {
        Err(format!("its parent has no property `{first}`"))
    } else if !is_watchable(
        &body.node().get_indexed(path),
        first == path || point_of(&body.node().get(first)).is_none(),
    ) {
        Err(format!("`{path}` is no number, bool, string, vector or node"))
    } else if ["kind", "position", "x", "y", "z", "facing"].contains(&name) {
        Err(format!("`{name}` cannot be watched, since every entity has one already"))
    } else {
        Ok((
            if first == path { Property::Own(path.into()) } else { Property::Nested(path.into()) },
            symbol(name),
        ))
    }
}

/// One that is null may get its value later.
fn is_watchable(value: &Variant, may_be_null: bool) -> bool {
    use VariantType as Type;
    let types = [Type::BOOL, Type::INT, Type::FLOAT, Type::STRING, Type::STRING_NAME, Type::OBJECT];
    types.contains(&value.get_type()) || point_of(value).is_some() || value.is_nil() && may_be_null
}
