//! Who holds which text, summed over recordings that need not be in memory together.

use std::collections::BTreeSet;

use playalike_scene::recording::{Player, Recording};
use playalike_scene::{Attributes, EntityId, Symbol, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::labels::{is_anonymous, words};
use crate::pseudonyms::is_pseudonym;

/// A whole number this large, and not round, may be an account or a telephone.
const LEAST_ACCOUNT: f64 = 1e5;
/// Of the number in a name such as `player 12`.
pub(crate) const SEAT_DIGITS: usize = 3;

/// The part of a recording in which a value stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Attribute,
    Action,
    Control,
    Event,
}

/// A place, and the value's name there.
pub(crate) type Column = (Place, Symbol);

/// A value that could identify somebody.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Token {
    Word(Symbol),
    Number(u64),
}

impl Token {
    /// Whether it is the other, perhaps with more words after a space.
    pub fn holds(self, other: Self) -> bool {
        let (Self::Word(whole), Self::Word(part)) = (self, other) else { return self == other };
        whole == part
            || [format!("{part} "), format!(" {part}")].iter().any(|it| whole.as_str().contains(it))
    }

    pub fn of(value: Value) -> Option<Self> {
        match value {
            Value::Symbol(word) => Some(Self::Word(word)),
            Value::Number(number) if number >= LEAST_ACCOUNT && number.fract() == 0.0 => {
                Some(Self::Number(number as u64))
                    .filter(|_| number % 1000.0 != 0.0 || number > 1e15)
            }
            _ => None,
        }
    }
}

/// One entity's values in one column.
#[derive(Clone, Default)]
struct History {
    first: Option<Token>,
    times: usize,
    came_late: bool,
    was_emptied: bool,
    /// A name may be logged only at the start or only from a login on. What comes and goes is no name.
    has_changed: bool,
}

impl History {
    fn add(&mut self, token: Option<Token>, is_at_start: bool) {
        match token {
            Some(token) => {
                self.came_late |= self.first.is_none() && !is_at_start;
                let first = self.first.get_or_insert(token);
                // A name may get a mark for a while, as in `Alice (away)`.
                if first.holds(token) {
                    *first = token;
                }
                self.has_changed |= self.was_emptied || !token.holds(*first);
                self.times += 1;
            }
            None => {
                self.was_emptied = self.first.is_some();
                self.has_changed |= self.came_late;
            }
        }
    }
}

/// A player who has one value in a column for a whole match.
#[derive(Clone)]
pub(crate) struct Holder {
    pub token: Token,
    /// Unless the player is only a seat, which anybody may have taken.
    pub person: Option<String>,
    /// Whether some other players in that match have it too, and not all.
    pub shares_it: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Usage {
    pub tokens: FxHashSet<Token>,
    pub holders: Vec<Holder>,
    /// How many players had several values in one match.
    pub changers: usize,
}

#[derive(Clone, Default)]
pub struct TextUsage {
    pub(crate) names: BTreeSet<String>,
    pub(crate) columns: FxHashMap<Column, Usage>,
    /// Maps, verbs, events and the kinds of all but players.
    pub(crate) labels: FxHashSet<Symbol>,
    pub(crate) player_kinds: FxHashSet<Symbol>,
}

impl TextUsage {
    pub fn of(recording: &Recording) -> Self {
        let mut text_usage = Self::default();
        let players: FxHashMap<EntityId, &Player> =
            recording.header.players.iter().map(|player| (player.entity, player)).collect();
        let mut held: FxHashMap<(Column, EntityId), History> = FxHashMap::default();
        let mut actions: FxHashMap<EntityId, usize> = FxHashMap::default();
        let mut see = |place, owner: Option<EntityId>, values: &Attributes, is_at_start| {
            for (name, value) in values.iter() {
                let (column, token) = ((place, name), Token::of(value));
                if let Some(token) = token {
                    text_usage.columns.entry(column).or_default().tokens.insert(token);
                }
                if let Some(owner) = owner.filter(|_| token.is_some() || value == Value::Nothing) {
                    held.entry((column, owner)).or_default().add(token, is_at_start);
                }
            }
        };
        let mut kinds: FxHashMap<EntityId, Symbol> = FxHashMap::default();
        text_usage.labels.insert(recording.header.map);
        for tick in &recording.ticks {
            for change in &tick.set {
                if !change.attributes.is_empty() {
                    let values = change.attributes.iter().collect();
                    see(Place::Attribute, Some(change.id), &values, change.kind.is_some());
                }
                kinds.extend(change.kind.map(|kind| (change.id, kind)));
                text_usage.labels.extend(change.kind.filter(|_| !players.contains_key(&change.id)));
                text_usage
                    .player_kinds
                    .extend(change.kind.filter(|_| players.contains_key(&change.id)));
            }
            for action in &tick.actions {
                see(Place::Action, Some(action.actor), &action.args, true);
                text_usage.labels.insert(action.verb);
                *actions.entry(action.actor).or_default() += 1;
            }
            tick.controls
                .iter()
                .for_each(|keys| see(Place::Control, Some(keys.actor), &keys.values, true));
            for event in &tick.events {
                see(Place::Event, event.actor, &event.args, true);
                text_usage.labels.insert(event.name);
            }
        }
        // Others of a player's kind are people too, though the recording does not follow them.
        let is_person =
            |id| kinds.get(&id).is_some_and(|kind| text_usage.player_kinds.contains(kind));
        held.retain(|&(_, owner), history| history.first.is_some() && is_person(owner));
        let lasting = |(key @ ((place, _), owner), history): ((Column, EntityId), History)| {
            // An argument of only some actions is about those.
            let is_partial = place == Place::Action && history.times < actions[&owner];
            (key, history.first.filter(|_| !history.has_changed && !is_partial))
        };
        text_usage.add_players(&players, held.into_iter().map(lasting).collect());
        text_usage
    }

