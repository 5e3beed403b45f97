//! Whether the synthetic players' planted habits come back in agents, at any tick rate.

use std::collections::BTreeMap;
use std::sync::Arc;

use playalike::AnyModel;
use playalike_quest::{Cast, Habit, Map, PLANTED, Session, Tally};
use playalike_scene::Random;
use playalike_tree::Model;
use rayon::prelude::*;
use serde::Serialize;

use super::journeys::{PLAYERS, SESSION};
use crate::console::Console;
use crate::table::{Table, counted, percent, precise_percent, thousands};

pub const TAUGHT_JOURNEYS: usize = 200;
const OWN_JOURNEYS: usize = 2000;
const RATES: [u16; 2] = [10, 30];
/// Agents that get nowhere must not keep the demo running.
const MOST_SESSIONS: u64 = 20;
const SESSIONS_AT_ONCE: u64 = 2;

#[derive(Serialize)]
pub struct PlantedStudy {
    rates: BTreeMap<Habit, f64>,
    taught: Tally,
    /// By ticks a second.
    agents: BTreeMap<u16, Tally>,
    /// Between the rate of any habit in the taught journeys, and in the agents' at either tick rate.
    largest_gap: f64,
}

impl PlantedStudy {
    pub fn new(taught: Tally, model: Model, map: &Arc<Map>, seed: u64, console: &Console) -> Self {
        let model = AnyModel::from(model).into();
        let play = |rate: u16| {
            let session = |number: u64| {
                Session::of(
                    Cast::Agents(&model),
                    PLAYERS,
                    map.clone(),
                    rate,
                    Random(seed).fork(2 + number),
                )
                .play(SESSION, drop)
            };
            console.progress(
                &format!("Agents at {rate} ticks a second"),
                OWN_JOURNEYS,
                |progress| {
                    let mut all = Tally::default();
                    for first in (0..MOST_SESSIONS).step_by(SESSIONS_AT_ONCE as usize) {
                        if all.journeys < OWN_JOURNEYS {
                            let more: Vec<Tally> = (first..first + SESSIONS_AT_ONCE)
                                .into_par_iter()
                                .map(session)
                                .collect();
                            more.iter()
                                .flat_map(|tally| 0..tally.journeys)
                                .for_each(|_| progress());
                            all = more.iter().chain([&all]).sum();
                        }
                    }
                    (rate, all)
                },
            )
        };
        let agents = BTreeMap::from(RATES.map(play));
        let gaps = agents.values().flat_map(|own| {
            PLANTED.map(|(habit, _)| own.of(habit).rate() - taught.of(habit).rate())
        });
        Self {
            largest_gap: gaps.map(f64::abs).fold(0.0, f64::max),
            rates: PLANTED.into(),
            taught,
            agents,
        }
    }

    pub fn table(&self) -> Table {
        let header = ["planted".into(), "in the journeys".into(), "occasions".into()].into_iter();
        let header = header.chain(self.agents.keys().map(|rate| format!("agents at {rate} Hz")));
        let title = format!(
            "The rate of each habit: tree.xml learns from {} of synthetic players",
            counted(self.taught.journeys, "journey")
        );
        let mut table = Table::new(&title, header);
        for (&habit, &planted) in &self.rates {
            let taught = self.taught.of(habit);
            let cells =
                [percent(planted), precise_percent(taught.rate()), thousands(taught.occasions)];
            let own = self.agents.values().map(|own| precise_percent(own.of(habit).rate()));
            table.row(habit.describe(), cells.into_iter().chain(own));
        }
        let journeys: Vec<String> =
            self.agents.values().map(|own| thousands(own.journeys)).collect();
        table.note = format!(
            "The agents made {} journeys of their own. The largest gap to the journeys that they learned from is {:.1} points.\n\
             A habit counts only if it ends in an action, so those that can be lost to another player show less than was planted.",
            journeys.join(" and "),
            self.largest_gap * 100.0,
        );
        table
    }
}
