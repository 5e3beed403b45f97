//! What must hold for any tree and any trace, tried on seeded random ones.

use playalike_learn::{Learned, Options, Reason};
use playalike_scene::recording::Playback;
use playalike_scene::{EntityId, Level, Random, Seconds, Terrain, View};
use playalike_tree::{Input, Numbers, Outcome, Preset, StateCodec};

use crate::random;
use crate::story::{Story, tree};

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn case(seed: u64) -> (String, Story, Options) {
    let mut random = Random(seed).fork(0);
    let preset = if seed.is_multiple_of(4) { Preset::Paper } else { Preset::Default };
    (random::node(&mut random, 3), random::story(&mut random, 12), Options::new(preset))
}

/// An explanation that the straight replay does not bear out is counted as not confirmed.
#[test]
fn adaptation_ends_and_every_explanation_replays() {
    let (mut explained, mut unexplained) = (0, 0);
    for seed in seeds(150) {
        let (xml, story, options) = case(seed);
        for (step, verdict) in story.adapt(&tree(&xml), &options).0.steps.iter().enumerate() {
            match verdict {
                Ok(_) => explained += 1,
                Err(why) if why.reason == Reason::NotConfirmed => {
                    panic!("seed {seed}, step {step}: {xml}")
                }
                Err(_) => unexplained += 1,
            }
        }
    }
    assert!(explained > 300 && unexplained > 300, "{explained} and {unexplained}");
}

fn learned(seed: u64) -> (Learned, Story) {
    let (xml, story, options) = case(seed);
    (story.adapt(&tree(&xml), &options).1, story)
}

#[test]
fn a_model_reads_back_as_it_was_written_with_every_modifier_in_its_place() {
    for seed in seeds(60) {
        let (learned, _) = learned(seed);
        let text = serde_json::to_string(&learned.numbers).unwrap();
        assert_eq!(serde_json::from_str::<Numbers>(&text).unwrap(), learned.numbers, "seed {seed}");
        let model = learned.load(&[]).unwrap();
        let entries = Vec::from_iter(model.tree.sites().map(|(site, _)| model.entry(site).clone()));
        assert_eq!(
            (entries, &model.warnings[..]),
            (learned.numbers.modifiers, &[][..]),
            "seed {seed}"
        );
    }
}

#[test]
fn an_agent_that_is_saved_and_restored_on_every_tick_goes_on_as_one_that_never_is() {
    let (level, mut orders) = (Level::new("field".into(), Terrain::Open, 5.0), 0);
    for seed in seeds(60) {
        let ((learned, story), mut random) = (learned(seed), Random(seed));
        let (model, recording) = (learned.load(&[]).unwrap(), story.recording());
        let [mut original, mut twin] = [(); 2].map(|()| model.new_agent(seed));
        let mut playback = Playback::new(&recording.ticks);
        for index in 0..recording.ticks.len() {
            let mut saving = StateCodec::default();
            model.tree.transfer(&mut twin, &mut saving);
            let mut restoring = StateCodec::reading(&saving.written, 2);
            twin = model.new_agent(!seed);
            model.tree.transfer(&mut twin, &mut restoring);
            assert!(restoring.was_sound(), "seed {seed}, tick {index}");
            let input = Input {
                view: View::of(EntityId(0), &level, playback.settle(index)).unwrap(),
                elapsed: Seconds(random.unit()),
                outcome: [Outcome::Done, Outcome::Running, Outcome::Failed][random.below(3)],
            };
            let intent = model.tick(&mut original, input);
            assert_eq!(intent, model.tick(&mut twin, input), "seed {seed}, tick {index}");
            orders += usize::from(intent.order.is_some());
        }
    }
    assert!(orders > 200, "{orders}");
}
