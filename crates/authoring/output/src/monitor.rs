use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use playalike_scene::Problem;

/// Hears how a job is going, keeps its warnings, and can cancel it. Clones share all three.
#[derive(Clone, Default)]
pub struct Monitor {
    listener: Option<Arc<Listener>>,
    warnings: Arc<Mutex<Vec<Problem>>>,
    drops_warnings: bool,
    is_cancelled: Arc<AtomicBool>,
}

type Listener = dyn Fn(Update<'_>) + Send + Sync;

/// News of a job that is under way.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Update<'a> {
    /// A stage of the job, and the share of it that is done. Each starts at 0 and ends at 1.
    Progress(&'a str, f64),
    /// Something that the user should know, though the job goes on.
    Warning(&'a Problem),
    /// How things stand, in a sentence or two.
    Note(&'a str),
}

/// Unwinds a stage that was cancelled, so that no inner loop needs a way out of its own.
struct Cancelled;

impl Monitor {
    /// A monitor that passes each update to `listener`, from any thread.
    pub fn new(listener: impl Fn(Update<'_>) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..Self::default() }
    }

    /// Makes its jobs fail, once they have finished the recording, trace, network or match in hand.
    /// With `panic = "abort"` they finish the whole stage first. No file is left half written.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Whether [`Self::cancel`] was called, which tells that error from others.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// The warnings so far.
    pub fn warnings(&self) -> Vec<Problem> {
        self.warnings.lock().map(|warnings| warnings.clone()).unwrap_or_default()
    }

    fn tell(&self, update: Update<'_>) {
        self.listener.iter().for_each(|listener| listener(update));
    }
}

#[doc(hidden)]
impl Monitor {
    /// For work whose warnings have been given, or are not the user's concern.
    pub fn without_warnings(&self) -> Self {
        Self { drops_warnings: true, ..self.clone() }
    }

    pub fn warn(&self, problems: impl IntoIterator<Item = Problem>) {
        for problem in problems.into_iter().filter(|_| !self.drops_warnings) {
            self.tell(Update::Warning(&problem));
            self.warnings.lock().into_iter().for_each(|mut all| all.push(problem.clone()));
        }
    }

    pub fn note(&self, message: &str) {
        self.tell(Update::Note(message));
    }

    /// Runs a stage, in which `work` calls its argument `steps` times. Fails if it is cancelled.
    pub fn progress<T>(
        &self,
        label: &str,
        steps: usize,
        work: impl FnOnce(&(dyn Fn() + Sync)) -> T,
    ) -> Result<T, Problem> {
        let done = AtomicUsize::new(0);
        let step = || {
            if cfg!(panic = "unwind") && self.is_cancelled() {
                panic::resume_unwind(Box::new(Cancelled));
            }
            let done = 1 + done.fetch_add(1, Relaxed);
            if done < steps {
                self.tell(Update::Progress(label, done as f64 / steps as f64));
            }
        };
        self.tell(Update::Progress(label, 0.0));
        let work = AssertUnwindSafe(|| (!self.is_cancelled()).then(|| work(&step)));
        let result = panic::catch_unwind(work).unwrap_or_else(|payload| {
            if payload.is::<Cancelled>() { None } else { panic::resume_unwind(payload) }
        });
        self.tell(Update::Progress(label, 1.0));
        let cancelled = || Problem::new(label.as_ref(), "this was cancelled");
        result.filter(|_| !self.is_cancelled()).ok_or_else(cancelled)
    }
}
