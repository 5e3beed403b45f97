//! Learned movement on a grid and on open ground.

use playalike::{Grid, Level, Model, Terrain};
use serde_json::{Value, json};

use crate::folder::Folder;

/// The kitchen, with three of its recordings passed off as play on open ground in `open/`.
fn kitchen() -> Folder {
    let folder = Folder::empty();
    folder.json("new kitchen k");
    for pair in 1..=3 {
        let text = folder.read(&format!("k/recordings/cramped_room-{pair}.jsonl"));
        let (header, ticks) = text.split_once('\n').unwrap();
        let mut header: Value = serde_json::from_str(header).unwrap();
        (header["terrain"], header["map"]) = (json!("open"), json!("open_room"));
        folder.write(&format!("open/{pair}.jsonl"), &format!("{header}\n{ticks}"));
    }
    folder
}

/// Whether the library says that the model moves as it learned to, on a grid and on open ground.
fn has_movement(folder: &Folder, model: &str) -> [bool; 2] {
    let model = Model::open(folder.path(model), &[]).unwrap();
    [Terrain::Grid(Grid::from_rows(&[".."]).unwrap()), Terrain::Open]
        .map(|terrain| model.has_movement_on(&Level::new("any".into(), terrain, 1.0)))
}

const RUN: &str = "run kitchen model --map cramped_room --matches 1";

#[test]
fn a_run_on_a_ground_without_learned_movement_says_so() {
    let folder = kitchen();
    folder.json("learn k/tree.xml open -o model");
    assert_eq!(has_movement(&folder, "model"), [false, true]);
    let warnings =
        |run: &str| String::from_utf8(folder.command(run).output().unwrap().stderr).unwrap();
    assert!(
        warnings(RUN)
            .contains("its movement was learned on open ground, and is not used on a grid")
    );
    assert!(!warnings(&format!("{RUN} --no-movement")).contains("movement"));
    assert_eq!(folder.json(RUN)["learned_movement"], false);
}

#[test]
fn movement_is_learned_from_every_ground() {
    let folder = kitchen();
    let on_grids = "k/recordings/cramped_room-4.jsonl k/recordings/cramped_room-5.jsonl";
    let learned =
        folder.json(&format!("learn k/tree.xml open/1.jsonl open/2.jsonl {on_grids} -o model"));
    let grounds = learned["grounds"].as_array().unwrap();
    assert_eq!(Vec::from_iter(grounds.iter().map(|it| &it["ground"])), ["grid", "open"]);
    assert!(
        grounds
            .iter()
            .all(|it| it["recordings"] == 2 && it["movement"]["patterns"].as_u64() > Some(600))
    );
    assert_eq!(has_movement(&folder, "model"), [true, true]);
    assert_eq!(folder.json(&format!("{RUN} -o with"))["learned_movement"], true);
    folder.json(&format!("{RUN} --no-movement -o without"));
    let ticks = |run: &str| {
        let file = folder.files(run).into_values().next().unwrap();
        Vec::from_iter(file.into_iter().skip_while(|&it| it != b'\n'))
    };
    assert!(ticks("with") != ticks("without"));
}
