//! What learned quest agents cost to perceive and decide, beside a tick of bonsai-bt.

mod realm;

use std::iter::repeat_n;

use playalike::Model;
use serde_json::{Value, json};

use crate::binary::Binary;
use crate::common::{Result, rounded};
use crate::tick::bonsai_nanoseconds;
use realm::Realm;

const AGENTS: usize = 10_000;
/// As in the paper's study.
const AGENTS_IN_COPY: usize = 25;
const COPIES: usize = AGENTS / AGENTS_IN_COPY;
/// All start at a quest giver, and take some seconds to spread out.
const UNTIMED_SECONDS: usize = 20;
const TIMED_TICKS: usize = 400;
/// The quest's tree has its agents decide so often in a second.
const DECISION_RATE: u16 = 10;
const FRAME_RATE: u16 = 60;
const TIMED_FRAMES: usize = 1200;
const OVERLOOKED_HABITS: &str = r#"<Overlook cue="habit"/>"#;

pub fn measure() -> Result<Value> {
    let binary = Binary::new()?;
    binary.json("new quest .")?;
    binary.json("learn tree.xml recordings --no-movement -o model")?;
    let model = Model::open(binary.folder().join("model"), &[])?;
    let peopled = |copies: usize| repeat_n(AGENTS_IN_COPY, copies);

    let before = bonsai_nanoseconds()?;
    let (realm, ticks) = play(&model, peopled(COPIES))?;
    let bonsai = before.min(bonsai_nanoseconds()?);
    let (_, small) = play(&model, peopled(COPIES / 10))?;
    let (_, large) = play(&model, peopled(COPIES / 10).chain(repeat_n(0, COPIES - COPIES / 10)))?;
    let (_, packed) = play(&model, repeat_n(AGENTS, 1))?;
    Ok(json!({
        "agents": AGENTS,
        "entities": realm.entities(),
        "actions": realm.actions,
        "bonsai_nanoseconds_one_agent": bonsai.round(),
        "milliseconds_a_tick": rounded(median(&ticks)),
        "bonsai_ticks_an_agent": rounded(median(&ticks) * 1e6 / AGENTS as f64 / bonsai),
        "slowest_tick": rounded(ticks[TIMED_TICKS - 1]),
        "growth_with_10x_world": rounded(median(&large) / median(&small)),
        "milliseconds_all_in_one_copy": rounded(median(&packed)),
        "full": measure_full_agents(&binary, bonsai)?,
    }))
}

/// Every agent decides on every tick, on one thread. Gives each tick's milliseconds, the shortest first.
fn play(model: &Model, players: impl Iterator<Item = usize>) -> Result<(Realm, Vec<f64>)> {
    let mut realm = Realm::new(model, players, DECISION_RATE)?;
    realm.crowd.set_spreads_decisions(false);
    time(&mut realm, UNTIMED_SECONDS * usize::from(DECISION_RATE));
    let ticks = time(&mut realm, TIMED_TICKS);
    Ok((realm, ticks))
}

/// With habits, personas and movement, and their decisions spread over the frames.
fn measure_full_agents(binary: &Binary, bonsai: f64) -> Result<Value> {
    let file = binary.folder().join("tree.xml");
    let tree = std::fs::read_to_string(&file)?;
    let (before, after) = tree.split_once(OVERLOOKED_HABITS).ok_or("the tree has changed")?;
    std::fs::write(&file, [before, after].concat())?;
    binary.json("learn tree.xml recordings -o full")?["movement"]
        .as_object()
        .ok_or("no movement was learned")?;
    let model = Model::open(binary.folder().join("full"), &[])?;
    let on_threads = |threads: usize| -> Result<(usize, Vec<f64>)> {
        let mut realm = Realm::new(&model, repeat_n(AGENTS_IN_COPY, COPIES), FRAME_RATE)?;
        realm.crowd.set_threads(threads)?;
        time(&mut realm, UNTIMED_SECONDS * usize::from(FRAME_RATE));
        let frames = time(&mut realm, TIMED_FRAMES);
        Ok((realm.actions, frames))
    };
    let ((actions, one), (actions_on_two, two)) = (on_threads(1)?, on_threads(2)?);
    if actions != actions_on_two {
        return Err("the agents played otherwise on two threads".into());
    }
    Ok(json!({
        "actions": actions,
        "milliseconds_a_frame": rounded(median(&one)),
        "bonsai_ticks_a_frame": (median(&one) * 1e6 / bonsai).round(),
        "slowest_in_100_over_median": rounded(one[TIMED_FRAMES * 99 / 100] / median(&one)),
        "speedup_on_two_threads": rounded(median(&one) / median(&two)),
    }))
}

/// Each step's milliseconds, the shortest first.
fn time(realm: &mut Realm, steps: usize) -> Vec<f64> {
    let mut all = Vec::from_iter((0..steps).map(|_| realm.step().as_secs_f64() * 1e3));
    all.sort_by(f64::total_cmp);
    all
}

fn median(sorted: &[f64]) -> f64 {
    sorted[sorted.len() / 2]
}
