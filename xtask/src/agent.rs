//! What a tick costs a cook with modifiers, a persona and learned movement, on one thread.

use std::hint::black_box;
use std::time::Instant;

use playalike::Model;
use playalike_kitchen::{MATCH_TICKS, layouts, play};
use playalike_scene::Random;
use serde_json::{Value, json};

use crate::binary::Binary;
use crate::{Result, rounded};

const MATCHES: u64 = 20;
const ROUNDS: usize = 5;

pub fn measure() -> Result<Value> {
    let binary = Binary::new()?;
    binary.json("new kitchen .")?;
    binary.json("learn tree.xml recordings -o model")?;
    let (model, layouts) = (Model::open(binary.folder().join("model"), &[])?, layouts()?);
    let ticks = layouts.len() * MATCHES as usize * MATCH_TICKS * 2;
    let round = |_| {
        let started = Instant::now();
        for (layout, seed) in
            layouts.iter().flat_map(|layout| (0..MATCHES).map(move |seed| (layout, seed)))
        {
            black_box(play(&model, layout, String::new(), Random(seed)));
        }
        started.elapsed().as_secs_f64() * 1e6 / ticks as f64
    };
    let mut rounds: Vec<f64> = (0..ROUNDS).map(round).collect();
    rounds.sort_by(f64::total_cmp);
    binary.json("run kitchen model --matches 50 -o agents")?;
    Ok(json!({
        "agent_ticks": ticks,
        "microseconds_with_the_game": rounded(rounds[ROUNDS / 2]),
        "judge_seconds": rounded(binary.time("judge --people recordings --agents agents")?.0),
    }))
}
