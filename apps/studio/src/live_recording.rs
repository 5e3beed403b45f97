//! One person's play, on its way to the disk. Each tick is written as it is played, so that a
//! killed studio loses none but the last.

use std::fs::{self, File};
use std::path::PathBuf;

use playalike_scene::recording::{Header, Tick, Writer};
use playalike_scene::{Problem, Scene};

use crate::project::{Project, RECORDINGS, TRASH, within};
use crate::recording_list;

/// A longer take goes on in a new file, so that each stays quick to open.
const MOST_BYTES: usize = 100 << 20;

pub struct LiveRecording {
    pub name: String,
    path: PathBuf,
    writer: Writer<File>,
    header: Header,
    has_acted: bool,
}

impl LiveRecording {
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
        let mut writer = Writer::new(file.map_err(Problem::cannot_write(&path))?);
        writer.header(&header).map_err(Problem::cannot_write(&path))?;
        let mut take = Self { name, path, writer, header, has_acted: false };
        take.add(&tick.in_full(scene)).map(|()| take)
    }

    pub fn add(&mut self, tick: &Tick) -> Result<(), Problem> {
        self.writer.tick(tick).map_err(Problem::cannot_write(&self.path))?;
        let players = &self.header.players;
        self.has_acted |=
            tick.actions.iter().any(|action| players.iter().any(|one| one.entity == action.actor));
        Ok(())
    }

    pub fn is_full(&self) -> bool {
        self.writer.bytes() > MOST_BYTES
    }

    /// Gives its name. One without an action has nothing to teach, and goes to the trash.
    pub fn end(self, project: &Project) -> Option<String> {
        // The ticks are with the system already, which is all that a kill needs.
        _ = self.writer.out.sync_all();
        drop(self.writer);
        (self.has_acted || recording_list::move_to(project, &self.name, TRASH).is_err())
            .then_some(self.name)
    }
}
