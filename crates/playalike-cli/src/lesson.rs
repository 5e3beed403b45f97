use playalike_learn::{
    Adaptation, Learned, Options, Replayed, Trace, TraceResult, adapt, coverage,
};
use playalike_tree::Tree;
use playalike_tree::modifiers::Modifier;

use crate::console::Console;

/// All that learning one tree gives.
pub struct Lesson<'a> {
    pub adaptations: Vec<Adaptation>,
    pub replayed: Replayed<'a>,
    pub learned: Learned,
    /// The paper's baseline, for each trace.
    pub delay_only: Vec<TraceResult>,
}

impl<'a> Lesson<'a> {
    pub fn new(tree: &Tree, traces: &'a [Trace<'a>], options: &Options, console: &Console) -> Self {
        console.progress(
            &format!("Adapting {}", tree.document.file.display()),
            // Three stages count traces, and the bar's last quarter stands for the fit.
            4 * traces.len(),
            |progress| {
                let baseline = Options { preset: options.preset, modifiers: vec![Modifier::Delay] };
                let delay_only = coverage(tree, traces, &baseline, progress);
                let adaptations = adapt(tree, traces, options, progress);
                let replayed = Replayed::new(
                    tree,
                    options.preset,
                    &traces.iter().zip(&adaptations).collect::<Vec<_>>(),
                    progress,
                );
                let learned = replayed.fit();
                Self { adaptations, replayed, learned, delay_only }
            },
        )
    }

    pub fn results(&self) -> impl Iterator<Item = &TraceResult> + Clone {
        self.replayed.traces.iter().map(|(_, result)| result)
    }
}
