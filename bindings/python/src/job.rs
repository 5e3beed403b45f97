//! Long work, which runs beside the interpreter.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use playalike::Error;
use playalike::learning::{Monitor, Update};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::{ProblemParts, parts, raised};

/// How often the caller's thread looks for Ctrl-C, and shows progress.
const POLL: Duration = Duration::from_millis(50);
/// For cancelled work to end, before it is left to itself.
const GRACE: Duration = Duration::from_secs(1);
/// As much as a main thread has, for deeply nested trees.
const STACK_BYTES: usize = 8 << 20;

/// Runs work on threads of its own, which a forked process need not have inherited.
#[pyclass(frozen, module = "playalike._native")]
pub struct Job {
    /// Has the methods `progress`, `warn` and `note`. It is called on the caller's thread alone.
    listener: Py<PyAny>,
    /// 0 is one for each core.
    threads: usize,
}

/// What work may need of its job.
#[derive(Clone, Default)]
pub struct Context {
    pub monitor: Monitor,
    /// The first exception of the user's own code, which is raised in place of the error that it led to.
    exception: Arc<Mutex<Option<PyErr>>>,
}

enum News {
    Progress(String, f64),
    Warning(ProblemParts),
    Note(String),
}

impl Context {
    pub fn keep(&self, exception: PyErr) -> Error {
        let error = Error::new("Python", "the game raised an exception");
        if let Ok(mut first) = self.exception.lock() {
            first.get_or_insert(exception);
        }
        error
    }

    pub fn conclude<T>(&self, result: Result<T, Error>) -> PyResult<T> {
        let exception = self.exception.lock().ok().and_then(|mut first| first.take());
        exception.map_or_else(|| result.map_err(raised), Err)
    }
}

#[pymethods]
impl Job {
    #[new]
    fn new(listener: Py<PyAny>, threads: usize) -> Self {
        Self { listener, threads }
    }
}

impl Job {
    /// Other Python threads go on meanwhile. An exception from a signal's handler cancels the work. A stage that
    /// is slow to notice, as training a network is, ends in the background.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Context) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES);
        let pool = pool.build().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        let (sender, news) = mpsc::channel();
        let monitor = Monitor::new(move |update| {
            _ = sender.send(match update {
                Update::Progress(label, share) => News::Progress(label.into(), share),
                Update::Warning(problem) => News::Warning(parts(problem)),
                Update::Note(note) => News::Note(note.into()),
                _ => return,
            })
        });
        let (context, (done, result)) =
            (Context { monitor, ..Context::default() }, mpsc::channel());
        let shared = context.clone();
        pool.spawn(move || _ = done.send(catch_unwind(AssertUnwindSafe(|| work(&shared)))));
        py.detach(move || {
            loop {
                let ended = result.recv_timeout(POLL).ok();
                if let Err(exception) = Python::attach(|py| self.tell(py, news.try_iter())) {
                    context.monitor.cancel();
                    _ = result.recv_timeout(GRACE);
                    return Err(exception);
                } else if let Some(ended) = ended {
                    return context.conclude(ended.unwrap_or_else(|panic| resume_unwind(panic)));
                }
            }
        })
    }

    fn tell(&self, py: Python<'_>, news: impl Iterator<Item = News>) -> PyResult<()> {
        let mut latest = None;
        for item in news {
            match item {
                News::Progress(label, share) => latest = Some((label, share)),
                News::Warning(problem) => _ = self.listener.call_method1(py, "warn", (problem,))?,
                News::Note(note) => _ = self.listener.call_method1(py, "note", (note,))?,
            }
        }
        latest.map(|progress| self.listener.call_method1(py, "progress", progress)).transpose()?;
        py.check_signals()
    }
}
