//! One agent's decision while it is being made. It has three stages: the agent observes, networks
//! infer, and the agent acts. A crowd takes several agents through each stage together.

use std::cell::Cell;
use std::ops::Range;

use playalike_net::{Activations, Kernels, Matrix};
use playalike_scene::{Degrees, Point, Symbol, Value, View};
use playalike_tree::{Movement, Order};

use crate::Model;

/// How one decision is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Sampling {
    /// Among the model's.
    pub player: Option<usize>,
    /// What divides the odds of acting.
    pub slowness: f64,
    /// The power to which the odds between directions are raised.
    pub sharpness: f32,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { player: None, slowness: 1.0, sharpness: 1.0 }
    }
}

/// A network that is to run.
pub(crate) struct Run {
    pub network: usize,
    /// Where the moment has its scores. They start as its constant.
    pub scores: Range<usize>,
    pub awaits_inference: bool,
}

/// What steering carries from a tree's tick to the keys.
#[derive(Clone, Copy, Default)]
pub(crate) struct Plan {
    /// Where the tree is bound, if anywhere.
    pub goal: Option<Value>,
    /// It is new or still under way.
    pub order: Option<Order>,
    /// What the contexts' script asks for, once they have acted.
    pub scripted: Option<(Movement, Option<Symbol>)>,
}

#[derive(Default)]
pub struct Moment {
    /// The present inputs, and then those at each delay, of which only the remembered are filled in.
    pub(crate) frames: Vec<f32>,
    pub(crate) frame_width: usize,
    pub(crate) sampling: Sampling,
    pub(crate) runs: Vec<Run>,
    pub(crate) scores: Vec<f32>,
    pub(crate) plan: Plan,
    /// The last place that was asked about, and how the route to it starts.
    route: Option<(Point, Option<Degrees>)>,
}

impl Moment {
    /// Lends so many of the thread's own. They are taken rather than borrowed, so that a custom leaf may tick another agent.
    pub fn lend<T>(count: usize, work: impl FnOnce(&mut [Self]) -> T) -> T {
        thread_local!(static SHARED: Cell<Vec<Moment>> = const { Cell::new(Vec::new()) });
        let mut moments = SHARED.take();
        moments.resize_with(count.max(moments.len()), Self::default);
        let result = work(&mut moments[..count]);
        SHARED.set(moments);
        result
    }

    /// Forgets the decision that it was last used for.
    pub fn clear(&mut self) {
        self.runs.clear();
        self.scores.clear();
        (self.sampling, self.plan, self.route) = Default::default();
    }

    /// The inputs so many decisions ago.
    pub fn frame(&self, delay: usize) -> &[f32] {
        &self.frames[delay * self.frame_width..][..self.frame_width]
    }

    pub(crate) fn route_to(&mut self, view: &View<'_>, place: Point) -> Option<Degrees> {
        self.route.take_if(|(known, _)| *known != place);
        self.route.get_or_insert_with(|| (place, view.navigator().direction(view.pose, place))).1
    }
}

impl Model {
    /// Runs each network once, for all the moments that await it.
    pub fn infer(&self, moments: &mut [Moment]) {
        thread_local!(static SHARED: Cell<Option<Box<(Matrix, Activations)>>> = const { Cell::new(None) });
        let awaited =
            |moment: &Moment| Some(moment.runs.iter().find(|run| run.awaits_inference)?.network);
        let mut shared = SHARED.take().unwrap_or_default();
        let (patterns, activations) = &mut *shared;
        while let Some(index) = moments.iter().find_map(awaited)
            && let Some((scaling, network)) =
                self.policies[index].as_ref().and_then(|it| it.network.as_ref())
        {
            let (layout, awaits_it) =
                (&self.layouts[index], |it: &Moment| awaited(it) == Some(index));
            patterns.reshape(moments.iter().filter(|it| awaits_it(it)).count(), layout.width);
            for (row, moment) in moments.iter().filter(|it| awaits_it(it)).enumerate() {
                let persona = self.persona(moment.sampling.player);
                layout.gather(|delay| moment.frame(delay), persona, patterns.row_mut(row));
                scaling.apply(patterns.row_mut(row));
            }
            let scores = network.infer_all(Kernels::fastest(), patterns, activations);
            for (row, moment) in moments.iter_mut().filter(|it| awaits_it(it)).enumerate() {
                if let Some(run) = moment.runs.iter_mut().find(|run| run.awaits_inference) {
                    moment.scores[run.scores.clone()].copy_from_slice(scores.row(row));
                    run.awaits_inference = false;
                }
            }
        }
        SHARED.set(Some(shared));
    }
}
