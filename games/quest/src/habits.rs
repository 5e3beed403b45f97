//! Counts the habits of choice in any play, from the scene and the actions alone. It knows nothing
//! of trees, and so judges synthetic players and agents alike.

use std::collections::BTreeMap;

use playalike_game::{HabitCount, Habits};
use playalike_scene::recording::{Event, Playback, Recording, Tick};
use playalike_scene::{EntityId, Level, Scene, View};
use serde::Serialize;

use crate::NAMES;
use crate::sight::{Role, Sight};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Habit {
    NotLooting,
    LootingOthersCorpses,
    AttackingEngagedMobs,
    FightingOffTheQuest,
    PassingOverTheNearest,
    BreakingOff,
    GoingBackToTheNpc,
}

/// What can take a player off their task, in the order in which each has its chance.
pub const TEMPTATIONS: [(Habit, Role); 3] = [
    (Habit::LootingOthersCorpses, Role::OthersCorpse),
    (Habit::AttackingEngagedMobs, Role::Engaged),
    (Habit::FightingOffTheQuest, Role::OffQuest),
];

/// In the order of [`Habit`], each with its key and its description.
const WORDS: [(&str, &str); 7] = [
    ("not_looting", "Not looting a kill"),
    ("looting_others_corpses", "Looting another's corpse"),
    ("attacking_engaged_mobs", "Attacking an engaged mob"),
    ("fighting_off_the_quest", "Fighting off the quest"),
    ("passing_over_the_nearest", "Passing over the nearest"),
    ("breaking_off", "Breaking off a fight"),
    ("going_back_to_the_npc", "Going back to the NPC"),
];

#[derive(Clone, Debug, Default)]
pub struct Tally {
    journeys: usize,
    counts: [HabitCount; WORDS.len()],
    players: BTreeMap<EntityId, Watch>,
}

/// One player, since their last action.
#[derive(Clone, Debug, Default)]
struct Watch {
    /// The mob that they attacked, and whether they were the one to engage it.
    fight: Option<(EntityId, bool)>,
    /// As of the first moment at which they were free.
    offer: Option<Offer>,
    is_on_journey: bool,
    has_worked: bool,
    /// The talks with an NPC on this journey that came to nothing.
    idle_talks: usize,
}

#[derive(Clone, Debug)]
struct Offer {
    own_kill: Option<EntityId>,
    has_business: bool,
    temptations: [bool; TEMPTATIONS.len()],
    /// If there is another.
    nearest_task: Option<EntityId>,
}

impl Tally {
    /// Of recordings that each hold one journey.
    pub fn of_journeys(journeys: &[Recording], level: &Level) -> Self {
        let mut tally = Self::default();
        for recording in journeys {
            let mut playback = Playback::new(&recording.ticks);
            let players = || recording.header.players.iter().map(|player| player.entity);
            tally.players = players()
                .map(|id| (id, Watch { is_on_journey: true, ..Watch::default() }))
                .collect();
            for (index, tick) in recording.ticks.iter().enumerate() {
                tally.observe(players(), level, playback.settle(index), tick);
            }
        }
        tally
    }

    /// In the order of [`Habit`].
    pub fn habits(&self) -> Habits {
        let counts =
            WORDS.into_iter().zip(self.counts).map(|((key, words), count)| (key, words, count));
        Habits { episodes: ("journey", self.journeys), counts: counts.collect() }
    }

    /// Takes in one tick: the scene, and what was done in it.
    pub fn observe(
        &mut self,
        players: impl Iterator<Item = EntityId>,
        level: &Level,
        scene: &Scene,
        Tick { actions, events, .. }: &Tick,
    ) {
        for player in players {
            let Some(sight) = View::of(player, level, scene).and_then(Sight::new) else { continue };
            let mut watch = self.players.remove(&player).unwrap_or_default();
            let action = actions.iter().find(|action| action.actor == player);
            if watch.offer.is_none() && (sight.foe().is_none() || action.is_some()) {
                watch.offer = Some(self.on_becoming_free(&sight, watch.fight.take()));
            }
            if let Some((action, target)) = action.and_then(|action| Some((action, action.target?)))
            {
                let ends_journey = |event: &Event| {
                    event.actor == Some(player) && NAMES.journey_ends().contains(&event.name)
                };
                if let Some(offer) = watch.offer.take() {
                    self.on_choice(&sight, &offer, target);
                }
                let is_first = sight.role(target) != Some(Role::Engaged);
                watch.fight = (action.verb == NAMES.attack).then_some((target, is_first));
                if events.iter().any(ends_journey) {
                    self.on_journey_end(&mut watch);
                } else if action.verb == NAMES.interact {
                    watch.idle_talks += 1;
                } else {
                    watch.has_worked = true;
                }
            }
            self.players.insert(player, watch);
        }
    }

    fn count(&mut self, habit: Habit, times: impl Into<usize>) {
        let count = &mut self.counts[habit as usize];
        count.chances += 1;
        count.times += times.into();
    }

    fn on_becoming_free(&mut self, sight: &Sight<'_>, fight: Option<(EntityId, bool)>) -> Offer {
        if let Some((mob, true)) = fight {
            self.count(Habit::BreakingOff, sight.kind(mob) == Some(NAMES.mob));
        }
        let tasks = sight.all(Role::Task);
        Offer {
            own_kill: fight.map(|(mob, _)| mob).filter(|&mob| sight.is_my_corpse(mob)),
            has_business: !sight.all(Role::Business).is_empty(),
            temptations: TEMPTATIONS.map(|(_, role)| sight.temptation(role).is_some()),
            nearest_task: tasks.first().copied().filter(|_| tasks.len() > 1),
        }
    }

    fn on_choice(&mut self, sight: &Sight<'_>, offer: &Offer, target: EntityId) {
        if let Some(kill) = offer.own_kill {
            self.count(Habit::NotLooting, target != kill);
        }
        if offer.own_kill == Some(target)
            || offer.has_business
            || sight.kind(target) == Some(NAMES.npc)
        {
            return;
        }
        let role = sight.role(target);
        for (&(habit, tempting), is_on_offer) in TEMPTATIONS.iter().zip(offer.temptations) {
            if is_on_offer {
                self.count(habit, role == Some(tempting));
            }
            if role == Some(tempting) {
                return;
            }
        }
        // One that somebody else got to first was not passed over.
        if let Some(nearest) =
            offer.nearest_task.filter(|&nearest| sight.role(nearest) == Some(Role::Task))
        {
            self.count(Habit::PassingOverTheNearest, target != nearest);
        }
    }

    fn on_journey_end(&mut self, watch: &mut Watch) {
        self.journeys += usize::from(watch.is_on_journey);
        if watch.is_on_journey && watch.has_worked {
            self.count(Habit::GoingBackToTheNpc, watch.idle_talks);
        }
        *watch = Watch { is_on_journey: true, ..Watch::default() };
    }
}
