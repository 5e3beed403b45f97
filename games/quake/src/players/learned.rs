//! A learned model at the controls, with the routines that its contexts may call for.

use std::sync::{Arc, LazyLock};

use playalike_agent::{Agent, Level, Model, Outcome, Seconds, Symbol, Terrain, Value};
use playalike_scene::Random;

use super::skills::{Skills, follow, look_at};
use super::synthetic::Fighter;
use super::{Controller, NavGraphCache, Perception, Style};
use crate::map::Map;
use crate::navigation::Course;
use crate::senses::{Body, SELF, Spot};
use crate::{Item, Keys, Teacher, Weapon};

pub const ROUTINES: [&str; 8] =
    ["get_item", "wander", "get_unstuck", "step_back", "size_up", "retreat", "run_away", "fight"];

/// What routines read: whether to approach, and where to retreat to.
static DECISIONS: LazyLock<[Symbol; 2]> = LazyLock::new(|| ["approach", "refuge"].map(Symbol::new));

/// What a model's routines take from its teacher.
pub struct TeacherProfile {
    nav_graphs: NavGraphCache,
    /// Degrees a second.
    fastest_turn: f32,
    /// For each weapon but the blaster, how much it was fired, where the favorite has 1.
    liking: [f32; Weapon::ALL.len()],
}

impl TeacherProfile {
    pub fn new(teacher: Option<&Teacher>) -> Self {
        let share = |weapon: Weapon| {
            let shares = &teacher?.statistics.weapons;
            shares.get(weapon.facts().word).filter(|_| weapon != Weapon::Blaster)
        };
        let shares = Weapon::ALL.map(|weapon| share(weapon).map_or(0.0, |&share| share as f32));
        let highest = shares.into_iter().fold(f32::MIN_POSITIVE, f32::max);
        let trails = teacher.map(|teacher| teacher.trails.clone()).unwrap_or_default();
        Self {
            nav_graphs: NavGraphCache::new(trails),
            fastest_turn: teacher
                .map_or(Style::OPPONENT.fastest_turn, |teacher| teacher.fastest_turn),
            liking: shares.map(|share| share / highest),
        }
    }

    /// Among those that can be used, if any but the blaster can.
    fn favorite(&self, body: &Body) -> Option<Weapon> {
        let usable = Weapon::ALL.into_iter().filter(|&weapon| {
            body.can_use(weapon) && ![Weapon::Blaster, Weapon::Grenades].contains(&weapon)
        });
        usable.max_by(|&first, &second| {
            self.liking[first as usize].total_cmp(&self.liking[second as usize])
        })
    }
}

pub struct LearnedPlayer {
    model: Model,
    profile: Arc<TeacherProfile>,
    uses_scripts: bool,
    random: Random,
    agent: Agent,
    level: Level,
    skills: Option<Skills>,
    fighter: Fighter,
    routine: Option<Symbol>,
    outcome: Outcome,
}

impl LearnedPlayer {
    pub fn new(model: &Model, profile: Arc<TeacherProfile>, seed: u64) -> Self {
        Self {
            model: model.clone(),
            profile,
            uses_scripts: true,
            random: Random(seed),
            agent: model.agent(SELF, seed),
            level: Level::new("".into(), Terrain::Open, 0.0),
            skills: None,
            fighter: Fighter::new(Style::OPPONENT),
            routine: None,
            outcome: Outcome::Done,
        }
    }

    /// It then presses only what its networks do.
    pub fn without_scripts(self) -> Self {
        Self { uses_scripts: false, ..self }
    }

    /// What a routine presses, if there is one, and where it wants to walk.
    fn perform(
        &mut self,
        routine: Option<&str>,
        perception: Perception<'_>,
    ) -> (Keys, Option<Course>) {
        let (Perception { senses, body, .. }, mut keys) = (perception, Keys::default());
        let course = routine.and_then(|routine| self.run(routine, perception));
        self.outcome = if course.is_some() { Outcome::Running } else { Outcome::Done };
        let (enemy, is_fighting) = (self.fighter.notice(senses.target()), routine == Some("fight"));
        let Some(skills) = self.skills.as_mut().filter(|_| routine.is_some()) else {
            return (keys, None);
        };
        if let Some(enemy) = enemy.filter(|_| is_fighting) {
            self.fighter.aim(&mut keys, body, &enemy, &mut skills.random);
            self.fighter.footwork(&mut keys, body, &enemy, &mut skills.random);
            return (keys, None);
        }
        // It keeps moving until the next decision.
        let course = course.or_else(|| skills.wander(perception));
        let noise = senses.enemies.noise.filter(|_| is_fighting).map(|noise| noise.position);
        let gaze = noise.or(course.map(|course| course.gaze)).unwrap_or(body.position);
        look_at(&mut keys, body, gaze, self.profile.fastest_turn);
        (keys, course)
    }

