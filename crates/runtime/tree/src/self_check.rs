//! Catches custom leaves that keep state where a snapshot cannot reach it.

use std::sync::{Arc, Mutex, PoisonError};

use playalike_scene::Problem;

use crate::{Leaf, LeafType, Status, Turn};

/// Ticks the leaves that it watches, rewinds, and ticks them again.
///
/// A leaf that then answers differently remembers something outside [`Turn::state`], such as a
/// timer in a field or the engine's random numbers. Its agents would disturb one another, and
/// could not be saved. Use it in a test or a debug build, over a few minutes of play.
#[derive(Clone, Debug, Default)]
pub struct SelfCheck(Arc<Mutex<Vec<Problem>>>);

impl SelfCheck {
    /// The same leaf, watched.
    pub fn watch(&self, leaf_type: LeafType) -> LeafType {
        let leaf = Arc::new(Watched { leaf: leaf_type.leaf.clone(), check: self.clone() });
        LeafType { leaf, ..leaf_type }
    }

    #[doc(hidden)]
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Each use of a leaf that has been caught so far, with its place in the tree.
    pub fn problems(&self) -> Vec<Problem> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

struct Watched {
    leaf: Arc<dyn Leaf>,
    check: SelfCheck,
}

impl Leaf for Watched {
    fn tick(&self, turn: &mut Turn<'_, '_>) -> Status {
        let (mut memory, mut work) = (turn.agent.memory.to_vec(), turn.agent.work);
        let first = self.leaf.tick(turn);
        turn.agent.memory.swap_with_slice(&mut memory);
        std::mem::swap(&mut turn.agent.work, &mut work);
        let second = self.leaf.tick(turn);
        let difference = if first != second {
            format!("gave {first:?} and then {second:?}")
        } else if work.request != turn.agent.work.request {
            "asked the game for different things".into()
        } else if memory != turn.agent.memory {
            "wrote different outputs or state".into()
        } else {
            return second;
        };
        let ((file, line), name) = (&turn.node.origin, &turn.node.leaf_type.name);
        let cause = format!(
            "the leaf `{name}` has hidden state: ticked twice from one snapshot, it {difference}"
        );
        let problem = Problem::at(file, *line, cause).hint(
            "keep what it remembers in the turn's state, and change the world only by acting and moving through the turn",
        );
        let mut problems = self.check.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !problems.iter().any(|known| (&known.file, known.line) == (&problem.file, problem.line))
        {
            problems.push(problem);
        }
        second
    }

    fn halt(&self, turn: &mut Turn<'_, '_>) {
        self.leaf.halt(turn);
    }
}
