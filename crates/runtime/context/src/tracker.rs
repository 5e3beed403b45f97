//! Works an axis so as to follow a target. A network's fit of the next turn averages the corrections
//! away, so a tracker's few numbers are fitted in closed loop instead.

/// The longest reaction that a tracker can have, in seconds.
pub const LONGEST_REACTION: f32 = 0.5;

/// Where each number lies in a tracker's row. `docs/reference/contexts.md` gives their units.
pub mod slot {
    pub const DELAY: usize = 0;
    pub const GAIN: usize = 1;
    pub const LEAD: usize = 2;
    pub const NOISE: usize = 3;
    pub const PERSISTENCE: usize = 4;
    pub const FASTEST: usize = 5;
    /// The median error that it leaves, by which players are ranked.
    pub const ERROR: usize = 6;
    /// The weights of the offsets follow.
    pub const OFFSETS: usize = 7;
}

/// A tracker as declared.
#[derive(Debug)]
pub struct TrackerPlan {
    /// The network whose output it takes over.
    pub network: usize,
    pub output: usize,
    pub line: usize,
    pub columns: TrackerColumns,
    /// The column of the input that says which moments it learns from.
    pub learns_when: usize,
    /// All that it reads, with the offsets last.
    pub inputs: Vec<usize>,
    /// The row that plays if none was learned.
    pub written: Option<Vec<f32>>,
}

/// Where a tracker's inputs lie in a frame.
#[derive(Debug)]
pub struct TrackerColumns {
    pub when: usize,
    pub error: usize,
    /// The axis as it was worked at the decision before.
    pub last: usize,
    pub offsets: Vec<usize>,
    /// So many of them are seen with the delay. One more may be the player's own motion, which they know at once.
    pub delayed_offsets: usize,
}

/// How many decisions back a tracker may look.
pub fn tracker_memory(interval: f64) -> usize {
    (LONGEST_REACTION / interval as f32) as usize + 2
}

impl TrackerColumns {
    /// The axis until the next decision. `tremor` carries its noise on, and `draw` is from 0 to 1.
    pub fn rate<'a>(
        &self,
        numbers: &[f32],
        interval: f32,
        frame: impl Fn(usize) -> &'a [f32],
        tremor: &mut f32,
        draw: f32,
    ) -> f32 {
        let (now, fastest) = (frame(0), numbers[slot::FASTEST]);
        let limited = |rate: f32| rate.max(-fastest).min(fastest);
        let carried = libm::expf(-interval / numbers[slot::PERSISTENCE].max(1e-3));
        // A delay between two whole decisions is a blend of both.
        let decisions = numbers[slot::DELAY].clamp(0.0, LONGEST_REACTION) / interval;
        let (mut rate, mut turned) = (0.0, 0.0);
        let mut is_noticed = true;
        for delay in 0..=decisions as usize + 1 {
            let (then, before) = (frame(delay), frame(delay + 1));
            is_noticed &= then[self.when] != 0.0;
            let wanted = if is_noticed {
                let speed = (then[self.error] - before[self.error]) / interval + then[self.last];
                let speed = if before[self.when] != 0.0 { limited(speed) } else { 0.0 };
                let offsets = self.offsets.iter().zip(&numbers[slot::OFFSETS..]).enumerate();
                let seen = |index| if index < self.delayed_offsets { then } else { now };
                let offset: f32 =
                    offsets.map(|(index, (&column, weight))| weight * seen(index)[column]).sum();
                let aim_point = then[self.error] - turned + numbers[slot::LEAD] * speed + offset;
                numbers[slot::GAIN] * aim_point
            } else {
                carried * now[self.last]
            };
            rate += wanted * (1.0 - (decisions - delay as f32).abs()).max(0.0);
            turned += then[self.last] * interval;
        }
        // A logistic draw with a variance of 1: like a hand, it has more large slips than a normal one.
        let draw = draw.clamp(1e-4, 1.0 - 1e-4);
        let slip = 0.5513 * libm::logf(draw / (1.0 - draw));
        *tremor = carried * *tremor + libm::sqrtf(1.0 - carried * carried) * slip;
        limited(rate + numbers[slot::NOISE] * *tremor)
    }
}
