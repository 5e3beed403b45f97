//! What must hold for any recording and any scene, tried on seeded random ones.

use std::cell::Cell;
use std::path::Path;

use playalike_scene::expr::{
    Access, Candidates, Directions, Expr, Names, Scope, Spelled, VarId, Variables,
};
use playalike_scene::recording::{
    Action, Controls, Ending, Event, Header, NameRole, Playback, Player, Recording, Source, Tick,
};
use playalike_scene::{
    Attributes, Degrees, Entity, EntityId, Level, Point, Pose, Random, Scene, Seconds, Symbol,
    Terrain, Value, View, Walls,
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
            view.around("mob".into(), radius, |id, position| {
                found.extend(scene.get(id).filter(|entity| entity.pose.position == position))
            });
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
        view.around("mob".into(), 2.0, |_, _| count += 1);
        count
    };
    assert!([30, 300].map(looked_at).iter().all(|count| (12..150).contains(count)));
}

fn random_mob(random: &mut Random) -> Entity {
    let [x, y] = [(); 2].map(|()| random.unit() as f32 * 200.0);
    let (id, pose) = (
        EntityId(random.below(600) as u32),
        Pose { position: Point::new(x, y), ..Pose::default() },
    );
    let mut entity = Entity::new(id, ["mob", "mob", "herb"][random.below(3)].into(), pose);
    let values = [
        Value::Nothing,
        Value::Flag(true),
        Value::Number(3.0),
        Value::Number(6.0),
        Value::Symbol("3".into()),
        Value::Entity(id),
    ];
    entity.attributes.set("hp".into(), values[random.below(values.len())]);
    entity
}

/// `mob.z` is always zero. Adding it hides from the compiler how few entities a function needs.
#[test]
fn a_function_over_a_kind_gives_the_same_whether_or_not_it_can_spare_entities() {
    let (level, mut random, mut scene) =
        (Level::new("field".into(), Terrain::Open, 1.0), Random(1), Scene::default());
    let pairs = [
        "count(mob, distance(self, mob) < 20#)",
        "count(mob, mob.hp && 2 * distance(mob, point(50, 50))# <= 61)",
        "count(mob, distance(self, mob)# > 20)",
        "any(mob, 6# > distance(self, mob) && mob != self)",
        "sum(mob, mob.hp * max(0, 1# - distance(self, mob) / 25))",
        "sum(mob, max(0, min(1, (30# - distance(self, mob)) / 9)))",
        "sum(mob, max(0, min(1, (distance(self, mob) - 30#) / 9)))",
        "least(mob, max(0, 9# - distance(self, mob)))",
        "nearest(mob, mob.hp == 3 && distance(self, mob) < 12#)",
        "sum(mob, mob.hp#)",
        "count(mob, mob.hp == 6#)",
        "count(mob, mob.hp == 3#)",
        "most(mob, mob.hp#)",
    ]
    .map(|text| {
        ["", " + mob.z"]
            .map(|it| (text, Expr::compile(&text.replace('#', it), &mut NoVariables).unwrap()))
    });
    for round in 0..3000 {
        let new = random_mob(&mut random);
        let (actor, pose) = (new.id(), random_mob(&mut random).pose);
        match (random.below(6), scene.get_mut(actor)) {
            (0, _) => drop(scene.remove(actor)),
            (1..4, Some(old)) => (old.pose, old.attributes) = (new.pose, new.attributes),
            _ => drop(scene.insert(new)),
        }
        let view = View { level: &level, scene: &scene, actor, pose };
        for [(text, spared), (_, whole)] in &pairs {
            let [one, other] =
                [spared, whole].map(|it| it.eval(&view, &NoVariables, Value::Nothing));
            let is_near =
                one.number().zip(other.number()).is_some_and(|(a, b)| (a - b).abs() < 1e-7);
            assert!(one == other || is_near, "{text}: {one} and {other} in round {round}");
        }
    }
}

#[test]
fn candidates_that_are_tested_together_pass_as_they_do_alone() {
    let (level, mut random, mut scene) =
        (Level::new("field".into(), Terrain::Open, 1.0), Random(2), Scene::default());
    (0..300).for_each(|_| drop(scene.insert(random_mob(&mut random))));
    let tests = [
        "it.hp",
        "it.hp == 3 || it.kind != 'mob'",
        "!(it.hp & 2) && distance(self, it) < 90",
        "self.hp && it.hp >= self.hp",
        "self.x < it.x || !self.hp",
        "it.hp == it || it.hp == '3'",
        "self.x > 100",
    ];
    for (text, actor) in
        tests.into_iter().flat_map(|text| scene.entities().take(9).map(move |it| (text, it.id())))
    {
        let (test, view) = (
            Expr::compile(text, &mut NoVariables).unwrap(),
            View::of(actor, &level, &scene).unwrap(),
        );
        let ids = Vec::from_iter((0..Candidates::MOST).map(|_| EntityId(random.below(600) as u32)));
        let passed = Scope::new(&view, &NoVariables)
            .holds_for(&test, &Candidates::new(&scene, ids.iter().copied()));
        for (place, &id) in ids.iter().enumerate() {
            let alone =
                scene.get(id).is_some() && test.holds(&view, &NoVariables, Value::Entity(id));
            assert_eq!(passed >> place & 1 == 1, alone, "{text} for {id}");
        }
    }
}

#[derive(Default)]
struct SteeringVariables([Cell<Value>; 3]);

impl Names for SteeringVariables {
    fn variable(&mut self, name: &str, _: Access) -> VarId {
        VarId(["direction", "ahead", "target"].iter().position(|it| *it == name).unwrap() as u32)
    }

