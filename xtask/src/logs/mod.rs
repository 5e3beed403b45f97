//! Large logs: a long match, very many short ones, and large terrain.

mod hunt;

use std::fs;
use std::path::Path;
use std::time::Instant;

use playalike_scene::grid::Grid;
use playalike_scene::{Level, Point, Random, Terrain, Walls};
use serde_json::{Value, json};

use crate::binary::Binary;
use crate::common::{Result, rounded};
use hunt::{Hunt, SPEED};

const TREE: &str = r#"<root BTCPP_format="4"><BehaviorTree ID="Hunt"><Sequence>
  <Scan kinds="wolf" into="{wolves}"/>
  <SetFromList list="{wolves}" into="{wolf}"/>
  <ReactiveSequence><MoveTo target="{wolf}"/><Act verb="attack" target="{wolf}"/></ReactiveSequence>
</Sequence></BehaviorTree></root>"#;

/// Each size comes with a tenth of itself, to show how time grows.
pub fn measure_sizes() -> Result<Value> {
    let level = &Level::new("open".into(), Terrain::Open, 1.0);
    let place =
        &|random: &mut Random| Point::new(random.unit() as f32, random.unit() as f32) * 100.0;
    let long =
        |seconds| Hunt { level, place, matches: 1, seconds, rate: 60, players: 10, wolves: 190 };
    let short =
        |matches| Hunt { level, place, matches, seconds: 10, rate: 10, players: 1, wolves: 9 };
    let cases = [
        ("6 minutes", long(360)),
        ("10 minutes", long(600)),
        ("60 minutes", long(3600)),
        ("5,000 matches", short(5_000)),
        ("50,000 matches", short(50_000)),
    ];
    let mut figures = json!({});
    for (name, hunt) in cases {
        let binary = Binary::new()?;
        hunt.write(&binary.folder().join("logs"))?;
        let (megabytes, bare_seconds) = bare_read(&binary.folder().join("logs/states.csv"))?;
        let (mut own, import_seconds) = import_and_learn(&binary, "--set open_ground=true")?;
        own["cut"] = cost(binary.time_once("cut recordings --at attack --first 2 -o episodes")?);
        own["csv_megabytes"] = json!(megabytes.round());
        own["import_megabytes_a_second"] = json!((megabytes / import_seconds).round());
        own["bare_read_megabytes_a_second"] = json!((megabytes / bare_seconds).round());
        figures[name] = own;
    }
    Ok(figures)
}

/// Ten minutes of ten players, among 5,000 boxes or on a grid with as many blocks and more.
pub fn measure_terrain() -> Result<Value> {
    const SIDE: usize = 1024;
    const BOXES_IN_A_ROW: usize = 71;
    // The boxes and blocks lie between streets, so every crossing can be reached.
    let crossing = |random: &mut Random, count: usize| {
        let mut street = || (random.unit() * count as f64).floor() as f32 * 8.0;
        Point::new(street(), street())
    };
    let random = &mut Random(1);
    let boxes = Vec::from_iter((0..5000).map(|number| {
        let corner =
            Point::new((number % BOXES_IN_A_ROW) as f32, (number / BOXES_IN_A_ROW) as f32) * 8.0;
        let [left, top, right, bottom] =
            [1.0, 1.0, 5.0, 5.0].map(|least| least + 2.0 * random.unit() as f32);
        [(left, top), (right, top), (right, bottom), (left, bottom)]
            .map(|(x, y)| corner + Point::new(x, y))
            .to_vec()
    }));
    let box_rows =
        boxes.iter().map(|it| format!("{},{},{},{}\n", it[0].x, it[0].y, it[2].x, it[2].y));
    let box_table = "min_x,min_y,max_x,max_y\n".to_owned() + &String::from_iter(box_rows);
    let mut tile = |x, y| if x % 8 > 1 && y % 8 > 1 && random.unit() < 0.8 { '#' } else { '.' };
    let rows = Vec::from_iter((0..SIDE).map(|y| String::from_iter((0..SIDE).map(|x| tile(x, y)))));
    let cases = [
        ("walls", Terrain::Walls(Walls::new(boxes)?), box_table, BOXES_IN_A_ROW, 10),
        ("grid", Terrain::Grid(Grid::from_rows(&rows)?), rows.join("\n"), SIDE / 8, SPEED as usize),
    ];
    let mut figures = json!({});
    for (name, terrain, table, streets, rate) in cases {
        let (binary, level) = (Binary::new()?, &Level::new(name.into(), terrain, 1.0));
        let place = &|random: &mut Random| crossing(random, streets);
        Hunt { level, place, matches: 1, seconds: 600, rate, players: 10, wolves: 190 }
            .write(&binary.folder().join("logs"))?;
        fs::write(binary.folder().join("logs/walls.csv"), table)?;
        figures[name] = import_and_learn(&binary, "--set game=hunt")?.0;
    }
    Ok(figures)
}

/// Also gives the import's seconds.
fn import_and_learn(binary: &Binary, setting: &str) -> Result<(Value, f64)> {
    fs::write(binary.folder().join("tree.xml"), TREE)?;
    let import = binary.time_once(&format!(
        "import csv logs -o recordings --played-by script --key key --set speed={SPEED} --set reach=1 {setting}"
    ))?;
    let learn = binary.time_once("learn tree.xml recordings -o model")?;
    Ok((json!({ "import": cost(import), "learn": cost(learn) }), import.0))
}

fn cost((seconds, megabytes): (f64, Option<u64>)) -> Value {
    json!({ "seconds": rounded(seconds), "peak_megabytes": megabytes })
}

/// The megabytes of a file, and the seconds in which the `csv` crate only splits it into cells.
fn bare_read(file: &Path) -> Result<(f64, f64)> {
    let (started, mut reader, mut row) =
        (Instant::now(), csv::Reader::from_path(file)?, csv::ByteRecord::new());
    while reader.read_byte_record(&mut row)? {}
    Ok((reader.position().byte() as f64 / 1e6, started.elapsed().as_secs_f64()))
}
