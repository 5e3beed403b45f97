//! Writes the trees of included files into the text of the file that includes them.

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use playalike_scene::{Folder, Problem, text};
use rustc_hash::FxHashSet;

use super::upgrade;
use super::upgrade::Edits;
use super::xml::{Document, Element, Origin};
use crate::palette::is_auxiliary;

const MAX_FILES: usize = 256;
const MAIN_TREE: &str = "main_tree_to_execute";

/// Of a file together with all that it includes.
const MAX_MEGABYTES: u64 = 4;

pub fn bundle(folder: Folder<'_>, name: &str, main: Document) -> Result<Document, Problem> {
    let mut documents = vec![main];
    let mut names = vec![resolved("", name)];
    let identity = |name: &str| match folder {
        Folder::Disk(_) => folder.path(name).canonicalize().unwrap_or_else(|_| name.into()),
        Folder::Memory(_) => name.into(),
    };
    let (mut seen, mut next) = (FxHashSet::from_iter([identity(&names[0])]), 0);
    while let Some(document) = documents.get(next) {
        let mut found = Vec::new();
        for include in document.sections("include").filter(|include| !is_of_package(include)) {
            let fault = |cause: String| document.problem(include.line, cause);
            let path =
                include.value("path").ok_or_else(|| fault("`include` needs a `path`".into()))?;
            let name = resolved(&names[next], path);
            // Several files may include the same one, and one another.
            if names.contains(&name) || !seen.insert(identity(&name)) {
                continue;
            }
            if !folder.has(&name) {
                let problem = fault(format!("the included file `{path}` is missing"));
                return Err(
                    problem.hint("its path counts from the folder of the file that includes it")
                );
            }
            // Reading a pipe or a terminal could wait for ever.
            if matches!(folder, Folder::Disk(_)) && !folder.path(&name).is_file() {
                return Err(fault(format!("the included `{path}` is not an ordinary file")));
            }
            found.push(read(&folder.path(&name), folder.open(&name)?)?);
            names.push(name);
            let bytes: usize = documents.iter().chain(&found).map(|each| each.text.len()).sum();
            if names.len() > MAX_FILES || bytes as u64 > MAX_MEGABYTES << 20 {
                return Err(fault(format!(
                    "with all that it includes, the tree is over the limit of {MAX_FILES} files or {MAX_MEGABYTES} MB"
                )));
            }
        }
        documents.extend(found);
        next += 1;
    }
    let main = name_main_tree(documents.remove(0), &documents)?;
    if main.sections("include").next().is_none() { Ok(main) } else { join(&main, &documents) }
}

/// Such a file lies in a ROS package, which only ROS can find.
fn is_of_package(include: &Element) -> bool {
    include.attribute("ros_pkg").is_some()
}

