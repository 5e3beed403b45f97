//! What learned quest agents cost to perceive and decide, without learned movement, on one thread.

mod realm;

use std::iter::repeat_n;

use playalike::Model;
use serde_json::{Value, json};

use crate::binary::Binary;
use crate::common::{Result, rounded};
use realm::Realm;

const AGENTS: usize = 10_000;
/// As in the paper's study.
const AGENTS_IN_COPY: usize = 25;
/// All start at a quest giver, and take some seconds to spread out.
const UNTIMED_TICKS: usize = 200;
const TIMED_TICKS: usize = 400;

pub fn measure() -> Result<Value> {
    let binary = Binary::new()?;
    binary.json("new quest .")?;
    binary.json("learn tree.xml recordings --no-movement -o model")?;
    let model = Model::open(binary.folder().join("model"), &[])?;
    let copies = AGENTS / AGENTS_IN_COPY;
    let peopled = |copies: usize| repeat_n(AGENTS_IN_COPY, copies);

    let (realm, ticks) = play(&model, peopled(copies))?;
    let (_, small) = play(&model, peopled(copies / 10))?;
    let (_, large) = play(&model, peopled(copies / 10).chain(repeat_n(0, copies - copies / 10)))?;
    let (_, packed) = play(&model, repeat_n(AGENTS, 1))?;
    Ok(json!({
        "agents": AGENTS,
        "entities": realm.entities(),
        "actions": realm.actions,
        "milliseconds_a_tick": rounded(median(&ticks)),
        "slowest_tick": rounded(ticks[TIMED_TICKS - 1]),
        "growth_with_10x_world": rounded(median(&large) / median(&small)),
        "milliseconds_all_in_one_copy": rounded(median(&packed)),
    }))
}

/// With the milliseconds of each tick, the shortest first.
fn play(model: &Model, players: impl Iterator<Item = usize>) -> Result<(Realm, Vec<f64>)> {
    let mut realm = Realm::new(model, players)?;
    let all = (0..UNTIMED_TICKS + TIMED_TICKS).map(|_| realm.step().as_secs_f64() * 1e3);
    let mut ticks = Vec::from_iter(all).split_off(UNTIMED_TICKS);
    ticks.sort_by(f64::total_cmp);
    Ok((realm, ticks))
}

fn median(sorted: &[f64]) -> f64 {
    sorted[sorted.len() / 2]
}
