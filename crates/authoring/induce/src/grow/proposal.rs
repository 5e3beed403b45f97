//! Proposals as text to insert into a designer's file, so that any of them can be taken without the rest.

use serde::{Deserialize, Serialize};
use similar::{ChangeTag, TextDiff};

/// Lines that are shown around a difference.
const CONTEXT: usize = 2;

/// What is proposed for one tree.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Growth {
    /// The designer's tree, as one file.
    pub original: String,
    pub proposals: Vec<Proposal>,
    /// On whom the gains were measured, as in "3 groups that the search did not see".
    pub tested_on: String,
    /// How many more were tried, and gained nothing there.
    pub discarded: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proposal {
    pub title: String,
    pub evidence: String,
    pub(super) insertions: Vec<Insertion>,
    /// With the proposals before this one, and with this one too.
    pub before: Figures,
    pub after: Figures,
    /// The designer's, once given.
    pub is_accepted: Option<bool>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Figures {
    pub unexplained: f64,
    pub interventions_per_action: f64,
    pub next_action_accuracy: f64,
    pub log_loss: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Insertion {
    /// In bytes of the original.
    pub at: usize,
    pub text: String,
}

/// A line of a difference.
#[derive(Debug, Serialize)]
pub struct Line {
    /// `added`, `removed`, `kept` or, between two places, `gap`.
    pub change: &'static str,
    pub text: String,
}

impl Proposal {
    pub(super) fn new(title: String, evidence: String, insertions: Vec<Insertion>) -> Self {
        let (before, after, is_accepted) = Default::default();
        Self { title, evidence, insertions, before, after, is_accepted }
    }

    /// Its gain, in a sentence.
    pub fn gain(&self) -> String {
        let [before, after] = [self.before, self.after];
        let unexplained = ((before.unexplained - after.unexplained).abs() >= 0.0005).then(|| {
            format!(
                "Unexplained actions go from {:.1}% to {:.1}%. ",
                100.0 * before.unexplained,
                100.0 * after.unexplained
            )
        });
        let [old, new] =
            [before, after].map(|it| format!("{:.1}", 100.0 * it.interventions_per_action));
        let interventions = (old != new)
            .then(|| format!("Modifiers step in {new} times in 100 actions, in place of {old}. "));
        format!(
            "{}{}Next actions predicted go from {:.1}% to {:.1}%.",
            unexplained.unwrap_or_default(),
            interventions.unwrap_or_default(),
            100.0 * before.next_action_accuracy,
            100.0 * after.next_action_accuracy,
        )
    }
}

impl Growth {
    /// As a model's folder keeps it.
    pub fn json(&self) -> String {
        // Its keys are text, and a number that is not finite is written as null.
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// The tree with all of its proposals.
    pub fn grown(&self) -> String {
        self.with(&self.proposals)
    }

    pub fn with<'a>(&self, proposals: impl IntoIterator<Item = &'a Proposal>) -> String {
        let mut insertions = Vec::from_iter(proposals.into_iter().flat_map(|it| &it.insertions));
        // A file may have been edited by hand.
        insertions.retain(|it| self.original.is_char_boundary(it.at));
        insertions.sort_by_key(|it| it.at);
        let (mut text, mut copied) = (String::new(), 0);
        for Insertion { at, text: inserted } in insertions {
            text += &self.original[copied..*at];
            text += inserted;
            copied = *at;
        }
        text + &self.original[copied..]
    }

    /// What one proposal changes in the designer's file.
    pub fn difference(&self, proposal: &Proposal) -> Vec<Line> {
        let changed = self.with([proposal]);
        let diff = TextDiff::from_lines(&self.original, &changed);
        let mut lines = Vec::new();
        for group in diff.grouped_ops(CONTEXT) {
            if !lines.is_empty() {
                lines.push(Line { change: "gap", text: "…".into() });
            }
            lines.extend(group.iter().flat_map(|step| diff.iter_changes(step)).map(|line| Line {
                change: match line.tag() {
                    ChangeTag::Insert => "added",
                    ChangeTag::Delete => "removed",
                    ChangeTag::Equal => "kept",
                },
                text: line.value().trim_end().into(),
            }));
        }
        lines
    }
}
