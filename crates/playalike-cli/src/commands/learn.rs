use std::collections::BTreeMap;
use std::path::PathBuf;

use playalike_learn::{Options, Summary};
use playalike_scene::Problem;
use playalike_tree::Preset;
use playalike_tree::choice::CuePattern;
use playalike_tree::modifiers::Modifier;
use serde_json::json;

use crate::console::{Console, Failure, Outcome};
use crate::inputs::{self, Spelling};
use crate::lesson::Lesson;
use crate::model_folder::{self, REPORT_FILE};
use crate::report::{Report, TreeSection};
use crate::table::{counted, percent};

#[derive(clap::Args)]
pub struct Arguments {
    /// The designer's tree, in BehaviorTree.CPP's XML
    behavior: PathBuf,
    /// Recordings, or folders of them
    #[arg(required = true)]
    recordings: Vec<PathBuf>,
    /// The model's folder. An earlier model there is replaced only once the new one is whole
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[arg(long, default_value = "default", ignore_case = true)]
    preset: PresetName,
    /// The modifiers that may be inserted, separated by commas
    #[arg(long, value_delimiter = ',', default_value = "all", ignore_case = true)]
    modifiers: Vec<ModifierName>,
    /// Seeds any random draws. Adapting a tree makes none, so every seed gives the same model
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    spelling: Spelling,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PresetName {
    /// The likeliest explanation, and softmax choices that see habits
    Default,
    /// The first explanation, naive Bayes and inverse transform sampling
    Paper,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModifierName {
    All,
    Delay,
    #[value(alias = "IgnoreCondition")]
    IgnoreCondition,
    #[value(alias = "RestartCaller")]
    RestartCaller,
    #[value(alias = "SetPreference")]
    SetPreference,
    Suppress,
}

impl Arguments {
    fn options(&self) -> Options {
        let named = self.modifiers.iter().flat_map(|name| match name {
            ModifierName::All => &Modifier::ALL[..],
            ModifierName::Delay => &[Modifier::Delay],
            ModifierName::IgnoreCondition => &[Modifier::IgnoreCondition],
            ModifierName::RestartCaller => &[Modifier::RestartCaller],
            ModifierName::SetPreference => &[Modifier::SetPreference],
            ModifierName::Suppress => &[Modifier::Suppress],
        });
        let preset = match self.preset {
            PresetName::Default => Preset::Default,
            PresetName::Paper => Preset::Paper,
        };
        Options { preset, modifiers: named.copied().collect() }
    }
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome, Failure> {
    let output = &arguments.output;
    let tree = inputs::tree(&arguments.behavior)?;
    model_folder::check_place(output)?;
    let recordings = inputs::recordings(&arguments.recordings, console)?;
    arguments.spelling.check_against(&tree, &recordings, console)?;
    let traces = inputs::traces(&recordings, &tree, console)?;
    let lesson = Lesson::new(&tree, &traces, &arguments.options(), console);
    console.warn(needless_overlooks(&lesson));
    // A model that cannot be loaded must never replace one that can.
    lesson.learned.load(&[])?;
    let section = TreeSection::new(&lesson);
    model_folder::write(
        output,
        &lesson.replayed,
        &lesson.learned,
        &Report::of_one_tree(&traces, &section).html(output)?,
        console,
    )?;

    let (summary, delay_only) =
        (Summary::of(lesson.results()), Summary::of(lesson.delay_only.iter()));
    let mut text = format!(
        "Learned from {} in {}.\n  unexplained: {:.3} ± {:.3} of a trace's actions ({:.3} ± {:.3} with Delay only)\n  \
         interventions an action, besides Delay: {:.2}\n  late matches: {}\n",
        counted(summary.actions, "action"),
        counted(summary.traces, "trace"),
        summary.unexplained,
        summary.unexplained_deviation,
        delay_only.unexplained,
        delay_only.unexplained_deviation,
        summary.interventions_per_action,
        percent(summary.late_matches),
    );
    let mut reasons = BTreeMap::new();
    for unexplained in
        lesson.results().flat_map(|result| &result.steps).filter_map(|step| step.as_ref().err())
    {
        *reasons.entry(unexplained.reason).or_insert(0) += 1;
    }
    for (reason, &count) in &reasons {
        let (cause, advice) = reason.describe();
        text +=
            &format!("  {} unexplained: {cause}\n    try: {advice}\n", counted(count, "action"));
    }
    text += &format!(
        "Wrote the model to {}. Its report is {}\n",
        output.display(),
        output.join(REPORT_FILE).display()
    );
    let mut json = json!(summary);
    json["unexplained_delay_only"] = json!(delay_only.unexplained);
    json["unexplained_by_reason"] = json!(reasons);
    json["findings"] = json!(section.findings);
    Ok(Outcome { text, json })
}

/// An `Overlook` that covers no cue is most likely misspelt.
fn needless_overlooks(lesson: &Lesson<'_>) -> Vec<Problem> {
    let tree = &lesson.replayed.tree;
    if tree.settings.overlooked.is_empty() {
        return Vec::new();
    }
    let situations =
        lesson.results().flat_map(|result| &result.samples).map(|sample| &sample.situation);
    let cues: rustc_hash::FxHashSet<_> =
        situations.flat_map(|situation| situation.all_cues()).map(|&(cue, _)| cue).collect();
    let names: Vec<String> = cues.iter().map(ToString::to_string).collect();
    let known = || names.iter().filter_map(|name| name.split('=').next());
    let needless = tree.settings.overlooked.iter().filter_map(|&(pattern, line)| match pattern {
        CuePattern::Cue(named) if !cues.iter().any(|&cue| pattern.covers(cue)) => {
            Some((named.to_string(), line))
        }
        _ => None,
    });
    needless
        .map(|(name, line)| {
            Problem::at(&tree.document.file, line, format!("no modifier sees a cue `{name}`"))
                .suggest(&name, known())
        })
        .collect()
}
