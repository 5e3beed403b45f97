mod csv;
mod job;

use std::path::{Path, PathBuf};

use playalike_agent::Error;
use playalike_game::LogImport;
use playalike_import::MAPPING_FILE;
use playalike_output::files::{self, Planned};
use playalike_output::table::counted;
use playalike_output::{Monitor, Summary};
use playalike_privacy::Pseudonyms;
use playalike_scene::recording::Recording;
use serde_json::json;

use crate::key_file;
use csv::Tables;
pub use job::{ImportOptions, Imported};

/// Makes recordings from a game's CSV logs: tables, folders of them, and perhaps a mapping in a
/// `.toml` file.
///
/// It guesses what each column means and checks the guess against the data. Where the data does not
/// settle something, the error names the [setting](ImportOptions::settings) to give.
pub fn import(
    paths: &[impl AsRef<Path>],
    options: ImportOptions<'_>,
    monitor: &Monitor,
) -> Result<Imported, Error> {
    let paths = Vec::from_iter(paths.iter().map(|path| path.as_ref().to_owned()));
    paths.first().ok_or_else(|| Error::new("import", "no log was given"))?;
    let pseudonyms = key_file::pseudonyms(options.key.clone());
    let logs = LogImport {
        files: &paths,
        source: options.played_by,
        pseudonyms: Some(&pseudonyms).filter(|_| !options.keep_names),
        maps: &options.maps,
        players: &options.players,
        monitor,
    };
    let Some(game) = options.game else {
        logs.refuse_maps_and_players()?;
        return import_tables(Tables::read(&paths)?, options, monitor);
    };
    if !options.settings.is_empty() {
        return Err(Error::new("--set", "this is for CSV alone"));
    }
    conclude(game.import(&logs)?, None, &options, &pseudonyms)
}

/// As [`import`], for tables and a mapping in memory, each given by its file's name and its text.
pub fn import_text(
    files: &[(&str, &str)],
    options: ImportOptions<'_>,
    monitor: &Monitor,
) -> Result<Imported, Error> {
    import_tables(Tables::of_text(files)?, options, monitor)
}

/// Only writes the mapping that an import would use, as far as that gets.
pub fn propose_mapping(
    paths: &[PathBuf],
    file: &Path,
    options: ImportOptions<'_>,
    monitor: &Monitor,
) -> Result<Summary, Error> {
    let pseudonyms = key_file::pseudonyms(options.key.clone());
    let (mapping, imported) = Tables::read(paths)?.import(&options, &pseudonyms, monitor)?;
    let guesses = imported.map(|imported| imported.findings.summary(&mapping));
    let guesses = guesses.map_err(|problem| monitor.warn([problem])).unwrap_or_default();
    files::add(&[(file.into(), mapping.to_string().into())])?;
    let text = format!("Wrote the mapping to {}\n{}{guesses}", file.display(), mapping.summary());
    Ok(with_key(Summary { text, json: json!({ "mapping": mapping }) }, &pseudonyms))
}

fn import_tables(
    tables: Tables,
    options: ImportOptions<'_>,
    monitor: &Monitor,
) -> Result<Imported, Error> {
    let pseudonyms = key_file::pseudonyms(options.key.clone());
    let (mapping, imported) = tables.import(&options, &pseudonyms, monitor)?;
    let imported = imported?;
    let mut details = csv::describe(&imported, &mapping);
    let file = options.output.as_ref().map(|folder| folder.join(MAPPING_FILE));
    details.add_sentence(file.as_ref().map(|file| {
        format!(
            "The whole mapping is in {}. To change it, edit a copy and name that among the files.",
            file.display()
        )
    }));
    let planned = file.map(|file| (file, mapping.to_string().into()));
    conclude((imported.recordings, details), planned, &options, &pseudonyms)
}

/// The text of the details goes on from a sentence that has no full stop.
fn conclude(
    (recordings, details): (Vec<Recording>, Summary),
    mapping: Option<Planned>,
    options: &ImportOptions<'_>,
    pseudonyms: &Pseudonyms,
) -> Result<Imported, Error> {
    let count = counted(recordings.len(), "recording");
    let mut text = format!("Made {count}");
    if let Some(folder) = &options.output {
        files::add(
            &[Vec::from_iter(mapping), files::plan_recordings(folder, &recordings)?].concat(),
        )?;
        text = format!("Wrote {count} to {}", folder.display());
    }
    let ticks: usize = recordings.iter().map(|recording| recording.ticks.len()).sum();
    let actions: usize = recordings.iter().map(Recording::action_count).sum();
    let mut summary = Summary {
        text: format!("{text}: {}{}", counted(ticks, "tick"), details.text),
        json: json!({ "recordings": recordings.len(), "ticks": ticks, "actions": actions }),
    };
    summary.add_json(details.json);
    Ok(Imported { recordings: recordings.into(), summary: with_key(summary, pseudonyms) })
}

fn with_key(mut summary: Summary, pseudonyms: &Pseudonyms) -> Summary {
    summary.json["key"] = json!(pseudonyms.used_key().map(Path::to_string_lossy));
    summary.add_sentence(pseudonyms.used_key().map(|file| {
        format!("Players have pseudonyms from the key in {}. Keep it secret, and use it for every import.", file.display())
    }));
    summary
}
