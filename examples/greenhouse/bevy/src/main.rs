//! `greenhouse MODEL SEED`: an agent plays, and its actions are printed. The game gives no leaves
//! of its own, so their stand-ins play.

mod game;
mod integration;

use bevy::prelude::*;
use playalike::{EntityId, Model};

use game::{Dice, FRAMES, Gardener};
use integration::Mind;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, model, seed] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: greenhouse MODEL SEED".into());
    };
    let seed: u32 = seed.parse()?;
    let agent = Model::open(model, &[])?.agent(EntityId(0), seed.into());
    App::new()
        .add_plugins(MinimalPlugins)
        .insert_resource(Dice(seed))
        .insert_resource(Mind(agent, integration::level()?, default()))
        .add_systems(Startup, game::plant)
        .add_systems(Update, (integration::play, tell, game::advance, stop).chain())
        .run();
    Ok(())
}

fn tell(mut frame: Local<u32>, gardener: Single<&Gardener>) {
    if let Some((verb, target)) = gardener.has_just_started() {
        println!("{} {verb} {target}", *frame);
    }
    *frame += 1;
}

fn stop(mut frames: Local<u32>, gardener: Single<&Gardener>, mut exit: MessageWriter<AppExit>) {
    *frames += 1;
    if *frames == FRAMES {
        println!("{} fruit", gardener.fruit);
        exit.write(AppExit::Success);
    }
}
