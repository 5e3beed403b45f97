use std::rc::Rc;
use std::time::Instant;

use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, Os, Time};
use godot::prelude::*;
use playalike::{Level, Pose, Seconds};
use playalike_agent::Workers;

use crate::body::{point_of, vector_of};
use crate::controls::{MoveFrame, Scheme};
use crate::recorder::Journal;
use crate::state::{Pace, WorldState};
use crate::{logged, symbol, system_path, terrain};

const GROUP: &str = "playalike_worlds";
/// The editor's dock sets this to a folder before it starts the game.
const RECORD_VARIABLE: &str = "PLAYALIKE_RECORD";

/// Add one to each level. It sees the entities and the navigation regions below its parent, records players, and ticks agents.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct PlayalikeWorld {
    /// The game's name in recordings.
    #[export]
    #[init(val = "game".into())]
    game: GString,
    /// The level's name in recordings. Without one, it is that of the scene's file.
    #[export]
    map: GString,
    /// A player's top speed, in units a second.
    #[export(range = (0.01, 100.0, or_greater))]
    #[init(val = 5.0)]
    speed: f32,
    /// How near a player must be to act.
    #[export(range = (0.01, 100.0, or_greater))]
    #[init(val = 1.5)]
    reach: f32,
    /// The seconds between two decisions of an agent, and between two ticks of a recording.
    #[export(range = (0.01, 1.0))]
    #[init(val = 0.1)]
    interval: f64,
    /// Asks the navigation server for routes. It knows layers and costs, but no doors.
    #[export]
    use_engine_routes: bool,
    /// The navigation layers that players can walk on.
    #[export(flags_3d_navigation)]
    #[init(val = 1)]
    navigation_layers: u32,
    /// The names that the game passes to [method PlayalikeEntity.set_outcome], for a game.toml.
    #[export]
    outcomes: PackedStringArray,
    #[export_group(name = "Crowd")]
    /// Has agents take turns over the frames of an interval, so that each frame costs about the same. They see the level as it was when the interval began.
    #[export]
    spreads_decisions: bool,
    /// How many threads agents decide on. Those that call a script's leaves or the engine's routes keep to the main one.
    #[export(range = (1.0, 64.0))]
    #[init(val = 1)]
    threads: u32,
    #[export_group(name = "Input")]
    /// The four input actions that move a player: left, right, forward and back.
    #[export]
    move_actions: PackedStringArray,
    /// What those are relative to.
    #[export]
    move_frame: MoveFrame,
    /// Other input actions to record, and for agents to press.
    #[export]
    buttons: PackedStringArray,
    /// For each verb, the input action that performs it.
    #[export]
    verb_actions: VarDictionary,
    /// The verbs that happen when a player touches the target, as picking up a coin does.
    #[export]
    contact_verbs: PackedStringArray,
    #[export_group(name = "Recording")]
    /// Whether it records from the first frame on.
    #[export]
    records: bool,
    /// Where it puts a new file for each recording.
    #[export(global_dir)]
    #[init(val = "user://recordings".into())]
    recordings_folder: GString,
    /// The microseconds that it has spent so far, with the handlers of its agents' signals.
    #[var(no_set)]
    busy_usec: f64,
    is_prepared: bool,
    pub state: Rc<WorldState>,
    base: Base<Node>,
}

/// The state of the world whose parent is above this node.
pub fn state_around(node: &Gd<Node>) -> Result<Rc<WorldState>, String> {
    let worlds = node.get_tree().get_nodes_in_group(GROUP);
    let around = worlds
        .iter_shared()
        .filter(|it| it.get_parent().is_some_and(|it| it.is_ancestor_of(node)))
        .last();
    let world =
        around.ok_or_else(|| format!("{} needs a PlayalikeWorld in its level", node.get_path()))?;
    Ok(world.cast::<PlayalikeWorld>().bind().state.clone())
}

