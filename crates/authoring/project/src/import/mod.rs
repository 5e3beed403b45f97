mod destination;
mod job;
mod known_matches;
mod logs;
mod tables;

use std::path::{Path, PathBuf};

use playalike_agent::Error;
use playalike_game::LogImport;
use playalike_output::{Monitor, Summary, files};
use playalike_privacy::Pseudonyms;
use serde_json::json;

use crate::key_file;
use destination::Destination;
pub use job::{ImportOptions, Imported};
use logs::Logs;
use tables::TableImport;

/// Makes recordings from a game's logs: files of CSV, JSON or Parquet, folders of them, and perhaps a
/// mapping in a `.toml` file.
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
        return import_tables(Logs::find(&paths)?, options, monitor);
    };
    if !options.settings.is_empty() || options.skip_bad {
        return Err(Error::new(
            if options.skip_bad { "--skip-bad" } else { "--set" },
            "this is for tables alone",
        ));
    }
    let ((recordings, details), mut destination) =
        (game.import(&logs)?, Destination::new(&options)?);
    destination.add(recordings, false)?;
    let (recordings, summary) = destination.finish(details)?;
    Ok(Imported { recordings, summary: with_key(summary, &pseudonyms) })
}

/// As [`import`], for tables and a mapping in memory, each given by its file's name and its text.
pub fn import_text(
    files: &[(&str, &str)],
    options: ImportOptions<'_>,
    monitor: &Monitor,
) -> Result<Imported, Error> {
    let files = Vec::from_iter(files.iter().map(|&(name, text)| (name, text.as_bytes())));
    import_bytes(&files, options, monitor)
}

/// The same for files of any format, such as Parquet.
pub fn import_bytes(
    files: &[(&str, &[u8])],
    options: ImportOptions<'_>,
    monitor: &Monitor,
) -> Result<Imported, Error> {
    import_tables(Logs::of_bytes(files)?, options, monitor)
}

/// Only writes the mapping that an import would use, as far as that gets.
pub fn propose_mapping(
    paths: &[PathBuf],
    file: &Path,
    options: ImportOptions<'_>,
    monitor: &Monitor,
) -> Result<Summary, Error> {
    let pseudonyms = key_file::pseudonyms(options.key.clone());
    let (options, logs) = (ImportOptions { output: None, ..options }, Logs::find(paths)?);
    let import = TableImport { options: &options, pseudonyms: &pseudonyms, monitor };
    let mut mapping = import.mapping(&logs)?;
    let findings = import.convert(logs, &mut mapping, &std::env::temp_dir(), &mut |_, _| Ok(()));
    let guesses = findings.map(|findings| findings.summary(&mapping));
    let guesses = guesses.map_err(|problem| monitor.warn([problem])).unwrap_or_default();
    files::add(&[(file.into(), mapping.to_string().into())])?;
    let text = format!("Wrote the mapping to {}\n{}{guesses}", file.display(), mapping.summary());
    Ok(with_key(Summary { text, json: json!({ "mapping": mapping }) }, &pseudonyms))
}

fn import_tables(
    logs: Logs,
    options: ImportOptions<'_>,
    monitor: &Monitor,
) -> Result<Imported, Error> {
    let pseudonyms = key_file::pseudonyms(options.key.clone());
    let (recordings, summary) =
        TableImport { options: &options, pseudonyms: &pseudonyms, monitor }.import(logs)?;
    Ok(Imported { recordings, summary: with_key(summary, &pseudonyms) })
}

fn with_key(mut summary: Summary, pseudonyms: &Pseudonyms) -> Summary {
    summary.json["key"] = json!(pseudonyms.used_key().map(Path::to_string_lossy));
    summary.add_sentence(pseudonyms.used_key().map(|file| {
        format!("Players have pseudonyms from the key in {}. Keep it secret, and use it for every import.", file.display())
    }));
    summary
}
