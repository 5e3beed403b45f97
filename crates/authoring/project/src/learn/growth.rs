//! Growing a tree before it is learned, and what `learn` says and keeps of that.

use std::path::Path;

use playalike_agent::Error;
use playalike_induce::grow::{Growth, grow};
use playalike_learn::Options;
use playalike_learn::training::traces;
use playalike_output::files::NamedFile;
use playalike_output::table::counted;
use playalike_output::{Monitor, Summary};
use playalike_scene::recording::RecordingSource;
use playalike_scene::text;
use playalike_tree::Tree;
use serde_json::json;

use super::LearnOptions;
use crate::model_folder::{GROWN_FILE, MAX_TREE_MEGABYTES, PROPOSALS_FILE};

/// What is proposed, and the tree with all of it.
pub fn grown(
    tree: &Tree,
    recordings: &dyn RecordingSource,
    options: &LearnOptions<'_>,
    monitor: &Monitor,
) -> Result<(Growth, Tree), Error> {
    // Learning reads them again, and warns then.
    let traces = traces(recordings, tree, &monitor.without_warnings())?;
    let options = Options { preset: options.preset, modifiers: options.modifiers.clone() };
    let growth = grow(tree, &traces, &options, monitor)?;
    let file =
        if growth.proposals.is_empty() { &tree.document.file } else { Path::new(GROWN_FILE) };
    let grown = Tree::read(file, growth.grown().as_bytes(), &[])?;
    Ok((growth, grown))
}

pub fn files(growth: &Growth) -> [NamedFile; 2] {
    [(GROWN_FILE.into(), growth.grown().into()), (PROPOSALS_FILE.into(), growth.json().into())]
}

pub fn describe(growth: &Growth, source: &Path, folder: Option<&Path>) -> Summary {
    let Growth { proposals, tested_on, discarded, .. } = growth;
    let mut text = match proposals.len() {
        0 => format!("Nothing was found to add to the tree that helps on {tested_on}.\n"),
        count => format!(
            "Grew the tree by {}, each tested on {tested_on}:\n",
            counted(count, "proposal")
        ),
    };
    for (index, proposal) in proposals.iter().enumerate() {
        text += &format!(
            "  {}. {}\n     {} {}\n",
            index + 1,
            proposal.title,
            proposal.evidence,
            proposal.gain()
        );
    }
    if let Some(folder) = folder.filter(|_| !proposals.is_empty()) {
        let file = folder.join(GROWN_FILE);
        let how = match text::read(source, MAX_TREE_MEGABYTES).is_ok_and(|it| it == growth.original)
        {
            true => "To keep them, copy that over your file, or choose among them in the studio.",
            false => {
                "Its includes are merged into it, and it is in version 4, so copy from it only what you want."
            }
        };
        text += &format!(
            "  Your file is as it was. The model has them all, and so has {}. {how}\n",
            file.display()
        );
    }
    let each = proposals.iter().map(|it| json!({ "title": it.title, "evidence": it.evidence, "before": it.before, "after": it.after }));
    Summary {
        text,
        json: json!({ "proposals": Vec::from_iter(each), "tested_on": tested_on, "discarded": discarded }),
    }
}