/// The name within the folder of what the file `from` calls `path`.
fn resolved(from: &str, path: &str) -> String {
    let is_absolute = std::path::Path::new(path).is_absolute();
    let mut parts: Vec<&str> = from.split('/').filter(|_| !is_absolute).collect();
    parts.pop();
    for (index, part) in path.trim().split(['/', '\\']).enumerate() {
        match part {
            "." => {}
            "" if index > 0 => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Of the first file's trees, the one that no other calls is the main one. BehaviorTree.CPP must be told.
fn name_main_tree(main: Document, included: &[Document]) -> Result<Document, Problem> {
    let all = || [&main].into_iter().chain(included);
    let count = all().flat_map(|document| document.sections("BehaviorTree")).count();
    let mut edits = Edits::default();
    let names_none = count > 1 && main.root().attribute(MAIN_TREE).is_none();
    if names_none && let [only] = uncalled(&main)[..] {
        edits.add_attribute(main.root(), MAIN_TREE, only);
    }
    edits.apply(main)
}

/// The IDs of the trees that could be the main one.
pub fn uncalled(document: &Document) -> Vec<&str> {
    let mut called = FxHashSet::default();
    for tree in document.sections("BehaviorTree") {
        let names = document.within(tree).skip(1).map(|node| node.value("ID").unwrap_or(&node.tag));
        called.extend(names.filter(|&name| Some(name) != tree.value("ID")));
    }
    let ids = document.sections("BehaviorTree").map(|tree| tree.value("ID").unwrap_or_default());
    ids.filter(|id| !called.contains(id) && !is_auxiliary(id)).collect()
}

/// The included trees follow the first file's, and all declarations share one `TreeNodesModel`.
fn join(main: &Document, included: &[Document]) -> Result<Document, Problem> {
    let newline = if main.text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut joined = Joined { text: String::new(), lines: 1, origins: Vec::new(), newline };
    let (root, mut copied) = (main.root(), 0);
    let is_moved = |section: &&Element| {
        section.tag == "TreeNodesModel" || section.tag == "include" && !is_of_package(section)
    };
    for section in main.children(root).filter(is_moved) {
        joined.copy(main, copied..section.span.start);
        copied = section.span.end;
    }
    let end = root.end_tag.unwrap_or(copied);
    joined.copy(main, copied..end);
    // Of two trees with one ID, the later is used. But one of the first file's replaces any that it includes.
    let own =
        FxHashSet::from_iter(main.sections("BehaviorTree").filter_map(|tree| tree.value("ID")));
    let is_used = |section: &&Element| {
        !is_moved(section) && section.value("ID").is_none_or(|id| !own.contains(id))
    };
    for document in included {
        for section in document.children(document.root()).filter(is_used) {
            joined.copy_element(document, section, "  ");
        }
    }
    let mut declared = FxHashSet::default();
    let all = [main].into_iter().chain(included);
    let entries =
        all.flat_map(|document| document.declarations().map(move |entry| (document, entry)));
    for (document, entry) in entries {
        if declared.is_empty() {
            joined.start_line("  <TreeNodesModel>");
        }
        if declared.insert(entry.value("ID")) {
            joined.copy_element(document, entry, "    ");
        }
    }
    if !declared.is_empty() {
        joined.start_line("  </TreeNodesModel>");
    }
    joined.start_line(&main.text[end..]);
    let mut document = Document::parse(&main.file, joined.text)?;
    document.origins = joined.origins;
    Ok(document)
}

struct Joined {
    text: String,
    /// The line that the text ends on.
    lines: usize,
    origins: Vec<Origin>,
    newline: &'static str,
}

impl Joined {
    fn push(&mut self, text: &str) {
        self.text += text;
        self.lines += text.matches('\n').count();
    }

    fn start_line(&mut self, text: &str) {
        self.push(self.newline);
        self.push(text);
    }

    /// Copies text from between two sections. It starts on a line of its own, so that each line has one origin.
    fn copy(&mut self, from: &Document, range: Range<usize>) {
        let piece = from.text[range.clone()].trim_end();
        let blank = piece.len() - piece.trim_start().len();
        let skipped = piece[..blank].rfind('\n').map_or(0, |end| end + 1);
        if piece.is_empty() {
            return;
        }
        if !self.text.is_empty() {
            self.start_line("");
        }
        self.note(from, from.line_at(range.start + skipped));
        self.push(&piece[skipped..]);
    }

    fn copy_element(&mut self, from: &Document, element: &Element, margin: &str) {
        self.start_line(margin);
        self.note(from, element.line);
        self.push(&from.text[element.span.clone()]);
    }

    fn note(&mut self, from: &Document, line: usize) {
        self.origins.push(Origin { from_line: self.lines, file: from.file.clone(), line });
    }
}

pub fn read(file: &Path, bytes: impl Read) -> Result<Document, Problem> {
    let document = Document::parse(file, text_of(file, bytes)?)?;
    let root = document.root();
    if root.tag != "root" {
        let problem =
            document.problem(root.line, format!("the outermost element is `{}`", root.tag));
        return Err(problem.hint("a tree's file starts with <root BTCPP_format=\"4\">"));
    }
    upgrade::to_version_4(document)
}

/// BehaviorTree.CPP takes any bytes, so old files have Latin-1 in their comments and names.
fn text_of(file: &Path, bytes: impl Read) -> Result<String, Problem> {
    let bytes = text::bytes_from(file, text::decoded(bytes), MAX_MEGABYTES)?;
    text::read_from(file, &bytes[..], MAX_MEGABYTES).or_else(|problem| {
        let mut text = String::new();
        for chunk in bytes.utf8_chunks() {
            text += chunk.valid();
            text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
        }
        if bytes.contains(&0) { Err(problem) } else { Ok(text) }
    })
}