    fn mention(&mut self, _: NameRole, _: Symbol) {}
}

impl Variables for SteeringVariables {
    fn get(&self, variable: VarId) -> Value {
        self.0[variable.0 as usize].get()
    }

    fn assign(&self, variable: VarId, (value, _): Spelled) {
        self.0[variable.0 as usize].set(value);
    }
}

#[test]
fn directions_that_are_evaluated_together_give_what_each_does_alone() {
    let (mut random, mut scene, mut variables) =
        (Random(4), Scene::default(), SteeringVariables::default());
    let fences = (0..20).map(|_| [(); 2].map(|()| random_mob(&mut random).pose.position).to_vec());
    let level =
        Level::new("field".into(), Terrain::Walls(Walls::new(fences.collect()).unwrap()), 6.0);
    (0..600).for_each(|_| drop(scene.insert(random_mob(&mut random))));
    let mut expressions = [
        "max(-1, min(1, (path(self, target) - path_via(direction, target)) / 6))",
        "1 / (1 + clearance(self, direction))",
        "2 * clearance(ahead, direction) - clearance(self, direction + 90)",
        "self.hp * max(0, cos(direction - bearing(self.position, target)) - 0.7)",
        "distance(ahead, target) - distance(target, ahead) * distance(ahead, point(direction, 0))",
        "sum(mob, mob.hp * max(0, 1 - distance(ahead, mob) / 12))",
        "sum(mob, sin(direction) * max(0, 20 - distance(target, mob)))",
        "sum(mob, (distance(self, mob) < 9) * count(herb, distance(ahead, herb) < 20))",
        "2 * count(mob, distance(ahead, mob) < 12)",
        "direction > 180 ? ahead.x : self.hp",
        "(direction < 90 ? 'a' : 'b') + 'c'",
    ]
    .map(|text| (text, Expr::compile(text, &mut variables).unwrap(), 0));
    for round in 0..300 {
        let (stand_in, [direction, ahead, target]) =
            (random_mob(&mut random), [0, 1, 2].map(VarId));
        let view = View { level: &level, scene: &scene, actor: stand_in.id(), pose: stand_in.pose };
        variables.assign(target, (Value::Entity(random_mob(&mut random).id()), None));
        let angles = (0..=round % Directions::MOST).map(|_| Degrees(random.unit() as f32 * 360.0));
        let (angles, here) = (Vec::from_iter(angles), view.pose.position);
        let all = &mut Directions::new([direction, ahead], (here, 6.0), angles.iter().copied());
        for (text, expression, varied) in &mut expressions {
            let mut together = Vec::new();
            Scope::new(&view, &variables).eval_around(expression, all, |_, it| together.push(it));
            let alone = Vec::from_iter(angles.iter().map(|angle| {
                variables.assign(direction, (Value::Number(angle.0.into()), None));
                variables.assign(ahead, (Value::Point(here + angle.unit_vector() * 6.0), None));
                expression.eval(&view, &variables, Value::Nothing)
            }));
            assert_eq!(together, alone, "{text} in round {round}");
            *varied += usize::from(alone.first() != alone.last());
        }
    }
    assert!(expressions.iter().all(|it| it.2 > 10), "{:?}", expressions.map(|it| it.2));
}

/// The second set of walls has a closed room.
#[test]
fn routes_to_many_places_and_tests_for_a_route_agree_with_single_routes() {
    let mut random = Random(3);
    let mut place = || Point::new(random.below(100) as f32, random.below(100) as f32);
    let block = |x, y, wide, deep| {
        [(0.0, 0.0), (wide, 0.0), (wide, deep), (0.0, deep)]
            .map(|(a, b)| Point::new(x + a, y + b))
            .to_vec()
    };
    let rocks = Vec::from_iter(
        (0..9).map(|it| block((it % 3 * 30 + 9) as f32, (it / 3 * 30 + 9) as f32, 12.0, 8.0)),
    );
    let room = [
        block(30.0, 30.0, 40.0, 2.0),
        block(30.0, 68.0, 40.0, 2.0),
        block(30.0, 30.0, 2.0, 40.0),
        block(68.0, 30.0, 2.0, 40.0),
    ];
    let (mut detours, mut dead_ends) = (0, 0);
    for walls in [rocks.clone(), [&rocks[..], &room].concat()] {
        let level = Level::new("field".into(), Terrain::Walls(Walls::new(walls).unwrap()), 1.0);
        for limit in [40.0, f32::MAX].repeat(100) {
            let (navigator, from) =
                (level.navigator(None), Pose { position: place(), ..Pose::default() });
            let unmeasured = |to| (navigator.least_path(from, to), EntityId(0), to);
            let mut places = Vec::from_iter((0..70).map(|_| unmeasured(place())));
            navigator.measure_all(from, limit, &mut places);
            for (length, _, to) in places {
                let path = navigator.path(from, to);
                // A line along a wall's edge may count as clear, or keep a hair's breadth away.
                assert!(
                    length == path
                        || (0.0..0.01).contains(&(path - length))
                        || length > limit && path > limit,
                    "{from:?} to {to:?}: {length}, {path}"
                );
                assert_eq!(navigator.leads_to(from, to), path.is_finite(), "{from:?} to {to:?}");
                detours += usize::from(path > from.position.distance(to));
                dead_ends += usize::from(path.is_infinite());
            }
        }
    }
    assert!(detours > 5000 && dead_ends > 500, "{detours} and {dead_ends}");
}
