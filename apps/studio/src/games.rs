//! The games that a studio was given.

use std::sync::Arc;

use playalike::learning::Game;

#[derive(Clone)]
pub struct Games {
    built_in: Arc<[Arc<dyn Game>]>,
    /// The one that the user named. It is the game of the studio's folder, whatever that holds.
    pub(crate) own: Option<Arc<dyn Game>>,
}

impl Games {
    pub fn new(
        built_in: impl IntoIterator<Item = Arc<dyn Game>>,
        own: Option<Arc<dyn Game>>,
    ) -> Self {
        Self { built_in: built_in.into_iter().collect(), own }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Arc<dyn Game>> {
        self.built_in.iter()
    }
}
