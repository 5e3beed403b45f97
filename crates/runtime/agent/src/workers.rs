//! Ticks many agents at once: on several threads, and with their networks in batches.

#![allow(missing_docs)]

use std::process;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use playalike_context::Moment;
use playalike_scene::{Level, Scene, Seconds};
use playalike_tree::{Intent, Outcome};
use rayon_core::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::{Agent, Error};

/// So many agents go through each stage of a tick together.
const BATCH: usize = 16;
/// For fewer agents, waking a thread takes longer than it saves.
const FEWEST_FOR_THREADS: usize = 4 * BATCH;
const MOST_THREADS: usize = 256;

/// One agent's tick, and where its intent goes.
pub struct Job<'a> {
    pub agent: &'a mut Agent,
    pub level: &'a Level,
    pub elapsed: Seconds,
    pub outcome: Outcome,
    pub intent: &'a mut Intent,
}

/// The threads beside the caller's. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Workers {
    pool: Option<Arc<Pool>>,
    pub(crate) are_held_back: bool,
}

/// Its threads end before it is gone, since a game may then unload the library whose code they run.
#[derive(Debug)]
struct Pool {
    scheduler: Option<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
    /// The process that has the threads, which one that is forked from it does not.
    owner: u32,
}

impl Pool {
    fn new(count: usize) -> Result<Self, ThreadPoolBuildError> {
        let mut threads = Vec::new();
        let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
            thread::Builder::new().spawn(|| worker.run()).map(|it| threads.push(it))
        });
        Ok(Self { scheduler: Some(builder.build()?), threads, owner: process::id() })
    }

    fn scheduler(&self) -> Option<&ThreadPool> {
        self.scheduler.as_ref().filter(|_| self.owner == process::id())
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        if self.scheduler().is_some() {
            self.scheduler = None;
            self.threads.drain(..).for_each(|thread| _ = thread.join());
        } else {
            std::mem::forget((self.scheduler.take(), std::mem::take(&mut self.threads)));
        }
    }
}

impl Workers {
    /// The caller's thread counts as one.
    pub fn new(threads: usize) -> Result<Self, Error> {
        if !(1..=MOST_THREADS).contains(&threads) {
            return Err(Error::new(
                "threads",
                format!("{threads} is not from 1 to {MOST_THREADS}"),
            ));
        }
        let pool = (threads > 1).then(|| Pool::new(threads - 1));
        let pool = pool.transpose().map_err(|error| Error::new("threads", error))?;
        Ok(Self { pool: pool.map(Arc::new), are_held_back: false })
    }

    /// Does all the jobs, of which there are `count`. An agent reads only the scene, so their order changes nothing.
    pub fn tick<'a>(
        &self,
        scene: &Scene,
        count: usize,
        jobs: &mut (dyn Iterator<Item = Job<'a>> + Send),
    ) {
        let jobs = Mutex::new(jobs);
        let work = || {
            Moment::lend(BATCH, |moments| {
                loop {
                    let mut jobs = jobs.lock().unwrap_or_else(PoisonError::into_inner);
                    let mut batch = [(); BATCH].map(|()| jobs.next());
                    drop(jobs);
                    tick_batch(scene, &mut batch, moments);
                    if batch[BATCH - 1].is_none() {
                        break;
                    }
                }
            })
        };
        let pool =
            self.pool.as_deref().filter(|_| count >= FEWEST_FOR_THREADS && !self.are_held_back);
        match pool.and_then(Pool::scheduler) {
            Some(pool) => pool.in_place_scope(|scope| {
                (0..pool.current_num_threads()).for_each(|_| scope.spawn(|_| work()));
                work();
            }),
            None => work(),
        }
    }
}

fn tick_batch(scene: &Scene, batch: &mut [Option<Job<'_>>], moments: &mut [Moment]) {
    batch.iter().flatten().for_each(|job| job.agent.preload(scene));
    for (job, moment) in batch.iter_mut().flatten().zip(&mut *moments) {
        let input = job.agent.input(job.level, scene, job.elapsed, job.outcome);
        *job.intent = job.agent.begin(input, moment);
    }
    let networks = |job: &Option<Job<'_>>| job.as_ref()?.agent.networks().map(std::ptr::from_ref);
    let mut start = 0;
    for alike in batch.chunk_by(|one, next| networks(one) == networks(next)) {
        if let Some(model) = alike[0].as_ref().and_then(|job| job.agent.networks()) {
            model.infer(&mut moments[start..][..alike.len()]);
        }
        start += alike.len();
    }
    for (job, moment) in batch.iter_mut().flatten().zip(moments) {
        if job.agent.networks().is_some() {
            let input = job.agent.input(job.level, scene, job.elapsed, job.outcome);
            job.agent.finish(input, moment, job.intent);
        }
    }
}
