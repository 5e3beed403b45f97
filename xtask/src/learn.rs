//! `playalike learn` on the embedded recordings, and on ten and a hundred times as much.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::Path;

use playalike_scene::recording::{Playback, Recording, Tick};
use playalike_scene::{Scene, Seconds};
use serde_json::{Value, json};

use crate::binary::Binary;
use crate::common::{Result, rounded};

pub fn measure() -> Result<Value> {
    let (binary, ticks) = with_copies(10)?;
    let learn = |input: &str| {
        binary.time(&format!("learn tree.xml {input} --no-movement --allow-repeats -o model"))
    };
    let ((seconds, megabytes), (seconds_10x, megabytes_10x)) = (learn("recordings")?, learn("10")?);
    let one = "recordings/cramped_room-1.jsonl";
    let longer = repeated(Recording::open(&binary.folder().join(one), &mut Vec::new())?, 10);
    longer.write(BufWriter::new(File::create(binary.folder().join("longer.jsonl"))?))?;
    Ok(json!({
        "seconds": rounded(seconds),
        "peak_megabytes": megabytes,
        "ticks_per_second": (ticks / seconds) as u64,
        "peak_megabytes_10x": megabytes_10x,
        "ticks_per_second_10x": (10.0 * ticks / seconds_10x) as u64,
        "growth_10x": rounded(seconds_10x / seconds),
        "growth_10x_as_long": rounded(learn("longer.jsonl")?.0 / learn(one)?.0),
        "seconds_with_movement": rounded(binary.time("learn tree.xml recordings -o model")?.0),
        "100x": hundredfold("tree.xml --no-movement")?,
    }))
}

/// `new --from`, and `learn --grow` without movement.
pub fn measure_induction() -> Result<Value> {
    let mut figures = json!({});
    for copies in [1, 10, 100] {
        let (binary, _) = with_copies(copies)?;
        let (seconds, megabytes) =
            binary.time_once(&format!("new --from {copies} induced --allow-repeats"))?;
        figures[format!("{copies}x")] =
            json!({ "seconds": rounded(seconds), "peak_megabytes": megabytes });
        if copies <= 10 {
            let grow =
                format!("learn tree.xml {copies} --grow --no-movement --allow-repeats -o model");
            figures[format!("{copies}x")]["seconds_to_grow"] =
                json!(rounded(binary.time_once(&grow)?.0));
        }
    }
    Ok(figures)
}

/// The methods that train networks, which take some minutes on so much.
pub fn measure_networks() -> Result<Value> {
    Ok(json!({ "movement": hundredfold("tree.xml")?, "contexts": hundredfold("contexts.toml")? }))
}

fn hundredfold(behavior: &str) -> Result<Value> {
    let (binary, ticks) = with_copies(100)?;
    let (seconds, megabytes) =
        binary.time_once(&format!("learn {behavior} 100 --allow-repeats -o model"))?;
    Ok(json!({
        "seconds": rounded(seconds),
        "ticks_per_second": (100.0 * ticks / seconds) as u64,
        "peak_megabytes": megabytes,
    }))
}

/// With a folder of so many copies of the recordings, named by that number. Also gives the players'
/// ticks in one copy.
fn with_copies(count: usize) -> Result<(Binary, f64)> {
    let binary = Binary::new()?;
    binary.json("new kitchen .")?;
    let data = binary.json("check recordings")?;
    let figure = |key: &str| data["recordings"][key].as_f64().ok_or("`check` gave no figure");
    let ticks = figure("ticks")? * figure("traces")? / figure("count")?;
    copy(&binary.folder().join("recordings"), &binary.folder().join(count.to_string()), count)?;
    Ok((binary, ticks))
}

fn copy(from: &Path, to: &Path, times: usize) -> Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        for number in 0..times {
            let name = format!("{number}-{}", entry.file_name().display());
            fs::hard_link(entry.path(), to.join(name))?;
        }
    }
    Ok(())
}

/// The match so many times over, with the kitchen put back as it was in between.
fn repeated(recording: Recording, times: usize) -> Recording {
    let lap = recording.duration() + (recording.ticks[1].time - recording.ticks[0].time);
    let (mut written, mut ticks) = (Scene::default(), Vec::new());
    for start in (0..times).map(|number| Seconds(number as f64 * lap.0)) {
        let mut playback = Playback::new(&recording.ticks);
        for (index, tick) in recording.ticks.iter().enumerate() {
            let Tick { time, remove, set, .. } =
                Tick::catching_up(start + tick.time, &mut written, playback.settle(index));
            ticks.push(Tick { time, remove, set, ..tick.clone() });
        }
    }
    Recording { ticks, ..recording }
}
