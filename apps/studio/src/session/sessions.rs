//! The sessions that have been entered, each with the thread that keeps its time.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use playalike_scene::Problem;

use super::ProjectSession;
use crate::games::Games;
use crate::lock::lock;
use crate::project::Project;

const BETWEEN_LOOKS: Duration = Duration::from_millis(400);
const REST: Duration = Duration::from_millis(50);

pub struct Sessions {
    folder: PathBuf,
    pub games: Games,
    entered: Mutex<BTreeMap<String, Arc<Mutex<ProjectSession>>>>,
}

impl Sessions {
    pub fn new(folder: &Path, games: Games) -> Self {
        Self { folder: folder.into(), games, entered: Mutex::default() }
    }

    pub fn names(&self) -> Vec<String> {
        Project::all(&self.folder, &self.games).into_iter().map(|project| project.name).collect()
    }

    pub fn open(&self, name: &str) -> Result<Arc<Mutex<ProjectSession>>, Problem> {
        let project = Project::all(&self.folder, &self.games)
            .into_iter()
            .find(|project| project.name == name);
        let project = project
            .ok_or_else(|| Problem::new(&self.folder, format!("it holds no project `{name}`")))?;
        let create = || {
            let session =
                Arc::new_cyclic(|itself| Mutex::new(ProjectSession::new(project, itself.clone())));
            let kept = Arc::downgrade(&session);
            thread::spawn(move || tick_loop(&kept));
            session
        };
        Ok(lock(&self.entered).entry(name.into()).or_insert_with(create).clone())
    }

    pub fn close(&self) {
        lock(&self.entered).values().for_each(|session| lock(session).stop_all());
    }
}

/// A session without clients stands still. One that cannot keep up slows down, and skips nothing.
fn tick_loop(session: &Weak<Mutex<ProjectSession>>) {
    let (mut due, mut looked) = (Instant::now(), Instant::now());
    while let Some(session) = session.upgrade() {
        let mut session = lock(&session);
        let mut wait = REST;
        if !session.clients.is_empty() {
            session.tick();
            let setting = session.setting.as_ref();
            wait = setting.map_or(REST, |setting| Duration::from_secs_f64(setting.interval.0));
            if looked.elapsed() > BETWEEN_LOOKS {
                session.look_at_files();
                looked = Instant::now();
            }
        }
        drop(session);
        // The least of pauses lets the connections' threads have the session too.
        due = (due + wait).max(Instant::now() + Duration::from_millis(1));
        thread::sleep(due.saturating_duration_since(Instant::now()));
    }
}
