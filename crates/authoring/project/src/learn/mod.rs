mod contexts;
mod growth;
mod job;
mod movement;
mod scarce;
mod tree;

use playalike_agent::{AnyModel, Error, Model};
use playalike_learn::training::traces;
use playalike_output::Monitor;
use playalike_tree::modifiers::Modifier;

use crate::hold_out;
use crate::model_folder::{self, REPORT_FILE};
use crate::name_check::NameCheck;
use crate::recording_set::RecordingSet;
pub use contexts::learn_contexts;
pub use job::{LearnOptions, Learned, Selection};
pub use tree::learn_tree;

/// Learns from recordings how players depart from a tree, or what they press in each context.
///
/// Open the behavior's file with [`Model::open`] or [`Model::from_bytes`], and give it no custom
/// leaves: their stand-ins play in their place.
pub fn learn(
    behavior: &Model,
    mut recordings: RecordingSet,
    options: LearnOptions<'_>,
    monitor: &Monitor,
) -> Result<Learned, Error> {
    let options = &options;
    let (behavior, checks, output) = (behavior.any(), options.checks, options.output.as_deref());
    check_behavior(behavior, options)?;
    output.map(model_folder::check_place).transpose()?;
    recordings.check_one_game()?;
    NameCheck { model: behavior, allow_unseen: checks.allow_unseen, monitor }
        .against_recordings(&recordings, options.game)?;
    output.map(|folder| model_folder::check_game(folder, &recordings)).transpose()?;
    checks.remove_personal_text(&mut recordings, Some(behavior), monitor)?;
    checks.apply(&mut recordings, Some(behavior), monitor)?;
    let held_out = hold_out::choose(&options.hold_out, &recordings.groups(), options.seed)?;
    recordings.keep_players(|player| !held_out.contains(player.group()));
    let mut selection = Selection { held_out, skipped: recordings.skipped, growth: None };
    let mut learned = match behavior {
        AnyModel::Tree(model) => {
            let grown =
                options.grow.then(|| growth::grown(&model.tree, &recordings, options, monitor));
            let (growth, grown) = grown.transpose()?.unzip();
            selection.growth = growth;
            let tree = grown.as_ref().unwrap_or(&model.tree);
            let traces = traces(&recordings, tree, monitor)?;
            let file = &model.tree.document.file;
            let check = |model: &AnyModel| {
                NameCheck { model, allow_unseen: checks.allow_unseen, monitor }
                    .against_recordings(&recordings, options.game)
            };
            let written = options
                .movement
                .then(|| movement::written_beside(file, options.beside, check))
                .transpose()?;
            let (learned, training, _) = learn_tree(
                (tree, file, &written.unwrap_or_default()),
                &traces,
                &selection,
                options,
                monitor,
            )?;
            drop_in_background(training.replayed.by_site);
            learned
        }
        AnyModel::Contexts(model) => {
            learn_contexts(&model.behavior, &recordings, &selection, options, monitor)?.0
        }
    };
    drop_in_background(recordings);
    learned.summary.json["held_out"] = serde_json::json!(selection.held_out);
    learned.summary.add_sentence(hold_out::tell_of_held_out(&selection.held_out));
    learned.summary.add_sentence(output.map(|folder| {
        let report = folder.join(REPORT_FILE);
        format!("Wrote the model to {}. Its report is {}", folder.display(), report.display())
    }));
    Ok(Learned { summary: learned.summary.skipping(selection.skipped), ..learned })
}

fn check_behavior(behavior: &AnyModel, options: &LearnOptions<'_>) -> Result<(), Error> {
    let for_trees = |option| {
        Err(Error::new(option, "only a tree has this option, and this is a file of contexts"))
    };
    let refuse = |cause| Err(Error::new(behavior.path(), cause));
    match behavior {
        _ if behavior.trained_on().is_some() => {
            refuse("this has learned already, and a tree's or contexts' file is needed here")
        }
        AnyModel::Tree(model) if model.tree.has_custom_leaves() => {
            refuse("to learn it, open it without custom leaves, so that their stand-ins play")
        }
        AnyModel::Contexts(model) if model.behavior.steering.is_some() => {
            refuse("these contexts work a tree's keys; name the tree that lies beside them")
        }
        AnyModel::Contexts(_) if options.modifiers != Modifier::ALL => for_trees("--modifiers"),
        AnyModel::Contexts(_) if !options.movement => for_trees("--no-movement"),
        AnyModel::Contexts(_) if options.grow => for_trees("--grow"),
        _ => Ok(()),
    }
}

/// Freeing many small things takes a twentieth of a run, and the caller need not wait for it.
fn drop_in_background(spent: impl Send + 'static) {
    rayon::spawn(|| drop(spent));
}
