//! Gives the players their names: pseudonyms, unless the user keeps the real ones.

use std::collections::BTreeSet;

use playalike_privacy::{
    PersonalText, Pseudonyms, Removed, TextUsage, has_address, is_anonymous, words,
};
use playalike_scene::recording::{Player, Recording, Source};
use playalike_scene::{Attributes, EntityId, Problem, Symbol, Value};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::Findings;
use super::ids::Ids;
use super::log::Log;
use super::names::plain_name;
use crate::mapping::Mapping;

/// A larger number than has so many digits is an account, and no seat.
const ID_DIGITS: usize = 6;
const NAME_DIGITS: usize = 3;
/// A shorter run of hexadecimal digits may be a nickname.
const SHORTEST_HASH: usize = 12;
/// A date has so many.
const MATCH_DIGITS: usize = 8;

pub struct Anonymizer<'a> {
    ids: &'a Ids,
    /// None to keep names.
    pseudonyms: Option<&'a Pseudonyms>,
    /// Whether even a small id is the same person's in every match.
    ids_are_accounts: bool,
    /// The words of the maps, and of the kinds.
    game_words: FxHashSet<String>,
    /// All that the tables call people.
    pub text_usage: TextUsage,
    personal_ids: BTreeSet<EntityId>,
    /// The pseudonyms of players who have only an id, which may be the engine's handle for one match.
    handles: BTreeSet<String>,
}

impl<'a> Anonymizer<'a> {
    pub fn new(ids: &'a Ids, pseudonyms: Option<&'a Pseudonyms>, ids_are_accounts: bool) -> Self {
        let (game_words, text_usage, personal_ids, handles) = Default::default();
        Self { ids, pseudonyms, ids_are_accounts, game_words, text_usage, personal_ids, handles }
    }

    pub fn meet_game(&mut self, logs: &[Log]) {
        let labels = logs
            .iter()
            .flat_map(|log| log.tracks.keys().map(|&id| log.kind(id)).chain([log.map, log.game]));
        let labels = FxHashSet::from_iter(labels.flatten());
        self.game_words
            .extend(labels.iter().flat_map(|label| words(label.as_str())).map(str::to_lowercase));
    }

    fn is_anonymous(&self, text: &str, most_digits: usize) -> bool {
        is_anonymous(text, most_digits, |word| self.game_words.contains(word))
    }

    /// `pair 3, cook 0` names nobody. Without a number, a word of the game may be a nickname.
    fn is_numbered(&self, name: &str) -> bool {
        self.is_anonymous(name, NAME_DIGITS) && name.contains(char::is_numeric)
    }

    /// A match is often named for its player. A UUID or a hash says nothing.
    pub fn of_match(&self, log: &Log) -> Result<String, Problem> {
        let name = if log.name.is_empty() { "match" } else { &log.name };
        let is_hash = name.len() >= SHORTEST_HASH
            && name.contains(char::is_alphabetic)
            && name.contains(char::is_numeric)
            && name.chars().all(|letter| letter.is_ascii_hexdigit() || letter == '-');
        let is_somebody = |identity: &super::log::Identity| {
            [&identity.name, &identity.account].into_iter().flatten().any(|it| it == name)
        };
        let is_plain = (is_hash || self.is_anonymous(name, MATCH_DIGITS))
            && !log.identities.values().any(is_somebody);
        self.pseudonyms.filter(|_| !is_plain).map_or(Ok(name.into()), |key| key.of("match", name))
    }

