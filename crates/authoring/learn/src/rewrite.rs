//! Adds to a designer's file. Nothing in it is removed or moved: what a modifier wraps is indented.

use std::collections::{BTreeMap, BTreeSet};

use playalike_tree::modifiers::Modifier;
use playalike_tree::xml::{Element, ElementId, escape};
use playalike_tree::{NodeId, Tree, palette};

/// The file with all of Playalike's node types declared, so that Groot2 offers them.
pub fn with_palette(tree: &Tree) -> String {
    Rewrite::new(tree).render(|name| palette::ours().any(|ours| ours.name == name))
}

pub(crate) struct Rewrite<'a> {
    tree: &'a Tree,
    /// The modifiers to put above each element, with their names.
    wrappers: BTreeMap<ElementId, BTreeMap<Modifier, String>>,
    call_ids: BTreeMap<ElementId, &'a str>,
    names: BTreeSet<String>,
    newline: &'static str,
    indent: &'a str,
}

impl<'a> Rewrite<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let document = &tree.document;
        let first_indent = document
            .children(document.root())
            .find_map(|element| document.margin(element.span.start));
        Self {
            tree,
            wrappers: BTreeMap::new(),
            call_ids: BTreeMap::new(),
            names: tree.declared.iter().map(|declared| declared.id.clone()).collect(),
            newline: if document.text.contains("\r\n") { "\r\n" } else { "\n" },
            indent: first_indent.filter(|indent| !indent.is_empty()).unwrap_or("  "),
        }
    }

    /// Makes sure that the modifier stands above the node, and gives its name.
    pub fn insert(&mut self, node: NodeId, modifier: Modifier) -> String {
        let tree = self.tree;
        for call in tree.lineage(node).skip(1).map(|node| tree.info(node)) {
            let is_written = tree.document.element(call.element).attribute("_id").is_some();
            if let Some(id) = call.call_id.as_deref().filter(|_| !is_written) {
                self.call_ids.insert(call.element, id);
            }
        }
        if let Some(declared) = tree.declared_at(node, modifier) {
            return declared.id.clone();
        }
        let info = tree.info(node);
        let invent_name = || {
            let label = |node| tree.info(node).name.as_ref().unwrap_or(&tree.info(node).tag);
            let stem = format!("{}: {}", modifier.name(), label(node));
            // By its place among its namesakes, whether or not they have modifiers, so that a dial
            // that is saved under this name means the same once the model is learned again.
            let namesakes = tree.nodes().filter(|&other| label(other) == label(node));
            let elements = namesakes.map(|other| tree.info(other).element);
            let earlier: BTreeSet<_> = elements.filter(|&other| other < info.element).collect();
            (earlier.len() + 1..)
                .map(|number| if number == 1 { stem.clone() } else { format!("{stem} {number}") })
                .find(|name| self.names.insert(name.clone()))
                .unwrap_or_default()
        };
        let names = self.wrappers.entry(info.element).or_default();
        names.entry(modifier).or_insert_with(invent_name).clone()
    }

    /// The new file, in which every node type of ours that it uses is declared.
    pub fn finish(&self) -> String {
        let document = &self.tree.document;
        let written =
            document.elements().flat_map(|element| [Some(&*element.tag), element.value("ID")]);
        let written = written.flatten();
        let inserted =
            self.wrappers.values().flat_map(BTreeMap::keys).map(|modifier| modifier.tag());
        let used: BTreeSet<&str> = written.chain(inserted).collect();
        self.render(|name| used.contains(name))
    }

    fn render(&self, is_wanted: impl Fn(&str) -> bool) -> String {
        let document = &*self.tree.document;
        let root = document.root();
        let model = document.children(root).find(|element| element.tag == "TreeNodesModel");
        let entries = || model.into_iter().flat_map(|model| document.children(model));
        let is_declared = |name| entries().any(|entry| entry.value("ID") == Some(name));
        let missing = palette::foreign_to_editors()
            .filter(|node_type| is_wanted(node_type.name) && !is_declared(node_type.name));
        let declarations: Vec<String> = missing
            .flat_map(|node_type| node_type.declaration(self.indent, |_| Vec::new()))
            .collect();
        let mut text = String::from(&document.text[..root.span.start]);
        let mut body = self.splice(root, &|child| match model {
            Some(model) if model.id == child.id => {
                self.extended(&document.text[model.span.clone()], model, &declarations, 1)
            }
            _ => self.element(child),
        });
        if model.is_none() && !declarations.is_empty() {
            let inner = declarations.iter().map(|line| format!("{}{line}", self.indent));
            let [open, close] = ["<TreeNodesModel>", "</TreeNodesModel>"].map(String::from);
            let lines = Vec::from_iter([open].into_iter().chain(inner).chain([close]));
            body = self.extended(&body, root, &lines, 0);
        }
        text += &body;
        text += &document.text[root.span.end..];
        // The file is saved as UTF-8, whatever it was.
        match text.find("?>").filter(|_| text.starts_with("<?xml")) {
            Some(end) if text[..end].to_lowercase().contains("utf-16") => {
                format!("<?xml version=\"1.0\" encoding=\"UTF-8\"{}", &text[end..])
            }
            _ => text,
        }
    }

    /// The text of an element at `depth`, with more lines before its end tag.
    fn extended(&self, text: &str, element: &Element, lines: &[String], depth: usize) -> String {
        if lines.is_empty() {
            return text.into();
        }
        let (start, end_tag) = match element.end_tag {
            Some(offset) => text.split_at(text.len() - (element.span.end - offset)),
            None => {
                (&*format!("{}>", text.trim_end_matches("/>")), &*format!("</{}>", element.tag))
            }
        };
        let (newline, margin) = (self.newline, self.indent.repeat(depth));
        let added: String =
            lines.iter().map(|line| format!("{newline}{margin}{}{line}", self.indent)).collect();
        format!("{}{added}{newline}{margin}{end_tag}", start.trim_end())
    }

    fn splice(&self, element: &Element, child_text: &dyn Fn(&Element) -> String) -> String {
        let document = &self.tree.document;
        let (mut text, mut copied) = (String::new(), element.span.start);
        for child in document.children(element) {
            text += &document.text[copied..child.span.start];
            text += &child_text(child);
            copied = child.span.end;
        }
        text + &document.text[copied..element.span.end]
    }

    fn element(&self, element: &Element) -> String {
        let mut text = self.splice(element, &|child| self.element(child));
        if let Some(id) = self.call_ids.get(&element.id) {
            text.insert_str(1 + element.tag.len(), &format!(" _id=\"{}\"", escape(id)));
        }
        for (modifier, name) in self.wrappers.get(&element.id).into_iter().flatten().rev() {
            let open = format!("<{} name=\"{}\">", modifier.tag(), escape(name));
            let close = format!("</{}>", modifier.tag());
            text = match self.tree.document.margin(element.span.start) {
                None => format!("{open}{text}{close}"),
                Some(margin) => {
                    let indented = |line: &str| match line.trim() {
                        "" => line.into(),
                        _ => format!("{}{line}", self.indent),
                    };
                    let body: String =
                        format!("{margin}{text}").split_inclusive('\n').map(indented).collect();
                    format!("{open}{newline}{body}{newline}{margin}{close}", newline = self.newline)
                }
            };
        }
        text
    }
}
