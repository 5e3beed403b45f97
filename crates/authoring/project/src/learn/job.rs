//! What goes into learning by either method, and what comes out.

use std::collections::BTreeSet;
use std::path::PathBuf;

use playalike_agent::Model;
use playalike_game::Game;
use playalike_induce::grow::Growth;
use playalike_output::Summary;
use playalike_tree::Preset;
use playalike_tree::modifiers::Modifier;

use crate::hold_out::HoldOut;
use crate::vetting::Checks;

/// How to [`learn`](crate::learn()).
#[derive(Clone)]
pub struct LearnOptions<'a> {
    /// The model's folder. An earlier model there is replaced only once the new one is whole.
    pub output: Option<PathBuf>,
    /// The groups of players to set aside. `score` and `judge` then use only those.
    pub hold_out: Vec<HoldOut>,
    /// What plays best, or the papers to the letter.
    pub preset: Preset,
    /// Those that may be inserted into a tree: by default, all.
    pub modifiers: Vec<Modifier>,
    /// Whether a tree's agents also learn how players move, as they do by default.
    pub movement: bool,
    /// For a tree in memory, the files that would lie beside it, such as `movement.toml`.
    pub beside: Option<&'a [(String, Vec<u8>)]>,
    /// Whether to add to a tree first: branches for actions that it lacks, and conditions where a
    /// modifier would mostly fire. The tree's own file is never changed.
    pub grow: bool,
    /// Seeds the networks' initial weights, and the choice of held-out play. The default is 1.
    pub seed: u64,
    /// What to accept in the recordings.
    pub checks: Checks,
    /// The recordings' game, against which the behavior is checked too.
    pub game: Option<&'a dyn Game>,
}

impl Default for LearnOptions<'_> {
    fn default() -> Self {
        Self {
            output: None,
            hold_out: Vec::new(),
            preset: Preset::Default,
            modifiers: Modifier::ALL.into(),
            movement: true,
            beside: None,
            grow: false,
            seed: 1,
            checks: Checks::default(),
            game: None,
        }
    }
}

/// What [`learn`](crate::learn()) gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Learned {
    /// Ready to make agents, with stand-ins for custom leaves. For your own, load the `files`.
    pub model: Model,
    /// The model's folder, with `report.html`: each file's name and contents.
    pub files: Vec<(String, Vec<u8>)>,
    /// How much of the players' play the model explains.
    pub summary: Summary,
}

/// What was done before learning, which the model and its report tell.
#[derive(Default)]
pub struct Selection {
    pub held_out: BTreeSet<String>,
    /// How many could not be read.
    pub skipped: usize,
    pub growth: Option<Growth>,
}
