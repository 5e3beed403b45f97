//! The rules that a recording's ticks keep, for whoever reads or writes them.

use rustc_hash::FxHashSet;

use super::{Header, Outcomes, PackedChange, Tick};
use crate::expr::Field;
use crate::{EntityId, Seconds, Symbol, Value};

const MAX_ENTITIES: usize = 100_000;
const MAX_PLAYERS: usize = 10_000;
/// Of kinds, and of attributes.
const MAX_NAMES: usize = 1024;
/// Of a recording in memory. That is over four hours at 60 Hz in which 200 entities move on every tick.
pub const MAX_MEGABYTES: usize = 4000;
const MAX_WORD_MEGABYTES: usize = 128;
pub const MAX_DURATION: Seconds = Seconds(24.0 * 3600.0);

impl Header {
    pub fn check(&self) -> Result<(), String> {
        if self.players.len() > MAX_PLAYERS {
            return Err(format!("`players` is over the limit of {MAX_PLAYERS}"));
        }
        let is_wrong = |value: f32| !(value.is_finite() && value > 0.0);
        match [("speed", self.speed), ("reach", self.reach)]
            .iter()
            .find(|(_, value)| value.is_some_and(is_wrong))
        {
            Some((key, _)) => Err(format!("`{key}` must be above zero")),
            None => Ok(()),
        }
    }
}

impl Tick {
    /// A growing list of ticks has room for up to twice as many.
    pub(super) fn weight_while_read(&self) -> usize {
        self.weight() + size_of::<Self>()
    }
}

/// Which entities exist, to catch a reference to one that does not.
#[derive(Debug, Default)]
pub struct TickValidator {
    now: FxHashSet<EntityId>,
    ever: FxHashSet<EntityId>,
    kinds: FxHashSet<Symbol>,
    attributes: FxHashSet<Symbol>,
    weight: usize,
    words: usize,
    /// Of the first tick and the latest.
    times: Option<(Seconds, Seconds)>,
}

impl TickValidator {
    /// Takes in the next tick. One whose time or values are at fault changes nothing.
    pub fn admit(&mut self, tick: &Tick) -> Result<(), String> {
        self.check_time(tick)?;
        tick.set.iter().try_for_each(|change| self.check_values(change))?;
        self.add_weight(tick.weight_while_read())?;
        self.times = Some((self.times.map_or(tick.time, |(first, _)| first), tick.time));
        if let Some(id) = tick.remove.iter().find(|id| !self.now.remove(id)) {
            return Err(format!("entity {id} is removed, but is not in the scene"));
        }
        for PackedChange { id, kind, position, .. } in &tick.set {
            if self.now.insert(id) {
                self.ever.insert(id);
                if kind.is_none() || position.is_none() {
                    return Err(format!("entity {id} is new here, so it needs `kind` and `pos`"));
                }
            }
        }
        if self.now.len() > MAX_ENTITIES {
            return Err(format!("the scene is over the limit of {MAX_ENTITIES} entities"));
        }
        tick.outcomes.iter().try_for_each(|outcomes| self.check_outcomes(outcomes))?;
        let actors = tick.actions.iter().map(|action| ("actor", action.actor));
        let targets = tick.actions.iter().filter_map(|action| Some(("target", action.target?)));
        let controlled = tick.controls.iter().map(|controls| ("actor", controls.actor));
        match actors.chain(targets).chain(controlled).find(|(_, id)| !self.now.contains(id)) {
            Some((key, id)) => Err(format!(
                "the `{key}` is entity {id}, which is not in the scene; \
                 a tick's `set` and `remove` come before its actions"
            )),
            None => Ok(()),
        }
    }

    /// Their actor may have left the scene, as one who died has.
    pub fn check_outcomes(&self, Outcomes { actor, values }: &Outcomes) -> Result<(), String> {
        if !self.has_met(*actor) {
            return Err(format!("entity {actor} has outcomes, but was never in the scene"));
        }
        for (name, value) in values.iter() {
            if value != Value::Nothing && !value.number().is_some_and(f64::is_finite) {
                return Err(format!("the outcome `{name}` is {value}, and no number or Boolean"));
            }
        }
        Ok(())
    }

    /// For words that are new to the process, which take long to read and are never freed.
    pub(super) fn add_words(&mut self, bytes: usize) -> Result<(), String> {
        self.words += bytes;
        if self.words > MAX_WORD_MEGABYTES << 20 {
            return Err(format!(
                "the recording is over the limit of {MAX_WORD_MEGABYTES} MB of different words; \
                 leave out free text"
            ));
        }
        self.add_weight(bytes)
    }

    fn add_weight(&mut self, bytes: usize) -> Result<(), String> {
        if self.weight.saturating_add(bytes) > MAX_MEGABYTES << 20 {
            return Err(format!(
                "the recording is over the limit of {MAX_MEGABYTES} MB in memory; \
                 keep the lines before this one, and record shorter matches or fewer ticks a second"
            ));
        }
        self.weight += bytes;
        Ok(())
    }

    /// Whether it has taken in no tick.
    pub fn is_empty(&self) -> bool {
        self.times.is_none()
    }

    pub(super) fn has_met(&self, entity: EntityId) -> bool {
        self.ever.contains(&entity)
    }

    /// After the last tick.
    pub fn check_players(&self, header: &Header) -> Result<(), String> {
        match header.players.iter().find(|player| !self.has_met(player.entity)) {
            Some(absent) => {
                Err(format!("`{}` plays entity {}, which no tick sets", absent.name, absent.entity))
            }
            None => Ok(()),
        }
    }

    fn check_time(&self, tick: &Tick) -> Result<(), String> {
        let time = tick.time;
        if !time.0.is_finite() {
            return Err(format!("`t` is {}", time.0));
        }
        if let Some((_, last)) = self.times.filter(|&(_, last)| time <= last) {
            return Err(format!("`t` must rise, but {} follows {}", time.0, last.0));
        }
        if self.times.is_some_and(|(first, _)| time - first > MAX_DURATION) {
            return Err("the recording is over the limit of 24 hours; `t` is in seconds".into());
        }
        match tick.actions.iter().find(|action| action.end.is_some_and(|end| end < time)) {
            Some(action) => {
                Err(format!("`{}` ends before it starts; `end` is a time like `t`", action.verb))
            }
            None => Ok(()),
        }
    }

    fn check_values(&mut self, change: PackedChange<'_>) -> Result<(), String> {
        let PackedChange { id, kind, position, facing, attributes } = change;
        if let Some(kind) = kind.filter(|kind| !self.kinds.contains(kind)) {
            if self.kinds.len() == MAX_NAMES {
                return Err(format!("`{kind}` is over the limit of {MAX_NAMES} kinds"));
            }
            self.kinds.insert(kind);
        }
        if facing.is_some_and(|facing| !facing.0.is_finite()) {
            return Err(format!("the `facing` of entity {id} is too large"));
        }
        let points = attributes.iter().filter_map(|(_, value)| value.point());
        if !position.iter().copied().chain(points).all(|point| point.is_finite()) {
            return Err(format!("a coordinate of entity {id} is not finite"));
        }
        for (name, _) in attributes.iter() {
            if self.attributes.contains(&name) {
                continue;
            }
            if Field::is_built_in(name) {
                return Err(format!(
                    "every entity has `{name}` already; give the attribute another name"
                ));
            }
            if self.attributes.len() == MAX_NAMES {
                return Err(format!(
                    "`{name}` is over the limit of {MAX_NAMES} names of attributes"
                ));
            }
            self.attributes.insert(name);
        }
        Ok(())
    }
}
