//! What a tick costs a cook with modifiers, a persona and learned movement, on one thread.

use std::time::Instant;

use playalike::{EntityId, Model};
use playalike_game::{Game, Runner, Setup};
use playalike_kitchen::{KitchenGame, MATCH_TICKS};
use serde_json::{Value, json};

use crate::binary::Binary;
use crate::common::{Result, rounded};

const MATCHES: u64 = 20;
const ROUNDS: usize = 5;
/// Enough that the size of a page of memory does not show.
const WEIGHED_AGENTS: usize = 20_000;

pub fn measure() -> Result<Value> {
    let binary = Binary::new()?;
    binary.json("new kitchen .")?;
    binary.json("learn tree.xml recordings -o model")?;
    let (model, game) = (Model::open(binary.folder().join("model"), &[])?, KitchenGame::new()?);
    let bytes = bytes_per_agent(&model, &game)?;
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
        "bytes_per_full_agent": bytes,
        "bytes_saved": model.agent(EntityId(0), 0).save().len(),
        "microseconds_with_the_game": rounded(rounds[ROUNDS / 2]),
        "judge_seconds": rounded(binary.time("judge --people recordings --agents agents")?.0),
    }))
}

/// The growth of the process for each copy of a cook who has played a match, the allocator's overhead included.
fn bytes_per_agent(model: &Model, game: &KitchenGame) -> Result<Option<usize>> {
    let mut runner = Runner::new(game, &Setup { map: 0, seed: 0, rate: None })?;
    while runner.add_agent(model).is_some() {}
    runner.play(game.spec().time_limit, drop)?;
    let cook = runner.agents().next().ok_or("no cook has joined")?;
    let resident = || memory_stats::memory_stats().map(|usage| usage.physical_mem);
    let before = resident();
    let cooks = std::hint::black_box(vec![cook.clone(); WEIGHED_AGENTS]);
    Ok(resident()
        .zip(before)
        .map(|(after, before)| after.saturating_sub(before).div_ceil(cooks.len())))
}