    /// `held` has None for a value that did not last.
    fn add_players(
        &mut self,
        players: &FxHashMap<EntityId, &Player>,
        held: FxHashMap<(Column, EntityId), Option<Token>>,
    ) {
        let labels = self.labels.iter().chain(&self.player_kinds);
        let of_game: FxHashSet<String> =
            labels.flat_map(|label| words(label.as_str())).map(str::to_lowercase).collect();
        let is_seat = |name: &str| {
            // A seat's name may start with its match's.
            let seat = name.rsplit_once(", ").map_or(name, |(_, seat)| seat);
            is_anonymous(seat, SEAT_DIGITS, |word| of_game.contains(word))
        };
        let mut counts: FxHashMap<(Column, Token), usize> = FxHashMap::default();
        for (&(column, _), token) in &held {
            token.iter().for_each(|&token| *counts.entry((column, token)).or_default() += 1);
        }
        let mut holders: FxHashMap<Column, usize> = FxHashMap::default();
        held.keys().for_each(|&(column, _)| *holders.entry(column).or_default() += 1);
        for ((column, entity), token) in held {
            let name = players.get(&entity).map(|player| &player.name);
            let usage = self.columns.entry(column).or_default();
            usage.changers += usize::from(token.is_none());
            usage.holders.extend(token.map(|token| {
                // What stands on every row of a match may be the name of whoever logged it.
                let (count, all) = (counts[&(column, token)], holders[&column]);
                let is_own = |name: &&String| !is_seat(name) && (count < all || all == 1);
                let shares_it = 1 < count && count < all;
                Holder { token, person: name.filter(is_own).cloned(), shares_it }
            }));
        }
        let names = players.values().map(|player| &player.name);
        self.names.extend(names.filter(|name| !is_seat(name) && !is_pseudonym(name)).cloned());
    }

    /// A name or an account that the recordings no longer show as a player's.
    pub fn add_name(&mut self, name: String) {
        self.names.insert(name);
    }

    /// For players whose names may be new in each match, and so do not show that two are different people.
    pub fn doubt_people(&mut self, is_in_doubt: impl Fn(&str) -> bool) {
        for holder in self.columns.values_mut().flat_map(|usage| &mut usage.holders) {
            holder.person.take_if(|person| is_in_doubt(person));
        }
    }

    pub fn extend(&mut self, other: Self) {
        self.names.extend(other.names);
        self.labels.extend(other.labels);
        self.player_kinds.extend(other.player_kinds);
        for (column, usage) in other.columns {
            let own = self.columns.entry(column).or_default();
            own.tokens.extend(usage.tokens);
            own.holders.extend(usage.holders);
            own.changers += usage.changers;
        }
    }
}