    /// None for a small number or a word such as `hero_1`, which is a seat that other people take in other matches.
    fn own_id(&self, entity: EntityId) -> Option<&'a str> {
        let id = self.ids.text(entity);
        let is_seat = self.is_anonymous(id, ID_DIGITS) && id.contains(char::is_numeric)
            || is_anonymous(id, 0, |_| false);
        Some(id).filter(|_| self.ids_are_accounts || !is_seat)
    }

    /// Notes what the players are called, and the others of their kinds, who may only be looking on.
    pub fn meet_people(&mut self, log: &Log) {
        let kinds = BTreeSet::from_iter(log.players.iter().map(|&id| log.kind(id)));
        let is_person = |id: &&EntityId| {
            kinds.contains(&log.kind(**id))
                || log.identities.get(id).is_some_and(|identity| identity.is_listed)
        };
        for &entity in log.tracks.keys().chain(log.identities.keys()).filter(is_person) {
            let (own_id, identity) =
                (self.own_id(entity), log.identities.get(&entity).unwrap_or(&log.usual_identity));
            self.personal_ids.extend(own_id.map(|_| entity));
            for text in [identity.name.as_deref(), identity.account.as_deref(), own_id]
                .into_iter()
                .flatten()
            {
                if !self.is_numbered(text) && !is_anonymous(text, 0, |_| false) {
                    self.text_usage.add_name(text.into());
                }
            }
        }
    }

    pub fn player(
        &mut self,
        log: &Log,
        entity: EntityId,
        match_name: &str,
    ) -> Result<Player, Problem> {
        let (identity, id) = (&log.identities[&entity], self.ids.text(entity));
        let own_id = self.own_id(entity);
        let is_object = |name: &&str| !identity.is_listed && self.is_anonymous(name, NAME_DIGITS);
        let name = identity.name.as_deref().filter(|name| !is_object(name));
        let first = log.tracks[&entity].start().values.iter();
        let mut words = first.filter_map(|(_, value)| Some(value.symbol()?.as_str()));
        let mail = words.find(|word| word.contains('@') && has_address(word));
        let (account, group) = (identity.account.as_deref(), identity.group.as_deref());
        let by_seat = || format!("{match_name}, player {id}");
        let source = identity.source.unwrap_or(Source::Person);
        let Some(pseudonyms) = self.pseudonyms else {
            let name = name.or(account).or(own_id).map_or_else(by_seat, String::from);
            return Ok(Player { entity, name, group: group.map(String::from), source });
        };
        // A long number is an account. Another id may be only the engine's handle for this match.
        let numbered = own_id.filter(|id| {
            self.ids_are_accounts || id.parse::<u64>().is_ok_and(|it| it > u32::MAX.into())
        });
        let person = account.or(numbered).or(name).or(mail);
        let name = match person.or(own_id) {
            Some(person) if Some(person) == name && self.is_numbered(person) => person.into(),
            Some(person) => pseudonyms.of("player", person)?,
            None => by_seat(),
        };
        self.handles.extend(person.is_none().then(|| name.clone()));
        let group = group.map(|group| match self.is_numbered(group) {
            true => Ok(group.into()),
            false => pseudonyms.of("group", group),
        });
        Ok(Player { entity, name, group: group.transpose()?, source })
    }

    /// None if names are kept.
    pub fn finish(mut self, mapping: &Mapping) -> Result<Option<Redaction<'a>>, Problem> {
        let Some(pseudonyms) = self.pseudonyms else { return Ok(None) };
        self.text_usage.doubt_people(|name| self.handles.contains(name));
        let wanted =
            Vec::from_iter(mapping.not_personal.iter().flatten().map(|name| plain_name(name)));
        let is_wanted = |name: Symbol| wanted.contains(&plain_name(name.as_str()));
        let text = PersonalText::new(&self.text_usage, is_wanted, pseudonyms)?;
        // The usual number of a text id is a hash that anybody can work out from a guess.
        self.personal_ids
            .extend(self.ids.all().filter(|(_, id)| text.is_in(id)).map(|(entity, _)| entity));
        let (mut numbers, mut taken) =
            (FxHashMap::default(), FxHashSet::from_iter(self.ids.all().map(|it| it.0)));
        for &entity in &self.personal_ids {
            let first = pseudonyms.number(&format!("entity {}", self.ids.text(entity)))? as u32;
            let free =
                (0..).map(|step| EntityId(first.wrapping_add(step))).find(|&id| taken.insert(id));
            numbers.extend(free.map(|free| (entity, free)));
        }
        Ok(Some(Redaction { pseudonyms, text, numbers, removed: Removed::new() }))
    }
}

/// Takes all else that identifies a player out of the recordings.
pub struct Redaction<'a> {
    pseudonyms: &'a Pseudonyms,
    text: PersonalText,
    numbers: FxHashMap<EntityId, EntityId>,
    removed: Removed,
}

impl Redaction<'_> {
    pub fn apply(&mut self, recordings: &mut [Recording]) -> Result<(), Problem> {
        let Self { pseudonyms, text, numbers, removed } = self;
        for recording in recordings {
            text.remove_from(recording, removed);
            renumber(recording, numbers);
            if text.is_in(&recording.name) {
                let old = std::mem::take(&mut recording.name);
                recording.name = pseudonyms.of("match", &old)?;
                for player in &mut recording.header.players {
                    if let Some((_, seat)) =
                        player.name.rsplit_once(", ").filter(|(start, _)| old.starts_with(start))
                    {
                        player.name = format!("{}, {seat}", recording.name);
                    }
                }
            }
        }
        Ok(())
    }

    pub fn report(self, findings: &mut Findings) {
        for (name, count) in self.removed {
            let what =
                format!("values of `{name}` that identify a player (unless not_personal={name})");
            findings.leave_out(count, what);
        }
    }
}

fn renumber(recording: &mut Recording, numbers: &FxHashMap<EntityId, EntityId>) {
    let new = |id: &mut EntityId| *id = numbers.get(id).copied().unwrap_or(*id);
    let within = |values: &mut Attributes| {
        for (name, value) in Vec::from_iter(
            values.iter().filter_map(|(name, it)| Some((name, *numbers.get(&it.entity()?)?))),
        ) {
            values.set(name, Value::Entity(value));
        }
    };
    recording.header.players.iter_mut().for_each(|player| new(&mut player.entity));
    recording.ticks.par_iter_mut().with_min_len(1000).filter(|_| !numbers.is_empty()).for_each(
        |tick| {
            tick.remove.iter_mut().for_each(new);
            tick.outcomes.iter_mut().for_each(|outcomes| new(&mut outcomes.actor));
            tick.set.edit(|change| {
                new(&mut change.id);
                within(&mut change.attributes);
            });
            for action in &mut tick.actions {
                [&mut action.actor].into_iter().chain(&mut action.target).for_each(new);
                within(&mut action.args);
            }
            for controls in &mut tick.controls {
                new(&mut controls.actor);
                within(&mut controls.values);
            }
            for event in &mut tick.events {
                event.actor.iter_mut().for_each(new);
                within(&mut event.args);
            }
        },
    );
}
