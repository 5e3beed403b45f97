//! A learned model at the controls, with the routines that its contexts may call for.

use std::sync::{Arc, LazyLock};

use playalike::{Agent, Level, Model, Outcome, Seconds, Symbol, Terrain, Value};
use playalike_scene::Random;

use super::skills::{Skills, follow, look_at};
use super::synthetic::Fighter;
use super::{Charts, Mind, Moment, Style};
use crate::map::Map;
use crate::navigation::Course;
use crate::senses::{SELF, Spot};
use crate::{Item, Keys};

pub const ROUTINES: [&str; 8] =
    ["get_item", "wander", "get_unstuck", "step_back", "size_up", "retreat", "run_away", "fight"];

/// What routines read: the item that is wanted, whether to approach, and where to retreat to.
static DECISIONS: LazyLock<[Symbol; 3]> =
    LazyLock::new(|| ["want", "approach", "refuge"].map(Symbol::new));

/// An item that is not the wanted one is fetched only if its route is ten times as short.
const IN_PASSING: f32 = 0.1;

pub struct Double {
    model: Model,
    charts: Arc<Charts>,
    /// Degrees a second: the teacher's own limit.
    fastest_turn: f32,
    uses_scripts: bool,
    random: Random,
    agent: Agent,
    level: Level,
    skills: Option<Skills>,
    fighter: Fighter,
    routine: Option<Symbol>,
    outcome: Outcome,
}

impl Double {
    pub fn new(model: &Model, charts: Arc<Charts>, fastest_turn: f32, seed: u64) -> Self {
        Self {
            model: model.clone(),
            charts,
            fastest_turn,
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

    /// None if the routine has finished, or has found nothing to do.
    fn run(&mut self, routine: &str, moment: Moment<'_>) -> Option<Course> {
        let (skills, [want, approach, refuge]) =
            (self.skills.as_mut()?, DECISIONS.map(|name| self.agent.value(name)));
        let is = |value: Value, word: &str| matches!(value, Value::Symbol(symbol) if symbol.as_str() == word);
        let wanted = |spot: &Spot| match spot.item {
            Item::Ammo(ammo) if moment.body.weapon.facts().ammo != Some(ammo) => IN_PASSING,
            item if is(want, item.word()) || is(want, item.kind()) => 1.0,
            _ => IN_PASSING,
        };
        let threat = moment.senses.target().map(|enemy| enemy.position);
        let is_safe = |spot: &Spot| {
            threat.is_none_or(|threat| {
                spot.position.distance(threat) > spot.position.distance(moment.body.position)
            })
        };
        match routine {
            "size_up" if approach.is_true() => skills.hunt(moment),
            "get_item" | "size_up" => skills.fetch(moment, wanted),
            "wander" => skills.wander(moment),
            "get_unstuck" => Some(skills.get_unstuck(moment)),
            "step_back" => Some(skills.step_back(moment)),
            "retreat" if is(refuge, "fight") => skills.hunt(moment),
            "retreat" if is(refuge, "health") => {
                skills.fetch(moment, |spot| f32::from(spot.item == Item::Health && is_safe(spot)))
            }
            "retreat" => skills.hide(moment),
            "run_away" => skills.fetch(moment, |spot| wanted(spot) * f32::from(is_safe(spot))),
            _ => None,
        }
    }
}

impl Mind for Double {
    fn enter(&mut self, name: &str, map: &Map) {
        self.level.map = name.into();
        self.skills = Some(Skills::new(self.charts.graph(name, map), self.random.fork(0)));
    }

    fn respawn(&mut self) {
        (self.agent, self.routine) = (self.model.agent(SELF, self.random.next_word()), None);
    }

    fn think(&mut self, moment @ Moment { senses, body, scene }: Moment<'_>) -> Keys {
        let intent =
            self.agent.tick(&self.level, scene, Seconds(senses.elapsed.into()), self.outcome);
        let routine = intent.routine.filter(|_| self.uses_scripts);
        if std::mem::replace(&mut self.routine, routine) != routine {
            self.skills.iter_mut().for_each(Skills::drop_errand);
        }
        let mut course = routine.and_then(|routine| self.run(routine.as_str(), moment));
        self.outcome = if course.is_some() { Outcome::Running } else { Outcome::Done };
        let mut keys = Keys::default();
        let enemy = self
            .fighter
            .notice(senses.target())
            .filter(|_| routine.is_some_and(|name| name.as_str() == "fight"));
        if let Some(skills) = self.skills.as_mut().filter(|_| routine.is_some()) {
            if let Some(enemy) = enemy {
                keys.weapon = self.fighter.best_weapon(body);
                self.fighter.aim(&mut keys, body, &enemy, &mut skills.random);
                self.fighter.footwork(&mut keys, body, &enemy, &mut skills.random);
            } else {
                // It keeps moving until the next decision.
                course = course.or_else(|| skills.wander(moment));
                let noise = senses
                    .enemies
                    .noise
                    .filter(|_| routine.is_some_and(|name| name.as_str() == "fight"));
                let gaze = noise.map(|noise| noise.position).or(course.map(|course| course.gaze));
                look_at(&mut keys, body, gaze.unwrap_or(body.position), self.fastest_turn);
            }
        }
        // The script's feet allow for where the networks turn, and yield to any key that they work.
        let overrule = |keys: &mut Keys| {
            self.agent.controls().for_each(|(control, value)| keys.set(control, value));
            [keys.turn, keys.look] = [keys.turn, keys.look]
                .map(|rate| rate.clamp(-self.fastest_turn, self.fastest_turn));
        };
        overrule(&mut keys);
        if let Some(course) = course {
            follow(&mut keys, body, course);
            overrule(&mut keys);
        }
        let pressed = Keys { weapon: Some(body.weapon), ..keys };
        pressed
            .values()
            .into_iter()
            .for_each(|(control, value)| self.agent.pressed(control, value));
        keys
    }

    fn context(&self) -> Option<Symbol> {
        self.agent.context()
    }
}
