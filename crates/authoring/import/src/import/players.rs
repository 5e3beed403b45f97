//! Which entities are played, which of those by bots, and who belongs together.

use std::collections::{BTreeMap, BTreeSet};

use playalike_privacy::is_anonymous;
use playalike_scene::recording::Source;
use playalike_scene::{EntityId, Problem, Symbol};

use super::findings::Findings;
use super::ids::Ids;
use super::log::{Identity, Log};
use super::names::{BOT_WORDS, has_word, letters, names_people, sounds_human};
use super::store::Sample;
use super::table::{SOLE_PLAYER, Table};
use crate::mapping::{Check, Field, Mapping, Role};

const MAX_PLAYERS: usize = 10_000;

pub struct PlayerFinder<'a> {
    pub tables: &'a [Table],
    /// The main one.
    pub states: &'a Table,
    pub ids: &'a Ids,
    /// Of the players of whom the tables do not say.
    pub source: Source,
    /// Whether no table has actions or controls.
    pub has_only_positions: bool,
    /// That of the players, if there is one.
    pub listing: Option<&'a Table>,
    /// Whether its groups are sides, once that has been settled.
    pub has_sides: Option<bool>,
}

/// `wolf_12` is a wolf.
fn kind_by_id(id: &str) -> Option<Symbol> {
    let start = id.split(|letter: char| letter.is_ascii_digit() || letter == '(').next()?;
    let word = start.trim_end_matches(|letter: char| !letter.is_alphabetic());
    (word.len() > 2).then(|| Symbol::new(&word.to_lowercase()))
}

