//! What must hold for any recording and any scene, tried on seeded random ones.

use std::path::Path;

use playalike_scene::expr::{Access, Expr, Names, VarId, Variables};
use playalike_scene::recording::{
    Action, Controls, Ending, Event, Header, NameRole, Playback, Player, Recording, Source, Tick,
};
use playalike_scene::{
    Attributes, Degrees, Entity, EntityId, Level, Point, Pose, Random, Scene, Seconds, Symbol,
    Terrain, Value, View,
};

const WORDS: [&str; 6] = ["hp", "", "größe", "\"\\\n", "龍 🐉", "7"];

fn word(random: &mut Random) -> Symbol {
    WORDS[random.below(WORDS.len())].into()
}

fn number(random: &mut Random) -> f64 {
    let size = [0.0, 1.0, 1e-30, 1e3, 1e30][random.below(5)];
    let number = (random.unit() - 0.5) * size;
    if random.below(3) == 0 { number.round() } else { number }
}

fn point(random: &mut Random) -> Point {
    let [x, y, z] = [(); 3].map(|()| number(random) as f32);
    Point { x, y, z }
}

fn attributes(random: &mut Random) -> Attributes {
    let pair = |_| {
        let value = match random.below(5) {
            0 => Value::Flag(random.below(2) == 0),
            1 => Value::Number(number(random)),
            2 => Value::Symbol(word(random)),
            3 => Value::Entity(EntityId(random.next_word() as u32)),
            _ => Value::Point(point(random)),
        };
        (word(random), value)
    };
    (0..3).map(pair).collect()
}

/// With the scene at each tick.
fn recording(seed: u64) -> (Recording, Vec<Scene>) {
    let (random, hero) = (&mut Random(seed), EntityId(u32::MAX));
    let (mut scene, mut written, mut ticks, mut scenes) = Default::default();
    let (scene, ticks, scenes): (&mut Scene, &mut Vec<Tick>, &mut Vec<Scene>) =
        (&mut scene, &mut ticks, &mut scenes);
    for index in 0..8 {
        scene.remove(EntityId(random.below(4) as u32));
        for id in [hero, EntityId(random.below(4) as u32)] {
            let pose = Pose { position: point(random), facing: Degrees(number(random) as f32) };
            let mut entity = Entity::new(id, word(random), pose);
            entity.attributes = attributes(random);
            scene.insert(entity);
        }
        let time = Seconds(f64::from(index) + random.unit());
        let action = Action {
            point: Some(point(random)),
            args: attributes(random),
            end: Some(time + Seconds(random.unit())),
            outcome: [None, Some(Ending::Done), Some(Ending::Failed)][random.below(3)],
            ..Action::new(hero, word(random), Some(hero))
        };
        ticks.push(Tick {
            actions: [action].into(),
            controls: [Controls { actor: hero, values: attributes(random) }].into(),
            events: [Event { name: word(random), actor: None, args: attributes(random) }].into(),
            ..Tick::catching_up(time, &mut written, scene)
        });
        scenes.push(scene.clone());
    }
    let name = word(random).to_string();
    let header = Header {
        version: 2,
        game: word(random),
        map: word(random),
        terrain: Some(Terrain::Open),
        speed: Some(0.1),
        reach: None,
        players: vec![Player { entity: hero, name, group: None, source: Source::Script }],
        notes: Default::default(),
    };
    (Recording { name: "match.jsonl".into(), header, ticks: ticks.clone() }, scenes.clone())
}

fn bytes(recording: &Recording) -> Vec<u8> {
    let mut bytes = Vec::new();
    recording.write(&mut bytes).unwrap();
    bytes
}

#[test]
fn what_is_written_reads_back_the_same_and_plays_back_as_the_same_scenes() {
    for seed in 0..200 {
        let ((recording, scenes), mut warnings) = (recording(seed), Vec::new());
        let read = Recording::read(Path::new("match.jsonl"), &bytes(&recording)[..], &mut warnings);
        assert_eq!((read.as_ref(), warnings.len()), (Ok(&recording), 0), "seed {seed}");
        let mut playback = Playback::new(&recording.ticks);
        for index in [7, 2, 5, 0, 6, 1, 4, 3] {
            let difference = Tick::between(Seconds(0.0), playback.seek(index), &scenes[index]);
            assert_eq!(difference, Tick::default(), "seed {seed}, tick {index}");
        }
    }
}

