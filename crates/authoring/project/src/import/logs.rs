//! Finding a game's logs and their mapping.

use std::path::{Path, PathBuf};

use playalike_import::{Contents, Input, MAPPING_FILE, Mapping, contents_of};
use playalike_output::listing::{files_among, files_in, has_ending};
use playalike_scene::{Problem, text};
use rayon::prelude::*;

const MAX_MAPPING_MEGABYTES: u64 = 1;
/// In a folder, a file with any other ending is read only if it proves to be a table.
const TABLES: [&str; 7] = ["csv", "tsv", "parquet", "ndjson", "obj", "gltf", "glb"];
const NO_TABLES: [&str; 14] =
    ["md", "html", "xml", "toml", "png", "jpg", "pdf", "py", "c", "cs", "sh", "key", "meta", "exe"];
/// Of folders within folders. Links can make a circle.
const MAX_DEPTH: usize = 8;

pub struct Logs {
    /// What messages call them all.
    pub source: PathBuf,
    pub inputs: Vec<Input>,
    pub mapping: Mapping,
    /// The files in folders that turned out to hold no table.
    pub unread: Vec<PathBuf>,
}

#[derive(Default)]
struct Found {
    tables: Vec<PathBuf>,
    unread: Vec<PathBuf>,
}

pub fn read_mapping(file: &Path) -> Result<Mapping, Problem> {
    Mapping::parse(file, &text::read(file, MAX_MAPPING_MEGABYTES)?)
}

/// The tables in a folder. If none of them has states, each folder within it has a match.
fn search(folder: &Path, depth: usize) -> Result<Found, Problem> {
    let (folders, files): (Vec<_>, Vec<_>) =
        files_in(folder, |it| it.is_dir() || it.is_file())?.into_iter().partition(|it| it.is_dir());
    let contents = |file: &PathBuf| Input::of_file(file).map_or(Contents::NoTable, contents_of);
    let is_table = |file: &PathBuf| {
        let is_packed = has_ending(file, &["gz", "zst"]);
        has_ending(&if is_packed { file.with_extension("") } else { file.clone() }, &TABLES)
            || contents(file) != Contents::NoTable
    };
    let (tables, unread) =
        files.into_par_iter().filter(|it| !has_ending(it, &NO_TABLES)).partition(is_table);
    let mut found = Found { tables, unread };
    if depth < MAX_DEPTH
        && !folders.is_empty()
        && !found.tables.iter().any(|it| contents(it) == Contents::States)
    {
        // One with a mapping is an import's or an export's.
        let own = folders.par_iter().filter(|it| !it.join(MAPPING_FILE).exists());
        for inner in own.map(|it| search(it, depth + 1)).collect::<Vec<_>>() {
            let Found { tables, unread } = inner?;
            found.tables.extend(tables);
            found.unread.extend(unread);
        }
    }
    Ok(found)
}

impl Logs {
    pub fn find(paths: &[PathBuf]) -> Result<Self, Problem> {
        let unread = std::cell::RefCell::new(Vec::new());
        let files = files_among(paths, |folder| {
            let Found { mut tables, unread: own } = search(folder, 0)?;
            unread.borrow_mut().extend(own);
            tables.extend(Some(folder.join(MAPPING_FILE)).filter(|it| it.is_file()));
            Ok(tables)
        })?;
        let (mappings, tables): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| has_ending(file, &["toml"]));
        // One that is named comes before one that lies among the tables.
        let mapping = mappings.iter().find(|file| paths.contains(file)).or(mappings.first());
        let inputs = tables.iter().map(|file| Input::of_file(file)).collect::<Result<_, _>>()?;
        let logs =
            Self::new(&paths[0], inputs, mapping.map(|file| read_mapping(file)).transpose()?)?;
        Ok(Self { unread: unread.into_inner(), ..logs })
    }

    pub fn of_bytes(files: &[(&str, &[u8])]) -> Result<Self, Problem> {
        let mut names = std::collections::BTreeSet::new();
        if let Some((name, _)) = files.iter().find(|(name, _)| !names.insert(name)) {
            return Err(Problem::new(name.as_ref(), "two tables have this name"));
        }
        let (mappings, tables): (Vec<_>, Vec<_>) =
            files.iter().partition(|(name, _)| has_ending(name.as_ref(), &["toml"]));
        let parse = |&(name, bytes): &(&str, &[u8])| {
            Mapping::parse(
                name.as_ref(),
                &text::read_from(name.as_ref(), bytes, MAX_MAPPING_MEGABYTES)?,
            )
        };
        let inputs =
            tables.iter().map(|(name, bytes)| Input::of_bytes(name.as_ref(), bytes)).collect();
        Self::new(
            files.first().map_or("import", |it| it.0).as_ref(),
            inputs,
            mappings.first().map(parse).transpose()?,
        )
    }

    fn new(source: &Path, inputs: Vec<Input>, mapping: Option<Mapping>) -> Result<Self, Problem> {
        if inputs.is_empty() {
            let problem =
                Problem::new(source, "no table was given, and none lies in a folder that was");
            return Err(problem.hint("name a file itself to learn why it is not taken for one"));
        }
        Ok(Self {
            source: source.into(),
            inputs,
            mapping: mapping.unwrap_or_default(),
            unread: Vec::new(),
        })
    }
}
