//! One tick of an agent whose network carries out what its tree asks for.

use bytemuck::{Pod, Zeroable};
use playalike_scene::{Degrees, EntityId, Random, Value, View};

use super::{
    Goal, Ground, MoveChoice, MovementModel, RecentMoves, SamplingOptions, WayOut, Workspace,
};
use crate::{Input, Intent, Movement, Ticked};

/// One to get out of what the agent tired of, and one not to get straight back into it.
const STEPS_TO_RECOVER: u64 = 2;

/// A walker's part of an agent's block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Memory {
    recent: RecentMoves,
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

pub struct Walker<'a> {
    movement: &'a MovementModel,
    sampling: SamplingOptions<'a>,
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
        movement: &'a MovementModel,
        sampling: SamplingOptions<'a>,
        bytes: &[u8],
        input: Input<'a>,
        has_acted: bool,
        workspace: &'a mut Workspace,
    ) -> Self {
        let mut memory: Memory = bytemuck::pod_read_unaligned(bytes);
        let (elapsed, interval) = (input.elapsed.0 as f32, movement.numbers.interval.0 as f32);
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
        Self { movement, sampling, view: input.view, workspace, memory, is_due, held: None }
    }

    /// Whether the tree should choose again. Every wait that it learned from came to an end, so it
    /// would otherwise wait for ever.
    pub fn tires_of_waiting(&mut self) -> bool {
        let tires = self.is_due
            && self
                .movement
                .has_lasted(self.memory.recent.waited, self.movement.numbers.longest_wait);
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
        self.movement.numbers.senses.ground == Ground::Grid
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
        let goal = self.movement.numbers.senses.goal(&self.view, target, self.memory.acting_range);
        let Some(goal) = goal else { return false };
        let hold = self.decide(Some(&goal), slowness, random);
        let acts = goal.is_in_range && (hold == Hold::Script || hold == Hold::Use && !goal.is_shut);
        self.held = (!acts).then_some(goal);
        !acts
    }

    /// Turns what the tree asked for into this tick's keys.
    pub fn finish(
        mut self,
        ticked: &Ticked,
        intent: &mut Intent,
        bytes: &mut [u8],
        random: &mut Random,
    ) {
        let (senses, view) = (&self.movement.numbers.senses, self.view);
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
    }

    /// Decides if it is time to, and gives what holds.
    fn decide(&mut self, goal: Option<&Goal>, slowness: f64, random: &mut Random) -> Hold {
        if std::mem::take(&mut self.is_due) {
            self.memory.recent.pursue(goal);
            let hold = match self.movement.way_out(&self.view, goal, &self.memory.recent) {
                Some(WayOut::StepAside) => Hold::Aside,
                Some(WayOut::Route) => Hold::Script,
                None if random.unit() >= self.sampling.humanness => Hold::Script,
                None => self.draw(goal, slowness, random),
            };
            self.memory.hold = hold as u32;
        }
        HOLDS[self.memory.hold as usize % HOLDS.len()]
    }

    fn draw(&mut self, goal: Option<&Goal>, slowness: f64, random: &mut Random) -> Hold {
        let (view, ground) = (&self.view, self.movement.numbers.senses.ground);
        let recent = &mut self.memory.recent;
        let scores =
            self.movement.key_scores(view, goal, recent, self.sampling, slowness, self.workspace);
        let drawn = ground.head().pick(scores, random.unit() as f32);
        let choice = ground.move_choices().nth(drawn).unwrap_or(MoveChoice::Stay);
        self.memory.recent.make(choice, view);
        let direction = match choice {
            MoveChoice::Stay => return Hold::Stay,
            MoveChoice::Use => return Hold::Use,
            MoveChoice::Route => return Hold::Route,
            MoveChoice::Ahead => view.pose.facing.0,
            MoveChoice::Veer(parts) if ground == Ground::Grid => {
                view.pose.facing.0 + ground.turn(parts.into()).0
            }
            MoveChoice::Veer(parts) => {
                let route = goal.and_then(|goal| view.navigator().direction(view.pose, goal.point));
                route.unwrap_or(view.pose.facing).0
                    + ground.turn(f32::from(parts) + random.unit() as f32 - 0.5).0
            }
        };
        self.memory.direction = direction.rem_euclid(360.0);
        Hold::Along
    }
}
