//! Agents and crowds, whose intents cross as the inputs of a `game.toml`'s protocol do.

use playalike::learning::Input;
use playalike::{Attributes, EntityId, Intent, Member, Outcome, Seconds};
use playalike_external::InputMessage;
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;

use crate::errors::raised;
use crate::json;
use crate::world::World;

#[pyclass(module = "playalike._native")]
pub struct Agent(pub playalike::Agent);

#[pyclass(module = "playalike._native")]
pub struct Crowd(playalike::Crowd);

fn outcome_named(name: &str) -> PyResult<Outcome> {
    match name {
        "done" => Ok(Outcome::Done),
        "running" => Ok(Outcome::Running),
        "failed" => Ok(Outcome::Failed),
        _ => Err(PyValueError::new_err(format!(
            "an outcome is 'done', 'running' or 'failed', not '{name}'"
        ))),
    }
}

fn message(agent: &playalike::Agent, intent: Intent) -> InputMessage {
    InputMessage::of(
        &Input { entity: agent.entity(), intent, controls: agent.controls().collect() },
        |_| None,
    )
}

#[pymethods]
impl Agent {
    fn entity(&self) -> u32 {
        self.0.entity().0
    }

    fn player(&self) -> Option<&str> {
        self.0.player()
    }

    fn partner(&self, entity: u32, seed: u64) -> Self {
        Self(self.0.partner(EntityId(entity), seed))
    }

    fn tick(&mut self, world: &World, elapsed: f64, outcome: &str) -> PyResult<String> {
        let intent =
            self.0.tick(&world.level, &world.scene, Seconds(elapsed), outcome_named(outcome)?);
        json::write(&message(&self.0, intent))
    }

    fn pressed(&mut self, controls: &str) -> PyResult<()> {
        json::read::<Attributes>("controls", controls)?
            .iter()
            .for_each(|(name, value)| self.0.pressed(name, value));
        Ok(())
    }

    fn save(&self) -> Vec<u8> {
        self.0.save()
    }
}

#[pymethods]
impl Crowd {
    #[new]
    fn new(threads: usize, spreads_decisions: bool) -> PyResult<Self> {
        let mut crowd = playalike::Crowd::new();
        crowd.set_spreads_decisions(spreads_decisions);
        crowd.set_threads(threads).map_err(raised)?;
        Ok(Self(crowd))
    }

    fn size(&self) -> usize {
        self.0.members().len()
    }

    fn entities(&self) -> Vec<u32> {
        self.0.members().map(|member| member.agent().entity().0).collect()
    }

    fn add(&mut self, agent: &Agent) {
        self.0.insert(agent.0.clone());
    }

    fn remove(&mut self, entity: u32) -> Option<Agent> {
        self.0.remove(EntityId(entity)).map(Agent)
    }

    fn get(&self, entity: u32) -> Option<Agent> {
        self.0.get(EntityId(entity)).map(|member| Agent(member.agent().clone()))
    }

    /// Gives the intents of those that decided.
    fn tick(&mut self, py: Python<'_>, world: &World, elapsed: f64) -> PyResult<String> {
        py.detach(|| {
            self.0.tick(&world.level, &world.scene, Seconds(elapsed));
            json::write(&Vec::from_iter(
                self.0.decided().map(|it| message(it.agent(), *it.intent())),
            ))
        })
    }

    fn report(&mut self, entity: u32, outcome: &str) -> PyResult<()> {
        let outcome = outcome_named(outcome)?;
        self.member(entity).map(|member| member.report(outcome))
    }

    fn outcome(&mut self, entity: u32) -> PyResult<&'static str> {
        Ok(match self.member(entity)?.outcome() {
            Outcome::Running => "running",
            Outcome::Failed => "failed",
            _ => "done",
        })
    }

    fn pressed(&mut self, entity: u32, controls: &str) -> PyResult<()> {
        let (controls, member) =
            (json::read::<Attributes>("controls", controls)?, self.member(entity)?);
        controls.iter().for_each(|(name, value)| member.pressed(name, value));
        Ok(())
    }
}

impl Crowd {
    fn member(&mut self, entity: u32) -> PyResult<&mut Member> {
        self.0.get_mut(EntityId(entity)).ok_or_else(|| PyKeyError::new_err(entity))
    }
}