pub fn asked_recordings_folder() -> Option<GString> {
    Some(Os::singleton().get_environment(RECORD_VARIABLE)).filter(|it| !it.is_empty())
}

pub fn first_world(tree: &mut Gd<SceneTree>) -> Option<Gd<PlayalikeWorld>> {
    tree.get_first_node_in_group(GROUP).map(Gd::cast)
}

#[godot_api]
impl INode for PlayalikeWorld {
    fn enter_tree(&mut self) {
        self.base_mut().add_to_group(GROUP);
        // Before the bodies that read what it presses.
        self.base_mut().set_physics_process_priority(-100);
    }

    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::PAUSED {
            self.state
                .drivers
                .borrow()
                .iter()
                .filter_map(|it| it.try_borrow_mut().ok())
                .for_each(|mut it| it.stop());
        }
    }

    fn exit_tree(&mut self) {
        self.stop_recording();
    }

    #[func(gd_self)]
    fn physics_process(mut this: Gd<Self>, delta: f64) {
        this.bind_mut().prepare();
        let (started, state) = (Instant::now(), this.bind().state.clone());
        if state.is_between_steps() && !state.is_served.get() {
            this.bind_mut().follow_new_players();
            state.observe();
        }
        if !state.is_served.get() {
            state.take_turns();
        }
        state.frame(Seconds(delta));
        this.bind_mut().busy_usec += started.elapsed().as_secs_f64() * 1e6;
    }
}

#[godot_api]
impl PlayalikeWorld {
    /// Starts a new file in [member recordings_folder], with every player that has a [PlayalikeRecorder]. Gives its path, or nothing after an error.
    #[func]
    fn start_recording(&mut self) -> GString {
        self.stop_recording();
        self.records = false;
        self.prepare();
        let (folder, level) = (system_path(&self.recordings_folder), self.state.level.borrow());
        let (Some(level), false) = (&*level, self.state.is_served.get()) else {
            return GString::new();
        };
        let stamp = Time::singleton()
            .get_datetime_string_from_system()
            .to_string()
            .replace([':', 'T'], "-");
        // Several instances of the game may start in one second.
        let mut files =
            (std::process::id()..).map(|number| folder.join(format!("{stamp}-{number}.jsonl")));
        let (file, game) =
            (files.find(|it| !it.exists()).unwrap_or_default(), self.game.to_string());
        let made = std::fs::create_dir_all(&folder)
            .map_err(|error| format!("{}: {error}", folder.display()));
        let journal = logged(
            made.and_then(|()| Journal::start(&file, &game, level, &self.root(), &self.state)),
        );
        journal.map_or(GString::new(), |journal| {
            self.state.journal.replace(journal);
            GString::from(&*file.to_string_lossy())
        })
    }

    /// Gives whether a recording was under way, and is whole. Leaving the tree does the same.
    #[func]
    fn stop_recording(&mut self) -> bool {
        let mut journal = self.state.journal.borrow_mut();
        journal.is_recording() && {
            journal.end_step(&self.state.scene.borrow());
            journal.finish()
        }
    }

    /// Ends the recording, or the match that a game.toml's command is playing.
    #[func]
    fn end_match(&mut self) {
        self.state.is_over.set(true);
        self.stop_recording();
    }

    /// Reads the navigation regions, links and doors again. A recording keeps the level that it began with.
    #[func]
    fn rebuild_level(&mut self) {
        if self.state.level.try_borrow_mut().is_err() {
            return godot_error!("Playalike: a leaf may not rebuild the level; use call_deferred");
        }
        let (node, root) = (self.to_gd().upcast::<Node>(), self.root());
        let (doors, is_flat) =
            (self.state.registry.borrow().doors(), self.state.registry.borrow().is_flat);
        let (terrain, links) = logged(terrain::of_scene(&root, self.navigation_layers, doors))
            .unwrap_or((playalike::Terrain::Open, Vec::new()));
        let map = if self.map.is_empty() {
            root.get_scene_file_path().get_file().get_basename()
        } else {
            self.map.clone()
        };
        let mut level = Level::new(
            if map.is_empty() { "map".into() } else { symbol(map) },
            terrain,
            self.reach,
        );
        if self.use_engine_routes {
            terrain::engine_router(&node, is_flat, (self.navigation_layers, self.reach))
                .into_iter()
                .for_each(|it| level.set_router(it));
        }
        self.state.links.replace(links);
        self.state.level.replace(Some(level));
    }

