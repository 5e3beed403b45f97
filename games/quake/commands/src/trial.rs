use std::path::{Path, PathBuf};

use playalike_quake::arena::SITUATIONS;
use playalike_quake::live::Session;
use playalike_quake::players::{Controller, Style};
use playalike_quake::trial::{
    MatchRunner, MatchSettings, MatchTallies, SITUATION_SECONDS, ScenarioResult,
};
use playalike_scene::{Problem, Random};
use playalike_tree::Preset;
use rayon::prelude::*;
use serde_json::json;

use crate::host::{Installation, minutes, teacher};
use crate::loaded_model::{LoadedModel, Personas};
use crate::questionnaire;
use crate::record::{TEACHING_MINUTES, usual_contexts};
use crate::standings::{self, Class, Standing};
use playalike_agent::Error;
use playalike_output::table::{counted, duration};
use playalike_output::{Monitor, Summary};
use playalike_output::{files, interrupt};
use playalike_project::model_folder::{self, REPORT_FILE};
use playalike_project::{LearnOptions, Selection, learn_contexts};
use playalike_quake::QuakeGame;
use playalike_report::{Report, is_titled};

/// The opponents of the third test.
const CROWD: usize = 3;
/// A stepped server sleeps for much of its time, so more matches than cores run at once.
const MATCHES_FOR_THREAD: usize = 3;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that `playalike learn` wrote [default: record a synthetic player, and learn from it]
    model: Option<PathBuf>,
    /// The folder for the report, and for what is recorded and learned
    #[arg(short, long, value_name = "DIR", default_value = "playalike-trial")]
    output: PathBuf,
    /// The synthetic players to learn from, separated by commas: brawler, sniper or gunner
    #[arg(long, value_delimiter = ',', default_value = "brawler", value_parser = teacher, conflicts_with = "model")]
    teachers: Vec<Style>,
    /// How many duels each player plays, and how many matches against three
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=1000))]
    matches: u16,
    /// The length of each duel. A match against three lasts half as long
    #[arg(long, default_value_t = 10.0, value_parser = minutes)]
    minutes: f64,
    /// Questionnaires that real players have filled in, to be tabulated
    #[arg(long, value_name = "FILE", num_args = 1..)]
    answers: Vec<PathBuf>,
    /// Seeds the players' choices, and the networks' initial weights
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    personas: Personas,
    #[command(flatten)]
    installation: Installation,
}

struct Trial<'a> {
    arguments: &'a Arguments,
    runner: MatchRunner<'a>,
    monitor: &'a Monitor,
    matches: rayon::ThreadPool,
}

pub fn run(arguments: &Arguments, monitor: &Monitor) -> Result<Summary, Error> {
    let Arguments { model, output, installation, .. } = arguments;
    check_place(output)?;
    let answers = questionnaire::read_all(&arguments.answers, monitor)?;
    let (engine, map_cache) = (installation.engine()?, installation.map_cache()?);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(MATCHES_FOR_THREAD * rayon::current_num_threads())
        .build();
    let trial = Trial {
        arguments,
        runner: installation.runner(&engine, &map_cache),
        monitor,
        matches: pool.map_err(|error| Problem::new("--threads".as_ref(), error))?,
    };
    let classes = match model {
        Some(model) => vec![trial.of_model("the model", model)?],
        None => {
            let teachers =
                Style::TEACHERS.into_iter().filter(|style| arguments.teachers.contains(style));
            teachers.map(|style| trial.of_teacher(style)).collect::<Result<_, _>>()?
        }
    };
    let mut tables = standings::tables(&classes, CROWD);
    tables.extend(questionnaire::tables(&answers));
    let data = format!(
        "On {}, each player had {} of {} and as many matches against {CROWD} of half that. Every opponent is synthetic{}.",
        trial.runner.map,
        counted(arguments.matches.into(), "duel"),
        duration(60.0 * arguments.minutes),
        if model.is_none() { ", and so is every player that a clone learned from" } else { "" },
    );
    let shown = tables.iter().map(|table| format!("{table}\n"));
    let mut text: String = [format!("{data}\n\n")].into_iter().chain(shown).collect();
    let report = Report { title: Some(TITLE), data, tables, ..Report::default() };
    let file = output.join(REPORT_FILE);
    files::replace(&file, report.html()?.as_bytes())?;
    text += &format!("The report is {}\n", file.display());
    if classes.iter().any(|class| class.recorded.as_ref().is_some_and(|teacher| teacher.is_person))
        && answers.is_empty()
    {
        text += &questionnaire::offer(output)?;
    }
    let first = &classes[0].clone;
    let json = json!({
        "situations_won": first.won(),
        "stuck_share": first.stuck_share(),
        "classes": Vec::from_iter(classes.iter().map(|class| class.json(&classes))),
        "answers": answers,
        "report": file.to_string_lossy(),
    });
    Ok(Summary { text, json })
}

const TITLE: &str = "The three tests in Quake II";

/// Only an earlier trial's report is ever replaced.
fn check_place(folder: &Path) -> Result<(), Problem> {
    let file = folder.join(REPORT_FILE);
    match std::fs::read(&file) {
        Ok(old) if !is_titled(&old, TITLE) => {
            Err(Problem::new(&file, "this is not a trial's report, so it is left alone")
                .hint("name another folder with -o"))
        }
        _ => std::fs::create_dir_all(folder).map_err(Problem::cannot_write(folder)),
    }
}

