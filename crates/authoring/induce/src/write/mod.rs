//! From a list of branches to a file that a designer can read.

mod chains;
mod evidence;
mod leaves;
mod node;
mod settings;

use std::collections::BTreeMap;

pub use evidence::uses;
pub use leaves::{BranchWriter, job_name, key_of};
pub use node::{Node, comment, escaped};

use crate::Induction;
use crate::data::{Condition, Table, can_name};
use crate::jobs::Job;
use chains::Part;

const INTRODUCTION: &str = "Induced from recordings of players, and yours to edit. A branch is tried only if those above it fail.
A `_failureIf` is a rule of the game. A Check or a Filter is what most players do, and learning adds the exceptions.";

impl Induction {
    /// The file, and how many nodes it has besides its settings.
    pub(crate) fn xml(&self) -> (String, usize) {
        let mut writer = BranchWriter::new(self, "");
        let (mut branches, mut subtrees) = (Vec::new(), BTreeMap::new());
        for part in chains::parts(&self.list, &self.jobs) {
            branches.push(match part {
                Part::Branch(place) => writer.branch(place),
                Part::Chain(places) => {
                    let name = chains::name(self, &places);
                    let id = writer.identifier(&name);
                    let steps = Node::new("Fallback").children(places.iter().map(|&it| writer.branch(it)));
                    let comment = "A chain: each branch makes one above it possible, so the last step comes first.";
                    subtrees.insert(branches.len(), Node::tree(&id, steps).comment(comment));
                    Node::new("SubTree").with("ID", id).with("name", name)
                }
            });
        }
        branches.extend(self.is_crowded.then(|| {
            Node::new("StepAside").comment("With nothing to do, keep out of the others' way.")
        }));
        let mut main = Node::new("Fallback").children(branches);
        if let Some(ready) = &self.readiness {
            let wait = tested("WaitUntil", "if", &[ready], &self.table, "it");
            main = Node::new("Sequence").children([
                wait.comment("Players mostly wait for this before they set off."),
                main,
            ]);
        }
        let trees = [Node::tree("Main", main)].into_iter().chain(subtrees.into_values());
        let trees = Vec::from_iter(trees.chain(writer.approaches()));
        let nodes = trees.iter().map(Node::descendants).sum();
        let trees = trees.into_iter().chain(settings::tree(self, writer.givens()));
        let root = Node::new("root").with("BTCPP_format", "4").with("main_tree_to_execute", "Main");
        (root.comment(INTRODUCTION).children(trees).text("", "  "), nodes)
    }

    /// An expression for whether no job's rules allow anything at the `target`, if a target has rules.
    pub(crate) fn shut(&self) -> Option<String> {
        let table = &self.table;
        let aimed = || self.jobs.iter().filter(|job| !job.kinds.is_empty());
        let allows = |job: &Job| {
            let kinds =
                Vec::from_iter(job.kinds.iter().map(|kind| format!("target.kind == '{kind}'")));
            let kinds = if let [only] = &kinds[..] {
                only.clone()
            } else {
                format!("({})", kinds.join(" || "))
            };
            let rules =
                job.preconditions.iter().chain(&job.rules).map(|it| it.text(table, "target"));
            Vec::from_iter([kinds].into_iter().chain(rules)).join(" && ")
        };
        let can_be_spelled =
            aimed().count() <= 24 && aimed().flat_map(|job| &job.kinds).all(|&kind| can_name(kind));
        (can_be_spelled && aimed().any(|job| !job.rules.is_empty())).then(|| {
            format!("exists(target) && !({})", Vec::from_iter(aimed().map(allows)).join(" || "))
        })
    }
}

/// A leaf that tests all the conditions, and is named for them.
fn tested(
    tag: &'static str,
    port: &'static str,
    conditions: &[&Condition],
    table: &Table,
    candidate: &str,
) -> Node {
    let words = Vec::from_iter(conditions.iter().map(|it| it.words(table)));
    let texts = Vec::from_iter(conditions.iter().map(|it| it.text(table, candidate)));
    Node::new(tag).with("name", words.join(", and ")).with(port, texts.join(" && "))
}
