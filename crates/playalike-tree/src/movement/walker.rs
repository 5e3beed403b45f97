//! One tick of an agent whose network carries out what its tree asks for.

use bytemuck::{Pod, Zeroable};
use playalike_net::{Activations, Kernels};
use playalike_scene::{Degrees, EntityId, Random, Seconds, Value, View};

use super::surroundings::{detours, is_faced, steps_beside};
use super::{Gait, Gesture, Goal, Ground, Recent};
use crate::persona::Manner;
use crate::{Input, Intent, Movement, Settings, Ticked};

/// Of a target that players waited away from for more than this share of the time, a step beside
/// it loses so much of its log odds.
const ALOOF: f32 = 0.8;
const KEEPING_OFF: f32 = 3.0;
/// From this share of the way to being lost, the log odds of getting on rise, by so much over the whole way.
const RESTLESS_FROM: f32 = 0.15;
const RESTLESSNESS: f32 = 8.0;
/// One to get out of what the agent tired of, and one not to get straight back into it.
const STEPS_TO_RECOVER: u64 = 2;

/// A walker's part of an agent's block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Memory {
    recent: Recent,
    until_decision: f32,
    /// 1 if an action has worked since the last decision.
    has_acted: u32,
    /// The [`Hold`], and for [`Hold::Along`] its direction.
    hold: u32,
    direction: f32,
    /// How near the agent was when its tree was ready to act. An `Act` need not follow a `MoveTo`.
    acting_range: f32,
    /// 1 while an action is held back by the network.
    is_holding: u16,
    /// 1 while it is held back by a Delay that the designer has pinned.
    is_pausing: u16,
    /// For how many more actions the tree plays as written.
    recovering: u64,
}

/// What goes on until the next decision.
#[derive(Clone, Copy, PartialEq)]
enum Hold {
    Stay,
    Use,
    Route,
    Along,
    /// The tree's intent goes to the game as it is.
    Script,
    /// The game gets the agent out of the way.
    Aside,
}

const HOLDS: [Hold; 6] =
    [Hold::Stay, Hold::Use, Hold::Route, Hold::Along, Hold::Script, Hold::Aside];

#[derive(Default)]
pub struct Workspace {
    inputs: Vec<f32>,
    scores: Vec<f32>,
    activations: Activations,
}

#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub manner: &'a Manner,
    /// The chance that a decision is the network's and not the script's.
    pub humanness: f64,
    pub settings: &'a Settings,
}

pub struct Walker<'a> {
    gait: &'a Gait,
    style: Style<'a>,
    view: View<'a>,
    workspace: &'a mut Workspace,
    memory: Memory,
    is_due: bool,
    /// The target of an action that this tick holds back.
    held: Option<Goal>,
}

impl<'a> Walker<'a> {
    pub const BYTES: usize = size_of::<Memory>();

    pub fn wake(
        gait: &'a Gait,
        style: Style<'a>,
        bytes: &[u8],
        input: Input<'a>,
        has_acted: bool,
        workspace: &'a mut Workspace,
    ) -> Self {
        let mut memory: Memory = bytemuck::pod_read_unaligned(bytes);
        let (elapsed, interval) = (input.elapsed.0 as f32, gait.numbers.interval.0 as f32);
        memory.has_acted |= u32::from(has_acted);
        memory.recovering = memory.recovering.saturating_sub(has_acted.into());
        memory.until_decision -= elapsed;
        // To the nearest tick.
        let is_due = memory.until_decision < elapsed / 2.0;
        if is_due {
            let is_behind = memory.recent.age == 0 || memory.until_decision < -interval;
            memory.until_decision = if is_behind { 0.0 } else { memory.until_decision } + interval;
            memory.recent.hear(&input.view, std::mem::take(&mut memory.has_acted) != 0);
        }
        if is_due || memory.hold == Hold::Use as u32 {
            memory.hold = Hold::Stay as u32;
        }
        Self { gait, style, view: input.view, workspace, memory, is_due, held: None }
    }

