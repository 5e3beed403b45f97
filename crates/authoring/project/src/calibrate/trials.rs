//! Playing some dials and comparing their agents with the people, within a budget of ticks.

use playalike_agent::Error;
use playalike_game::Game;
use playalike_judge::{Comparison, JudgeInput};
use playalike_output::Monitor;
use playalike_scene::recording::Recording;
use playalike_scene::{Problem, Random};
use rayon::prelude::*;

use super::CalibrateOptions;
use super::factors::Factors;
use super::people::People;
use crate::run::{RunOptions, record_matches, run};

pub const PROGRESS_STEPS: usize = 200;
/// On each map, to see what a match costs.
const FIRST_MATCHES: u16 = 3;
/// Reading so many of a person's ticks takes about as long as playing one of an agent's.
const READ_FOR_ONE: u64 = 16;

pub struct Trials<'a> {
    game: &'a dyn Game,
    factors: &'a Factors<'a>,
    people: &'a People,
    options: RunOptions,
    /// Draws each round's seed. None of its seeds is one that a user would give to `run`.
    random: Random,
    pub budget: u64,
    pub spent: u64,
    /// The ticks of one match on every map, in the latest round.
    ticks_a_match: u64,
}

fn ticks_in(recordings: &[Recording]) -> u64 {
    recordings.iter().map(|it| (it.ticks.len() * it.header.players.len()) as u64).sum()
}

impl<'a> Trials<'a> {
    /// Plays a few matches, which also checks that the model fits the game.
    pub fn new(
        game: &'a dyn Game,
        factors: &'a Factors<'a>,
        people: &'a People,
        &CalibrateOptions { ticks, seed, checks, .. }: &CalibrateOptions,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let mut random = Random(seed);
        let options = RunOptions {
            matches: FIRST_MATCHES,
            seed: random.next_word(),
            maps: people.maps(),
            time_limit: Some(people.time_limit(game.spec())),
            allow_unseen: checks.allow_unseen,
            ..RunOptions::default()
        };
        let first =
            run(game, factors.model, options.clone(), monitor)?.recordings.into_recordings()?;
        JudgeInput::new(&people.recordings, &first).compare()?;
        let spent = ticks_in(&first);
        let ticks_a_match = spent / u64::from(FIRST_MATCHES);
        Ok(Self { game, factors, people, options, random, budget: ticks, spent, ticks_a_match })
    }

    /// About what it takes to try one set of dials in so many matches on each map.
    pub fn cost(&self, matches: u16) -> u64 {
        self.ticks_a_match * u64::from(matches) + ticks_in(&self.people.recordings) / READ_FOR_ONE
    }

    /// The matches on each map that so many ticks pay for.
    pub fn matches_for(&self, ticks: u64) -> u16 {
        let matches = ticks.saturating_sub(self.cost(0)) / self.ticks_a_match.max(1);
        matches.try_into().unwrap_or(u16::MAX)
    }

    /// Until this is called again, all dials play the same seeds, so that luck favors none of them.
    pub fn begin_round(&mut self, matches: u16) {
        (self.options.matches, self.options.seed) = (matches, self.random.next_word());
    }

    /// Gives what `measure` makes of each set of values. That is given the judge's refusal if it
    /// cannot compare the agents, as when all their matches end at once.
    pub fn play<T: Send>(
        &mut self,
        values: &[Vec<f64>],
        measure: impl Fn(Result<Comparison, Problem>, &[f64]) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let statistics = |recording: &Recording| self.game.statistics(recording);
        let trial = |values: &Vec<f64>| {
            let agents =
                record_matches(self.game, &self.factors.model_with(values)?, &self.options)?;
            let sides = JudgeInput::new(&self.people.recordings, &agents);
            let comparison = JudgeInput { own_statistics: Some(&statistics), ..sides }.compare();
            Ok((ticks_in(&agents), measure(comparison, values)))
        };
        let results: Vec<Result<_, Error>> = values.par_iter().map(trial).collect();
        let (ticks, measured): (Vec<u64>, Vec<T>) =
            results.into_iter().collect::<Result<_, _>>()?;
        let (ticks, count) = (ticks.into_iter().sum::<u64>(), values.len() as u64);
        self.spent += ticks + count * self.cost(0);
        self.ticks_a_match = ticks / (count * u64::from(self.options.matches)).max(1);
        Ok(measured)
    }
}
