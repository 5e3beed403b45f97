use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use playalike_agent::AnyModel;
use playalike_context::{Behavior, CONTEXTS_FILE, Model};
use playalike_learn::contexts::Observation;
use playalike_quake::live::{Relay, Watched};
use playalike_quake::players::Style;
use playalike_quake::record::{GAME, header};
use playalike_quake::trial::MatchSettings;
use playalike_scene::recording::{Recording, Source, Writer, is_recording};
use playalike_scene::{Folder, Problem};
use playalike_tree::Preset;
use serde_json::json;

use crate::host::{Host, players, teacher};
use crate::needs::Needs;
use playalike_agent::Error;
use playalike_output::files;
use playalike_output::listing::files_in;
use playalike_output::table::counted;
use playalike_output::{Monitor, Summary};
use playalike_project::{RecordingSet, inputs};

/// Seconds of play between two words on what is still needed.
const BETWEEN_NOTES: f64 = 15.0;
pub const TEACHING_MINUTES: f64 = 10.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for the recordings, one for each map. No file in it is overwritten
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// How many scripted opponents join [default: 1 on a server that we start, and else none]
    #[arg(long, value_parser = players())]
    opponents: Option<usize>,
    /// What the recordings call you. Your nickname is not stored
    #[arg(long, default_value = "player")]
    name: String,
    /// The contexts for which to show where more play is needed [default: the paper's]
    #[arg(long, value_name = "FILE")]
    contexts: Option<PathBuf>,
    /// Record a synthetic player in your place, faster than real time: brawler, sniper or gunner
    #[arg(long, value_name = "STYLE", value_parser = teacher, conflicts_with_all = ["server", "port", "name"])]
    synthetic: Option<Style>,
    #[command(flatten)]
    host: Host,
}

/// Writes each frame as it comes, so that nothing is lost however the program ends.
struct RecordingWriter<'a> {
    arguments: &'a Arguments,
    map: String,
    /// It is begun only once the player is in play.
    file: Option<Writer<File>>,
    /// A line may be half written, and any that followed it would spoil the file.
    has_failed: bool,
    written: Vec<PathBuf>,
    ticks: usize,
    needs: Needs,
    next_note: f64,
}

pub fn usual_contexts() -> Result<Behavior, Vec<Problem>> {
    let folder = Folder::Memory(&[(CONTEXTS_FILE, playalike_quake::CONTEXTS.as_bytes())]);
    Behavior::read(folder, CONTEXTS_FILE, &[])
}

pub fn run(arguments: &Arguments, monitor: &Monitor) -> Result<Summary, Error> {
    let Arguments { output, host, .. } = arguments;
    let contexts = match arguments
        .contexts
        .as_deref()
        .map(|file| Ok::<_, Error>((file, inputs::model(file, monitor)?.any().clone())))
        .transpose()?
    {
        Some((_, AnyModel::Contexts(contexts))) => contexts,
        Some((file, _)) => {
            return Err(Problem::new(file, "this is a tree, and contexts are needed here").into());
        }
        None => Model::as_written(usual_contexts()?, Preset::Default).into(),
    };
    let map_cache = host.installation.map_cache()?;
    let opponents = arguments.opponents.unwrap_or(host.server.is_none().into());
    let (written, ticks) = match arguments.synthetic {
        Some(style) => {
            let seconds = 60.0 * host.minutes.unwrap_or(TEACHING_MINUTES);
            let settings = MatchSettings { opponents, seconds, seed: host.seed };
            let engine = host.installation.engine()?;
            let recording =
                host.installation.runner(&engine, &map_cache).record(style, settings, None)?;
            needs_of(output, contexts.clone(), monitor)?;
            (vec![begin(output, &recording)?.0], recording.ticks.len())
        }
        None => {
            let mut session = host.open(&map_cache, None, opponents)?;
            let address = session.open_relay(host.port)?;
            let needs = needs_of(output, contexts.clone(), monitor)?;
            let mut recorder = RecordingWriter {
                arguments,
                map: String::new(),
                file: None,
                has_failed: false,
                written: Vec::new(),
                ticks: 0,
                next_note: needs.total(),
                needs,
            };
            session.add_opponents(opponents, &Default::default(), host.seed)?;
            monitor.note(&format!("Ready. Type this into your game's console: connect {address}\nCtrl-C stops, and loses nothing."));
            let ended = host.run(&mut session, monitor, |session| {
                let mut all = session.relay.iter_mut().flat_map(Relay::take_news);
                all.try_for_each(|news| recorder.note(news, monitor))
            });
            let mut last_news = session.relay.iter_mut().flat_map(Relay::take_last_news);
            last_news.try_for_each(|news| recorder.note(news, monitor))?;
            ended?;
            (recorder.written, recorder.ticks)
        }
    };
    let needs = needs_of(output, contexts, &monitor.without_warnings())?;
    let cause = "nobody played through the relay, so nothing was recorded";
    monitor.warn(written.is_empty().then(|| Problem::new(output, cause)));
    let wanting: Vec<_> = needs
        .wanting()
        .iter()
        .map(|(context, seconds)| json!({ "context": context, "seconds": seconds }))
        .collect();
    let recordings = counted(written.len(), "recording");
    Ok(Summary {
        text: format!("Wrote {recordings} to {}. {needs}\n", output.display()),
        json: json!({ "files": Vec::from_iter(written.iter().map(|path| path.to_string_lossy())), "ticks": ticks, "seconds": needs.total(), "needs_more_play": wanting }),
    })
}

