use playalike_scene::{EntityId, Level, Scene, Seconds};
use rustc_hash::FxHashMap;

use crate::agent::checked;
use crate::{Agent, Error, Member, Workers};

/// Newcomers take their turns in order, so that neighbors share the processor's cache. No more than
/// so many share one interval, so that the load stays even when a whole region leaves.
const MOST_IN_ROUND: usize = 2048;
/// Steps of this share of an interval spread any number of turns evenly.
const GOLDEN_STEP: f64 = 0.618_033_988_749_895;

/// Many agents, of any models, that one call ticks.
///
/// Each decides once in its model's [interval](crate::Model::decision_interval), and they take turns,
/// so every frame costs about the same. Those whose turn it is have their networks run together. The
/// results are the same on any number of threads, and a clone is a snapshot.
///
/// ```
/// # use playalike_agent::*;
/// # let tree = r#"<root BTCPP_format="4"><BehaviorTree ID="Main"><StepAside/></BehaviorTree></root>"#;
/// # let model = Model::from_bytes(&[("tree.xml", tree.as_bytes())], &[])?;
/// # let (level, mut scene) = (Level::new("field".into(), Terrain::Open, 1.0), Scene::default());
/// let mut crowd = Crowd::new();
/// crowd.set_threads(2)?;
/// for id in 0..600 {
///     scene.insert(Entity::new(EntityId(id), "villager".into(), Pose::default()));
///     crowd.insert(model.agent(EntityId(id), id.into()));
/// }
///
/// // In each frame:
/// crowd.tick(&level, &scene, Seconds(1.0 / 60.0));
/// for member in crowd.members_mut() {
///     // Carry out `member.intent()`, and then:
///     member.report(Outcome::Done);
/// }
/// assert_eq!(crowd.decided().count(), 100);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Crowd {
    members: Vec<Member>,
    /// For each member. They lie apart, since every tick reads them all.
    turns: Vec<Turn>,
    places: FxHashMap<EntityId, usize>,
    /// The share of an interval by which the next newcomers' turns are shifted.
    shift: f64,
    has_newcomers: bool,
    spreads_decisions: bool,
    workers: Workers,
}

#[derive(Clone, Copy, Debug)]
struct Turn {
    /// The seconds until it is next to decide, which are infinite until a tick has met it.
    due_in: f64,
    interval: f64,
    /// The time that its agent is told has passed, if it decides on this tick.
    elapsed: Option<Seconds>,
}

impl Default for Crowd {
    fn default() -> Self {
        let (members, turns, places, shift, has_newcomers, workers) = Default::default();
        Self { members, turns, places, shift, has_newcomers, spreads_decisions: true, workers }
    }
}

