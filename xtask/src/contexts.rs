//! `playalike learn` on ten minutes of a synthetic player at 60 Hz, with a 160-64-8 network.

use std::fmt::Write;

use playalike_scene::Random;
use serde_json::{Map, Value, json};

use crate::binary::Binary;
use crate::common::{Result, rounded};

const TICKS: usize = 36_000;
/// Each is seen now and at seven delays.
const SENSES: usize = 20;
const AXES: usize = 2;
const BUTTONS: usize = 6;
const REACTION_TICKS: usize = 8;

pub fn measure() -> Result<Value> {
    let binary = Binary::new()?;
    std::fs::write(binary.folder().join("take.jsonl"), recording()?)?;
    let mirror = "[[mirror]]\naxis = 'y'\nnegate = ['sense0', 'axis0']\n";
    let mut figures = Map::new();
    for (prefix, more) in [("", ""), ("mirrored_", mirror)] {
        std::fs::write(binary.folder().join("contexts.toml"), contexts() + more)?;
        let learn = "learn contexts.toml take.jsonl -o model";
        let network = &binary.json(learn)?["contexts"][0]["networks"][0];
        if network["verdict"] != "learned" {
            return Err("the network learned nothing, so its time would mean nothing".into());
        }
        let (seconds, peak_megabytes) = binary.time(learn)?;
        for (key, figure) in [
            ("seconds", json!(rounded(seconds))),
            ("peak_megabytes", json!(peak_megabytes)),
            ("epochs", network["epochs"].clone()),
        ] {
            figures.insert(format!("{prefix}{key}"), figure);
        }
    }
    Ok(figures.into())
}

fn contexts() -> String {
    let names = |stem: &'static str, count| (0..count).map(move |index| format!("{stem}{index}"));
    let declared = |stem, count| names(stem, count).map(move |name| format!("{name} = '{stem}'\n"));
    let controls: String = declared("axis", AXES).chain(declared("button", BUTTONS)).collect();
    let inputs: String =
        names("sense", SENSES).map(|name| format!("{name} = 'self.{name}'\n")).collect();
    format!(
        "decision_interval = {}\n[controls]\n{controls}[inputs]\n{inputs}[[context]]\nname = 'play'\n[[context.network]]\n\
         inputs = {:?}\noutputs = {:?}\ndelays = [1, 2, 3, 4, 6, 8, 12]\nhidden = [64]\n",
        1.0 / 60.0,
        Vec::from_iter(names("sense", SENSES)),
        Vec::from_iter(names("axis", AXES).chain(names("button", BUTTONS))),
    )
}

/// The senses drift at random. The player reacts to them late, not linearly, and with slips.
fn recording() -> Result<String> {
    let player = json!({ "entity": 0, "name": "synthetic", "source": "script" });
    let header =
        json!({ "playalike_recording": 1, "game": "bench", "map": "bench", "players": [player] });
    let mut text = format!("{header}\n");
    let mut random = Random(1);
    let mut noise = || 2.0 * random.unit() - 1.0;
    let mut history = vec![[0.0; SENSES]; REACTION_TICKS + 1];
    let short = |number: f64| json!((number * 1000.0).round() / 1000.0);
    for tick in 0..=TICKS {
        let (seen, now) = (history[tick], history[history.len() - 1]);
        history.push(now.map(|sense| 0.95 * sense + 0.5 * noise()));
        let senses: Map<_, _> =
            (0..SENSES).map(|index| (format!("sense{index}"), short(now[index]))).collect();
        let mut controls = Map::new();
        for index in 0..AXES {
            let value = short(seen[index].tanh() * (2.0 + seen[2].tanh()) + 0.3 * noise());
            controls.insert(format!("axis{index}"), value);
        }
        for index in 0..BUTTONS {
            let is_down = seen[3 + index] - seen[9 + index].abs() + 0.5 * noise() > 0.0;
            controls.insert(format!("button{index}"), json!(is_down));
        }
        let set = json!([{ "id": 0, "kind": "player", "pos": [0, 0], "attrs": senses }]);
        let tick = json!({ "t": tick as f64 / 60.0, "set": set, "controls": [{ "actor": 0, "values": controls }] });
        writeln!(text, "{tick}")?;
    }
    Ok(text)
}
