use std::path::Path;

use playalike_game::Step;
use playalike_quest::{Command, Map, Verb, Walk, World};
use playalike_scene::{EntityId, Point, Random, Value};

const YARD: &str = r#"
name = "yard"
size = [60, 20]
area = [{ name = "Yard", start = [10, 10] }]
obstacle = [{ points = [[30, 5], [32, 5], [32, 25], [30, 25]] }]
species = [{ name = "rat", health = 60, damage = 5, drops = "tail" }, { name = "bear", health = 999, damage = 60 }]
camp = [{ of = "rat", at = [20, 10], radius = 0, count = 1 }, { of = "bear", at = [50, 10], radius = 0, count = 1 }]
patch = [{ of = "mint", at = [10, 18], radius = 0, count = 1 }]
npc = [
  { name = "Cook", at = [5, 5], quest = [{ title = "Rats", kill = "rat", count = 1 }, { title = "Tea", collect = "mint", count = 1 }] },
  { name = "Witch", at = [5, 15], quest = [{ title = "Tails", collect = "tail", count = 1 }] },
]
"#;
const COOK: EntityId = EntityId(0);
const WITCH: EntityId = EntityId(1);
const RAT: EntityId = EntityId(5);
const BEAR: EntityId = EntityId(6);
const MINT: EntityId = EntityId(7);

struct Yard(World);

impl Yard {
    fn with_two_players() -> (Self, EntityId, EntityId) {
        let mut world =
            World::new(Map::parse(Path::new("world.toml"), YARD).unwrap().into(), 10, Random(1));
        let (first, second) = (world.join(0), world.join(0));
        (Self(world), first, second)
    }

    fn place(&self, id: EntityId) -> Point {
        self.0.scene().get(id).unwrap().pose.position
    }

    fn kind(&self, id: EntityId) -> &str {
        self.0.scene().get(id).unwrap().kind().as_str()
    }

    fn attribute(&self, id: EntityId, name: &str) -> Value {
        self.0.scene().get(id).unwrap().attributes.get(name.into())
    }

    fn order(&mut self, player: EntityId, verb: Verb, target: EntityId) -> Step {
        self.0.step(&[(player, Command { order: Some((verb, target)), ..Command::default() })])
    }

    fn walk(&mut self, player: EntityId, walk: Walk, ticks: usize) {
        (0..ticks)
            .for_each(|_| drop(self.0.step(&[(player, Command { walk, ..Command::default() })])));
    }

    /// Walks there and acts, and gives the events' names.
    fn go_and(&mut self, player: EntityId, verb: Verb, target: EntityId) -> Vec<&'static str> {
        self.walk(player, Walk::To(self.place(target)), 80);
        let happenings = self.order(player, verb, target);
        assert_eq!(happenings.actions.len(), 1);
        happenings.events.iter().map(|event| event.name.as_str()).collect()
    }

    fn wait(&mut self, seconds: usize) -> Vec<(&'static str, EntityId)> {
        let events = (0..10 * seconds).flat_map(|_| self.0.step(&[]).events);
        events.map(|event| (event.name.as_str(), event.actor.unwrap())).collect()
    }
}

#[test]
fn a_player_holds_several_quests_and_hands_each_in_to_its_giver() {
    let (mut yard, me, _) = Yard::with_two_players();
    assert_eq!(yard.go_and(me, Verb::Interact, COOK), ["quest_accepted"]);
    assert!(yard.go_and(me, Verb::Interact, COOK).is_empty(), "it is not done yet");
    assert_eq!(yard.go_and(me, Verb::Interact, WITCH), ["quest_accepted"]);
    assert_eq!(yard.attribute(me, "quests"), Value::Number(2.0));

    yard.go_and(me, Verb::Attack, RAT);
    assert_eq!(yard.wait(3), [("killed", me), ("quest_progress", me)]);
    assert_eq!(yard.order(me, Verb::Loot, RAT).events[0].name, "quest_progress".into());
    assert_eq!(yard.go_and(me, Verb::Interact, WITCH), ["quest_turned_in"]);
    assert_eq!(yard.go_and(me, Verb::Interact, COOK), ["quest_turned_in"]);
    assert_eq!(yard.go_and(me, Verb::Interact, COOK), ["quest_accepted"]);
    assert_eq!(yard.go_and(me, Verb::Gather, MINT), ["quest_progress"]);
    assert_eq!((yard.kind(MINT), yard.0.quests_turned_in(me)), ("stubble", 2));
}

