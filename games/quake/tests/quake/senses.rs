//! The player stands in our own map of pillars, and looks east.

use playalike_quake::map::MapCache;
use playalike_quake::protocol::{ClientView, Wire};
use playalike_quake::senses::Senses;
use playalike_quake::{Slot, Weapon};
use playalike_scene::Scene;

use crate::packets::{config, coordinates, entity, frame_from, name, welcome};

const HERE: [f32; 3] = [200.0, 288.0, 24.0];
/// A pillar stands from x = 320 to 384, and from y = 256 to 320.
const HIDDEN: [f32; 3] = [460.0, 288.0, 24.0];
const OPEN: [f32; 3] = [460.0, 420.0, 24.0];
const BEHIND: [f32; 3] = [100.0, 300.0, 24.0];

struct Fixture {
    view: ClientView,
    senses: Senses,
    frames: i32,
}

fn player(slot: u8, place: [f32; 3]) -> Vec<u8> {
    entity(slot + 1, 255, place)
}

fn shot_by(slot: u8) -> Vec<u8> {
    vec![1, slot + 1, 0, 6]
}

/// A bullet's mark on a wall.
fn impact(place: [f32; 3]) -> Vec<u8> {
    [&[3, 0][..], &coordinates(place), &[0]].concat()
}

impl Fixture {
    fn new(has_map: bool) -> Self {
        let mut view = ClientView::default();
        let models = [
            config(34, "models/weapons/v_blast/tris.md2"),
            config(35, "models/items/armor/combat/tris.md2"),
        ];
        let armor = [vec![14], entity(40, 3, HIDDEN), vec![14], entity(41, 3, OPEN)].concat();
        let names = [name(0, "us"), name(1, "one"), name(2, "two")].concat();
        let packet = [welcome(34), config(30, "8"), names, models.concat(), armor].concat();
        view.receive(Wire(&packet)).unwrap();
        let map = MapCache::default().map("playalike-pillars").ok().filter(|_| has_map);
        Self { view, senses: Senses::new(Slot(0), map), frames: 0 }
    }

    fn show(&mut self, entities: &[Vec<u8>], news: &[u8]) -> &Senses {
        self.frames += 1;
        let packet = [&frame_from(self.frames, HERE, &entities.concat()), news].concat();
        self.senses.observe(&self.view.receive(Wire(&packet)).unwrap().unwrap(), None);
        &self.senses
    }

    fn scene(&self) -> String {
        let mut scene = Scene::default();
        self.senses.describe(&mut scene);
        format!("{scene:?}")
    }
}

#[test]
fn a_silent_enemy_behind_a_wall_or_behind_the_back_leaves_no_trace_in_the_scene() {
    let scene_with = |entities: &[Vec<u8>]| {
        let mut fixture = Fixture::new(true);
        assert_eq!(fixture.show(entities, &[]).body.as_ref().unwrap().weapon, Weapon::Blaster);
        fixture.scene()
    };
    assert_eq!(scene_with(&[player(1, HIDDEN), player(2, BEHIND)]), scene_with(&[]));
    assert_ne!(scene_with(&[player(1, OPEN)]), scene_with(&[]));
}

#[test]
fn a_sound_tells_only_roughly_where_it_came_from() {
    let heard = |place| {
        Fixture::new(true)
            .show(&[player(1, place)], &shot_by(1))
            .enemies
            .noise
            .unwrap()
            .position
            .to_array()
    };
    assert_eq!(heard(HIDDEN), [600.0, 288.0, 24.0]);
    assert_eq!(heard([500.0, 300.0, 24.0]), heard(HIDDEN));
}

#[test]
fn an_enemy_is_remembered_where_it_was_last_seen_and_then_forgotten() {
    let mut fixture = Fixture::new(true);
    fixture.show(&[player(1, OPEN)], &[]);
    for _ in 0..45 {
        let target = fixture.show(&[player(1, HIDDEN)], &[]).target().unwrap();
        assert!(!target.is_seen() && target.position.to_array() == OPEN);
    }
    (0..10).for_each(|_| _ = fixture.show(&[player(1, HIDDEN)], &[]));
    assert!(fixture.senses.target().is_none());
}

#[test]
fn an_item_is_known_to_be_gone_only_if_its_place_is_in_sight() {
    let mut fixture = Fixture::new(true);
    assert_eq!(
        Vec::from_iter(fixture.show(&[], &[]).items.present().map(|(entity, _)| entity)),
        [40]
    );
}

#[test]
fn it_keeps_to_one_target_and_changes_for_a_reason() {
    let (mut fixture, a_little_nearer) = (Fixture::new(true), [420.0, 180.0, 24.0]);
    assert_eq!(fixture.show(&[player(1, OPEN)], &[]).enemies.change, Some("it came into sight"));
    for _ in 0..30 {
        assert_eq!(
            fixture
                .show(&[player(1, OPEN), player(2, a_little_nearer)], &[])
                .target()
                .unwrap()
                .slot,
            Slot(1)
        );
    }
    let senses = fixture.show(&[player(1, OPEN), player(2, [260.0, 260.0, 24.0])], &[]);
    assert_eq!(
        (senses.target().unwrap().slot, senses.enemies.change),
        (Slot(2), Some("it is much nearer"))
    );
    let reasons: Vec<_> = (0..10)
        .filter_map(|_| fixture.show(&[player(1, OPEN), player(2, HIDDEN)], &[]).enemies.change)
        .collect();
    assert_eq!(reasons, ["the last one is out of sight"]);
}

#[test]
fn without_the_map_an_enemy_is_seen_only_while_shots_are_exchanged() {
    let mut fixture = Fixture::new(false);
    assert!(fixture.show(&[player(1, HIDDEN)], &[]).target().is_none());
    assert!(fixture.show(&[player(1, HIDDEN)], &shot_by(0)).target().unwrap().is_seen());
    assert_eq!(fixture.senses.body.as_ref().unwrap().walls, None);
}

#[test]
fn without_the_map_sight_is_assumed_unless_a_bullet_has_reached_the_enemy() {
    let is_assumed = |has_map, place, ends_at| {
        let (mut fixture, shot) = (Fixture::new(has_map), [shot_by(0), impact(ends_at)].concat());
        fixture.show(&[player(1, place)], &shot).target().unwrap().is_assumed
    };
    assert!(is_assumed(false, HIDDEN, [320.0, 288.0, 46.0]));
    assert!(!is_assumed(false, HIDDEN, [700.0, 300.0, 30.0]));
    assert!(!is_assumed(true, OPEN, [320.0, 288.0, 46.0]));
}

#[test]
fn a_warm_up_is_no_play() {
    let mut fixture = Fixture::new(true);
    assert!(fixture.show(&[], &config(1570, "Warmup")).body.is_none());
    assert!(fixture.show(&[], &config(1570, "09:59")).body.is_some());
}
