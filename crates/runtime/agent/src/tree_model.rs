use std::ops::Deref;

use playalike_context as contexts;
use playalike_scene::{Folder, Problem};
use playalike_tree::movement::Ground;
use playalike_tree::{LeafType, MOVEMENT_FILES, Numbers, Tree};

/// A tree's model, and the contexts that work its keys.
#[derive(Clone, Debug)]
pub struct TreeModel {
    /// What to do, and to what.
    pub choices: playalike_tree::Model,
    /// At most one for each ground.
    pub movements: Vec<contexts::Model>,
}

impl Deref for TreeModel {
    type Target = playalike_tree::Model;

    fn deref(&self) -> &Self::Target {
        &self.choices
    }
}

impl TreeModel {
    pub(crate) fn load(
        tree: &Tree,
        mut numbers: Numbers,
        folder: Folder<'_>,
        custom: &[LeafType],
    ) -> Result<Self, Vec<Problem>> {
        let (mut movements, mut grounds) = (Vec::new(), Vec::new());
        for (files, numbers) in
            MOVEMENT_FILES.into_iter().zip(std::mem::take(&mut numbers.movements))
        {
            let movement = contexts::Model::load(folder, files, numbers, custom)?;
            let Some(steering) = &movement.behavior.steering else {
                return Err(vec![Problem::new(
                    &movement.behavior.file,
                    "its [steering] is missing",
                )]);
            };
            grounds.push(steering.ground);
            movements.push(movement);
        }
        let mut choices =
            playalike_tree::Model::load(tree, numbers, folder, grounds).map_err(|it| vec![it])?;
        movements.iter_mut().for_each(|it| choices.warnings.append(&mut it.warnings));
        Ok(Self { choices, movements })
    }

    /// Which of its movements agents use on this ground, as far as the dials let them.
    pub fn movement_on(&self, ground: Ground) -> Option<usize> {
        let index = self.grounds.iter().position(|&it| it == ground)?;
        (index < self.movements.len() && self.has_movement_on(ground)).then_some(index)
    }
}
