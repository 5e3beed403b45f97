//! Which habits the agents show on each tick.

use std::collections::BTreeMap;

use playalike::Agent;
use playalike_scene::{EntityId, Pose, Scene, Seconds};
use playalike_tree::modifiers::{Answer, Modifier};
use playalike_tree::movement::Ground;
use playalike_tree::{AgentInspector, Kind, Model};
use serde_json::{Value, json};

use crate::habits::{self, Habit};

/// An agent's way to its next action.
#[derive(Default)]
struct Approach {
    /// Where it stood on the last tick, if its tree then asked it to go on or to act.
    urged_at: Option<Pose>,
    rested: Seconds,
}

#[derive(Default)]
pub struct Firings(BTreeMap<EntityId, Approach>);

impl Firings {
    /// After a tick that began in `scene`: the agent, the habit's place and any pause, for each.
    pub fn on_tick<'a>(
        &mut self,
        model: &Model,
        agents: impl Iterator<Item = &'a Agent>,
        (scene, ground): (&Scene, Ground),
        interval: Seconds,
    ) -> Vec<Value> {
        self.0.retain(|&id, _| scene.get(id).is_some());
        let (habits, mut firings) = (Vec::from_iter(habits::all(model)), Vec::new());
        for agent in agents {
            let (entity, Some(inspector)) = (agent.entity(), agent.inspector()) else { continue };
            let own = inspector.firings(interval).map(|(site, node, answer)| {
                let pause = if let Answer::After(pause) = answer { Some(pause) } else { None };
                (Habit { site, node }, pause)
            });
            let rest =
                scene.get(entity).filter(|_| model.has_movement_on(ground)).and_then(|body| {
                    self.0.entry(entity).or_default().follow(inspector, body.pose, interval)
                });
            let rest = rest.filter(|(habit, _)| model.slowness(Some(habit.site)).is_some());
            for (habit, pause) in own.chain(rest.map(|(habit, pause)| (habit, Some(pause)))) {
                let place = habits.iter().position(|&known| known == habit);
                firings.extend(place.map(|place| json!([entity, place, pause])));
            }
        }
        firings
    }
}

impl Approach {
    /// Learned movement makes a Delay's pause, and spreads it along the way. So the rests are summed
    /// until the agent acts, and then given with the Delay of that action.
    fn follow(
        &mut self,
        inspector: AgentInspector<'_>,
        pose: Pose,
        interval: Seconds,
    ) -> Option<(Habit, Seconds)> {
        let tree = inspector.tree;
        if self.urged_at == Some(pose) {
            self.rested = self.rested + interval;
        }
        let is_urging =
            |node| inspector.is_held(node) || matches!(tree.kind(node), Kind::MoveTo { .. });
        self.urged_at = inspector.running().any(is_urging).then_some(pose);
        let node = inspector
            .running()
            .find(|&node| tree.is_action_leaf(node) && !inspector.is_held(node))?;
        let rested = Some(std::mem::take(&mut self.rested)).filter(|rested| rested.0 > 0.0)?;
        Some((Habit { site: tree.site_at(node, Modifier::Delay)?, node }, rested))
    }
}