    /// Whether the tree should choose again. Every wait that it learned from came to an end, so it
    /// would otherwise wait for ever.
    pub fn tires_of_waiting(&mut self) -> bool {
        let tires = self.is_due
            && self.has_lasted(self.memory.recent.waited, self.gait.numbers.longest_wait);
        if tires {
            (self.memory.recent.waited, self.memory.recovering) = (0, STEPS_TO_RECOVER);
        }
        tires
    }

    pub fn is_recovering(&self) -> bool {
        self.memory.recovering > 0
    }

    /// Whether it may have second thoughts.
    pub fn heeds_neighbor(&self) -> bool {
        self.gait.numbers.senses.ground == Ground::Grid
    }

    pub fn notices_change(&mut self) -> bool {
        // A second thought would start the pause over.
        let is_open_to_news = self.is_due && self.memory.is_pausing == 0;
        let is_news = is_open_to_news && self.memory.recent.notices_change(&self.view);
        if is_news {
            self.memory.recent.waited = 0;
        }
        is_news
    }

    /// Whether the tree's choices are no longer its first since it acted.
    pub fn has_second_thoughts(&self) -> bool {
        self.memory.recent.changes_noticed > 0
    }

    /// Whether a leaf that is ready to act on `target` must wait. Its odds of acting are divided by `slowness`.
    pub fn holds_back(&mut self, target: EntityId, slowness: f64, random: &mut Random) -> bool {
        let target = Value::Entity(target);
        if self.memory.is_holding == 0 {
            self.memory.acting_range = self.view.path_to(target).max(self.view.level.range());
        }
        let goal = self.gait.numbers.senses.goal(&self.view, target, self.memory.acting_range);
        let Some(goal) = goal else { return false };
        let hold = self.decide(Some(&goal), slowness, random);
        let acts = goal.is_in_range && (hold == Hold::Script || hold == Hold::Use && !goal.is_shut);
        self.held = (!acts).then_some(goal);
        !acts
    }

    /// Turns what the tree asked for into this tick's keys.
    pub fn finish(mut self, ticked: &Ticked, bytes: &mut [u8], random: &mut Random) -> Intent {
        let (mut intent, senses, view) = (ticked.intent, &self.gait.numbers.senses, self.view);
        let held = self.held.filter(|_| ticked.is_held);
        let goal = match intent.movement {
            // The tree would not ask if it were near enough.
            Movement::Toward { point, entity } => {
                senses.goal(&view, entity.map_or(Value::Point(point), Value::Entity), -1.0)
            }
            _ if held.is_some() => held,
            Movement::Aside => ticked
                .aim
                .and_then(|aim| senses.goal(&view, Value::Entity(aim), view.level.range())),
            _ => None,
        };
        let makes_room = intent.movement == Movement::Aside && senses.ground == Ground::Grid;
        if (goal.is_some() || makes_room) && intent.order.is_none() && !intent.keeps_acting {
            let toward = goal.map(|Goal { point, entity, .. }| Movement::Toward { point, entity });
            let hold = self.decide(goal.as_ref(), 1.0, random);
            intent.fumbles = hold == Hold::Use;
            intent.movement = match hold {
                Hold::Stay | Hold::Use => Movement::Stay,
                Hold::Aside => Movement::Aside,
                Hold::Along => Movement::Along { direction: Degrees(self.memory.direction) },
                Hold::Script if held.is_none() => intent.movement,
                Hold::Route | Hold::Script => toward.unwrap_or_default(),
            };
        } else if self.is_due {
            self.memory.recent.pursue(None);
        }
        self.memory.is_holding = held.is_some().into();
        self.memory.is_pausing = (ticked.is_held && held.is_none()).into();
        bytes.copy_from_slice(bytemuck::bytes_of(&self.memory));
        intent
    }

    fn has_lasted(&self, decisions: u32, limit: Seconds) -> bool {
        f64::from(decisions) * self.gait.numbers.interval.0 > limit.0
    }

