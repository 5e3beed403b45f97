//! One person's play, on its way to the disk. Each tick is written as it is played, so that a
//! killed studio loses none but the last.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use playalike_scene::recording::{Header, Tick};
use playalike_scene::{Problem, Scene};

use crate::project::{Project, RECORDINGS, TRASH, within};
use crate::shelf;

/// A longer take goes on in a new file, so that each stays quick to open.
const MOST_BYTES: usize = 100 << 20;

pub struct Take {
    pub name: String,
    path: PathBuf,
    file: File,
    header: Header,
    bytes: usize,
    has_acted: bool,
}

impl Take {
    pub fn begin(
        project: &Project,
        header: Header,
        tick: &Tick,
        scene: &Scene,
    ) -> Result<Self, Problem> {
        let number = |name: String| {
            name.strip_prefix("take-")?.split(['.', '-']).next()?.parse::<u32>().ok().map(u64::from)
        };
        let taken = [RECORDINGS, TRASH].into_iter().flat_map(|folder| project.names_in(folder));
        let next = taken.filter_map(number).max().unwrap_or(0) + 1;
        let name = within(RECORDINGS, &format!("take-{next:03}.jsonl"));
        let (folder, path) = (project.path(RECORDINGS)?, project.path(&name)?);
        let file = fs::create_dir_all(folder).and_then(|()| File::create_new(&path));
        let file = file.map_err(Problem::cannot_write(&path))?;
        let mut take = Self { name, path, file, header, bytes: 0, has_acted: false };
        take.add(&tick.in_full(scene)).map(|()| take)
    }

    pub fn add(&mut self, tick: &Tick) -> Result<(), Problem> {
        let mut text = Vec::new();
        let mut write = || {
            if self.bytes == 0 {
                self.header.write(&mut text)?;
            }
            tick.write(&mut text)?;
            self.file.write_all(&text)
        };
        write().map_err(Problem::cannot_write(&self.path))?;
        self.bytes += text.len();
        let players = &self.header.players;
        self.has_acted |=
            tick.actions.iter().any(|action| players.iter().any(|one| one.entity == action.actor));
        Ok(())
    }

    pub fn is_full(&self) -> bool {
        self.bytes > MOST_BYTES
    }

    /// Gives its name. One without an action has nothing to teach, and goes to the trash.
    pub fn end(self, project: &Project) -> Option<String> {
        // The ticks are with the system already, which is all that a kill needs.
        _ = self.file.sync_all();
        drop(self.file);
        (self.has_acted || shelf::move_to(project, &self.name, TRASH).is_err()).then_some(self.name)
    }
}
