//! The game's end of the protocol of a `game.toml`.

use std::io::{Write, stdin, stdout};
use std::rc::Rc;

use godot::classes::{Os, node::ProcessMode};
use godot::prelude::*;
use playalike::{Outcome, Scene};
use playalike_external::{InputMessage, Request, ResetReply, StepReply};
use playalike_scene::recording::Tick;

use crate::logged;
use crate::recorder::{Happenings, Player};
use crate::state::WorldState;
use crate::world::first_world;

/// A level that has no world after so many frames has none.
const MOST_LOADING_FRAMES: u32 = 600;

/// Lets `playalike run` and `playalike calibrate` play the project. `serve.gd` adds it, and the arguments after `--` are MAP=SCENE.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct PlayalikeServer {
    phase: Phase,
    base: Base<Node>,
}

#[derive(Default)]
enum Phase {
    #[default]
    Idle,
    Loading {
        players: usize,
        frames: u32,
    },
    Playing {
        world: Rc<WorldState>,
        /// What the other end knows.
        told: Scene,
    },
}

#[godot_api]
impl INode for PlayalikeServer {
    fn ready(&mut self) {
        // Before the world, and even if the game pauses.
        self.base_mut().set_physics_process_priority(-200);
        self.base_mut().set_process_mode(ProcessMode::ALWAYS);
    }

    fn physics_process(&mut self, _: f64) {
        let goes_on = logged(self.serve());
        if goes_on != Some(true) {
            self.base_mut().set_physics_process(false);
            self.base().get_tree().quit_ex().exit_code(goes_on.is_none().into()).done();
        }
    }
}

fn send(reply: serde_json::Result<String>) -> Result<(), String> {
    let line = reply.map_err(|error| error.to_string())?;
    writeln!(stdout(), "{line}").and_then(|()| stdout().flush()).map_err(|error| error.to_string())
}

impl PlayalikeServer {
    /// Gives false once the input has ended.
    fn serve(&mut self) -> Result<bool, String> {
        let mut tree = self.base().get_tree();
        match &mut self.phase {
            Phase::Idle => {}
            Phase::Loading { players, frames } => {
                *frames += 1;
                let Some(mut node) = first_world(&mut tree) else {
                    return if *frames < MOST_LOADING_FRAMES {
                        Ok(true)
                    } else {
                        Err("the level has no PlayalikeWorld".into())
                    };
                };
                let (world, mut told) = (node.bind().state.clone(), Scene::default());
                world.is_served.set(true);
                node.bind_mut().prepare();
                send(serde_json::to_string(&first_reply(&world, *players, &mut told)?))?;
                self.phase = Phase::Playing { world, told };
            }
            Phase::Playing { world, told } => {
                // A game that ends a match may pause, or leave the level.
                let has_stopped = tree.is_paused()
                    || first_world(&mut tree).is_none_or(|it| !Rc::ptr_eq(&it.bind().state, world));
                if !world.is_between_steps() && !has_stopped {
                    return Ok(true);
                }
                has_stopped.then(|| world.end_early());
                send(serde_json::to_string(&step_reply(world, told)))?;
            }
        }
        let Some(line) = stdin().lines().next().transpose().map_err(|error| error.to_string())?
        else {
            return Ok(false);
        };
        match (
            serde_json::from_str(&line)
                .map_err(|error| format!("the request is wrong: {error}"))?,
            &self.phase,
        ) {
            (Request::Reset { map, players, seed, .. }, _) => {
                let arguments = Os::singleton().get_cmdline_user_args();
                let scene = arguments.as_slice().iter().find_map(|it| {
                    Some(it.to_string().strip_prefix(&format!("{map}="))?.to_owned())
                });
                let scene = scene.ok_or_else(|| {
                    format!("the command lacks an argument such as {map}=res://{map}.tscn")
                })?;
                godot::global::seed(seed.into());
                tree.set_pause(false);
                tree.unload_current_scene();
                if tree.change_scene_to_file(&scene) != godot::global::Error::OK {
                    return Err(format!("{scene} cannot be loaded"));
                }
                self.phase = Phase::Loading { players, frames: 0 };
            }
            (Request::Step { inputs, .. }, Phase::Playing { world, .. }) => {
                world.decide(&|_| true, &|id| {
                    inputs
                        .iter()
                        .find(|it| it.actor == id)
                        .map(InputMessage::to_input)
                        .map(|it| (it.intent, it.controls))
                        .unwrap_or_default()
                });
            }
            _ => return Err("a `step` needs a `reset` before it".into()),
        }
        Ok(true)
    }
}

/// The seats are the agents without a model, and after them those with one.
fn first_reply(world: &WorldState, wanted: usize, told: &mut Scene) -> Result<ResetReply, String> {
    let mut drivers = world.drivers.borrow().clone();
    drivers.sort_by_key(|it| it.borrow().model.is_some());
    drivers.first().ok_or("the level has no player with a PlayalikeAgent")?;
    let mut players = Vec::new();
    for driver in drivers.iter().take(wanted) {
        driver.borrow_mut().is_remote = true;
        let body = driver.borrow().body.clone();
        players.push(Player::of(body, world)?);
    }
    let ids = players.iter().map(|it| it.entity).collect();
    world.journal.borrow_mut().players = players;
    let outcomes = world.observe().outcomes;
    let Tick { time: t, set, .. } = Tick::catching_up(world.time(), told, &world.scene.borrow());
    Ok(ResetReply {
        t,
        players: ids,
        terrain: world.level.borrow().as_ref().map(|it| it.terrain.clone()),
        set,
        outcomes,
    })
}

fn step_reply(world: &WorldState, told: &mut Scene) -> StepReply {
    let Happenings { actions, controls, events, outcomes } = world.observe();
    let Tick { time: t, remove, set, .. } =
        Tick::catching_up(world.time(), told, &world.scene.borrow());
    let players_with = |outcome| {
        let has_it = |player: &&Player| {
            player.driver.as_ref().is_some_and(|it| it.borrow().outcome(t) == outcome)
        };
        world.journal.borrow().players.iter().filter(has_it).map(|it| it.entity).collect()
    };
    let (running, failed) = (players_with(Outcome::Running), players_with(Outcome::Failed));
    StepReply {
        t,
        actions,
        controls,
        events,
        remove,
        set,
        whole: false,
        running,
        failed,
        outcomes,
        over: world.is_over.get(),
    }
}