    /// The length of the shortest route between two places, with the doors as agents last saw them. It is INF if there is none.
    #[func]
    fn route_length(&mut self, from: Variant, to: Variant) -> f32 {
        self.route(&from, &to).map_or(f32::INFINITY, |it| it.length)
    }

    /// Where that route first bends or ends, or null.
    #[func]
    fn route_next(&mut self, from: Variant, to: Variant) -> Variant {
        self.route(&from, &to).map_or(Variant::nil(), |it| {
            vector_of(it.next, from.get_type() == VariantType::VECTOR2)
        })
    }
}

impl PlayalikeWorld {
    /// A recording's players are fixed, so one who respawns or joins starts another.
    fn follow_new_players(&mut self) {
        let mut journal = self.state.journal.borrow_mut();
        if self.state.has_new_player.take()
            && journal.is_recording()
            && !journal.has_all(&self.root(), &self.state)
        {
            drop(journal);
            self.start_recording();
        }
    }

    fn root(&self) -> Gd<Node> {
        self.base().get_parent().unwrap_or(self.to_gd().upcast())
    }

    fn route(&mut self, from: &Variant, to: &Variant) -> Option<playalike::Route> {
        if self.state.level.borrow().is_none() {
            // Before the first frame, so nothing has read the doors either.
            self.rebuild_level();
            self.state.registry.borrow().describe(&mut self.state.scene.borrow_mut());
        }
        self.state.route(Pose { position: point_of(from)?, ..Pose::default() }, point_of(to)?)
    }

    /// Reads the settings and the level, once.
    pub fn prepare(&mut self) {
        if std::mem::replace(&mut self.is_prepared, true) {
            return;
        }
        let rate = f64::from(Engine::singleton().get_physics_ticks_per_second());
        let frames_in_step = (self.interval * rate).round().max(1.0);
        let (interval, seed) =
            (Seconds(frames_in_step / rate), godot::global::randi().cast_unsigned() << 32);
        self.state.pace.set(Pace {
            frames_in_step: frames_in_step as u64,
            interval,
            speed: self.speed,
            seed,
            spreads_decisions: self.spreads_decisions,
        });
        self.state.workers.replace(logged(Workers::new(self.threads as usize)).unwrap_or_default());
        self.state.scheme.replace(logged(self.scheme()).unwrap_or_default());
        self.rebuild_level();
        if let Some(folder) = asked_recordings_folder() {
            (self.records, self.recordings_folder) = (true, folder);
        }
        if self.records {
            self.start_recording();
        }
    }

    fn scheme(&self) -> Result<Scheme, String> {
        let moves = Vec::from_iter(self.move_actions.as_slice().iter().map(StringName::from));
        let moves = (!moves.is_empty()).then(|| moves.try_into()).transpose();
        let scheme = Scheme {
            moves: moves.map_err(
                |_| "`move_actions` must be empty, or name four: left, right, forward and back",
            )?,
            frame: self.move_frame,
            contact_verbs: self.contact_verbs.as_slice().iter().map(symbol).collect(),
            buttons: self.buttons.as_slice().iter().map(|it| (symbol(it), it.into())).collect(),
            verbs: self
                .verb_actions
                .iter_shared()
                .map(|(verb, action)| (symbol(verb), (&action.to_string()).into()))
                .collect(),
        };
        scheme.check().map(|()| scheme)
    }
}
