//! What growing proposed for the chosen tree, and the designer's verdict on each proposal.

use playalike_induce::grow::Growth;
use playalike_project::model_folder::{self, GROWN_FILE, MAX_TREE_MEGABYTES, PROPOSALS_FILE};
use playalike_scene::{Problem, text};
use serde_json::{Value, json};

use crate::loaded_model::LoadedModel;
use crate::project::{Project, Stamp, within};

#[derive(Default)]
pub struct Proposals {
    /// Of the list and of the tree, when the status was worked out.
    stamps: (String, [Stamp; 2]),
    pub status: Value,
}

impl Proposals {
    pub fn refresh(&mut self, project: &Project, loaded: &LoadedModel) {
        let stamps =
            (loaded.name.clone(), [&list_file(loaded), &loaded.name].map(|it| project.stamp(it)));
        if stamps != self.stamps {
            self.stamps = stamps;
            self.status = json!(
                read(project, loaded)
                    .map(|growth| status(&growth, check_tree(&growth, project, loaded).err()))
            );
        }
    }
}

fn status(growth: &Growth, obstacle: Option<Problem>) -> Value {
    let each = growth.proposals.iter().map(|it| {
        json!({ "title": it.title, "evidence": it.evidence, "gain": it.gain(), "is_accepted": it.is_accepted, "lines": growth.difference(it) })
    });
    let obstacle = obstacle.map(|it| format!("{}: {}", it.cause, it.hint.unwrap_or_default()));
    json!({ "tested_on": growth.tested_on, "list": Vec::from_iter(each), "obstacle": obstacle })
}

fn list_file(loaded: &LoadedModel) -> String {
    within(&loaded.model_folder(), PROPOSALS_FILE)
}

fn read(project: &Project, loaded: &LoadedModel) -> Option<Growth> {
    let mut growth = model_folder::proposals(project.path(&list_file(loaded)).ok()?.parent()?)?;
    // The designer may have copied the grown tree over their own.
    if text::read(&project.path(&loaded.name).ok()?, MAX_TREE_MEGABYTES) == Ok(growth.grown()) {
        growth.proposals.iter_mut().for_each(|it| it.is_accepted = Some(true));
    }
    Some(growth)
}

fn with_accepted(growth: &Growth) -> String {
    growth.with(growth.proposals.iter().filter(|it| it.is_accepted == Some(true)))
}

/// The tree's file is only ever written while it holds nothing that would be lost.
fn check_tree(growth: &Growth, project: &Project, loaded: &LoadedModel) -> Result<(), Problem> {
    let file = project.path(&loaded.name)?;
    if text::read(&file, MAX_TREE_MEGABYTES)? == with_accepted(growth) {
        return Ok(());
    }
    let cause = "The tree has been edited since these were proposed, or it includes other files or is of version 3";
    let hint = format!(
        "look for proposals again, or copy what you want from {}",
        within(&loaded.model_folder(), GROWN_FILE)
    );
    Err(Problem::new(&file, cause).hint(hint))
}

/// Puts a proposal into the designer's file, or takes it out again.
pub fn decide(
    project: &Project,
    loaded: &LoadedModel,
    (title, is_accepted): (&str, bool),
) -> Result<(), Problem> {
    let gone =
        || Problem::new(list_file(loaded).as_ref(), "this proposal is no longer on the list");
    let mut growth = read(project, loaded).ok_or_else(gone)?;
    check_tree(&growth, project, loaded)?;
    let before = with_accepted(&growth);
    growth.proposals.iter_mut().find(|it| it.title == title).ok_or_else(gone)?.is_accepted =
        Some(is_accepted);
    let after = with_accepted(&growth);
    if after != before {
        project.replace(&loaded.name, after.as_bytes())?;
    }
    project.replace(&list_file(loaded), growth.json().as_bytes())
}
