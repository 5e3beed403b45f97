use std::path::{Path, PathBuf};

use playalike_import::{Imported, MAPPING_FILE, MAX_MEGABYTES, Mapping};
use playalike_learn::estimate_physics;
use playalike_privacy::Pseudonyms;
use playalike_scene::recording::{Recording, Source};
use playalike_scene::{Problem, Terrain, text};
use serde_json::json;

use super::Arguments;
use crate::console::{Console, Failure, Outcome};
use crate::table::{counted, duration};
use crate::{files, inputs};

const MAX_MAPPING_MEGABYTES: u64 = 1;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "For CSV")]
#[group(id = "csv")]
pub struct Options {
    /// One setting of the mapping, such as speed=4, reach=1.5, up=y or tick_rate=60. It may be given more than once
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Only write the proposed mapping, to edit and then name among the files
    #[arg(long, value_name = "FILE")]
    propose: Option<PathBuf>,
}

impl Options {
    pub fn refuse_any(&self) -> Result<(), Problem> {
        let problem = || Problem::new("--set, --propose".as_ref(), "these are for CSV alone");
        (*self == Self::default()).then_some(()).ok_or_else(problem)
    }
}

fn has_ending(file: &Path, endings: &[&str]) -> bool {
    file.extension()
        .is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

fn tables_in(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    inputs::listing(folder, |file| {
        has_ending(file, &["csv", "tsv"]) || file.ends_with(MAPPING_FILE)
    })
}

/// What may be a table, and is not read from a folder.
fn is_other_log(file: &Path) -> bool {
    has_ending(file, &["txt", "log", "gz", "zst", "json", "xlsx", "parquet"])
}

pub fn run(
    arguments: &Arguments,
    pseudonyms: &Pseudonyms,
    console: &Console,
) -> Result<Outcome, Failure> {
    let files = inputs::files_among(&arguments.files, tables_in)?;
    let (mappings, tables): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| has_ending(file, &["toml"]));
    if tables.is_empty() {
        return Err(Problem::new(
            &arguments.files[0],
            "no table was given, and no .csv file lies directly in a folder that was",
        )
        .into());
    }
    // One that is named comes before one that lies among the tables.
    let mut mapping =
        match mappings.iter().find(|file| arguments.files.contains(file)).or(mappings.first()) {
            Some(file) => Mapping::parse(file, &text::read(file, MAX_MAPPING_MEGABYTES)?)?,
            None => Mapping::default(),
        };
    arguments.csv.set.iter().try_for_each(|assignment| mapping.set(assignment))?;
    if arguments.keep_names {
        mapping.keep_names = Some(true);
    }
    let mut bytes = 0;
    let read = |file: PathBuf| {
        let text = text::read(&file, MAX_MEGABYTES)?;
        bytes += text.len() as u64;
        if bytes > MAX_MEGABYTES << 20 {
            let cause =
                format!("with this one, the tables are over the limit of {MAX_MEGABYTES} MB");
            return Err(Problem::new(&file, cause).hint("import fewer matches at a time"));
        }
        Ok((file, text))
    };
    let tables = tables.into_iter().map(read).collect::<Result<_, _>>()?;
    let imported = playalike_import::import(tables, &mut mapping, arguments.source(), pseudonyms);
    let imported = imported.map(|Imported { mut recordings, mut findings }| {
        console.warn(findings.warnings.drain(..));
        console.warn(fill_in_physics(&mut recordings, &mut mapping, &arguments.files[0]));
        for file in arguments
            .files
            .iter()
            .flat_map(|folder| inputs::listing(folder, is_other_log))
            .flatten()
        {
            findings.leave_out(
                1,
                format!("files that end in .{}", file.extension().unwrap_or_default().display()),
            );
        }
        (recordings, findings)
    });
    if let Some(file) = &arguments.csv.propose {
        let guesses = imported.map(|(_, findings)| findings.summary(&mapping));
        let guesses = guesses.map_err(|problem| console.warn([problem])).unwrap_or_default();
        files::add(&[(file.clone(), mapping.to_string().into())])?;
        let text =
            format!("Wrote the mapping to {}\n{}{guesses}", file.display(), mapping.summary());
        return Ok(Outcome { text, json: json!({ "mapping": mapping }) });
    }
    let ((recordings, findings), file) = (imported?, arguments.output().join(MAPPING_FILE));
    let mut outcome =
        arguments.write(&recordings, vec![(file.clone(), mapping.to_string().into())])?;
    let actions = counted(recordings.iter().map(Recording::action_count).sum(), "action");
    let players = || recordings.iter().flat_map(|recording| &recording.header.players);
    let synthetic = players().filter(|player| player.source != Source::Person).count();
    outcome.text += &format!(
        ", {actions} of {}{} in {}\n{}{}The whole mapping is in {}. To change it, edit a copy and name that among the files.\n",
        counted(players().count(), "player"),
        if synthetic > 0 { format!(" ({synthetic} synthetic)") } else { String::new() },
        duration(recordings.iter().map(|recording| recording.duration().0).sum()),
        mapping.summary(),
        findings.summary(&mapping),
        file.display()
    );
    [outcome.json["mapping"], outcome.json["guesses"], outcome.json["left_out"]] =
        [json!(mapping), json!(findings.guesses), json!(findings.left_out)];
    Ok(outcome)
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
        let problem = Problem::new(
            source,
            format!("the players' `{key}` is not given, so {} is estimated from the play", value?),
        );
        Some(problem.hint(format!("give the game's true value with --set {key}=N")))
    };
    [("speed", speed), ("reach", reach)].into_iter().filter_map(warn).collect()
}