/// What the recordings in a folder leave to be played. It makes the folder if need be.
fn needs_of(folder: &Path, contexts: Arc<Model>, monitor: &Monitor) -> Result<Needs, Error> {
    fs::create_dir_all(folder).map_err(Problem::cannot_write(folder))?;
    let recordings = RecordingSet::open(&files_in(folder, is_recording)?, monitor)?;
    if recordings.infos.iter().any(|info| info.game.as_str() != GAME) {
        return Err(Problem::new(folder, "it holds recordings of another game")
            .hint("name another folder")
            .into());
    }
    let earlier = Observation::all(&contexts.behavior, &recordings, &[], &mut Vec::new())?;
    Ok(Needs::new(contexts.clone(), &earlier))
}

/// Writes a recording under the first name that is free, and leaves it open for more.
fn begin(folder: &Path, recording: &Recording) -> Result<(PathBuf, Writer<File>), Problem> {
    let mut number = 0;
    let (path, file) = loop {
        number += 1;
        let path = folder
            .join(format!("{}-{number}.jsonl", files::safe_stem(recording.header.map.as_str())));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => break (path, created),
        }
    };
    let writer =
        file.and_then(|file| recording.write(file)).map_err(Problem::cannot_write(&path))?;
    Ok((path, writer))
}

impl RecordingWriter<'_> {
    fn note(&mut self, news: Watched, monitor: &Monitor) -> Result<(), Problem> {
        let (scene, ticks) = match news {
            Watched::Frame { scene, ticks } => (scene, ticks),
            Watched::Map { name, warning } => {
                monitor.note(&format!("Recording on {name}."));
                monitor.warn(warning);
                (self.map, self.file) = (name, None);
                return Ok(());
            }
        };
        self.needs.add(&scene, &ticks);
        if self.needs.total() > self.next_note + BETWEEN_NOTES {
            self.next_note += BETWEEN_NOTES;
            monitor.note(&self.needs.to_string());
        }
        let count = ticks.len();
        match self.file.as_mut().zip(self.written.last()) {
            _ if self.has_failed => return Ok(()),
            Some((file, path)) => {
                let appended = ticks
                    .iter()
                    .try_for_each(|tick| file.tick(tick))
                    .inspect_err(|_| self.has_failed = true);
                appended.map_err(Problem::cannot_write(path))?
            }
            None if ticks.iter().all(|tick| tick.set.is_empty()) => return Ok(()),
            None => {
                let header = header(&self.map, &self.arguments.name, Source::Person, "true");
                let recording = Recording { name: String::new(), header, ticks };
                let (path, file) = begin(&self.arguments.output, &recording)?;
                self.file = Some(file);
                self.written.push(path);
            }
        }
        self.ticks += count;
        Ok(())
    }
}