/// A power cut can also leave zeros where the last bytes were to go.
#[test]
fn a_recording_that_is_cut_at_any_byte_opens_with_its_whole_ticks() {
    let (recording, _) = recording(1);
    let bytes = bytes(&recording);
    let ends = Vec::from_iter((0..bytes.len()).filter(|&index| bytes[index] == b'\n'));
    for (length, zeros) in (ends[1]..bytes.len()).flat_map(|length| [(length, 0), (length, 9)]) {
        let (cut, mut warnings) = ([&bytes[..length], &[0; 9][..zeros]].concat(), Vec::new());
        let read = Recording::read(Path::new("match.jsonl"), &cut[..], &mut warnings).unwrap();
        let whole = ends.iter().filter(|&&end| end <= length).count() - 1;
        assert_eq!(read.ticks, recording.ticks[..whole], "{length} bytes");
        let is_clean = zeros == 0 && ends.iter().any(|&end| length == end || length == end + 1);
        assert_eq!(warnings.is_empty(), is_clean, "{length} bytes");
    }
}

#[test]
fn a_recording_in_utf16_may_be_cut_in_the_middle_of_a_character() {
    let (recording, _) = recording(1);
    let text = String::from_utf8(bytes(&recording)).unwrap();
    let encoded = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let start =
        String::from_iter(["\u{feff}"].into_iter().chain(text.split_inclusive('\n').take(2)));
    let (start, third) = (encoded(&start), encoded(text.lines().nth(2).unwrap()));
    for length in 1..third.len() {
        let (cut, mut warnings) = ([&start[..], &third[..length]].concat(), Vec::new());
        let read = Recording::read(Path::new("match.jsonl"), &cut[..], &mut warnings).unwrap();
        assert_eq!((&read.ticks[..], warnings.len()), (&recording.ticks[..1], 1), "{length} bytes");
    }
}

struct NoVariables;

impl Names for NoVariables {
    fn variable(&mut self, name: &str, _: Access) -> VarId {
        panic!("`{name}` is no variable")
    }

    fn mention(&mut self, _: NameRole, _: Symbol) {}
}

impl Variables for NoVariables {
    fn get(&self, _: VarId) -> Value {
        Value::Nothing
    }
}

/// The crowd starts in one place, spreads out, changes its kinds, and at last dwindles.
#[test]
fn searches_find_what_going_through_every_entity_does_however_the_scene_changes() {
    let level = Level::new("field".into(), Terrain::Open, 1.0);
    let nearest = Expr::compile("nearest(mob, mob.x > self.x)", &mut NoVariables).unwrap();
    for (seed, extent) in [(1, 0.01), (2, 300.0), (3, 1e7)] {
        let (mut random, mut scene) = (Random(seed), Scene::default());
        for id in 0..1500 {
            scene.insert(Entity::new(EntityId(id), "mob".into(), Pose::default()));
        }
        for round in 0..12_000 {
            let [x, y] = [(); 2].map(|()| (random.unit() as f32 - 0.5) * extent);
            let id = EntityId(random.below(1500) as u32);
            let pose = Pose { position: Point::new(x, y), ..Pose::default() };
            match random.below(8) {
                _ if round > 6000 => drop(scene.remove(id)),
                0 => drop(scene.insert(Entity::new(id, ["mob", "herb"][round % 2].into(), pose))),
                _ => scene.get_mut(id).into_iter().for_each(|entity| entity.pose = pose),
            }
            if round % 40 != 0 {
                continue;
            }
            let view = View { level: &level, scene: &scene, actor: EntityId(9999), pose };
            let mobs = || scene.entities().filter(|entity| entity.kind() == "mob".into());
            let distance = |entity: &Entity| pose.position.distance(entity.pose.position);
            let (radius, mut found) = (extent * random.unit().powi(3) as f32, Vec::new());
            view.around("mob".into(), radius, |entity| found.push(entity));
            found.retain(|entity| distance(entity) <= radius);
            found.sort_by_key(|entity| entity.id());
            assert_eq!(found, Vec::from_iter(mobs().filter(|it| distance(it) <= radius)));
            let beyond = mobs().filter(|entity| entity.pose.position.x > x);
            let expected = beyond.min_by(|one, other| distance(one).total_cmp(&distance(other)));
            let answer = nearest.eval(&view, &NoVariables, Value::Nothing);
            assert_eq!(answer.entity(), expected.map(Entity::id), "seed {seed}, round {round}");
        }
    }
}

#[test]
fn a_search_looks_at_no_more_entities_in_a_world_a_hundred_times_as_large() {
    let level = Level::new("field".into(), Terrain::Open, 1.0);
    let looked_at = |side: u32| {
        let (mut scene, mut count) = (Scene::default(), 0);
        for id in 0..side * side {
            let position = Point::new((id % side) as f32, (id / side) as f32);
            scene.insert(Entity::new(
                EntityId(id),
                "mob".into(),
                Pose { position, ..Pose::default() },
            ));
        }
        let view = View::of(EntityId(10 * side + 10), &level, &scene).unwrap();
        view.around("mob".into(), 2.0, |_| count += 1);
        count
    };
    assert!([30, 300].map(looked_at).iter().all(|count| (12..150).contains(count)));
}
