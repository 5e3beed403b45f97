//! What a tick costs a cook with modifiers, a persona and learned movement, on one thread.

use std::time::Instant;

use playalike::Model;
use playalike_game::{Game, Runner, Setup};
use playalike_kitchen::{KitchenGame, MATCH_TICKS};
use serde_json::{Value, json};

use crate::binary::Binary;
use crate::common::{Result, rounded};

const MATCHES: u64 = 20;
const ROUNDS: usize = 5;

pub fn measure() -> Result<Value> {
    let binary = Binary::new()?;
    binary.json("new kitchen .")?;
    binary.json("learn tree.xml recordings -o model")?;
    let (model, game) = (Model::open(binary.folder().join("model"), &[])?, KitchenGame::new()?);
    let ticks = game.layouts.len() * MATCHES as usize * MATCH_TICKS * 2;
    let round = |_| {
        let started = Instant::now();
        for (map, seed) in
            (0..game.layouts.len()).flat_map(|map| (0..MATCHES).map(move |seed| (map, seed)))
        {
            let mut runner = Runner::new(&game, &Setup { map, seed, rate: None })?;
            while runner.add_agent(&model).is_some() {}
            runner.play(game.spec().time_limit, drop)?;
        }
        Ok(started.elapsed().as_secs_f64() * 1e6 / ticks as f64)
    };
    let mut rounds: Vec<f64> = (0..ROUNDS).map(round).collect::<Result<_>>()?;
    rounds.sort_by(f64::total_cmp);
    binary.json("run kitchen model --matches 50 -o agents")?;
    Ok(json!({
        "agent_ticks": ticks,
        "microseconds_with_the_game": rounded(rounds[ROUNDS / 2]),
        "judge_seconds": rounded(binary.time("judge --people recordings --agents agents")?.0),
    }))
}
