//! Records of play, and the worlds that it takes place in.

use playalike::learning::Setup;
use playalike::{Pose, Seconds, Source};
use playalike_import::{ExportFormat, ImportJob, Input, MAPPING_FILE, Mapping};
use playalike_kitchen::Layout;
use playalike_privacy::Pseudonyms;
use playalike_quest::{Map, QuestGame};
use playalike_scene::recording::{Playback, Recording, Vocabulary};

use crate::bundle::{pack, unpack};
use crate::samples::{GAMES, level_of};

fn written(recording: &Recording) -> Vec<u8> {
    let mut bytes = Vec::new();
    recording.write(&mut bytes).unwrap();
    bytes
}

/// What is imported must be a recording that can be read.
pub fn read_back(recording: &Recording) {
    Recording::read("written".as_ref(), &written(recording)[..], &mut Vec::new()).unwrap();
}

pub fn recordings() -> Vec<Vec<u8>> {
    GAMES.iter().map(|game| written(&game.recording)).collect()
}

pub fn recording(input: &[u8]) -> Option<()> {
    let recording = Recording::read("input".as_ref(), input, &mut Vec::new()).ok()?;
    let (level, last) = (level_of(&recording), recording.ticks.len() - 1);
    let mut playback = Playback::new(&recording.ticks);
    for index in [last, 0] {
        let poses: Vec<Pose> =
            playback.seek(index).entities().take(4).map(|entity| entity.pose).collect();
        poses.windows(2).for_each(|pair| _ = level.step_toward(pair[0], pair[1].position, 3.0));
    }
    Vocabulary::of([&recording]);
    let half = [recording.excerpt(last / 2..=last)];
    _ = playalike_import::export(
        (&half, 1),
        ExportFormat::Csv,
        &mut |_| Ok(Box::new(std::io::sink())),
        &Default::default(),
    );
    read_back(&recording);
    Some(())
}

/// Exported ones, with their mapping and without, and some as a game might log them.
pub fn tables() -> Vec<Vec<u8>> {
    let (folder, mut names) = (tempfile::tempdir().unwrap(), Vec::new());
    let mut create = |name: &str| {
        names.push(name.to_owned());
        Ok(Box::new(std::fs::File::create(folder.path().join(name)).unwrap()) as _)
    };
    playalike_import::export(
        (&std::slice::from_ref(&GAMES[0].recording), 1),
        ExportFormat::Csv,
        &mut create,
        &Default::default(),
    )
    .unwrap();
    let files = Vec::from_iter(
        names.iter().map(|name| (name, std::fs::read(folder.path().join(name)).unwrap())),
    );
    let files = files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..]));
    let logged = [
        (
            "log.csv",
            "Timestamp;Id;Position;Yaw;Action;Target;hp\n2026-03-04 01:02:03.5;hero_1;(1 0 2);90;;;1.234,5\n\
            2026-03-04 01:02:03.5;wolf_2;(4 0 2);0;;;5%\n2026-03-04 01:02:04;hero_1;(2 0 5);45;hit;wolf_2;7\n",
        ),
        ("walls.csv", "x,z,width,depth\n0,0,1,1\n"),
        ("terrain.csv", "wall,x,y\na,0,0\na,1,0\na,1,1\n"),
    ];
    let nested = [
        (
            "replay.jsonl",
            r#"{"t":0,"units":[{"id":"hero","pos":[1,1],"data":{"hp":3}},{"id":"wolf","pos":[2,1]}]}
{"t":0.5,"units":[{"id":"hero","pos":[1.5,1]}],"kills":[{"killer":"hero","victim":"wolf"}]}"#,
        ),
        ("level.json", r#"{"walls": [{"points": [[0, 5], [4, 5], [4, 6]]}]}"#),
    ];
    let wide = [
        (
            "run1.csv",
            "time,red_x,red_y,blue_x,blue_y,red_fire\n0,1.2,1.5,2,1.5,0\n0.1,1.4,1.5,2.2,1.5,1\n0.2,1",
        ),
        ("map.txt", "####\n#..#\n####\n"),
    ];
    vec![
        pack(nested.map(|(name, text)| (name, text.as_bytes()))),
        pack(wide.map(|(name, text)| (name, text.as_bytes()))),
        pack(files.clone()),
        pack(files.filter(|&(name, _)| name != MAPPING_FILE)),
        pack(logged.map(|(name, text)| (name, text.as_bytes()))),
    ]
}

pub fn csv(input: &[u8]) -> Option<()> {
    let (mut mapping, mut tables) = (Mapping::default(), Vec::new());
    for (name, bytes) in unpack(input) {
        match name {
            MAPPING_FILE => {
                mapping = Mapping::parse(name.as_ref(), str::from_utf8(bytes).ok()?).ok()?
            }
            _ => tables.push(Input::of_bytes(name.as_ref(), bytes)),
        }
    }
    tables.first()?;
    let (pseudonyms, scratch, monitor) =
        (&Pseudonyms::with_key(1), &std::env::temp_dir(), &Default::default());
    let job = ImportJob {
        source: Source::Person,
        pseudonyms,
        skip_bad: input.len().is_multiple_of(2),
        scratch,
        monitor,
    };
    job.run(tables, &mut mapping, &mut |recordings, _| {
        recordings.iter().for_each(read_back);
        Ok(())
    })
    .ok()?;
    Mapping::parse(MAPPING_FILE.as_ref(), &mapping.to_string()).unwrap();
    Some(())
}

pub fn layouts_and_keys() -> Vec<Vec<u8>> {
    let layouts = include_bytes!("../../../games/kitchen/data/layouts.json");
    let mut trial = playalike_kitchen::embedded_trials().unwrap().remove(0);
    trial.keys.truncate(200);
    let mut keys = Vec::new();
    playalike_kitchen::write_trials(&[trial], &mut keys).unwrap();
    vec![pack([("layouts.json", &layouts[..]), ("keys.csv", &keys)])]
}

pub fn kitchen(input: &[u8]) -> Option<()> {
    let [(_, layouts), (name, keys)] = unpack(input)[..] else { return None };
    let layouts = Layout::parse_all(name.as_ref(), str::from_utf8(layouts).ok()?).ok()?;
    let trials =
        playalike_kitchen::read_trials(name.as_ref(), str::from_utf8(keys).ok()?, &layouts).ok()?;
    trials.iter().for_each(|trial| read_back(&trial.record(Source::Person)));
    Some(())
}

pub fn worlds() -> Vec<Vec<u8>> {
    let glade = include_str!("../../../apps/studio/browser/glade.toml");
    vec![playalike_quest::WORLD.into(), glade.into()]
}

pub fn world(input: &[u8]) -> Option<()> {
    let map = Map::parse("input".as_ref(), str::from_utf8(input).ok()?).ok()?;
    let setup = Setup { map: 0, seed: 1, rate: Some(5) };
    read_back(&QuestGame::on(map).record_synthetic_players(2, &setup, Seconds(2.0)).unwrap());
    Some(())
}
