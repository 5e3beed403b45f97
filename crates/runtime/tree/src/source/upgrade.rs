//! Rewrites the spellings of BehaviorTree.CPP 3. Every line stays where it was.

use std::ops::Range;

use playalike_scene::expr::literal;
use playalike_scene::{CompactSort, Problem};
use rustc_hash::FxHashSet;

use super::xml::{Attribute, Document, Element, escape};
use crate::palette;
use crate::palette::CONDITIONS;

const RENAMED_TYPES: [(&str, &str); 3] = [
    ("SequenceStar", "SequenceWithMemory"),
    ("SubTreePlus", "SubTree"),
    ("RetryUntilSuccesful", "RetryUntilSuccessful"),
];

/// The type, as it is now called, and its attribute's old and new names.
const RENAMED_ATTRIBUTES: [(&str, &str, &str); 5] = [
    ("SubTree", "__autoremap", "_autoremap"),
    ("SubTree", "__shared_blackboard", "_autoremap"),
    ("Parallel", "success_threshold", "success_count"),
    ("Parallel", "threshold", "success_count"),
    ("Parallel", "failure_threshold", "failure_count"),
];

pub fn to_version_4(document: Document) -> Result<Document, Problem> {
    let (root, mut edits) = (document.root(), Edits::default());
    let format = root.attribute("BTCPP_format");
    let is_old = format.is_none_or(|format| format.value.starts_with('3'));
    match format {
        Some(format) if is_old => edits.set_value(format, "4"),
        None => edits.add_attribute(root, "BTCPP_format", "4"),
        Some(_) => {}
    }
    // Version 4 only warns of a missing stamp. Then a port is a key only if it may be meant for one.
    let seems_new = format.is_none() && nodes(&document).any(is_of_version_4);
    let ports = nodes(&document).flat_map(|node| &node.attributes);
    let keys = FxHashSet::from_iter(
        ports.filter_map(|port| port.key().or((port.name == "output_key").then_some(&port.value))),
    );
    let is_literal = |text: &str| {
        let is_name = text
            .starts_with(|first: char| first.is_alphabetic() || matches!(first, '_' | '@'))
            && literal(text).1.is_none();
        format.is_none() && !keys.contains(text) && (seems_new || !is_name)
    };
    for element in nodes(&document) {
        let written = element.type_name();
        let renamed = RENAMED_TYPES.iter().find(|(old, _)| *old == written).map(|&(_, new)| new);
        match (renamed, element.attribute("ID").filter(|_| written != element.tag)) {
            (Some(new), Some(id)) => edits.set_value(id, new),
            (Some(new), None) => edits.set_tag(element, new),
            (None, _) => {}
        }
        for (owner, old, new) in RENAMED_ATTRIBUTES {
            let is_free = owner == renamed.unwrap_or(written) && element.attribute(new).is_none();
            if let Some(attribute) = element.attribute(old).filter(|_| is_free) {
                edits.0.push((attribute.start..attribute.start + old.len(), new.into()));
            }
        }
        // A plain SubTree of version 3 takes no literals: its ports name keys, without braces.
        if is_old && element.tag == "SubTree" && element.attribute("_autoremap").is_none() {
            let is_key = |port: &&Attribute| {
                let is_plain = port.is_port() && port.key().is_none();
                is_plain && !port.value.trim().is_empty() && !is_literal(&port.value)
            };
            for port in element.attributes.iter().filter(is_key) {
                edits.0.push((port.value_span.start..port.value_span.start, "{".into()));
                edits.0.push((port.value_span.end..port.value_span.end, "}".into()));
            }
        }
    }
    edits.apply(document)
}

fn is_of_version_4(node: &Element) -> bool {
    let is_new = |port: &Attribute| {
        CONDITIONS.contains(&&*port.name) || node.tag == "SubTree" && port.key().is_some()
    };
    matches!(node.type_name(), "Script" | "ScriptCondition" | "Precondition")
        || node.attributes.iter().any(is_new)
}

/// Version 3 let a tree's ID stand as a node's type.
pub fn spell_out_calls(document: Document) -> Result<Document, Problem> {
    let mut trees: FxHashSet<&str> =
        document.sections("BehaviorTree").filter_map(|tree| tree.value("ID")).collect();
    palette::tickable().for_each(|known| _ = trees.remove(known.name));
    trees.remove("SubTree");
    let mut edits = Edits::default();
    for tree in document.sections("BehaviorTree") {
        // A tree that is named for its one leaf does not mean to call itself.
        let is_call = |element: &&Element| {
            let name = element.type_name();
            trees.contains(name) && Some(name) != tree.value("ID") && element.is_childless()
        };
        for call in document.within(tree).skip(1).filter(is_call) {
            edits.set_tag(call, "SubTree");
            if call.attribute("ID").is_none() {
                edits.add_attribute(call, "ID", &call.tag);
            }
        }
    }
    edits.apply(document)
}

fn nodes(document: &Document) -> impl Iterator<Item = &Element> {
    document.sections("BehaviorTree").flat_map(|tree| document.within(tree).skip(1))
}

/// Ranges of a text that do not overlap, each with what replaces it.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    fn set_tag(&mut self, element: &Element, tag: &str) {
        let starts = [element.span.start + "<".len()];
        for start in starts.into_iter().chain(element.end_tag.map(|end| end + "</".len())) {
            self.0.push((start..start + element.tag.len(), tag.into()));
        }
    }

    fn set_value(&mut self, attribute: &Attribute, value: &str) {
        self.0.push((attribute.value_span.clone(), value.into()));
    }

    pub fn add_attribute(&mut self, element: &Element, name: &str, value: &str) {
        let after_tag = element.span.start + "<".len() + element.tag.len();
        self.0.push((after_tag..after_tag, format!(" {name}=\"{}\"", escape(value))));
    }

    pub fn apply(mut self, document: Document) -> Result<Document, Problem> {
        if self.0.is_empty() {
            return Ok(document);
        }
        self.0.compact_sort_by(|(one, _), (other, _)| one.start.cmp(&other.start));
        let (mut text, mut copied) = (String::new(), 0);
        for (range, new) in &self.0 {
            text += document.text.get(copied..range.start).unwrap_or_default();
            text += new;
            copied = range.end;
        }
        text += document.text.get(copied..).unwrap_or_default();
        let mut edited = Document::parse(&document.file, text)?;
        edited.origins = document.origins;
        Ok(edited)
    }
}
