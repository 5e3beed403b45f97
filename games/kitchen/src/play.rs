use playalike::{Model, Outcome, Scene, Seconds};
use playalike_scene::Random;

use crate::feet::Feet;
use crate::rules::TICK_SECONDS;
use crate::scene::cook_id;
use crate::{Key, Kitchen, Layout, Trial};

/// Three minutes, as people played.
pub const MATCH_TICKS: usize = 1200;

/// Two agents of one model cook for one match.
pub fn play(model: &Model, layout: &Layout, pair: String, mut random: Random) -> Trial {
    let mut kitchen = Kitchen::new(layout);
    let mut scene = Scene::default();
    kitchen.show(None, &mut scene);
    let mut agents = [0, 1].map(|seat| model.agent(cook_id(seat), random.next_word()));
    let mut feet = [0, 1].map(|seat| Feet::new(seat, Random(random.next_word())));
    let mut outcomes = [Outcome::Done; 2];
    let tick = |_| {
        let intents = [0, 1].map(|seat| {
            agents[seat].tick(layout.level(), &scene, Seconds(TICK_SECONDS), outcomes[seat])
        });
        let keys = [0, 1].map(|seat| feet[seat].press(&kitchen, intents[seat]));
        let before = kitchen.clone();
        let deeds = kitchen.step(keys);
        kitchen.show(Some(&before), &mut scene);
        outcomes = [0, 1].map(|seat| feet[seat].outcome(intents[seat], deeds[seat]));
        keys
    };
    Trial { layout: layout.clone(), pair, keys: (0..MATCH_TICKS).map(tick).collect() }
}

/// A synthetic match in which each of the six keys is as likely as any other on every tick.
pub fn random_trial(layout: &Layout, pair: String, mut random: Random) -> Trial {
    let keys = (0..MATCH_TICKS)
        .map(|_| [(); 2].map(|()| Key::ALL[random.below(Key::ALL.len())].0))
        .collect();
    Trial { layout: layout.clone(), pair, keys }
}