    /// Decides if it is time to, and gives what holds.
    fn decide(&mut self, goal: Option<&Goal>, slowness: f64, random: &mut Random) -> Hold {
        if std::mem::take(&mut self.is_due) {
            self.memory.recent.pursue(goal);
            let (recent, numbers) = (&self.memory.recent, &self.gait.numbers);
            // Players are seldom lost or in the way for long, so no network learns the way out. The game knows it.
            let is_waiting = goal.is_none_or(|goal| goal.is_shut);
            let hold = if is_waiting
                && self.has_lasted(recent.since_key, numbers.longest_wait)
                && is_faced(&self.view)
            {
                Hold::Aside
            } else if self.has_lasted(recent.since_progress, numbers.lost_after)
                || random.unit() >= self.style.humanness
            {
                Hold::Script
            } else {
                self.draw(goal, slowness, random)
            };
            self.memory.hold = hold as u32;
        }
        HOLDS[self.memory.hold as usize % HOLDS.len()]
    }

    fn draw(&mut self, goal: Option<&Goal>, slowness: f64, random: &mut Random) -> Hold {
        let (Gait { numbers, scaling, network }, view) = (self.gait, &self.view);
        let Workspace { inputs, scores, activations } = self.workspace;
        let ground = numbers.senses.ground;
        numbers.senses.read(
            (view, self.style.settings),
            goal,
            &mut self.memory.recent,
            self.style.manner,
            inputs,
        );
        scaling.apply(inputs);
        scores.clear();
        scores.extend(network.infer(Kernels::fastest(), inputs, activations));
        if slowness != 1.0 {
            scores[Hold::Use as usize] -= libm::logf(slowness as f32);
        }
        if self.style.settings.sharpen_steps != 1.0 {
            sharpen(&mut scores[Hold::Route as usize..], self.style.settings.sharpen_steps);
        }
        // A chance that is small on each decision adds up over a long wait, and one slip blocks the way.
        if let Some(goal) = goal.filter(|goal| goal.aloofness > ALOOF) {
            let toward_it = scores[Hold::Route as usize..].iter_mut().zip(steps_beside(view, goal));
            toward_it
                .filter(|&(_, is_beside)| is_beside)
                .for_each(|(score, _)| *score -= KEEPING_OFF);
        }
        if let Some(goal) = goal.filter(|goal| ground == Ground::Grid && !goal.is_shut) {
            let waited = f64::from(self.memory.recent.since_progress) * numbers.interval.0;
            urge_on(scores, view, goal, (waited / numbers.lost_after.0) as f32);
        }
        let drawn = ground.head().pick(scores, random.unit() as f32);
        let gesture = ground.gestures().nth(drawn).unwrap_or(Gesture::Stay);
        self.memory.recent.make(gesture, view);
        let direction = match gesture {
            Gesture::Stay => return Hold::Stay,
            Gesture::Use => return Hold::Use,
            Gesture::Route => return Hold::Route,
            Gesture::Ahead => view.pose.facing.0,
            Gesture::Veer(parts) if ground == Ground::Grid => {
                view.pose.facing.0 + ground.turn(parts.into()).0
            }
            Gesture::Veer(parts) => {
                let route = goal.and_then(|goal| view.level.route(view.pose, goal.point));
                route.unwrap_or(view.pose.facing).0
                    + ground.turn(f32::from(parts) + random.unit() as f32 - 0.5).0
            }
        };
        self.memory.direction = direction.rem_euclid(360.0);
        Hold::Along
    }
}

/// Two people in each other's way soon agree who goes round. Two networks each draw anew on every
/// decision, so their jams would last far longer.
fn urge_on(scores: &mut [f32], view: &View<'_>, goal: &Goal, lostness: f32) {
    let urge = RESTLESSNESS * (lostness - RESTLESS_FROM);
    if urge > 0.0 && goal.is_in_range {
        scores[Hold::Use as usize] += urge;
    } else if urge > 0.0 {
        let keys =
            scores[Hold::Route as usize..].iter_mut().zip(detours(view, goal).unwrap_or_default());
        keys.filter(|&(_, is_detour)| is_detour).for_each(|(score, _)| *score += urge);
    }
}

/// Raises the odds between these scores to a power, and keeps their share of the whole.
fn sharpen(scores: &mut [f32], power: f32) {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let total =
        |power: f32| scores.iter().map(|score| libm::expf(power * (score - highest))).sum::<f32>();
    let level = highest + libm::logf(total(1.0) / total(power));
    scores.iter_mut().for_each(|score| *score = level + power * (*score - highest));
}
