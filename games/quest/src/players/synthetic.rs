//! A scripted stand-in for the paper's players, with habits at known rates. It uses no tree.

use playalike_scene::{EntityId, Point, Random, Seconds};

use crate::habits::TEMPTATIONS;
use crate::sight::{Role, Sight};
use crate::world::approach;
use crate::{Command, Habit, NAMES, Walk, World};

/// Each habit's chance at each of its decision points.
pub const PLANTED: [(Habit, f64); 7] = [
    (Habit::NotLooting, 0.25),
    (Habit::LootingOthersCorpses, 0.3),
    (Habit::AttackingEngagedMobs, 0.2),
    (Habit::FightingOffTheQuest, 0.2),
    (Habit::PassingOverTheNearest, 0.35),
    (Habit::BreakingOff, 0.12),
    (Habit::GoingBackToTheNpc, 0.25),
];
/// The chance of being slow to set off, and for how many seconds. They look at the quest log meanwhile.
const SLOW_REACTION: (f64, [f64; 2]) = (0.15, [1.5, 3.5]);
/// The chance of wandering off on the way to a task, and at most how far.
const WANDERING: (f64, f32) = (0.1, 22.0);
/// The range of the players' usual reaction times, in seconds.
const PACES: [f64; 2] = [0.3, 0.9];
const BREAKS_OFF_AFTER: [f64; 2] = [0.8, 3.0];

pub struct Synthetic {
    random: Random,
    pace: f64,
    plan: Plan,
    /// The progress at which they go back to the NPC on this journey, if they do.
    goes_back_at: Option<f64>,
}

#[derive(Clone, Copy)]
enum Plan {
    Choose,
    /// What was chosen is gone, and the nearest task will do.
    MakeDo,
    Pursue(Pursuit),
    Fight {
        mob: EntityId,
        until: Option<Seconds>,
    },
}

#[derive(Clone, Copy)]
struct Pursuit {
    target: EntityId,
    role: Option<Role>,
    sets_off: Seconds,
    reads_log: bool,
    detour: Option<Point>,
    is_selected: bool,
}

impl Synthetic {
    pub fn new(random: Random) -> Self {
        let mut player = Self { random, pace: 0.0, plan: Plan::Choose, goes_back_at: None };
        player.pace = player.between(PACES).0;
        player
    }

    fn between(&mut self, [least, most]: [f64; 2]) -> Seconds {
        Seconds(least + (most - least) * self.random.unit())
    }

    fn shows(&mut self, habit: Habit) -> bool {
        PLANTED.iter().any(|&(known, rate)| known == habit && self.random.unit() < rate)
    }

    pub(super) fn command(&mut self, sight: &Sight<'_>, world: &World) -> Command {
        let plan = self.plan;
        let (target, is_fresh) = match plan {
            Plan::Pursue(pursuit) => return self.pursue(pursuit, sight, world),
            Plan::Fight { until, .. }
                if sight.foe().is_some()
                    && until.is_none_or(|until| !until.reached_by(world.time())) =>
            {
                return Command::default();
            }
            Plan::Fight { mob, .. }
                if sight.is_my_corpse(mob) && !self.shows(Habit::NotLooting) =>
            {
                (Some(mob), false)
            }
            Plan::Fight { .. } | Plan::Choose => (self.choose(sight), true),
            Plan::MakeDo => (
                [Role::Business, Role::Task]
                    .into_iter()
                    .find_map(|role| sight.all(role).first().copied()),
                false,
            ),
        };
        let Some(target) = target else {
            self.plan = Plan::MakeDo;
            return Command::default();
        };
        let role = sight.role(target);
        // Nobody dawdles in a fight, or on the way to one that is about to end.
        let is_at_leisure = is_fresh && sight.foe().is_none() && role == Some(Role::Task);
        let reads_log = is_at_leisure && self.random.unit() < SLOW_REACTION.0;
        let wanders = is_at_leisure && self.random.unit() < WANDERING.0;
        let reaction = match (sight.foe(), reads_log) {
            (Some(_), _) => Seconds(0.0),
            (None, true) => self.between(SLOW_REACTION.1),
            (None, false) => self.between([0.5 * self.pace, 1.5 * self.pace]),
        };
        let detour = wanders
            .then(|| world.map.spot(sight.view.pose.position, WANDERING.1, &mut self.random));
        let sets_off = world.time() + reaction;
        self.plan =
            Plan::Pursue(Pursuit { target, role, sets_off, reads_log, detour, is_selected: false });
        Command { interface: reads_log.then_some((NAMES.open_log, None)), ..Command::default() }
    }

    fn choose(&mut self, sight: &Sight<'_>) -> Option<EntityId> {
        if let Some(&npc) = sight.all(Role::Business).first() {
            self.goes_back_at =
                self.shows(Habit::GoingBackToTheNpc).then(|| self.random.unit() * 0.5);
            return Some(npc);
        }
        let has_begun = matches!(self.plan, Plan::Fight { .. }) || sight.progress() > 0.0;
        if self.goes_back_at.take_if(|due| has_begun && sight.progress() >= *due).is_some() {
            return sight.nearest_npc();
        }
        for (habit, role) in TEMPTATIONS {
            if let Some(target) = sight.temptation(role).filter(|_| self.shows(habit)) {
                return Some(target);
            }
        }
        let tasks = sight.all(Role::Task);
        let passes_over = tasks.len() > 1 && self.shows(Habit::PassingOverTheNearest);
        tasks
            .get(if passes_over { 1 + self.random.below(2.min(tasks.len() - 1)) } else { 0 })
            .copied()
    }

    fn pursue(&mut self, mut pursuit: Pursuit, sight: &Sight<'_>, world: &World) -> Command {
        let (target, now) = (pursuit.target, world.time());
        pursuit.detour.take_if(|spot| sight.view.pose.position.distance(*spot) < 0.1);
        let next =
            approach(target, sight.view.pose, world).filter(|_| sight.role(target) == pursuit.role);
        let command = match (next, pursuit.detour) {
            _ if !pursuit.sets_off.reached_by(now) => Command::default(),
            _ if std::mem::take(&mut pursuit.reads_log) => {
                Command { interface: Some((NAMES.close_log, None)), ..Command::default() }
            }
            (_, Some(spot)) => Command { walk: Walk::To(spot), ..Command::default() },
            (Some(command), None) => {
                let is_new = !std::mem::replace(&mut pursuit.is_selected, true);
                Command { interface: is_new.then_some((NAMES.select, Some(target))), ..command }
            }
            (None, None) => {
                self.plan = Plan::MakeDo;
                return Command::default();
            }
        };
        self.plan = match command.order {
            None => Plan::Pursue(pursuit),
            Some(_) if sight.kind(target) == Some(NAMES.mob) => {
                let breaks_off =
                    pursuit.role != Some(Role::Engaged) && self.shows(Habit::BreakingOff);
                let until = breaks_off.then(|| now + self.between(BREAKS_OFF_AFTER));
                Plan::Fight { mob: target, until }
            }
            Some(_) => Plan::Choose,
        };
        command
    }
}
