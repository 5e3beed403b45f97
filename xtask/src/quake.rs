//! Quake II: what bots cost in real time, and how fast demos import. The play is synthetic.

use std::time::Instant;

use playalike_quake::arena::ARENA;
use playalike_quake::demo::DemoWriter;
use playalike_quake::engine::{Engine, Pace, Rules};
use playalike_quake::map::MapCache;
use playalike_quake::players::Style;
use playalike_quake::trial::{MatchRunner, MatchSettings};
use serde_json::{Value, json};

use crate::binary::Binary;
use crate::common::{Result, rounded};

pub fn measure() -> Result<Value> {
    let (binary, engine, map_cache) = (Binary::new()?, Engine::find(None)?, MapCache::default());
    let runner = MatchRunner::new(&engine, &map_cache, ARENA);
    let demo = DemoWriter::create(&binary.folder().join("hour.dm2"))?;
    let settings = MatchSettings { opponents: 3, seconds: 3600.0, seed: 1 };
    runner.play_match(runner.synthetic(Style::OPPONENT, 1), settings, Some(demo))?;
    let started = Instant::now();
    let imported = binary.json("import quake hour.dm2 --played-by script -o hour --threads 2")?;
    let import_seconds = started.elapsed().as_secs_f64();

    binary.json("new quake .")?;
    binary.json("quake record --synthetic brawler -o taught")?;
    binary.json("learn contexts.toml taught -o model")?;
    // The server is ours and not the command's, so its time is not counted.
    let server = engine.start(&[ARENA], &map_cache, Rules::DEATHMATCH, Pace::RealTime, None)?;
    let percent_for_each = |bots: u32| -> Result<Option<f64>> {
        let line =
            format!("quake play model --bots {bots} --minutes 1 --server {}", server.address);
        let share = binary.share_of_core(&line)?;
        Ok(share.map(|share| rounded(100.0 * share / f64::from(bots))))
    };
    Ok(json!({
        "demo_frames": imported["frames"],
        "import_seconds": rounded(import_seconds),
        "percent_of_core_for_one_bot": percent_for_each(1)?,
        "percent_of_core_for_each_of_eight": percent_for_each(8)?,
    }))
}