    /// None if the routine has finished, or has found nothing to do.
    fn run(&mut self, routine: &str, perception: Perception<'_>) -> Option<Course> {
        let (skills, [approach, refuge]) =
            (self.skills.as_mut()?, DECISIONS.map(|name| self.agent.value(name)));
        let is = |value: Value, word: &str| matches!(value, Value::Symbol(symbol) if symbol.as_str() == word);
        let wanted = |spot: &Spot| worth(spot.item, perception.body, &self.agent, &self.profile);
        let threat = perception.senses.target().map(|enemy| enemy.position);
        let is_safe = |spot: &Spot| {
            let own = spot.position.distance(perception.body.position);
            threat.is_none_or(|threat| spot.position.distance(threat) > own)
        };
        match routine {
            "size_up" if approach.is_true() => skills.hunt(perception),
            "get_item" | "size_up" => skills.fetch(perception, wanted),
            "wander" => skills.wander(perception),
            "get_unstuck" => Some(skills.get_unstuck(perception)),
            "step_back" => Some(skills.step_back(perception)),
            "retreat" if is(refuge, "fight") => skills.stand_ground(perception),
            "retreat" if is(refuge, "health") => skills
                .fetch(perception, |spot| f32::from(spot.item == Item::Health && is_safe(spot))),
            "retreat" => skills.hide(perception),
            "run_away" => skills.fetch(perception, |spot| wanted(spot) * f32::from(is_safe(spot))),
            _ => None,
        }
    }
}

/// How long a route an item is worth, where the best is worth 1. A player picks up too
/// few weapons to learn from, so those go by how much the teacher fired each.
fn worth(item: Item, body: &Body, agent: &Agent, profile: &TeacherProfile) -> f32 {
    const IN_PASSING: f32 = 0.04;
    let liking = |weapon: Weapon| profile.liking[weapon as usize];
    let is_wanted = agent.value(Symbol::new(&format!("want_{}", item.kind()))).is_true();
    let keenness = if is_wanted { 1.0 } else { 0.4 };
    match item {
        Item::Weapon(weapon) => match profile.favorite(body) {
            Some(best) if liking(best) >= liking(weapon) => IN_PASSING,
            _ => 0.2 + 0.8 * liking(weapon),
        },
        Item::Ammo(ammo) if body.weapon.facts().ammo != Some(ammo) => {
            let spent = Weapon::ALL.into_iter().filter(|&weapon| {
                weapon.facts().ammo == Some(ammo) && body.owns(weapon) && !body.can_use(weapon)
            });
            spent
                .map(|weapon| worth(Item::Weapon(weapon), body, agent, profile))
                .fold(IN_PASSING, f32::max)
        }
        Item::Health if body.state.health() < 60 => keenness,
        Item::Health | Item::Armor | Item::Ammo(_) => 0.3 * keenness,
        Item::Powerup => keenness,
    }
}

impl Controller for LearnedPlayer {
    fn enter(&mut self, name: &str, map: &Map) {
        self.level.map = name.into();
        self.skills =
            Some(Skills::new(self.profile.nav_graphs.graph(name, map), self.random.fork(0)));
    }

    fn respawn(&mut self) {
        (self.agent, self.routine) = (self.model.agent(SELF, self.random.next_word()), None);
    }

    fn think(&mut self, perception @ Perception { senses, body, scene }: Perception<'_>) -> Keys {
        let intent =
            self.agent.tick(&self.level, scene, Seconds(senses.elapsed.into()), self.outcome);
        let routine = intent.routine.filter(|_| self.uses_scripts);
        if std::mem::replace(&mut self.routine, routine) != routine {
            self.skills.iter_mut().for_each(Skills::drop_errand);
        }
        let (mut keys, course) = self.perform(routine.map(Symbol::as_str), perception);
        // The script's feet allow for where the networks turn, and yield to any key that they work.
        let overrule = |keys: &mut Keys| {
            self.agent.controls().for_each(|(control, value)| keys.set(control, value));
            [keys.turn, keys.look] = [keys.turn, keys.look]
                .map(|rate| rate.clamp(-self.profile.fastest_turn, self.profile.fastest_turn));
        };
        overrule(&mut keys);
        if let Some(course) = course {
            follow(&mut keys, body, course);
            overrule(&mut keys);
        }
        // A recording has the blaster in hand while a better weapon is being raised, which is no choice.
        if self.uses_scripts
            && keys.weapon.is_none_or(|weapon| weapon == Weapon::Blaster || !body.can_use(weapon))
        {
            keys.weapon = self.profile.favorite(body);
        }
        let pressed = Keys { weapon: Some(body.weapon), ..keys };
        for (control, value) in pressed.values() {
            self.agent.pressed(control, value);
        }
        keys
    }

    fn context(&self) -> Option<Symbol> {
        self.agent.context()
    }
}