impl Trial<'_> {
    fn of_model(&self, name: &str, folder: &Path) -> Result<Class, Error> {
        let loaded = LoadedModel::open(folder, self.monitor)?.choosing(&self.arguments.personas)?;
        let untrained = format!("{name}, untrained");
        let situations = self.situations(&untrained, &loaded.untrained(self.arguments.seed))?;
        Ok(Class {
            clone: self.test(name, &loaded)?,
            untrained: Standing { name: untrained, situations, matches: None },
            recorded: loaded.teacher,
            ..Class::default()
        })
    }

    fn of_teacher(&self, style: Style) -> Result<Class, Error> {
        let (Arguments { output, seed, .. }, name) = (self.arguments, style.name);
        let [ours, papers] = ["model", "paper-model"].map(|folder| output.join(name).join(folder));
        [&ours, &papers].into_iter().try_for_each(|folder| model_folder::check_place(folder))?;
        let settings =
            MatchSettings { opponents: 1, seconds: 60.0 * TEACHING_MINUTES, seed: *seed };
        let label = format!("Recording the synthetic {name} for {TEACHING_MINUTES} minutes");
        let recording =
            self.stage(&label, settings.seconds, |runner| runner.record(style, settings, None))?;
        let (recordings, contexts) = ([recording], usual_contexts()?);
        if interrupt::was_received() {
            return Err(Session::interruption().into());
        }
        let folder = output.join(name).join("recordings");
        files::replace_all(&files::plan_recordings(&folder, &recordings)?)?;
        for (folder, preset) in [(&ours, Preset::Default), (&papers, Preset::Paper)] {
            let (output, game) = (Some(folder.clone()), Some(&QuakeGame::default() as _));
            let options =
                LearnOptions { output, preset, seed: *seed, game, ..LearnOptions::default() };
            let quiet = self.monitor.without_warnings();
            learn_contexts(&contexts, &recordings, &Selection::default(), &options, &quiet)?;
        }
        let teacher = format!("synthetic {name}");
        let matches =
            Some(self.play_matches(&teacher, |_, seed| self.runner.synthetic(style, seed))?);
        let class = self.of_model(&format!("{name}'s clone"), &ours)?;
        let loaded = LoadedModel::open(&papers, self.monitor)?;
        let paper = self.test(&format!("{name}'s clone, paper preset"), &loaded)?;
        let teacher = Some(Standing { name: teacher, situations: Vec::new(), matches });
        Ok(Class { teacher, paper: Some(paper), ..class })
    }

    fn test(&self, name: &str, loaded: &LoadedModel) -> Result<Standing, Problem> {
        let situations = self.situations(name, loaded)?;
        let cast = loaded.cast(self.arguments.seed);
        let matches =
            Some(self.play_matches(name, |round, seed| loaded.double_of(&cast, round, seed))?);
        Ok(Standing { name: name.into(), situations, matches })
    }

    /// Shows progress through so many seconds of play.
    fn stage<T>(
        &self,
        label: &str,
        seconds: f64,
        work: impl FnOnce(&MatchRunner<'_>) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        self.monitor.note(&format!("{label}."));
        self.monitor.progress(label, seconds as usize, |progress| {
            work(&MatchRunner { progress, ..self.runner.clone() })
        })?
    }

    fn situations(&self, name: &str, loaded: &LoadedModel) -> Result<Vec<ScenarioResult>, Problem> {
        let (alone, seconds) =
            (loaded.without_scripts(), SITUATION_SECONDS * SITUATIONS.len() as f64);
        self.stage(&format!("Test 1 of {name}"), seconds, |runner| {
            runner.situations(|seed| alone.double(seed).without_scripts(), self.arguments.seed)
        })
    }

    /// `player` is given the number of the round, and a seed.
    fn play_matches<M: Controller + 'static>(
        &self,
        name: &str,
        player: impl Fn(usize, u64) -> M + Sync,
    ) -> Result<[MatchTallies; 2], Problem> {
        let count = 2 * usize::from(self.arguments.matches);
        let kinds = [(1, 60.0), (CROWD, 30.0)]
            .map(|(opponents, seconds)| (opponents, seconds * self.arguments.minutes));
        let seconds = f64::from(self.arguments.matches) * (kinds[0].1 + kinds[1].1);
        let played: Vec<MatchTallies> =
            self.stage(&format!("Matches of {name}"), seconds, |runner| {
                let play = |index: usize| {
                    let ((opponents, seconds), seed) =
                        (kinds[index % 2], Random(self.arguments.seed).fork(index as u64).0);
                    runner.play_match(
                        player(index / 2, seed),
                        MatchSettings { opponents, seconds, seed },
                        None,
                    )
                };
                self.matches
                    .install(|| (0..count).into_par_iter().with_max_len(1).map(play).collect())
            })?;
        let mut totals = [MatchTallies::default(), MatchTallies::default()];
        played.iter().enumerate().for_each(|(index, one)| totals[index % 2].join(one));
        Ok(totals)
    }
}