impl PlayerFinder<'_> {
    /// Where only positions are logged, to move is to act.
    fn actors(&self, log: &Log) -> BTreeSet<EntityId> {
        match self.has_only_positions {
            true => log.tracks.iter().filter(|(_, it)| it.count() > 1).map(|(&id, _)| id).collect(),
            false => log.actors().collect(),
        }
    }

    /// Gives the actions and controls that name no actor to the match's only player.
    pub fn name_sole_actor(
        &self,
        log: &mut Log,
        mapping: &Mapping,
        table: &Table,
    ) -> Result<(), Problem> {
        let sole = self
            .ids
            .find(SOLE_PLAYER)
            .filter(|id| !log.tracks.contains_key(id) && log.actors().any(|it| it == *id));
        let Some(sole) = sole.filter(|_| !log.tracks.is_empty()) else { return Ok(()) };
        let names = |id| log.kind(id).map(Symbol::as_str).into_iter().chain([self.ids.text(id)]);
        let is_asked = |name: &str| {
            mapping.player_kinds.iter().flatten().any(|it| it.eq_ignore_ascii_case(name))
        };
        let tests: [&dyn Fn(EntityId) -> bool; 4] = [
            &|id| log.identities.get(&id).is_some_and(|it| it.is_listed),
            &|id| names(id).any(is_asked),
            &|id| names(id).any(sounds_human),
            &|_| true,
        ];
        let mut found = tests
            .iter()
            .map(|test| Vec::from_iter(log.tracks.keys().copied().filter(|&id| test(id))));
        let Some(&[player]) = found.find(|it| !it.is_empty()).as_deref() else {
            let cause = format!(
                "{}no column of this table is its `actor`, and the states have no single player",
                log.in_match()
            );
            return Err(table.fault(cause).hint(
                "name that column in a mapping, or the player's kind with --set player_kinds=KIND",
            ));
        };
        let actors = log
            .actions
            .iter_mut()
            .map(|row| &mut row.1.actor)
            .chain(log.controls.iter_mut().map(|row| &mut row.1));
        actors.filter(|it| **it == sole).for_each(|it| *it = player);
        Ok(())
    }

    /// Leaves each log with its players, an identity with a source for each, and a kind for every entity.
    pub fn settle(
        &mut self,
        logs: &mut [Log],
        mapping: &mut Mapping,
        findings: &mut Findings,
    ) -> Result<(), Problem> {
        let unkinded: Vec<Vec<EntityId>> =
            logs.iter_mut().map(|log| self.give_kinds(log, mapping)).collect();
        let is_unlisted = |log: &Log| !log.identities.values().any(|identity| identity.is_listed);
        let mut kinds = BTreeSet::new();
        if logs.iter().any(is_unlisted) {
            let acting = logs
                .iter()
                .flat_map(|log| self.actors(log).into_iter().filter_map(|id| log.kind(id)));
            let given =
                findings.settle_list("player_kinds", &mut mapping.player_kinds, acting, || {
                    self.acting_kinds(logs)
                })?;
            kinds.extend(given.iter().map(|kind| kind.to_lowercase()));
        }
        for log in logs.iter_mut() {
            let actors = self.actors(log);
            let plays = |&id: &EntityId| match is_unlisted(log) {
                true => {
                    actors.contains(&id)
                        && log
                            .kind(id)
                            .is_some_and(|it| kinds.contains(&it.as_str().to_lowercase()))
                }
                false => log.identities.get(&id).is_some_and(|identity| identity.is_listed),
            };
            log.players = log.tracks.keys().copied().filter(plays).collect();
            self.check_players(log, &actors, mapping, findings)?;
        }
        // An id that was taken for a kind may be a nickname.
        let everybody = BTreeSet::from_iter(logs.iter().flat_map(|log| log.players.clone()));
        for (log, unkinded) in logs.iter_mut().zip(unkinded) {
            for id in unkinded.into_iter().filter(|id| everybody.contains(id)) {
                if let Some(track) =
                    log.tracks.get_mut(&id).filter(|it| !it.start().kind.is_some_and(is_role))
                {
                    track.edit(|all| all[0].kind = Some("player".into()));
                }
            }
        }
        let is_unchecked = |_: &&Table| self.has_sides.is_none() && !mapping.trusts(Check::Players);
        if let Some(table) = self
            .listing
            .filter(is_unchecked)
            .filter(|it| logs.iter().all(is_unlisted) && it.sheet.sample(1).count() > 0)
        {
            let cause = format!(
                "this was taken for the table of players, but no state has any of the ids in `{}`",
                table.heading(Field::Entity)
            );
            return Err(table.fault(cause).hint("name its `entity` column in a mapping or, if each row is a match, say that it `holds` matches"));
        }
        self.settle_bots(logs, mapping)?;
        let has_sides = self.has_sides.unwrap_or_else(|| self.groups_are_sides(logs, mapping));
        self.has_sides = Some(has_sides);
        if let Some(heading) = self.listing.filter(|_| has_sides).map(|it| it.heading(Field::Group))
        {
            let identities = logs.iter_mut().flat_map(|log| log.identities.values_mut());
            let count = identities.filter_map(|identity| identity.group.take()).count();
            findings.leave_out(count, format!("values of `{heading}`, which is a side and no lasting group (unless trust=players)"));
        }
        Ok(())
    }

    /// Gives the entities for which no table has one.
    fn give_kinds(&self, log: &mut Log, mapping: &Mapping) -> Vec<EntityId> {
        let actors = self.actors(log);
        let is_asked = |kind: &Symbol| {
            mapping.player_kinds.iter().flatten().any(|it| it.eq_ignore_ascii_case(kind.as_str()))
        };
        let mut counts = BTreeMap::new();
        log.tracks
            .keys()
            .for_each(|&id| *counts.entry(kind_by_id(self.ids.text(id))).or_insert(0) += 1);
        let is_nickname = |id: &str| {
            counts[&kind_by_id(id)] == 1
                && !is_anonymous(id, usize::MAX, |_| false)
                && !id.ends_with(char::is_numeric)
        };
        let has_nicknames =
            actors.iter().any(|id| log.tracks.contains_key(id) && is_nickname(self.ids.text(*id)));
        let targets = BTreeSet::from_iter(log.actions.iter().filter_map(|row| row.1.target));
        let mut given = Vec::new();
        for (&id, track) in log.tracks.iter_mut().filter(|(_, track)| track.start().kind.is_none())
        {
            let is_of_people = (has_nicknames || actors.contains(&id))
                && names_people(
                    self.tables[track.start().origin.table as usize].heading(Field::Entity),
                );
            // Among players who go by nicknames, one of its kind may be a player who does nothing.
            let stays =
                |it: &Sample| it.position.is_none_or(|_| it.position == track.start().position);
            let is_fixture = || targets.contains(&id) && track.with(|all| all.iter().all(stays));
            let may_be_person =
                is_of_people || has_nicknames && !actors.contains(&id) && !is_fixture();
            let by_id = kind_by_id(self.ids.text(id)).filter(|kind| {
                !may_be_person || counts[&Some(*kind)] > 1 || is_asked(kind) || is_role(*kind)
            });
            let plain = if actors.contains(&id) || is_of_people { "player" } else { "thing" };
            track.edit(|all| all[0].kind = Some(by_id.unwrap_or_else(|| plain.into())));
            given.push(id);
        }
        given
    }

    fn acting_kinds(&self, logs: &[Log]) -> Result<(Vec<String>, String), Problem> {
        let acting: BTreeSet<Symbol> = logs
            .iter()
            .flat_map(|log| self.actors(log).into_iter().filter_map(|id| log.kind(id)))
            .collect();
        let controlled =
            logs.iter().flat_map(|log| log.controls.iter().filter_map(|row| log.kind(row.1)));
        // The account of whoever logged a match may stand on every row of it.
        let with_accounts = logs.iter().flat_map(|log| {
            let owners = Vec::from_iter(
                log.identities
                    .iter()
                    .filter_map(|(&id, identity)| Some((id, identity.account.as_ref()?))),
            );
            let are_own =
                BTreeSet::from_iter(owners.iter().map(|owner| owner.1)).len() == owners.len();
            owners.into_iter().filter(move |_| are_own).filter_map(|(id, _)| log.kind(id))
        });
        let mut actions = self.tables.iter().filter(|it| it.role == Role::Actions);
        let actors_are_people = match self.has_only_positions {
            true => names_people(self.states.heading(Field::Entity)),
            false => actions.all(|it| names_people(it.heading(Field::Actor))),
        };
        let those = |holds: &dyn Fn(Symbol) -> bool| {
            acting.iter().copied().filter(|&it| holds(it)).collect()
        };
        let choices = [
            (controlled.chain(with_accounts).collect(), "they have controls or accounts"),
            (those(&|kind| sounds_human(kind.as_str())), "they act, and sound like players"),
            (those(&|_| acting.len() == 1), "no other kind acts"),
            (those(&|_| actors_are_people), "the actions' column says that they are players"),
        ];
        let names = |kinds: &BTreeSet<Symbol>| Vec::from_iter(kinds.iter().map(Symbol::to_string));
        match choices
            .iter()
            .find(|(kinds, _): &&(BTreeSet<Symbol>, _)| !kinds.is_empty() || acting.is_empty())
        {
            Some((kinds, reason)) => Ok((names(kinds), (*reason).into())),
            None => {
                let kinds = names(&acting);
                let all = kinds.join(", ");
                let cause =
                    format!("several kinds act, and nothing tells which are players: {all}");
                Err(self.states.fault(cause).hint(format!(
                    "name them, as in --set player_kinds={}, or add a table of players",
                    kinds[..2].join(",")
                )))
            }
        }
    }

    /// A table that was taken for the players must list those who act.
    fn check_players(
        &self,
        log: &Log,
        actors: &BTreeSet<EntityId>,
        mapping: &Mapping,
        findings: &mut Findings,
    ) -> Result<(), Problem> {
        if log.players.len() > MAX_PLAYERS {
            let cause =
                format!("{}the players are over the limit of {MAX_PLAYERS}", log.in_match());
            return Err(Problem::new(&self.states.sheet.file, cause));
        }
        let kinds = BTreeSet::from_iter(log.players.iter().map(|&id| log.kind(id)));
        let unlisted = actors.iter().filter(|id| log.players.binary_search(id).is_err());
        let of_their_kind = unlisted.filter(|&&id| kinds.contains(&log.kind(id)));
        let what = "as players, entities that act and are not in the table of players";
        findings.leave_out(of_their_kind.count(), what);
        let acting_kinds = BTreeSet::from_iter(actors.iter().map(|&id| log.kind(id)));
        let Some(table) = self.listing else { return Ok(()) };
        let is_plain = names_people(table.heading(Field::Entity))
            || has_word(&table.sheet.file.to_string_lossy(), "players");
        match kinds.difference(&acting_kinds).flatten().next() {
            Some(kind) if !is_plain && !actors.is_empty() && !mapping.trusts(Check::Players) => {
                let cause = format!(
                    "this was taken for the table of players, but it lists a `{kind}`, and none of those acts"
                );
                Err(table.fault(cause).hint(
                    "say what it `holds` in a mapping, such as states, or leave it out. If they are players, pass --set trust=players",
                ))
            }
            _ => Ok(()),
        }
    }

    /// A name that sounds like a bot's may be a person's, so the user must say.
    fn settle_bots(&self, logs: &mut [Log], mapping: &Mapping) -> Result<(), Problem> {
        for log in logs {
            for &id in &log.players {
                let kind = log.tracks[&id].start().kind.map_or("", Symbol::as_str);
                let identity = log.identities.entry(id).or_default();
                let Identity { group, source, .. } = log.usual_identity.clone();
                let of_all = Identity { group, source, ..Identity::default() };
                identity.fill_in(if log.players.len() == 1 {
                    &log.usual_identity
                } else {
                    &of_all
                });
                let (name, account) = (identity.name.as_deref(), identity.account.as_deref());
                let names = [name, account, Some(self.ids.text(id)), Some(kind)];
                let with =
                    |word: &str| names.into_iter().flatten().find(|name| has_word(name, word));
                let is_open = identity.source.is_none() && self.source == Source::Person;
                let suspect = BOT_WORDS.iter().find_map(|word| Some((word, with(word)?)));
                if let Some((word, name)) =
                    suspect.filter(|_| is_open && mapping.bot_words.is_none())
                {
                    return Err(Problem::new(&self.states.sheet.file, format!("the player `{name}` may be a bot")).hint(format!(
                        "pass --set bot_words={word} if those with that word in their name are bots, or --set bot_words= if all are people"
                    )));
                }
                let is_bot = mapping.bot_words.iter().flatten().any(|word| with(word).is_some());
                // `--played-by` may call everybody synthetic, though a table tells them from the bots.
                let told = identity.source.filter(|&told| told != Source::Person);
                identity.source =
                    Some(told.or(is_bot.then_some(Source::Script)).unwrap_or(self.source));
            }
        }
        Ok(())
    }

    /// A side such as `red` is in every match, with other people. As a group it would merge them all.
    fn groups_are_sides(&self, logs: &[Log], mapping: &Mapping) -> bool {
        let is_in_doubt = |table: &&Table| {
            table.role == Role::Players
                && table.has(Field::Group)
                && !letters(table.heading(Field::Group)).starts_with("group")
        };
        let Some(table) =
            self.tables.iter().find(is_in_doubt).filter(|_| !mapping.trusts(Check::Players))
        else {
            return false;
        };
        let (mut groups_of, mut all, mut most_in_a_match) =
            (BTreeMap::<_, BTreeSet<_>>::new(), BTreeSet::new(), 0);
        for log in logs.iter() {
            let identities = || {
                log.players
                    .iter()
                    .map(|id| &log.identities[id])
                    .filter(|identity| identity.group.is_some())
            };
            let groups = BTreeSet::from_iter(identities().map(|identity| &identity.group));
            most_in_a_match = most_in_a_match.max(groups.len());
            all.extend(groups);
            for (identity, person) in identities().filter_map(|identity| {
                Some((identity, identity.account.as_ref().or(identity.name.as_ref())?))
            }) {
                groups_of.entry(person).or_default().insert(&identity.group);
            }
        }
        let heading = table.heading(Field::Group);
        let may_be_side = ["team", "squad"].iter().any(|word| letters(heading).starts_with(word));
        let recur = all.len() <= 2 * most_in_a_match
            && (may_be_side
                || most_in_a_match > 1 && logs.len() > 1 && all.len() == most_in_a_match);
        recur || groups_of.values().any(|groups| groups.len() > 1)
    }
}

/// Whether a kind such as `hero` or `player` names nobody.
fn is_role(kind: Symbol) -> bool {
    is_anonymous(kind.as_str(), 0, |_| false)
}
