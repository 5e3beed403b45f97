//! What is to be judged.

use std::collections::BTreeSet;

use playalike_scene::Problem;
use playalike_scene::recording::Recording;
use rayon::prelude::*;

use crate::comparison::Comparison;
use crate::contest::Setting;
use crate::data_used::{DataUsed, Overlap};
use crate::entries::{self, Entry, OwnStatistics};
use crate::measures::stall_limits::StallLimits;
use crate::measures::{self, Label};
use crate::outcomes::OutcomeContest;
use crate::play::{InputSchema, Precision};
use crate::population::Sides;

/// Where people and synthetic players share a recording, each side takes its own from it.
#[derive(Clone, Default)]
pub struct JudgeInput<'a> {
    pub people: Vec<&'a Recording>,
    pub agents: Vec<&'a Recording>,
    /// What the agents learned from. If empty, it is taken to be the people.
    pub training: Vec<&'a Recording>,
    pub overlap: Overlap,
    pub own_statistics: Option<OwnStatistics<'a>>,
    pub seed: u64,
}

impl<'a> JudgeInput<'a> {
    pub fn new(
        people: impl IntoIterator<Item = &'a Recording>,
        agents: impl IntoIterator<Item = &'a Recording>,
    ) -> Self {
        Self { people: Vec::from_iter(people), agents: Vec::from_iter(agents), ..Self::default() }
    }

    pub fn compare(&self) -> Result<Comparison, Problem> {
        self.check_games()?;
        let precision = Precision::coarsest([&self.people, &self.agents]);
        let rounded = [&self.people, &self.agents, &self.training].map(|it| precision.round(it));
        let [people, agents, training] =
            rounded.each_ref().map(|all| Vec::from_iter(all.iter().map(AsRef::as_ref)));
        let recordings = Sides { people, agents };
        let mut schema = InputSchema::of(&recordings, entries::common_time_step(&recordings)?);
        let (people, short_people) = entries::read(&recordings.people, true, &schema)?;
        let (agents, short_agents) = entries::read(&recordings.agents, false, &schema)?;
        let (mut training, _) = entries::read(&training, true, &schema)?;
        let mut sides = Sides { people, agents };
        let (maps, maps_left_out) = entries::keep_shared_maps(&mut sides)?;
        entries::cut_to_common_length(&mut sides, &maps);

        schema.calibrate(&Vec::from_iter(sides.people.iter().map(Entry::judged_steps)));
        for entries in [&mut sides.people, &mut sides.agents] {
            if let Some(own_statistics) = self.own_statistics {
                entries::measure_own(entries, own_statistics, &schema);
            }
            entries::interpret_and_sort(entries, &schema);
        }
        entries::interpret_and_sort(&mut training, &schema);

        let outcomes = OutcomeContest::of(&recordings, schema.clone(), self.seed);
        let data_used = DataUsed {
            people: entries::headcount(&sides.people, &schema),
            agents: entries::headcount(&sides.agents, &schema),
            maps: maps.clone(),
            maps_left_out,
            controls_left_out: schema.one_sided.clone(),
            outcomes_left_out: outcomes.one_sided.clone(),
            unequal_maps: outcomes.unequal_maps.clone(),
            short_traces: short_people + short_agents,
            overlap: self.overlap.clone(),
        };
        let all = sides.people.iter().chain(&sides.agents);
        let own: BTreeSet<Label> = all.flat_map(|entry| entry.own.keys().cloned()).collect();
        let judged = Vec::from_iter(sides.people.iter().map(Entry::judged_steps));
        let setting = Setting {
            labels: own.iter().cloned().chain(measures::general_labels(&schema)).collect(),
            map_weights: maps.iter().map(|&map| entries::map_weight(&sides, map)).collect(),
            stall_limits: StallLimits::of(&judged),
            schema,
            seed: self.seed,
        };
        let sides = sides.map(|entries| {
            let mut population = entries::population(entries, &maps, &own);
            population.traces.par_iter_mut().for_each(|trace| setting.measure(trace));
            population
        });
        let training = (!training.is_empty()).then(|| entries::population(training, &maps, &own));
        Ok(Comparison { setting, sides, training, outcomes, data_used })
    }

    fn check_games(&self) -> Result<(), Problem> {
        let none = |side: &str| Problem::new(side.as_ref(), "there is no recording to judge");
        let first = self.people.first().ok_or_else(|| none("people"))?;
        self.agents.first().ok_or_else(|| none("agents"))?;
        let mut all = self.people.iter().chain(&self.agents).chain(&self.training);
        all.find(|other| other.header.game != first.header.game).map_or(Ok(()), |other| {
            let (own, theirs) = (other.header.game, first.header.game);
            let cause = format!("its game is `{own}`, but the people played `{theirs}`");
            Err(Problem::at(other.name.as_ref(), 1, cause))
        })
    }
}
