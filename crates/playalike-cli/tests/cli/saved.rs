use playalike::{EntityId, Level, Model, Outcome, Seconds};
use playalike_scene::recording::{Playback, Recording};

use crate::folder::Folder;

/// One agent is never saved. Its twin is saved and restored on every tick.
#[test]
fn a_restored_agent_of_either_method_goes_on_exactly_as_the_original_does() {
    let folder = Folder::kitchen();
    let recording =
        Recording::open(&folder.path("unseen/cramped_room-3.jsonl"), &mut Vec::new()).unwrap();
    let level = Level::new(recording.header.map, recording.header.terrain.clone().unwrap(), 1.0);
    for behavior in ["tree.xml", "contexts.toml"] {
        folder.json(&format!("learn k/{behavior} seen -o model-{behavior}"));
        let [model, again] =
            [(); 2].map(|()| Model::open(folder.path(&format!("model-{behavior}")), &[]).unwrap());
        let [mut original, mut twin] = [(); 2].map(|()| model.agent(EntityId(0), 5));
        let (mut playback, mut outcome, mut seen) =
            (Playback::new(&recording.ticks), Outcome::Done, std::collections::HashSet::new());
        for index in 0..recording.ticks.len() {
            twin = again.restore(&twin.save()).unwrap();
            let scene = playback.settle(index);
            let [intent, twins] = [&mut original, &mut twin]
                .map(|agent| agent.tick(&level, scene, Seconds(0.15), outcome));
            let [said, twin_said] = [(intent, &original), (twins, &twin)].map(|(intent, agent)| {
                format!("{intent:?} {:?}", Vec::from_iter(agent.controls()))
            });
            assert_eq!(said, twin_said, "{behavior}, tick {index}");
            outcome = if intent.order.is_some() { Outcome::Running } else { Outcome::Done };
            seen.insert(said);
        }
        assert!(seen.len() > 5, "{behavior} hardly did anything: {seen:?}");
    }
}
