//! Records of play, and the worlds that it takes place in.

use playalike::learning::Setup;
use playalike::{Pose, Seconds, Source};
use playalike_import::{MAPPING_FILE, Mapping};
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
    _ = playalike_import::export(&[recording.excerpt(last / 2..=last)]);
    read_back(&recording);
    Some(())
}

/// Exported ones, with their mapping and without, and some as a game might log them.
pub fn tables() -> Vec<Vec<u8>> {
    let files = playalike_import::export(std::slice::from_ref(&GAMES[0].recording)).unwrap();
    let files = files.iter().map(|(name, bytes)| (&**name, &bytes[..]));
    let logged = [
        (
            "log.csv",
            "Timestamp;Id;Position;Yaw;Action;Target;hp\n2026-03-04 01:02:03.5;hero_1;(1 0 2);90;;;1.234,5\n\
            2026-03-04 01:02:03.5;wolf_2;(4 0 2);0;;;5%\n2026-03-04 01:02:04;hero_1;(2 0 5);45;hit;wolf_2;7\n",
        ),
        ("walls.csv", "x,z,width,depth\n0,0,1,1\n"),
        ("terrain.csv", "wall,x,y\na,0,0\na,1,0\na,1,1\n"),
    ];
    vec![
        pack(files.clone()),
        pack(files.filter(|&(name, _)| name != MAPPING_FILE)),
        pack(logged.map(|(name, text)| (name, text.as_bytes()))),
    ]
}

pub fn csv(input: &[u8]) -> Option<()> {
    let (mut mapping, mut tables) = (Mapping::default(), Vec::new());
    for (name, bytes) in unpack(input) {
        match (name, str::from_utf8(bytes).ok()?) {
            (MAPPING_FILE, text) => mapping = Mapping::parse(name.as_ref(), text).ok()?,
            (_, text) => tables.push((name.into(), text.into())),
        }
    }
    tables.first()?;
    let imported =
        playalike_import::import(tables, &mut mapping, Source::Person, &Pseudonyms::with_key(1))
            .ok()?;
    Mapping::parse(MAPPING_FILE.as_ref(), &mapping.to_string()).unwrap();
    imported.recordings.iter().for_each(read_back);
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
