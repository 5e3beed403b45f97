//! Deciding which text only identifies a player, and taking it out of recordings.

use std::collections::BTreeMap;

use playalike_scene::recording::Recording;
use playalike_scene::{Attributes, Problem, Symbol, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::headings;
use crate::labels::{has_address, is_anonymous, words};
use crate::pseudonyms::Pseudonyms;
use crate::text_usage::{Column, Place, TextUsage, Token, Usage};

/// A column that is named for the game, but has more values than this, must show that players share them.
const MOST_VALUES_OF_THE_GAME: usize = 12;
const LEAST_TELEPHONE: u64 = 100_000_000;
/// A shorter name may well be a word of the game too, so its case must match.
const SHORTEST_DISTINCT_NAME: usize = 6;
const MOST_WORDS_IN_A_NAME: usize = 6;
/// No count in a game is larger, and a number cannot even hold all of such an id's digits.
const LARGEST_QUANTITY: u64 = 1 << 53;

/// How many values were taken out, by their name.
pub type Removed = BTreeMap<Symbol, usize>;

#[derive(Clone, Default)]
pub struct PersonalText {
    /// By their words in lower case.
    names: FxHashMap<String, Vec<String>>,
    columns: FxHashSet<Column>,
    values: FxHashSet<(Column, Token)>,
    /// What takes the place of a kind, a verb, a map or an event.
    labels: FxHashMap<Symbol, Symbol>,
}

impl PersonalText {
    /// Of a column that `is_wanted`, only addresses and known names are taken out.
    pub fn new(
        text_usage: &TextUsage,
        is_wanted: impl Fn(Symbol) -> bool,
        pseudonyms: &Pseudonyms,
    ) -> Result<Self, Problem> {
        let mut found = Self::default();
        // A player may be named after something in the game.
        let of_game: FxHashSet<String> =
            text_usage.labels.iter().map(|it| it.as_str().to_lowercase()).collect();
        let is_of_game = |text: &str| of_game.contains(&text.to_lowercase());
        let names = text_usage.names.iter().filter(|name| !is_of_game(name));
        names.for_each(|name| found.add_name(name));
        found.replace_labels(text_usage, is_wanted("kind".into()), pseudonyms)?;
        let mut own = FxHashSet::default();
        for (&column, usage) in text_usage.columns.iter().filter(|(column, _)| !is_wanted(column.1))
        {
            if !seems_of_game(column, usage) && usage.tells_players_apart() {
                own.extend(usage.holders.iter().map(|holder| (column, holder.token)));
            }
            let is_name = |token: &&Token| !matches!(token, Token::Word(word) if is_of_game(word.as_str()) || is_anonymous(word.as_str(), 3, is_of_game));
            let named = usage.tokens.iter().filter(|_| headings::is_of_people(column.1.as_str()));
            own.extend(named.filter(is_name).map(|&token| (column, token)));
        }
        let accounts =
            text_usage.names.iter().filter_map(|name| name.parse().ok().map(Value::Number));
        let mut numbers: FxHashSet<Token> = accounts.filter_map(Token::of).collect();
        for &(_, token) in &own {
            match token {
                // A short or plain word of one column may well mean something else in another.
                Token::Word(word) if is_distinct(word.as_str()) && !is_of_game(word.as_str()) => {
                    found.add_name(word.as_str())
                }
                Token::Word(_) => {}
                Token::Number(_) => _ = numbers.insert(token),
            }
        }
        for (&column, usage) in &text_usage.columns {
            let holds_own = |word: Symbol| {
                words(word.as_str()).any(|part| own.contains(&(column, Token::Word(part.into()))))
            };
            let is_personal = |&token: &Token| {
                own.contains(&(column, token))
                    || match token {
                        Token::Word(word) => {
                            found.is_in(word.as_str()) || !own.is_empty() && holds_own(word)
                        }
                        Token::Number(number) => {
                            number > LARGEST_QUANTITY || numbers.contains(&token)
                        }
                    }
            };
            let personal = Vec::from_iter(usage.tokens.iter().copied().filter(is_personal));
            let is_address =
                |token: &Token| matches!(token, Token::Word(word) if has_address(word.as_str()));
            if personal.len() == usage.tokens.len() || personal.iter().any(is_address) {
                found.columns.insert(column);
            } else {
                found.values.extend(personal.into_iter().map(|token| (column, token)));
            }
        }
        Ok(found)
    }

    fn replace_labels(
        &mut self,
        text_usage: &TextUsage,
        keeps_kinds: bool,
        pseudonyms: &Pseudonyms,
    ) -> Result<(), Problem> {
        for &label in
            text_usage.labels.iter().filter(|label| !text_usage.player_kinds.contains(label))
        {
            if self.is_in(label.as_str()) {
                self.labels.insert(label, Symbol::new(&pseudonyms.of("text", label.as_str())?));
            }
        }
        // Engines name a player's object for its owner, as in `Player_Alice`.
        let is_owned = |kind: &Symbol| {
            let text = kind.as_str();
            words(text).any(|word| word.eq_ignore_ascii_case("player"))
                && !is_anonymous(text, 3, |_| false)
        };
        let are_owned = !keeps_kinds
            && text_usage.player_kinds.iter().filter(|kind| is_owned(kind)).count() > 1;
        for &kind in &text_usage.player_kinds {
            if self.is_in(kind.as_str()) || are_owned && is_owned(&kind) {
                self.labels.insert(kind, "player".into());
            }
        }
        Ok(())
    }

    fn add_name(&mut self, name: &str) {
        let key = Vec::from_iter(words(name)).concat().to_lowercase();
        self.names.entry(key).or_default().push(name.into());
    }

    /// Whether it holds an address or a player's name.
    pub fn is_in(&self, text: &str) -> bool {
        let words = Vec::from_iter(words(text).take_while(|_| !self.names.is_empty()));
        let is_meant = |name: &String| match name.chars().count() {
            ..3 => text == name,
            3..SHORTEST_DISTINCT_NAME => text.contains(name),
            _ => true,
        };
        let is_name = |run: &[&str]| {
            self.names.get(&run.concat().to_lowercase()).is_some_and(|it| it.iter().any(is_meant))
        };
        has_address(text)
            || is_name(&words)
            || (1..=MOST_WORDS_IN_A_NAME).any(|length| words.windows(length).any(is_name))
    }

    pub fn is_empty(&self) -> bool {
        self.columns.is_empty() && self.values.is_empty() && self.labels.is_empty()
    }

    /// The names under which some is found.
    pub fn columns(&self) -> impl Iterator<Item = Symbol> {
        let of_values = self.values.iter().map(|(column, _)| column);
        self.columns.iter().chain(of_values).map(|&(_, name)| name)
    }

    pub fn remove_from(&self, recording: &mut Recording, removed: &mut Removed) {
        if self.is_empty() {
            return;
        }
        let mut count = |name| *removed.entry(name).or_default() += 1;
        let mut clean = |place, label: Option<(&str, &mut Symbol)>, values: &mut Attributes| {
            if let Some((what, label)) = label
                && let Some(&stand_in) = self.labels.get(label)
            {
                *label = stand_in;
                count(Symbol::new(what));
            }
            let kept = values.iter().filter_map(|(name, value)| {
                let (column, token) = ((place, name), Token::of(value));
                let is_whole =
                    self.columns.contains(&column) && (token.is_some() || value == Value::Nothing);
                if !is_whole && token.is_none_or(|token| !self.values.contains(&(column, token))) {
                    return Some((name, value));
                }
                count(name);
                (!is_whole).then_some((name, Value::Nothing))
            });
            *values = kept.collect();
        };
        let map = Some(("map", &mut recording.header.map));
        clean(Place::Attribute, map, &mut Attributes::default());
        for tick in &mut recording.ticks {
            tick.set.edit(|change| {
                let kind = change.kind.as_mut().map(|kind| ("kind", kind));
                clean(Place::Attribute, kind, &mut change.attributes);
            });
            for action in &mut tick.actions {
                clean(Place::Action, Some(("verb", &mut action.verb)), &mut action.args);
            }
            tick.controls.iter_mut().for_each(|keys| clean(Place::Control, None, &mut keys.values));
            for event in &mut tick.events {
                clean(Place::Event, Some(("event", &mut event.name)), &mut event.args);
            }
        }
    }
}

fn seems_of_game((place, name): Column, usage: &Usage) -> bool {
    let is_key = place == Place::Control && name.as_str() == "key";
    let is_believable = match usage.tokens.iter().any(|token| matches!(token, Token::Word(_))) {
        true => usage.tokens.len() <= MOST_VALUES_OF_THE_GAME,
        false => usage.tokens.iter().all(|token| matches!(token, Token::Number(..LEAST_TELEPHONE))),
    };
    (headings::is_of_game(name.as_str()) || is_key) && is_believable
}

fn is_distinct(word: &str) -> bool {
    word.chars().count() >= SHORTEST_DISTINCT_NAME && !word.chars().all(char::is_lowercase)
}

impl Usage {
    /// Whether players keep their value, and most are not known to share it with anybody else.
    fn tells_players_apart(&self) -> bool {
        let mut people: FxHashMap<Token, FxHashSet<&str>> = FxHashMap::default();
        for holder in &self.holders {
            people.entry(holder.token).or_default().extend(holder.person.as_deref());
        }
        let sharers = self.holders.iter().filter(|it| it.shares_it || people[&it.token].len() > 1);
        self.holders.len() > 2 * self.changers && 2 * sharers.count() <= self.holders.len()
    }
}
