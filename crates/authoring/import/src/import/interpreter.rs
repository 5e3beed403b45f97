//! From matches as they were logged to matches as they were played. The first that it is given settle the game's conventions.

use std::collections::BTreeSet;

use playalike_scene::Problem;
use playalike_scene::recording::Source;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::checks::Checker;
use super::conventions::{self, Spellings};
use super::facing::{self, Way};
use super::findings::Findings;
use super::log::Log;
use super::players::PlayerFinder;
use super::store::Labels;
use super::table::Table;
use super::terrain::{self, Key, Terrains};
use super::{durations, matches, presence};
use crate::mapping::{Field, Mapping, Role};

/// What a recording is made by, besides the mapping.
pub struct Conventions {
    /// Whether the log samples at a steady rate.
    pub is_sampled: bool,
    pub facing: Option<Way>,
    pub terrains: Terrains,
}

/// What the first matches show of how rows are logged.
#[derive(Clone, Copy)]
struct Logging {
    points_are_actors: bool,
    is_at_end: bool,
    sign_of_sampling: Option<&'static str>,
}

pub struct Interpreter<'a> {
    checker: Checker<'a>,
    players: PlayerFinder<'a>,
    spellings: Spellings,
    /// One of actions or controls that names no actors.
    anonymous: Option<&'a Table>,
    /// Whether the states' own table has the controls, and so has them for every entity.
    has_keys_beside_states: bool,
    logging: Option<Logging>,
    conventions: Option<Conventions>,
}

impl<'a> Interpreter<'a> {
    pub fn new(
        checker @ Checker { tables, states, ids }: Checker<'a>,
        source: Source,
        labels: &Labels,
    ) -> Self {
        let of = |role| tables.iter().filter(move |it| it.role == role);
        let has_only_positions = of(Role::Actions).chain(of(Role::Controls)).next().is_none();
        Self {
            checker,
            players: PlayerFinder {
                tables,
                states,
                ids,
                source,
                has_only_positions,
                listing: of(Role::Players).next(),
                has_sides: None,
            },
            spellings: conventions::spellings(labels),
            anonymous: tables.iter().find(|it| it.lacks_actors()),
            has_keys_beside_states: of(Role::Controls).any(|it| {
                (&it.sheet.file, &it.sheet.part) == (&states.sheet.file, &states.sheet.part)
            }),
            logging: None,
            conventions: None,
        }
    }

    pub fn interpret(
        &mut self,
        mut logs: Vec<Log>,
        mapping: &mut Mapping,
        findings: &mut Findings,
    ) -> Result<(Vec<Log>, &Conventions), Problem> {
        let checker @ Checker { tables, states, .. } = self.checker;
        logs.par_iter_mut().for_each(presence::align_frames);
        if let Some(table) = self.anonymous {
            logs.iter_mut()
                .try_for_each(|log| self.players.name_sole_actor(log, mapping, table))?;
        }
        for log in logs.iter_mut().filter(|_| self.has_keys_beside_states) {
            let pressers = FxHashSet::from_iter(
                log.controls.iter().filter(|row| row.3.is_true()).map(|row| row.1),
            );
            log.controls.retain(|row| pressers.contains(&row.1));
        }
        if self.logging.is_none() {
            checker.direction_of_time(&logs, mapping, findings)?;
        }
        checker.times_of_actions(&logs, mapping)?;
        conventions::drop_repeated_actions(&mut logs, mapping, findings);
        let logging = match self.logging {
            Some(known) => known,
            None => *self.logging.insert(Logging {
                points_are_actors: conventions::points_are_actors(&logs, tables),
                is_at_end: durations::settle(&logs, tables, mapping, findings)?,
                sign_of_sampling: presence::sign_of_sampling(&logs),
            }),
        };
        let actions =
            logs.iter_mut().filter(|_| logging.points_are_actors).flat_map(|log| &mut log.actions);
        findings.leave_out(
            actions.filter_map(|row| row.1.point.take()).count(),
            "points of actions, which only say where the actor is",
        );
        logs.iter_mut().filter(|_| logging.is_at_end).for_each(durations::move_to_starts);
        let signs = (states.has(Field::Removed), logging.sign_of_sampling);
        conventions::settle(&mut logs, signs, &self.spellings, mapping, findings)?;
        let is_sampled = mapping.vanish == Some(true) || logging.sign_of_sampling.is_some();
        self.players.settle(&mut logs, mapping, findings)?;
        let logs = matches::split(logs, is_sampled, states, (mapping, findings))?;
        let replaced: Vec<_> = logs.par_iter().map(|log| checker.positions(log, mapping)).collect();
        findings.leave_out(
            replaced.into_iter().sum::<Result<_, _>>()?,
            "positions that another row of the same time replaces",
        );
        let conventions = match self.conventions.take() {
            Some(known) => known,
            None => {
                checker.speed(&logs, mapping, findings)?;
                let turned = tables
                    .iter()
                    .find(|it| it.role == Role::States && !it.rotation_heading().is_empty());
                let facing = turned
                    .map(|it| facing::settle(&logs, it, mapping, findings))
                    .transpose()?
                    .flatten();
                Conventions {
                    is_sampled,
                    facing,
                    terrains: terrain::read((tables, checker.ids), &logs, (mapping, findings))?,
                }
            }
        };
        Ok((logs, self.conventions.insert(conventions)))
    }

    pub fn finish(self, terrains_used: &BTreeSet<Key>, findings: &mut Findings) {
        let all = self.conventions.map_or(0, |it| it.terrains.count());
        findings.leave_out(
            all - terrains_used.len(),
            "terrains for a map or a match that was not played",
        );
    }
}
