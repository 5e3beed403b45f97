//! `playalike learn` with the kitchen's tree, on the embedded recordings.

use serde_json::{Value, json};

use crate::binary::Binary;
use crate::{Result, rounded};

pub fn measure() -> Result<Value> {
    let binary = Binary::new()?;
    binary.json("new kitchen .")?;
    let data = binary.json("check recordings")?;
    let figure = |key: &str| data["recordings"][key].as_f64().ok_or("`check` gave no figure");
    let player_ticks = figure("ticks")? * figure("traces")? / figure("count")?;
    let (seconds, peak_megabytes) = binary.time("learn tree.xml recordings -o model")?;
    Ok(json!({
        "traces": data["recordings"]["traces"],
        "seconds": rounded(seconds),
        "peak_megabytes": peak_megabytes,
        "ticks_per_second": (player_ticks / seconds) as u64,
    }))
}
