//! A crowd in the quest game, and the learning behind the studio's button.

use std::fs::File;
use std::io::BufWriter;
use std::time::Instant;

use playalike_game::Setup;
use playalike_quest::QuestGame;
use playalike_scene::Seconds;
use serde_json::{Value, json};

use crate::binary::Binary;
use crate::common::{Result, rounded};

const CROWD: usize = 5000;
/// As many as the studio shows. Learned movement looks at each neighbor, so it suits no denser crowd.
const MOVING_CROWD: usize = 500;
const CROWD_SECONDS: f64 = 60.0;
const TAKE: Seconds = Seconds(300.0);
const STUDIO_RATE: u16 = 20;

pub fn measure() -> Result<Value> {
    let binary = Binary::new()?;
    binary.json("new quest .")?;
    binary.json("learn tree.xml recordings -o model")?;
    let play = |agents: usize, dials: &str| -> Result<(Value, f64)> {
        let started = Instant::now();
        let played = binary.json(&format!(
            "run quest model --matches 1 --players {agents} --seconds {CROWD_SECONDS} --threads 1{dials}"
        ))?;
        Ok((played, rounded(CROWD_SECONDS / started.elapsed().as_secs_f64())))
    };
    let (played, times_real_time) = play(CROWD, " --no-movement")?;
    let (_, times_real_time_moving) = play(MOVING_CROWD, "")?;

    let learn_beside = |others: usize| -> Result<f64> {
        let setup = Setup { map: 0, seed: 1, rate: Some(STUDIO_RATE) };
        let mut take = QuestGame::new()?.record_synthetic_players(1 + others, &setup, TAKE)?;
        take.header.players.truncate(1);
        take.write(BufWriter::new(File::create(binary.folder().join("take.jsonl"))?))?;
        Ok(rounded(binary.time("learn tree.xml take.jsonl -o own")?.0))
    };
    Ok(json!({
        "agents": CROWD,
        "journeys": played["journeys"],
        "times_real_time": times_real_time,
        "with_movement": { "agents": MOVING_CROWD, "times_real_time": times_real_time_moving },
        "learn_seconds_alone": learn_beside(0)?,
        "learn_seconds_beside_20": learn_beside(20)?,
    }))
}
