//! What would stay unexplained whatever is learned: actions that no leaf can perform.

use playalike::learning::{RecordingSet, Summary};
use playalike_learn::{Reason, unperformable};
use playalike_scene::Problem;
use playalike_scene::recording::NameRole;
use playalike_tree::Tree;
use serde_json::{Value, json};

use playalike_output::table::listed;
use playalike_output::table::{counted, percent};

pub fn describe(tree: &Tree, recordings: &RecordingSet) -> Result<Summary, Problem> {
    let (gaps, vocabulary) = (unperformable(tree, recordings)?, recordings.vocabulary());
    let total: usize = recordings.infos.iter().map(|info| info.actions).sum();
    let lost: usize = gaps.iter().map(|gap| gap.count).sum();
    let mut text = match lost {
        0 => format!("  it has a leaf for each of the players' {}\n", counted(total, "action")),
        _ => format!(
            "  no leaf can perform {} of the players' actions:\n",
            percent(lost as f64 / total as f64)
        ),
    };
    for gap in &gaps {
        let target = gap.kind.map_or(String::new(), |kind| format!(" ({kind})"));
        let advice = match (gap.reason, gap.kind) {
            (Reason::TargetNotOnOffer, Some(kind)) => {
                format!("no Scan before its Act looks for `{kind}`")
            }
            (reason, _) => reason.describe().1.into(),
        };
        text += &format!("    {}{target}, {}: {advice}\n", gap.verb, counted(gap.count, "time"));
    }
    let mentions = tree.mentions().iter();
    let missing = mentions
        .filter(|&&(role, name, _)| role == NameRole::Attribute && !vocabulary.has(role, name));
    let missing: Vec<&str> = missing.map(|(_, name, _)| name.as_str()).collect();
    if !missing.is_empty() {
        text += &format!("  attributes that the recordings lack: {}\n", listed(&missing));
    }
    let gaps = gaps.iter().map(|gap| json!({ "verb": gap.verb, "kind": gap.kind, "count": gap.count, "reason": gap.reason }));
    let json = json!({ "unperformable": gaps.collect::<Value>(), "missing_attributes": missing });
    Ok(Summary { text, json })
}
