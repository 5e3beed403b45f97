//! What a recorder costs a game that leaves it on.

use std::time::Instant;

use playalike::{Entity, EntityId, Level, Pose, Recorder, Scene, Seconds, Source, Terrain, Value};
use serde_json::json;

use crate::common::{Result, rounded};

const ENTITIES: u32 = 500;
const MOVING: u32 = 50;
/// Ten minutes at 60 Hz.
const TICKS: u32 = 36_000;

pub fn measure() -> Result<serde_json::Value> {
    let (folder, mut scene) = (tempfile::tempdir()?, Scene::default());
    for id in (0..ENTITIES).map(EntityId) {
        let mut entity = Entity::new(id, "thing".into(), Pose::default());
        entity.attributes.set("hp".into(), Value::Number(100.0));
        entity.attributes.set("state".into(), Value::Symbol("calm".into()));
        scene.insert(entity);
    }
    let file = folder.path().join("synthetic.jsonl");
    let mut recorder =
        Recorder::create(&file, "bench", &Level::new("field".into(), Terrain::Open, 1.0), 4.0)?;
    recorder.player(EntityId(0), "synthetic", None, Source::Script)?;
    let mut costs = Vec::new();
    for tick in 0..TICKS {
        for entity in (0..MOVING).map(EntityId) {
            let position = &mut scene.get_mut(entity).ok_or("an entity is missing")?.pose.position;
            (position.x, position.y) = (position.x + 0.037, position.y + 0.011 * entity.0 as f32);
        }
        let started = Instant::now();
        recorder.tick(Seconds(f64::from(tick) / 60.0), &scene)?;
        if tick % 60 == 0 {
            recorder.action(EntityId(0), "poke".into(), Some(EntityId(1)), Seconds(0.0))?;
        }
        costs.push(started.elapsed().as_secs_f64() * 1e6);
    }
    recorder.finish()?;
    costs.sort_by(f64::total_cmp);
    Ok(json!({
        "microseconds_a_tick": rounded(costs.iter().sum::<f64>() / costs.len() as f64),
        "slowest_in_a_thousand": rounded(costs[costs.len() * 999 / 1000]),
        "megabytes_a_minute": rounded(std::fs::metadata(file)?.len() as f64 / 1e7),
    }))
}
