//! 500 agents in the add-on, beside the same agents in the same scenes through the Rust crate.

use std::hint::black_box;
use std::time::Instant;

use playalike::{Level, Model, Movement, Outcome, Scene, Seconds, Terrain};
use playalike_scene::recording::Recording;
use serde_json::{Value, json};

use super::Project;
use crate::common::{Result, rounded};

const ROUNDS: usize = 5;

pub fn measure() -> Result<Value> {
    let project = Project::new(false)?;
    project.learn(4)?;
    project.script("crowd.gd", &["res://playalike/crowd"])?;
    let file = std::fs::read_dir(project.folder.join("playalike/crowd"))?
        .next()
        .ok_or("the crowd was not recorded")??
        .path();
    let (recording, model) = (
        Recording::open(&file, &mut Vec::new())?,
        Model::open(project.folder.join("playalike/model"), &[])?,
    );
    let (mut in_addon, mut in_rust) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..ROUNDS {
        let printed = project.script("crowd.gd", &[])?;
        let busy = printed
            .lines()
            .find_map(|line| line.strip_prefix("busy_usec "))
            .ok_or("the crowd was not timed")?;
        in_addon = in_addon.min(busy.trim().parse()?);
        // On a thread of its own, so that it remembers no routes from the round before.
        in_rust = in_rust.min(
            std::thread::scope(|scope| {
                scope.spawn(|| microseconds_in_rust(&recording, &model)).join()
            })
            .map_err(|_| "it panicked")?,
        );
    }
    let ticks = (recording.ticks.len() * recording.header.players.len()) as f64;
    Ok(json!({
        "microseconds_a_decision_in_the_addon": rounded(in_addon / ticks),
        "microseconds_a_decision_in_rust": rounded(in_rust / ticks),
        "ratio": rounded(in_addon / in_rust),
    }))
}

/// What a game in Rust would do: bring the scene up to date, tick each agent, and find its way.
fn microseconds_in_rust(Recording { header, ticks, .. }: &Recording, model: &Model) -> f64 {
    let level = Level::new(
        header.map,
        header.terrain.clone().unwrap_or(Terrain::Open),
        header.reach.unwrap_or(1.0),
    );
    let (started, mut scene) = (Instant::now(), Scene::default());
    let mut agents = Vec::from_iter(
        header.players.iter().zip(0..).map(|(player, seed)| model.agent(player.entity, seed)),
    );
    for tick in ticks {
        tick.apply_to(&mut scene);
        for agent in &mut agents {
            let intent = black_box(agent.tick(&level, &scene, Seconds(0.1), Outcome::Done));
            if let (Movement::Toward { point, .. }, Some(entity)) =
                (intent.movement, scene.get(agent.entity()))
            {
                black_box(level.navigator(&scene).route(entity.pose, point));
            }
        }
    }
    started.elapsed().as_secs_f64() * 1e6
}
