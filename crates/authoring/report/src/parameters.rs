//! What `learn` and `check` say of actions' points and args.

use playalike_learn::parameters::{Finding, Treatment, counts_by_verb, describe, leaves};
use playalike_scene::recording::RecordingSource;
use playalike_scene::{Problem, Symbol};
use playalike_tree::parameters::{Parameter, ParameterPolicy};
use playalike_tree::{Model, Tree};
use serde_json::{Value, json};

use playalike_output::Summary;
use playalike_output::table::counted;

/// `model.json` has them all.
const MOST_RULES_SHOWN: usize = 8;

/// One parameter of one verb.
struct Entry {
    verb: Symbol,
    parameter: Parameter,
    treatment: &'static str,
    words: String,
    rules: Vec<String>,
}

impl Entry {
    fn new(
        (verb, parameter): (Symbol, Parameter),
        treatment: &'static str,
        words: impl Into<String>,
    ) -> Self {
        Self { verb, parameter, treatment, words: words.into(), rules: Vec::new() }
    }

    fn learned(policy: &ParameterPolicy, players: &[String]) -> Self {
        let entry = Self::new((policy.verb, policy.parameter()), "learned", "learned");
        Self { rules: describe(policy, players), ..entry }
    }
}

fn summarize(entries: impl IntoIterator<Item = Entry>) -> Summary {
    let (mut text, mut json) = (String::new(), Vec::new());
    for Entry { verb, parameter, treatment, words, rules } in entries {
        let arg = (parameter != Parameter::Point).then(|| parameter.name());
        let name = arg.map_or("the point".into(), |name| format!("the arg `{name}`"));
        text += &format!("  {name} of {verb}: {words}\n");
        text.extend(rules.iter().take(MOST_RULES_SHOWN).map(|rule| format!("    {rule}\n")));
        if rules.len() > MOST_RULES_SHOWN {
            text += &format!("    and {}\n", counted(rules.len() - MOST_RULES_SHOWN, "more rule"));
        }
        json.push(json!({ "verb": verb, "arg": arg, "treatment": treatment, "words": words, "rules": rules }));
    }
    Summary { text, json: Value::Array(json) }
}

pub fn of_findings(findings: &[Finding], players: &[String]) -> Summary {
    summarize(findings.iter().map(|&Finding { verb, parameter, ref treatment }| match treatment {
        Treatment::Learned(policy) => Entry::learned(policy, players),
        Treatment::Written => {
            Entry::new((verb, parameter), "written", "given by the tree, and matched")
        }
        Treatment::LeftOut(why) => {
            Entry::new((verb, parameter), "left_out", format!("left out, since {why}"))
        }
    }))
}

pub fn of_model(model: &Model) -> Summary {
    summarize(model.parameters.iter().map(|policy| Entry::learned(policy, &model.players)))
}

pub fn of_recordings(recordings: &dyn RecordingSource) -> Result<Summary, Problem> {
    let entry =
        |(key, count)| Entry::new(key, "recorded", format!("in {}", counted(count, "action")));
    Ok(summarize(counts_by_verb(recordings)?.into_iter().map(entry)))
}

/// What `learn` would do with those of the recordings.
pub fn of_tree(tree: &Tree, recordings: &dyn RecordingSource) -> Result<Summary, Problem> {
    let entry = |key @ (verb, parameter): (Symbol, Parameter)| {
        leaves(tree, verb).next()?;
        Some(if tree.settings.overlooks(parameter.feature()) {
            Entry::new(key, "left_out", "left out, since an Overlook names it")
        } else if leaves(tree, verb).all(|leaf| tree.gives(leaf, verb, parameter)) {
            Entry::new(key, "written", "given by the tree, and must match the players'")
        } else {
            Entry::new(key, "open", "left open by the tree, and learned if players choose it")
        })
    };
    Ok(summarize(counts_by_verb(recordings)?.into_keys().filter_map(entry)))
}
