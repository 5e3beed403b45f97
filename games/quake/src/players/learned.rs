//! A learned model at the controls, with the routines that its contexts may call for.

use std::sync::{Arc, LazyLock};

use playalike_agent::{Agent, Level, Model, Outcome, Seconds, Symbol, Terrain, Value};
use playalike_scene::Random;

use super::skills::{Skills, follow, look_at};
use super::synthetic::Fighter;
use super::{Controller, NavGraphCache, Perception, Style};
use crate::map::Map;
use crate::navigation::Course;
use crate::senses::{SELF, Spot};
use crate::{Habits, Item, Keys, Teacher};

pub const ROUTINES: [&str; 8] =
    ["get_item", "wander", "get_unstuck", "step_back", "size_up", "retreat", "run_away", "fight"];

/// What routines read: whether to approach, and where to retreat to.
static DECISIONS: LazyLock<[Symbol; 2]> = LazyLock::new(|| ["approach", "refuge"].map(Symbol::new));

pub struct LearnedPlayer {
    model: Model,
    habits: Habits,
    nav_graphs: Arc<NavGraphCache>,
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
    /// `nav_graphs` know the teacher's trails. It keeps the persona that its seed draws through all its lives.
    pub fn new(
        model: &Model,
        teacher: Option<&Teacher>,
        nav_graphs: Arc<NavGraphCache>,
        seed: u64,
    ) -> Self {
        let agent = model.agent(SELF, seed);
        let Style { fastest_turn, .. } = Style::OPPONENT;
        let untaught = || Habits { fastest_turn, fastest_look: fastest_turn, ..Habits::default() };
        let habits = teacher
            .map(|it| agent.player().and_then(|name| it.players.get(name)).unwrap_or(&it.habits));
        let mut dials = model.dials();
        dials.like = agent.player().map(String::from);
        Self {
            model: model.tuned(dials).unwrap_or_else(|_| model.clone()),
            habits: habits.cloned().unwrap_or_else(untaught),
            nav_graphs,
            uses_scripts: true,
            random: Random(seed),
            agent,
            level: Level::new("".into(), Terrain::Open, 0.0),
            skills: None,
            fighter: Fighter::new(Style::OPPONENT),
            routine: None,
            outcome: Outcome::Done,
        }
    }

    /// The person whom it plays like, if the model tells its players apart.
    pub fn persona(&self) -> Option<&str> {
        self.agent.player()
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
        look_at(&mut keys, body, gaze, self.habits.fastest_turn);
        (keys, course)
    }

    /// None if the routine has finished, or has found nothing to do.
    fn run(&mut self, routine: &str, perception: Perception<'_>) -> Option<Course> {
        let (skills, [approach, refuge]) =
            (self.skills.as_mut()?, DECISIONS.map(|name| self.agent.value(name)));
        let is = |value: Value, word: &str| matches!(value, Value::Symbol(symbol) if symbol.as_str() == word);
        let wanted = |spot: &Spot| self.habits.worth(spot, perception.body, &self.agent);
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

impl Controller for LearnedPlayer {
    fn enter(&mut self, name: &str, map: &Map) {
        self.level.map = name.into();
        let mut skills = Skills::new(self.nav_graphs.graph(name, map), self.random.fork(0));
        skills.seeks_overhealth = !self.habits.items.is_empty();
        self.skills = Some(skills);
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
            keys.turn = keys.turn.clamp(-self.habits.fastest_turn, self.habits.fastest_turn);
            keys.look = keys.look.clamp(-self.habits.fastest_look, self.habits.fastest_look);
        };
        overrule(&mut keys);
        if let Some(course) = course {
            follow(&mut keys, body, course);
            overrule(&mut keys);
        }
        if self.uses_scripts {
            // A recording has the blaster in hand while a better weapon is being raised, and people carry
            // grenades to move quietly. Neither is a choice for a fight.
            keys.weapon = keys
                .weapon
                .filter(|&it| self.habits.liking(it) > 0.0 && body.can_use(it))
                .or(self.habits.favorite(body));
            self.habits.hold_fire(&mut keys, perception);
            if course.is_none() {
                self.habits.keep_range(&mut keys, perception);
            }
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