#[test]
fn a_mob_belongs_to_who_engaged_it_and_its_corpse_to_who_comes_first() {
    let (mut yard, first, second) = Yard::with_two_players();
    yard.walk(second, Walk::To(yard.place(RAT)), 80);
    yard.go_and(first, Verb::Attack, RAT);
    yard.order(second, Verb::Attack, RAT);
    assert_eq!(yard.attribute(RAT, "foe"), Value::Entity(first));
    assert_eq!(yard.wait(2), [("killed", first)], "sooner than alone");
    assert_eq!((yard.kind(RAT), yard.attribute(RAT, "owner")), ("corpse", Value::Entity(first)));

    assert_eq!(yard.order(second, Verb::Loot, RAT).actions.len(), 1);
    assert_eq!((yard.order(first, Verb::Loot, RAT).actions.len(), yard.kind(RAT)), (0, "bones"));
    yard.wait(14);
    assert_eq!((yard.kind(RAT), yard.attribute(RAT, "health")), ("mob", Value::Number(1.0)));
}

#[test]
fn a_mob_heals_when_it_is_left_and_beats_a_player_who_stays_too_long() {
    let (mut yard, me, _) = Yard::with_two_players();
    yard.go_and(me, Verb::Attack, RAT);
    yard.wait(1);
    assert_ne!(yard.attribute(RAT, "health"), Value::Number(1.0));
    yard.walk(me, Walk::Along(Point::new(-1.0, 0.0)), 20);
    assert_eq!(
        [yard.attribute(RAT, "foe"), yard.attribute(RAT, "health")],
        [Value::Nothing, Value::Number(1.0)]
    );

    yard.go_and(me, Verb::Attack, BEAR);
    assert_eq!((yard.wait(4), yard.place(me)), (vec![("defeated", me)], Point::new(10.0, 10.0)));
}

#[test]
fn a_walk_along_a_slanted_rock_goes_on_at_any_tick_rate() {
    let rock = "[[30, 5], [32, 5], [32, 25], [30, 25]]";
    let slanted = YARD
        .replace(rock, "[[20, 14], [29, 19], [40, 13], [30, 2]]")
        .replace("at = [20, 10]", "at = [15, 3]");
    for (rate, goal) in [10, 50, 60].into_iter().flat_map(|rate| (0..40).map(move |it| (rate, it)))
    {
        let map = Map::parse(Path::new("yard.toml"), &slanted).unwrap();
        let (mut yard, goal) = (
            Yard(World::new(map.into(), rate, Random(1))),
            Point::new(39.0, 13.6 + 0.01 * goal as f32),
        );
        let me = yard.0.join(0);
        yard.walk(me, Walk::To(goal), 8 * rate as usize);
        assert!(yard.place(me).distance(goal) < 0.1, "{:?} at {rate} Hz", yard.place(me));
    }
}

#[test]
fn nothing_is_done_from_afar_and_nobody_walks_through_a_wall_or_off_the_map() {
    let (mut yard, me, _) = Yard::with_two_players();
    assert!(yard.order(me, Verb::Attack, RAT).actions.is_empty());
    yard.walk(me, Walk::Along(Point::new(1.0, 0.0)), 100);
    assert!((29.0..=30.0).contains(&yard.place(me).x), "{:?}", yard.place(me));
    yard.walk(me, Walk::To(Point::new(31.0, 12.0)), 20);
    assert!(yard.place(me).x <= 30.0);
    yard.walk(me, Walk::Along(Point::new(-1.0, -1.0)), 100);
    assert!((0.0..1.0).contains(&yard.place(me).x) && (0.0..1.0).contains(&yard.place(me).y));
}
