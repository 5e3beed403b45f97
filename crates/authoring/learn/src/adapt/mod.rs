//! The paper's adaptation loop: run the ghost to each action of the player, add a Delay if it was
//! early, and otherwise ask Explain.

mod attempt;
mod explain;
mod modify;
mod reason;
mod regress;
mod route;
mod segments;
mod unperformable;

use playalike_scene::Problem;
use playalike_tree::modifiers::{Modifier, Site};
use playalike_tree::{Preset, Tree};

use crate::ghost::Ghost;
use crate::script::Case;
use crate::{Progress, Trace, Traces};
use attempt::Attempt;
pub use reason::{Reason, Unexplained};
use route::Route;
pub use unperformable::{Gap, unperformable};

#[derive(Clone, Debug)]
pub struct Options {
    pub preset: Preset,
    /// The modifiers that may be inserted.
    pub modifiers: Vec<Modifier>,
}

impl Options {
    /// All five modifiers.
    pub fn new(preset: Preset) -> Self {
        Self { preset, modifiers: Modifier::ALL.into() }
    }
}

/// For each step of one trace, the cases that explain it.
#[derive(Clone, Debug)]
pub struct Adaptation(pub(crate) Vec<Result<Box<[Case]>, Unexplained>>);

/// Adapts the tree to each trace. Traces do not affect one another, so they run in parallel.
pub fn adapt(
    tree: &Tree,
    traces: &Traces<'_>,
    options: &Options,
    progress: Progress<'_>,
) -> Result<Vec<Adaptation>, Problem> {
    let adapter = Adapter::allowing(tree, options);
    traces.map(|_, trace| {
        let adaptation = adapter.adapt(trace);
        progress();
        adaptation
    })
}

pub(crate) struct Adapter {
    /// Every allowed modifier is armed wherever it can stand, and sleeps until a case wakes it.
    /// So inserting a modifier compiles nothing.
    tree: Tree,
    routes: Vec<Route>,
    preset: Preset,
}

impl Adapter {
    pub fn new(tree: &Tree, preset: Preset, is_allowed: impl Fn(&Site) -> bool) -> Self {
        let possible = tree
            .nodes()
            .flat_map(|node| Modifier::ALL.map(|modifier| tree.possible_site(node, modifier)));
        let armed = tree.armed(possible.flatten().filter(is_allowed));
        Self { tree: armed, routes: Route::all(tree), preset }
    }

    pub fn allowing(tree: &Tree, options: &Options) -> Self {
        Self::new(tree, options.preset, |site| options.modifiers.contains(&site.modifier))
    }

    pub fn adapt(&self, trace: &Trace<'_>) -> Adaptation {
        let mut ghost = Ghost::new(&self.tree, trace);
        let mut follows_unexplained = false;
        let adapt_step = |step| {
            ghost.begin(step);
            let mut attempt = Attempt::of_whole_tree(&mut ghost, &[], None);
            let mut result = Ok(());
            if !ghost.matches(attempt.acted) {
                // Explain has run the ghost many times. Its state must be that of the chosen run.
                result = self
                    .explain(&mut ghost, follows_unexplained)
                    .map(|cases| attempt = Attempt::of_whole_tree(&mut ghost, &cases, None));
            }
            ghost.finish(result.is_ok());
            follows_unexplained = result.is_err();
            result.map(|()| attempt.fired[..].into())
        };
        Adaptation(trace.steps.iter().map(adapt_step).collect())
    }
}
