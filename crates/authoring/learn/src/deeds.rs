//! The players' actions, each in the scene in which it was taken.

use playalike_scene::recording::{Playback, Recording};
use playalike_scene::{Entity, Scene, Symbol};

#[derive(Clone, Copy)]
pub struct Deed<'a> {
    pub verb: Symbol,
    pub actor: &'a Entity,
    pub target: Option<&'a Entity>,
    pub scene: &'a Scene,
}

pub fn each_deed(recordings: &[Recording], mut visit: impl FnMut(Deed<'_>)) {
    for recording in recordings {
        let mut playback = Playback::new(&recording.ticks);
        let plays = |id| recording.header.players.iter().any(|player| player.entity == id);
        for (index, tick) in recording.ticks.iter().enumerate() {
            for action in tick.actions.iter().filter(|action| plays(action.actor)) {
                let scene = playback.settle(index);
                let Some(actor) = scene.get(action.actor) else { continue };
                visit(Deed {
                    verb: action.verb,
                    actor,
                    target: action.target.and_then(|id| scene.get(id)),
                    scene,
                });
            }
        }
    }
}
