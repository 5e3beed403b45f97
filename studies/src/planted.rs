//! Whether the synthetic players' planted habits come back in agents, at any tick rate.

use std::collections::BTreeMap;

use playalike_agent::{Error, Model};
use playalike_game::{Game, Habits, Runner, Setup};
use playalike_output::Monitor;
use playalike_output::table::{Table, counted, percent, precise_percent, thousands};
use playalike_quest::{Habit, PLANTED, QuestGame, Tally};
use playalike_scene::Random;
use rayon::prelude::*;
use serde::Serialize;

pub const TAUGHT_JOURNEYS: usize = 200;
const OWN_JOURNEYS: usize = 4000;
/// At the last, the agents are a crowd that spreads its decisions over the ticks.
const RATES: [u16; 3] = [10, 30, CROWD_RATE];
const CROWD_RATE: u16 = 60;
/// Agents that get nowhere must not keep the demo running.
const MOST_SESSIONS: u64 = 20;
const SESSIONS_AT_ONCE: u64 = 2;

#[derive(Serialize)]
pub struct PlantedStudy {
    rates: BTreeMap<Habit, f64>,
    taught: Habits,
    /// By ticks a second.
    agents: BTreeMap<u16, Habits>,
    /// Between the rate of any habit in the taught journeys, and in the agents' at any tick rate.
    largest_gap: f64,
}

impl PlantedStudy {
    pub fn new(
        taught: Tally,
        model: &Model,
        game: &QuestGame,
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let session = |rate: u16, number: u64| {
            let setup = Setup { map: 0, seed: Random(seed).fork(2 + number).0, rate: Some(rate) };
            let mut runner = Runner::new(game, &setup)?;
            runner.crowd.set_spreads_decisions(rate == CROWD_RATE);
            (0..game.spec().players).for_each(|_| _ = runner.add_agent(model));
            runner.play(game.spec().time_limit, drop).map(|()| runner.match_.habits())
        };
        let (taught, mut agents) = (taught.habits(), BTreeMap::new());
        for rate in RATES {
            let label = format!("Agents at {rate} ticks a second");
            let own = monitor.progress(&label, OWN_JOURNEYS, |progress| {
                let mut all = Tally::default().habits();
                for first in (0..MOST_SESSIONS).step_by(SESSIONS_AT_ONCE as usize) {
                    if all.episodes.1 < OWN_JOURNEYS {
                        let more = (first..first + SESSIONS_AT_ONCE).into_par_iter();
                        let more: Vec<_> =
                            more.map(|it| session(rate, it)).collect::<Result<_, _>>()?;
                        more.iter()
                            .flatten()
                            .flat_map(|it| 0..it.episodes.1)
                            .for_each(|_| progress());
                        all = more.into_iter().flatten().fold(all, Habits::joined);
                    }
                }
                Ok::<_, Error>(all)
            })??;
            agents.insert(rate, own);
        }
        let gaps = agents.values().flat_map(|own| {
            PLANTED.map(|(habit, _)| {
                own.counts[habit as usize].2.rate() - taught.counts[habit as usize].2.rate()
            })
        });
        let largest_gap = gaps.map(f64::abs).fold(0.0, f64::max);
        Ok(Self { largest_gap, rates: PLANTED.into(), taught, agents })
    }

    pub fn table(&self) -> Table {
        let header =
            ["planted".into(), "in the journeys".into(), "decision points".into()].into_iter();
        let who = |rate| if rate == CROWD_RATE { "a crowd" } else { "agents" };
        let header =
            header.chain(self.agents.keys().map(|&rate| format!("{} at {rate} Hz", who(rate))));
        let journeys = counted(self.taught.episodes.1, "journey");
        let title =
            format!("The rate of each habit: tree.xml learns from {journeys} of synthetic players");
        let mut table = Table::new(&title, header);
        for (&habit, &planted) in &self.rates {
            let taught = self.taught.counts[habit as usize].2;
            let cells =
                [percent(planted), precise_percent(taught.rate()), thousands(taught.chances)];
            let own = self
                .agents
                .values()
                .map(|own| precise_percent(own.counts[habit as usize].2.rate()));
            table.row(self.taught.counts[habit as usize].1, cells.into_iter().chain(own));
        }
        let journeys: Vec<String> =
            self.agents.values().map(|own| thousands(own.episodes.1)).collect();
        table.note = format!(
            "The agents made {} journeys of their own. The largest gap to the journeys that they learned from is {:.1} points.\n\
             A habit counts only if it ends in an action, so those that can be lost to another player show less than was planted.",
            journeys.join(", "),
            self.largest_gap * 100.0,
        );
        table
    }
}