impl Crowd {
    /// An empty crowd, which ticks on the caller's thread.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ticks on so many threads, the caller's among them. Custom leaves and a level's router are then called on any.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), Error> {
        self.workers = Workers::new(threads)?;
        Ok(())
    }

    /// With false, every agent decides on every tick, as suits a game of turns.
    pub fn set_spreads_decisions(&mut self, spreads_decisions: bool) {
        self.spreads_decisions = spreads_decisions;
        self.turns.iter_mut().for_each(|turn| turn.due_in = f64::INFINITY);
        self.has_newcomers = true;
    }

    /// Adds an agent, which first decides within one interval. Returns the one that played its entity before.
    pub fn insert(&mut self, agent: Agent) -> Option<Agent> {
        let interval = agent.model().decision_interval().0;
        let (turn, new) =
            (Turn { due_in: f64::INFINITY, interval, elapsed: None }, self.members.len());
        let place = *self.places.entry(agent.entity()).or_insert(new);
        self.has_newcomers = true;
        if place == new {
            self.members.push(Member::new(agent));
            self.turns.push(turn);
            return None;
        }
        self.turns[place] = turn;
        Some(std::mem::replace(&mut self.members[place], Member::new(agent)).agent)
    }

    /// Takes out the agent that plays an entity. The last member takes its place in the order.
    pub fn remove(&mut self, entity: EntityId) -> Option<Agent> {
        let place = self.places.remove(&entity)?;
        self.turns.swap_remove(place);
        let agent = self.members.swap_remove(place).agent;
        self.places.extend(self.members.get(place).map(|moved| (moved.agent.entity(), place)));
        Some(agent)
    }

    /// The member that plays an entity.
    pub fn get(&self, entity: EntityId) -> Option<&Member> {
        self.members.get(*self.places.get(&entity)?)
    }

    /// The same, to report to it.
    pub fn get_mut(&mut self, entity: EntityId) -> Option<&mut Member> {
        self.members.get_mut(*self.places.get(&entity)?)
    }

    /// All of them, in the order in which they came.
    pub fn members(&self) -> impl ExactSizeIterator<Item = &Member> + DoubleEndedIterator {
        self.members.iter()
    }

    /// The same, to report to them.
    pub fn members_mut(&mut self) -> impl ExactSizeIterator<Item = &mut Member> {
        self.members.iter_mut()
    }

    /// Those that decided on the last tick. The others want nothing new.
    pub fn decided(&mut self) -> impl Iterator<Item = &mut Member> {
        let all = self.members.iter_mut().zip(&self.turns);
        all.filter_map(|(member, turn)| turn.elapsed.map(|_| member))
    }

    /// Lets `elapsed` pass, and has those decide whose turn has come.
    pub fn tick(&mut self, level: &Level, scene: &Scene, elapsed: Seconds) {
        self.tick_on_levels(&|_| level, scene, elapsed);
    }

    /// The same where one scene holds several levels. `level_of` gives that of an agent's entity.
    pub fn tick_on_levels<'a>(
        &mut self,
        level_of: &(dyn Fn(EntityId) -> &'a Level + Sync),
        scene: &Scene,
        elapsed: Seconds,
    ) {
        let count = self.take_turns(checked(elapsed));
        let mut jobs = self.members.iter_mut().zip(&self.turns).filter_map(|(member, turn)| {
            turn.elapsed.map(|elapsed| member.decide(level_of(member.agent.entity()), elapsed))
        });
        self.workers.tick(scene, count, &mut jobs);
    }

    /// Marks those that are due, and counts them.
    fn take_turns(&mut self, elapsed: Seconds) -> usize {
        if !self.spreads_decisions {
            self.turns.iter_mut().for_each(|turn| turn.elapsed = Some(elapsed));
            return self.turns.len();
        }
        if std::mem::take(&mut self.has_newcomers) {
            self.schedule_newcomers();
        }
        let mut count = 0;
        for (turn, member) in self.turns.iter_mut().zip(&mut self.members) {
            if turn.elapsed.is_some() {
                member.go_on();
            }
            turn.due_in -= elapsed.0;
            // Whole intervals, so that an agent keeps the same time at any frame rate.
            turn.elapsed = (turn.due_in <= 0.0).then(|| {
                let passed = (1.0 - turn.due_in / turn.interval).floor() * turn.interval;
                (turn.due_in, count) =
                    ((turn.due_in + passed).clamp(f64::MIN_POSITIVE, turn.interval), count + 1);
                Seconds(passed)
            });
        }
        count
    }

    fn schedule_newcomers(&mut self) {
        let is_new = |turn: &Turn| turn.due_in == f64::INFINITY;
        let count = self.turns.iter().filter(|turn| is_new(turn)).count();
        let step = count.div_ceil(MOST_IN_ROUND) as f64 / count as f64;
        for (rank, turn) in self.turns.iter_mut().filter(|turn| is_new(turn)).enumerate() {
            turn.due_in = (self.shift + (rank as f64 + 0.5) * step).fract() * turn.interval;
        }
        self.shift = (self.shift + GOLDEN_STEP).fract();
    }
}

/// Internal to Playalike, and may change in any release.
#[doc(hidden)]
impl Crowd {
    pub fn agents_mut(&mut self) -> impl Iterator<Item = &mut Agent> {
        self.members.iter_mut().map(|member| &mut member.agent)
    }

    pub fn keep_to_this_thread(&mut self, keeps_to_it: bool) {
        self.workers.are_held_back = keeps_to_it;
    }
}
