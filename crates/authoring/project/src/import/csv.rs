//! Finding a game's tables and their mapping, and importing them.

use std::path::{Path, PathBuf};

use playalike_import::{Imported, MAPPING_FILE, MAX_MEGABYTES, Mapping};
use playalike_learn::estimate_physics;
use playalike_output::listing::{files_among, files_in, has_ending};
use playalike_output::table::{counted, duration};
use playalike_output::{Monitor, Summary};
use playalike_privacy::Pseudonyms;
use playalike_scene::recording::{Recording, Source};
use playalike_scene::{Problem, Terrain, text};
use serde_json::json;

use super::job::ImportOptions;

const MAX_MAPPING_MEGABYTES: u64 = 1;
/// Of what may be a table, and is not read from a folder.
const OTHER_ENDINGS: [&str; 7] = ["txt", "log", "gz", "zst", "json", "xlsx", "parquet"];

pub struct Tables {
    /// What messages call them all.
    source: PathBuf,
    texts: Vec<(PathBuf, String)>,
    mapping: Mapping,
    unread: Vec<PathBuf>,
}

impl Tables {
    pub fn read(paths: &[PathBuf]) -> Result<Self, Problem> {
        let is_wanted =
            |file: &Path| has_ending(file, &["csv", "tsv"]) || file.ends_with(MAPPING_FILE);
        let files = files_among(paths, |folder| files_in(folder, is_wanted))?;
        let mut tables = Self::new(paths, files, text::read)?;
        let others =
            paths.iter().flat_map(|it| files_in(it, |file| has_ending(file, &OTHER_ENDINGS)));
        tables.unread = others.flatten().collect();
        Ok(tables)
    }

    pub fn of_text(files: &[(&str, &str)]) -> Result<Self, Problem> {
        let names = Vec::from_iter(files.iter().map(|&(name, _)| PathBuf::from(name)));
        Self::new(&names, names.clone(), |file, most| {
            let mut texts = files.iter().filter(|&&(name, _)| file == Path::new(name));
            match (texts.next(), texts.next()) {
                (Some((_, text)), None) => text::read_from(file, text.as_bytes(), most),
                _ => Err(Problem::new(file, "two tables have this name")),
            }
        })
    }

    fn new(
        named: &[PathBuf],
        files: Vec<PathBuf>,
        read: impl Fn(&Path, u64) -> Result<String, Problem>,
    ) -> Result<Self, Problem> {
        let source = named.first().cloned().unwrap_or("import".into());
        let (mappings, tables): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| has_ending(file, &["toml"]));
        if tables.is_empty() {
            let cause = "no table was given, and no .csv file lies directly in a folder that was";
            return Err(Problem::new(&source, cause));
        }
        // One that is named comes before one that lies among the tables.
        let mapping = match mappings.iter().find(|file| named.contains(file)).or(mappings.first()) {
            Some(file) => Mapping::parse(file, &read(file, MAX_MAPPING_MEGABYTES)?)?,
            None => Mapping::default(),
        };
        let mut bytes = 0;
        let read = |file: PathBuf| {
            let text = read(&file, MAX_MEGABYTES)?;
            bytes += text.len() as u64;
            if bytes > MAX_MEGABYTES << 20 {
                let cause =
                    format!("with this one, the tables are over the limit of {MAX_MEGABYTES} MB");
                return Err(Problem::new(&file, cause).hint("import fewer matches at a time"));
            }
            Ok((file, text))
        };
        let texts = tables.into_iter().map(read).collect::<Result<_, _>>()?;
        Ok(Self { source, texts, mapping, unread: Vec::new() })
    }

    /// The mapping is filled in as far as the import gets, even if that fails.
    pub fn import(
        self,
        options: &ImportOptions<'_>,
        pseudonyms: &Pseudonyms,
        monitor: &Monitor,
    ) -> Result<(Mapping, Result<Imported, Problem>), Problem> {
        let Self { source, texts, mut mapping, unread } = self;
        options.settings.iter().try_for_each(|assignment| mapping.set(assignment))?;
        if options.keep_names {
            mapping.keep_names = Some(true);
        }
        let mut imported = monitor.progress("Importing", 1, |_| {
            playalike_import::import(texts, &mut mapping, options.played_by, pseudonyms)
        })?;
        if let Ok(Imported { recordings, findings }) = &mut imported {
            monitor.warn(findings.warnings.drain(..));
            monitor.warn(fill_in_physics(recordings, &mut mapping, &source));
            for ending in unread.iter().filter_map(|file| file.extension()) {
                findings.leave_out(1, format!("files that end in .{}", ending.display()));
            }
        }
        Ok((mapping, imported))
    }
}

pub fn describe(Imported { recordings, findings }: &Imported, mapping: &Mapping) -> Summary {
    let actions = counted(recordings.iter().map(Recording::action_count).sum(), "action");
    let players = || recordings.iter().flat_map(|recording| &recording.header.players);
    let synthetic = players().filter(|player| player.source != Source::Person).count();
    let text = format!(
        ", {actions} of {}{} in {}\n{}{}",
        counted(players().count(), "player"),
        if synthetic > 0 { format!(" ({synthetic} synthetic)") } else { String::new() },
        duration(recordings.iter().map(|recording| recording.duration().0).sum()),
        mapping.summary(),
        findings.summary(mapping),
    );
    let json =
        json!({ "mapping": mapping, "guesses": findings.guesses, "left_out": findings.left_out });
    Summary { text, json }
}

/// One estimate from all matches is better than one from each, and is warned of once.
fn fill_in_physics(
    recordings: &mut [Recording],
    mapping: &mut Mapping,
    source: &Path,
) -> Vec<Problem> {
    let lacks_reach = |recording: &Recording| {
        recording.header.reach.is_none()
            && !matches!(recording.header.terrain, Some(Terrain::Grid(_)))
    };
    let lacking = [
        recordings.iter().any(|recording| recording.header.speed.is_none()),
        recordings.iter().any(lacks_reach),
    ];
    let estimates = if lacking.contains(&true) { estimate_physics(recordings) } else { [None; 2] };
    let [speed, reach] = [0, 1].map(|index| estimates[index].filter(|_| lacking[index]));
    for header in recordings.iter_mut().map(|recording| &mut recording.header) {
        (header.speed, header.reach) = (header.speed.or(speed), header.reach.or(reach));
    }
    (mapping.speed, mapping.reach) = (mapping.speed.or(speed), mapping.reach.or(reach));
    let warn = |(key, value): (&str, Option<f32>)| {
        let cause =
            format!("the players' `{key}` is not given, so {} is estimated from the play", value?);
        let problem = Problem::new(source, cause);
        Some(problem.hint(format!("give the game's true value with --set {key}=N")))
    };
    [("speed", speed), ("reach", reach)].into_iter().filter_map(warn).collect()
}
