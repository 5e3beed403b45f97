//! Recording players.

use std::path::Path;

use godot::prelude::*;
use playalike::{
    Attributes, EntityId, Error, Level, Recorder, Scene, Seconds, Source, Symbol, Value,
};
use playalike_scene::recording::{Action, Controls, Event, Outcomes};

use crate::body::Body;
use crate::logged;
use crate::state::{SharedDriver, WorldState};
use crate::world::state_around;

/// Marks its parent as a player to record. The parent also needs a [PlayalikeEntity].
///
/// [method PlayalikeWorld.start_recording] writes one file with all such players.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct PlayalikeRecorder {
    /// Reports and models show it, so use a pseudonym.
    #[export]
    #[init(val = "player".into())]
    player_name: GString,
    /// Players of one group, such as a team, are never split between learning and testing.
    #[export]
    group: GString,
    /// Whether a script plays, and not a person. Reports then call the player synthetic.
    #[export]
    is_synthetic: bool,
    base: Base<Node>,
}

#[godot_api]
impl INode for PlayalikeRecorder {
    fn ready(&mut self) {
        logged(state_around(&self.to_gd().upcast()))
            .inspect(|world| world.has_new_player.set(true));
    }

    fn exit_tree(&mut self) {
        self.base_mut().request_ready();
    }
}

/// One whose controls are followed.
pub struct Player {
    pub entity: EntityId,
    pub body: Body,
    pub driver: Option<SharedDriver>,
    /// In this step so far, and as they were last told.
    controls: [Attributes; 2],
}

impl Player {
    pub fn of(body: Body, world: &WorldState) -> Result<Self, String> {
        let entity = world.registry.borrow().id_of(body.id());
        let entity = entity.ok_or_else(|| {
            format!("the player {} needs a PlayalikeEntity", body.node().get_path())
        })?;
        Ok(Self { entity, driver: world.driver_of(body.id()), body, controls: Default::default() })
    }

    /// A button counts as held for the whole of a step in which it was down at all.
    pub fn see(&mut self, controls: Vec<(Symbol, Value)>) {
        let own = &mut self.controls[0];
        controls.into_iter().for_each(|(name, value)| {
            _ = (own.get(name) != Value::Flag(true)).then(|| own.set(name, value))
        });
    }
}

/// All that began in one step.
#[derive(Default)]
pub struct Happenings {
    pub actions: Vec<Action>,
    pub controls: Vec<Controls>,
    pub events: Vec<Event>,
    pub outcomes: Vec<Outcomes>,
}

#[derive(Default)]
pub struct Journal {
    pub happenings: Happenings,
    pub players: Vec<Player>,
    recorder: Option<Recorder>,
    /// Of the recorder's latest tick.
    time: Option<Seconds>,
}

impl Journal {
    pub fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    pub fn recorded(&mut self) -> impl Iterator<Item = &mut Player> {
        self.players.iter_mut().filter(|it| {
            Gd::<Node>::try_from_instance_id(it.body.id()).is_ok_and(|it| it.is_inside_tree())
        })
    }

    /// With the players below `root`.
    pub fn start(
        file: &Path,
        game: &str,
        level: &Level,
        root: &Gd<Node>,
        world: &WorldState,
    ) -> Result<Self, String> {
        let own = recorders_below(root);
        own.first()
            .ok_or("there is no player to record; give the player's body a PlayalikeRecorder")?;
        let mut recorder = Recorder::create(file, game, level, world.speed())
            .map_err(|error| error.to_string())?;
        let mut players = Vec::new();
        for node in own {
            let (player, node) =
                (Player::of(Body::above(&node)?, world)?, node.cast::<PlayalikeRecorder>());
            let PlayalikeRecorder { player_name, group, is_synthetic, .. } = &*node.bind();
            let source = match is_synthetic {
                _ if player.driver.as_ref().is_some_and(|it| it.borrow().is_playing()) => {
                    Source::Agent
                }
                true => Source::Script,
                false => Source::Person,
            };
            let group = Some(group.to_string()).filter(|it| !it.is_empty());
            recorder
                .player(player.entity, &player_name.to_string(), group.as_deref(), source)
                .map_err(|error| error.to_string())?;
            players.push(player);
        }
        Ok(Self { players, recorder: Some(recorder), ..Self::default() })
    }

    /// Whether it has every player that is below `root` now.
    pub fn has_all(&mut self, root: &Gd<Node>, world: &WorldState) -> bool {
        self.players.iter_mut().for_each(|it| it.driver = world.driver_of(it.body.id()));
        let is_known = |node: &Gd<Node>| {
            Body::above(node)
                .is_ok_and(|body| self.players.iter().any(|it| it.body.id() == body.id()))
        };
        recorders_below(root).iter().all(is_known)
    }

    pub fn begin_step(&mut self, time: Seconds, scene: &Scene) {
        // After a failure, each step would only repeat it.
        self.recorder.take_if(|recorder| logged(recorder.tick(time, scene)).is_none());
        self.time = Some(time);
    }

    /// `scene` is the one that the step began with. An actor that is newer has done nothing yet that could be learned.
    pub fn end_step(&mut self, scene: &Scene) -> Happenings {
        let mut happenings = std::mem::take(&mut self.happenings);
        let is_known = |id: EntityId| scene.get(id).is_some();
        happenings.actions.retain(|it| is_known(it.actor));
        happenings
            .outcomes
            .retain(|it| self.players.iter().any(|player| player.entity == it.actor));
        for Player { entity, controls: [now, told], .. } in
            self.players.iter_mut().filter(|it| is_known(it.entity))
        {
            let values = Attributes::from_iter(
                std::mem::take(now).iter().filter(|&(name, value)| told.set(name, value) != value),
            );
            happenings
                .controls
                .extend((values.iter().count() > 0).then_some(Controls { actor: *entity, values }));
        }
        if let Some((recorder, time)) = self.recorder.as_mut().zip(self.time) {
            logged(happenings.write(recorder, time));
        }
        happenings
    }

    /// Gives whether there was a recording, and it is whole.
    pub fn finish(&mut self) -> bool {
        self.recorder.take().is_some_and(|recorder| {
            self.players.clear();
            logged(recorder.finish()).is_some()
        })
    }
}

impl Happenings {
    fn write(&self, recorder: &mut Recorder, time: Seconds) -> Result<(), Error> {
        for &Action { actor, verb, target, point, ref args, end, .. } in &self.actions {
            recorder.action(actor, verb, target, end.map_or(Seconds(0.0), |end| end - time))?;
            point.into_iter().try_for_each(|point| recorder.action_point(actor, point))?;
            args.iter().try_for_each(|(name, value)| recorder.action_arg(actor, name, value))?;
        }
        for Controls { actor, values } in &self.controls {
            values.iter().try_for_each(|(name, value)| recorder.control(*actor, name, value))?;
        }
        for Outcomes { actor, values } in &self.outcomes {
            values.iter().try_for_each(|(name, value)| recorder.outcome(*actor, name, value))?;
        }
        self.events.iter().try_for_each(|event| recorder.event(event.name, event.actor))
    }
}

fn recorders_below(root: &Gd<Node>) -> Vec<Gd<Node>> {
    root.find_children_ex("*")
        .type_("PlayalikeRecorder")
        .owned(false)
        .done()
        .iter_shared()
        .collect()
}
