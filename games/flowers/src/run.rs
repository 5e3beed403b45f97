use crate::{Keys, Map, World};

/// One player on one level, as the keys that they pressed. The rules give the rest.
#[derive(Clone, Debug)]
pub struct Run {
    pub map: &'static Map,
    /// A player may have played several levels.
    pub player: String,
    pub keys: Vec<Keys>,
}

impl Run {
    /// With a number, the name of an agent in a table of keys.
    pub const AGENT: &str = "agent";

    /// The world at the end, and after how many frames that came.
    pub fn ending(&self) -> (World, usize) {
        let mut world = World::new(self.map);
        let played = self.keys.iter().take_while(|&&keys| {
            let goes_on = !world.is_over();
            goes_on.then(|| world.step(keys)).is_some()
        });
        let frames = played.count();
        (world, frames)
    }
}
