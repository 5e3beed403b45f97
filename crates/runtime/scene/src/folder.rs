use std::io::Read;
use std::path::{Path, PathBuf};

use crate::{Problem, text};

/// Files that belong together, on a disk or in a game's own archive.
#[derive(Clone, Copy, Debug)]
pub enum Folder<'a> {
    Disk(&'a Path),
    /// Each file's name and contents.
    Memory(&'a [(&'a str, &'a [u8])]),
}

impl<'a> Folder<'a> {
    /// What messages call one of its files.
    pub fn path(self, name: &str) -> PathBuf {
        match self {
            Self::Disk(folder) => folder.join(name),
            Self::Memory(_) => name.into(),
        }
    }

    pub fn has(self, name: &str) -> bool {
        match self {
            Self::Disk(folder) => folder.join(name).exists(),
            Self::Memory(files) => files.iter().any(|(known, _)| *known == name),
        }
    }

    pub fn open(self, name: &str) -> Result<Box<dyn Read + 'a>, Problem> {
        match self {
            Self::Disk(folder) => Ok(Box::new(text::open(&folder.join(name))?)),
            Self::Memory(files) => match files.iter().find(|(known, _)| *known == name) {
                Some(&(_, bytes)) => Ok(Box::new(bytes)),
                None => Err(Problem::new(name.as_ref(), "no file of this name was given")),
            },
        }
    }
}
