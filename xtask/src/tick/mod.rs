//! What a tree of thirty nodes costs to tick, beside bonsai-bt.

mod bonsai;
mod ours;
mod workload;

use std::time::Instant;

use serde_json::{Value, json};

use crate::common::{Result, rounded};
use bonsai::Bonsai;
use ours::Ours;
use workload::{Crowd, Form};

const ROUNDS: usize = 9;
/// Enough that the size of a page of memory does not show.
const WEIGHED_AGENTS: u32 = 100_000;

struct Trial {
    form: Form,
    agents: u32,
    ticks: u64,
    /// What BehaviorTree.CPP 4.10 gives.
    checksum: u64,
}

const TRIALS: [Trial; 4] = [
    Trial { form: Form::Reactive, agents: 1, ticks: 400_000, checksum: 0xe5b4_0288_b15a_42a0 },
    Trial { form: Form::Reactive, agents: 10_000, ticks: 40, checksum: 0x520d_9bf1_d02a_d716 },
    Trial { form: Form::Memory, agents: 1, ticks: 400_000, checksum: 0x8f75_e20d_b5a4_43ea },
    Trial { form: Form::Memory, agents: 10_000, ticks: 40, checksum: 0xe481_aa00_c3a4_9c12 },
];

impl Trial {
    /// In nanoseconds a tick.
    fn time(&self, library: &str, mut crowd: impl Crowd) -> Result<f64> {
        let started = Instant::now();
        let checksum = crowd.play(self.ticks);
        let seconds = started.elapsed().as_secs_f64();
        if checksum != self.checksum {
            return Err(format!("{library} gives {checksum:x}, not {:x}", self.checksum).into());
        }
        Ok(seconds * 1e9 / (self.ticks as f64 * f64::from(self.agents)))
    }

    /// Ours and bonsai-bt's, in turns.
    fn best_of(&self, rounds: usize) -> Result<[f64; 2]> {
        (0..rounds).try_fold([f64::INFINITY; 2], |[ours, theirs], _| {
            Ok([
                ours.min(self.time("Playalike", Ours::stage(self.agents).peopled(self.form)?)?),
                theirs.min(self.time("bonsai-bt", Bonsai::new(self.form, self.agents))?),
            ])
        })
    }
}

/// What a tick of one agent takes bonsai-bt, which other benchmarks are measured in.
pub fn bonsai_nanoseconds() -> Result<f64> {
    Ok(TRIALS[0].best_of(ROUNDS)?[1])
}

pub fn measure() -> Result<Value> {
    // First, while the allocator has no freed memory to hand out again.
    let stage = Ours::stage(WEIGHED_AGENTS);
    let (ours, bytes) = weighed(|| stage.peopled(Form::Reactive))?;
    let (theirs, bonsai_bytes) = weighed(|| Ok(Bonsai::new(Form::Reactive, WEIGHED_AGENTS)))?;
    let mut figures = json!({ "bytes_per_agent": bytes, "bonsai_bytes_per_agent": bonsai_bytes });
    for trial in &TRIALS {
        let [ours, theirs] = trial.best_of(ROUNDS)?;
        let crowd = if trial.agents == 1 { "one_agent" } else { "many_agents" };
        let name =
            if trial.form == Form::Memory { format!("{crowd}_memory") } else { crowd.into() };
        figures[format!("nanoseconds_{name}")] = json!(ours.round());
        figures[format!("bonsai_nanoseconds_{name}")] = json!(theirs.round());
        figures[format!("speedup_{name}")] = json!(rounded(theirs / ours));
        figures[format!("checksum_{name}")] = json!(format!("{:016x}", trial.checksum));
    }
    // Freed any sooner, they would leave bonsai-bt a fragmented heap to be timed in.
    drop((ours, theirs));
    Ok(figures)
}

/// With the growth of the process for each agent, the allocator's overhead included, once they
/// have ticked.
fn weighed<C: Crowd>(make: impl FnOnce() -> Result<C>) -> Result<(C, Option<usize>)> {
    let resident = || memory_stats::memory_stats().map(|usage| usage.physical_mem);
    let before = resident();
    let mut crowd = make()?;
    crowd.play(1);
    let growth = resident().zip(before).map(|(after, before)| after.saturating_sub(before));
    Ok((crowd, growth.map(|bytes| bytes.div_ceil(WEIGHED_AGENTS as usize))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agents_visit_the_leaves_that_behaviortree_cpp_does() {
        for trial in &TRIALS {
            let mut crowd = Ours::stage(trial.agents).peopled(trial.form).unwrap();
            assert_eq!(crowd.play(trial.ticks), trial.checksum, "{:?}", trial.form);
        }
    }
}
