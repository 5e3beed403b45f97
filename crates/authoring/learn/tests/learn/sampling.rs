//! Learning from more play than memory holds.

use std::sync::atomic::{AtomicUsize, Ordering};

use playalike_learn::{Learned, Options, Replayed, Sample, Traces, adapt};
use playalike_scene::recording::{BatchVisitor, Recording, RecordingSource};
use playalike_scene::{Problem, Random};
use playalike_tree::{Preset, Tree};

use crate::random;
use crate::story::{go_and, tree};

fn forager() -> Tree {
    let [attack, pick] = [go_and("attack", "wolf"), go_and("pick", "herb")];
    tree(&format!("<Fallback><Sequence>{attack}</Sequence><Sequence>{pick}</Sequence></Fallback>"))
}

fn recordings(count: u64) -> Vec<Recording> {
    let story = |seed| {
        let mut story = random::story(&mut Random(seed).fork(0), 100);
        story.header["players"][0]["name"] = format!("synthetic {seed}").into();
        story.recording()
    };
    (0..count).map(story).collect()
}

/// Counts its passes. From the pass `.2` on, the first recording has lost its end.
struct OneByOne(Vec<Recording>, AtomicUsize, usize);

impl RecordingSource for OneByOne {
    fn in_batches(&self, visit: &mut BatchVisitor<'_>) -> Result<(), Problem> {
        let mut all = self.0.clone();
        if self.1.fetch_add(1, Ordering::Relaxed) >= self.2 {
            all[0].ticks.truncate(50);
        }
        all.chunks(1).try_for_each(visit)
    }
}

/// With the samples of each modifier.
fn learn(
    recordings: &dyn RecordingSource,
    bytes: usize,
) -> Result<(Learned, Vec<Vec<Sample>>), Problem> {
    let (tree, preset) = (forager(), Preset::Default);
    let traces = Traces::new(recordings, &tree.settings, &mut Vec::new())?;
    let adaptations = adapt(&tree, &traces, &Options::new(preset), &|| ())?;
    let each = Vec::from_iter(&adaptations);
    let replayed = Replayed::within(bytes, &tree, preset, &traces, &each, &|| ())?;
    Ok((replayed.fit(), replayed.by_site.into_iter().map(|site| site.kept).collect()))
}

#[test]
fn the_model_is_the_same_whether_recordings_come_at_once_or_one_by_one_and_backwards() {
    let all = recordings(6);
    let backwards = OneByOne(all.iter().rev().cloned().collect(), 0.into(), usize::MAX);
    for bytes in [usize::MAX, 200_000] {
        assert_eq!(
            learn(&all, bytes).unwrap().0.numbers,
            learn(&backwards, bytes).unwrap().0.numbers
        );
    }
}

#[test]
fn samples_stay_within_their_memory_and_are_a_fair_share_of_every_players() {
    const BYTES: usize = 2_000_000;
    let recordings = recordings(30);
    let [(whole, all), (sampled, some)] =
        [usize::MAX, BYTES].map(|it| learn(&recordings, it).unwrap());
    let kept = || some.iter().flatten();
    assert!(kept().map(|sample| sample.situation.bytes()).sum::<usize>() < BYTES);
    assert!((1000..all.iter().flatten().count() / 2).contains(&kept().count()));
    assert!((0..30).all(|trace| kept().any(|sample| sample.trace == trace)));
    let shares: [fn(&Sample) -> bool; 3] =
        [Sample::intervened, |it| it.step < 50, |it| it.trace < 15];
    for ((all, some), holds) in all.iter().zip(&some).flat_map(|both| shares.map(|it| (both, it))) {
        let share =
            |of: &[Sample]| of.iter().filter(|it| holds(it)).count() as f64 / of.len() as f64;
        let standard_error = 0.5 / (some.len() as f64).sqrt();
        assert!((share(all) - share(some)).abs() < 3.0 * standard_error);
    }
    let counts = |learned: &Learned| {
        Vec::from_iter(
            learned.numbers.modifiers.iter().map(|it| (it.decision_points, it.interventions)),
        )
    };
    assert_eq!(counts(&whole), counts(&sampled));
}

#[test]
fn a_recording_that_changes_between_passes_is_named() {
    let problem = learn(&OneByOne(recordings(2), 0.into(), 2), usize::MAX).err().unwrap();
    assert_eq!(problem.cause, "the recording changed while it was being learned from");
}
