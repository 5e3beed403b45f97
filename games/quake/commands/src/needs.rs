//! Follows a player through the contexts as they are recorded, to tell which still need play.

use std::sync::Arc;

use playalike_agent::{Agent, Level, Model, Outcome, Scene, Seconds, Terrain};
use playalike_context::ContextId;
use playalike_learn::contexts::Observation;
use playalike_quake::senses::SELF;
use playalike_scene::Attributes;
use playalike_scene::recording::Tick;

use playalike_output::table::duration;
use playalike_report::ENOUGH_SECONDS;

pub struct Needs {
    contexts: Arc<playalike_context::Model>,
    /// None between lives.
    agent: Option<Agent>,
    held: Attributes,
    /// For each context.
    seconds: Vec<f64>,
    time: Seconds,
}

impl Needs {
    pub fn new(contexts: Arc<playalike_context::Model>, earlier: &[Observation]) -> Self {
        let mut seconds = vec![0.0; contexts.behavior.contexts.len()];
        for context in earlier.iter().flat_map(|life| &life.contexts) {
            seconds[context.index()] += contexts.behavior.interval.0;
        }
        Self { contexts, agent: None, held: Attributes::default(), seconds, time: Seconds(0.0) }
    }

    pub fn add(&mut self, scene: &Scene, ticks: &[Tick]) {
        let Some(first) = ticks.first() else { return };
        let elapsed =
            Seconds((first.time - std::mem::replace(&mut self.time, first.time)).0.clamp(0.0, 1.0));
        self.agent.take_if(|_| scene.get(SELF).is_none());
        if scene.get(SELF).is_some() {
            let agent = self.agent.get_or_insert_with(|| {
                Model::from(playalike_agent::AnyModel::Contexts(self.contexts.clone()))
                    .agent(SELF, 0)
            });
            let level = Level::new("".into(), Terrain::Open, 0.0);
            agent.tick(&level, scene, elapsed, Outcome::Running);
            let mut contexts = self.contexts.behavior.contexts.iter();
            let context = contexts.position(|context| Some(context.name) == agent.context());
            context.into_iter().for_each(|context| self.seconds[context] += elapsed.0);
        }
        for (index, tick) in ticks.iter().enumerate() {
            tick.controls
                .iter()
                .flat_map(|controls| controls.values.iter())
                .for_each(|(control, value)| _ = self.held.set(control, value));
            if let Some(agent) = self.agent.as_mut().filter(|_| index == 0) {
                self.held.iter().for_each(|(control, value)| agent.pressed(control, value));
            }
        }
    }

    /// Of all play, that of earlier recordings too.
    pub fn total(&self) -> f64 {
        self.seconds.iter().sum()
    }

    /// Each context with a network that has had too little play, and the seconds that it has had.
    pub fn wanting(&self) -> Vec<(&'static str, f64)> {
        let behavior = &self.contexts.behavior;
        let played = |plan| {
            let contexts = (0..).map(ContextId).zip(&self.seconds);
            let own = contexts.filter(|&(id, _)| behavior.plays_in(plan, id));
            own.fold(0.0, |sum, (_, seconds)| sum + seconds)
        };
        let plans = behavior.networks.iter();
        let networks =
            plans.map(|plan| (behavior.context(plan.context).name.as_str(), played(plan)));
        let mut wanting: Vec<_> =
            networks.filter(|&(_, seconds)| seconds < ENOUGH_SECONDS).collect();
        wanting.dedup_by(|(name, seconds), (kept, least)| {
            name == kept && {
                *least = least.min(*seconds);
                true
            }
        });
        wanting
    }
}

impl std::fmt::Display for Needs {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let wanting: Vec<String> = self
            .wanting()
            .iter()
            .map(|(name, seconds)| format!("{name} {:.0} s", ENOUGH_SECONDS - seconds))
            .collect();
        match wanting.is_empty() {
            true => {
                write!(formatter, "{} played. Every context has enough.", duration(self.total()))
            }
            false => write!(
                formatter,
                "{} played. Still needed: {}.",
                duration(self.total()),
                wanting.join(", ")
            ),
        }
    }
}
