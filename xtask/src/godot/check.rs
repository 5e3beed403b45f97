//! Records synthetic players in the engine, learns, plays, and wants their habits back.

use std::fs;

use serde_json::{Value, json};

use super::habits::{Habits, PLANTED};
use super::{Project, godot_in};
use crate::common::{Result, copy_files};

const MOST_ERROR: f64 = 0.08;
const MOST_STUCK: f64 = 0.01;

pub fn run(is_quick: bool) -> Result<Value> {
    let project = Project::new(is_quick)?;
    project.learn(16)?;
    project.script("nodes.gd", &[])?;
    project.playalike("run game.toml model --matches 16 -o agents")?;
    play_from_a_pack(&project)?;

    let [players, agents, packed] = ["recordings", "agents", "packed/recordings"]
        .map(|it| Habits::of(&project.folder.join("playalike").join(it)));
    let (players, agents, packed) = (players?, agents?, packed?);
    let percent = |share: f64| (1000.0 * share).round() / 10.0;
    let mut figures = json!({
        "godot": project.godot(&["--version"])?.trim(),
        "stuck": { "synthetic_players": percent(players.stuck.rate()), "agents": percent(agents.stuck.rate()) },
        "chests_opened_from_the_pack": packed.shares[1].occasions + packed.shares[2].occasions,
    });
    let mut is_met =
        agents.stuck.rate() < MOST_STUCK && packed.shares.iter().all(|it| it.occasions > 5);
    for (((name, planted), players), agents) in
        PLANTED.into_iter().zip(players.shares).zip(agents.shares)
    {
        figures[name] = json!({ "planted": percent(planted), "synthetic_players": percent(players.rate()), "agents": percent(agents.rate()), "occasions": agents.occasions });
        is_met &= (agents.rate() - planted).abs() <= MOST_ERROR;
    }
    if is_met {
        Ok(figures)
    } else {
        Err(format!("a figure misses its target: {figures:#}").into())
    }
}

/// In a folder that holds only the pack and the extension's library.
fn play_from_a_pack(project: &Project) -> Result<()> {
    let folder = project.folder.join("playalike/packed");
    fs::create_dir(&folder)?;
    project.godot(&["--export-pack", "Linux", "playalike/packed/vault.pck"])?;
    copy_files(
        std::slice::from_ref(&project.builds.extension),
        &folder.join("addons/playalike/bin"),
    )?;
    let recordings = folder.join("recordings");
    let arguments =
        ["--main-pack", "vault.pck", "--fixed-fps", "60", "--script", "res://match.gd", "--"];
    godot_in(
        &folder,
        &[&arguments[..], &[&recordings.to_string_lossy(), "1", "res://playalike_model.res"]]
            .concat(),
    )
    .map(drop)
}
