//! An XML file as elements that remember where they stand, so that errors can name a line and the
//! learner can add to a designer's file without rewriting it.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use playalike_scene::Problem;
use quick_xml::Reader;
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesStart, Event};

/// BehaviorTree.CPP's limit.
pub const MAX_DEPTH: usize = 256;
const MAX_ELEMENTS: usize = 100_000;
const MAX_ATTRIBUTES: usize = 256;
const MOST_STRAY_LINES: usize = 20;
pub(crate) const MAX_TAG_KILOBYTES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct ElementId(usize);

#[derive(Debug)]
pub struct Element {
    pub id: ElementId,
    pub tag: String,
    pub attributes: Vec<Attribute>,
    children: Vec<ElementId>,
    pub line: usize,
    /// From its `<` to the `>` that ends it.
    pub span: Range<usize>,
    /// Where its end tag starts, unless it closes itself.
    pub end_tag: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    pub value: String,
    pub line: usize,
    /// Where its name starts.
    pub(super) start: usize,
    /// What stands between its quotes.
    pub value_span: Range<usize>,
}

impl Attribute {
    pub fn renamed(&self, name: &str) -> Self {
        Self { name: name.into(), ..self.clone() }
    }

    /// The key in `{key}`, or in `{=}` the port's own name.
    pub fn key(&self) -> Option<&str> {
        let key = self.value.trim().strip_prefix('{')?.strip_suffix('}')?.trim();
        Some(if key == "=" { &self.name } else { key })
    }

    pub fn is_port(&self) -> bool {
        !matches!(&*self.name, "ID" | "name")
            && !self.name.starts_with('_')
            && !self.name.contains([':', '.'])
    }
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(|attribute| attribute.value.as_str())
    }

    pub fn is_childless(&self) -> bool {
        self.children.is_empty()
    }

    /// A node's type is its tag or, in the explicit form, its `ID`.
    pub fn type_name(&self) -> &str {
        match &*self.tag {
            tag @ ("Action" | "Condition" | "Control" | "Decorator") => {
                self.value("ID").unwrap_or(tag)
            }
            tag => tag,
        }
    }
}

#[derive(Debug)]
pub struct Document {
    pub file: PathBuf,
    pub text: String,
    /// In the order of the text, so the root is first.
    elements: Vec<Element>,
    /// Where text, or an element after the root, is passed over, as BehaviorTree.CPP does.
    pub stray_lines: Vec<usize>,
    /// Where each line ends.
    breaks: Vec<usize>,
    /// Empty unless the text was put together from several files.
    pub(super) origins: Vec<Origin>,
}

/// From one line of a document on, its text is that of a file from another.
#[derive(Debug)]
pub(super) struct Origin {
    pub from_line: usize,
    pub file: PathBuf,
    pub line: usize,
}

impl Document {
    pub fn parse(file: &Path, text: String) -> Result<Self, Problem> {
        let breaks: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let line_at = |offset: usize| line_at(&breaks, offset);
        let fault = |offset: usize, cause: String| Problem::at(file, line_at(offset), cause);
        let mut reader = Reader::from_str(&text);
        reader.config_mut().check_end_names = false;
        reader.config_mut().allow_dangling_amp = true;
        let mut elements: Vec<Element> = Vec::new();
        let (mut open, mut stray_lines) = (Vec::<usize>::new(), Vec::new());
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event().map_err(|error| fault(start, error.to_string()))?;
            let end = reader.buffer_position() as usize;
            match &event {
                Event::Start(tag) | Event::Empty(tag) => {
                    let id = ElementId(elements.len());
                    match open.last() {
                        Some(&parent) => elements[parent].children.push(id),
                        None if elements.is_empty() => {}
                        None => {
                            stray_lines.push(line_at(start));
                            break;
                        }
                    }
                    if let Some(cause) = excess(open.len(), elements.len(), end - start) {
                        return Err(fault(start, cause));
                    }
                    let attributes = attributes(tag, &text, line_at)
                        .map_err(|(offset, cause)| fault(start + 1 + offset, cause))?;
                    elements.push(Element {
                        id,
                        tag: tag.name().0.into(),
                        attributes,
                        children: Vec::new(),
                        line: line_at(start),
                        span: start..end,
                        end_tag: None,
                    });
                    if matches!(event, Event::Start(_)) {
                        open.push(id.0);
                    }
                }
                Event::End(tag) => {
                    let found = tag.name().0;
                    let index = open
                        .pop()
                        .ok_or_else(|| fault(start, format!("`</{found}>` ends nothing")))?;
                    let element = &mut elements[index];
                    if element.tag != found {
                        let Element { tag, line, .. } = element;
                        let cause = format!(
                            "found `</{found}>`, but `<{tag}>` of line {line} is still open"
                        );
                        return Err(
                            fault(start, cause).hint(format!("end it with `</{tag}>` or `/>`"))
                        );
                    }
                    (element.span.end, element.end_tag) = (end, Some(start));
                }
                // Only a port's description is text. Elsewhere it may be a node that lost its `<`.
                Event::Text(_)
                    if open.iter().all(|&index| elements[index].tag != "TreeNodesModel") =>
                {
                    let offset = text[start..end].find(|letter: char| !letter.is_whitespace());
                    let is_told = stray_lines.len() < MOST_STRAY_LINES;
                    stray_lines
                        .extend(offset.filter(|_| is_told).map(|offset| line_at(start + offset)));
                }
                Event::Eof => break,
                _ => {}
            }
        }
        match open.last().map(|&index| &elements[index]) {
            Some(Element { tag, line, .. }) => {
                Err(Problem::at(file, *line, format!("`<{tag}>` is never ended")))
            }
            None if elements.is_empty() => Err(Problem::new(file, "the file holds no XML element")),
            None => Ok(Self {
                file: file.into(),
                text,
                elements,
                stray_lines,
                breaks,
                origins: Vec::new(),
            }),
        }
    }

    pub(super) fn line_at(&self, offset: usize) -> usize {
        line_at(&self.breaks, offset)
    }

    /// The file and the line in which the designer wrote one of its lines.
    pub fn origin(&self, line: usize) -> (&Path, usize) {
        match self.origins[..self.origins.partition_point(|origin| origin.from_line <= line)].last()
        {
            Some(origin) => (&origin.file, origin.line + line - origin.from_line),
            None => (&self.file, line),
        }
    }

    /// Its own file, and those that it includes.
    pub fn files(&self) -> BTreeSet<&Path> {
        self.origins.iter().map(|origin| &*origin.file).chain([&*self.file]).collect()
    }

    pub fn problem(&self, line: usize, cause: impl ToString) -> Problem {
        let (file, line) = self.origin(line);
        Problem::at(file, line, cause)
    }

    /// "line 3" or, among several files, "line 3 of fight.xml".
    pub fn place(&self, line: usize) -> String {
        let (file, line) = self.origin(line);
        match file.file_name().filter(|_| !self.origins.is_empty()) {
            Some(name) => format!("line {line} of {}", name.display()),
            None => format!("line {line}"),
        }
    }

    /// The root's children with this tag.
    pub fn sections<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children(self.root()).filter(move |element| element.tag == tag)
    }

    /// The node types and subtrees that it declares for editors.
    pub fn declarations(&self) -> impl Iterator<Item = &Element> {
        self.sections("TreeNodesModel").flat_map(|model| self.children(model))
    }

    /// The element and all that is in it, in the order of the text.
    pub fn within<'a>(&'a self, outer: &'a Element) -> impl Iterator<Item = &'a Element> {
        self.elements[outer.id.0..].iter().take_while(|inner| inner.span.start < outer.span.end)
    }

    /// The white space before `offset`, if nothing else stands before it on its line.
    pub fn margin(&self, offset: usize) -> Option<&str> {
        let before = &self.text[..offset];
        let trimmed = before.trim_end_matches([' ', '\t']);
        trimmed.ends_with('\n').then(|| &before[trimmed.len()..])
    }

    pub fn root(&self) -> &Element {
        &self.elements[0]
    }

    pub fn element(&self, id: ElementId) -> &Element {
        &self.elements[id.0]
    }

    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        self.elements.iter()
    }

    pub fn children<'a>(
        &'a self,
        parent: &'a Element,
    ) -> impl ExactSizeIterator<Item = &'a Element> {
        parent.children.iter().map(|&id| self.element(id))
    }
}

fn line_at(breaks: &[usize], offset: usize) -> usize {
    1 + breaks.partition_point(|&end| end < offset)
}

/// The limit that a tag of so many bytes would pass, at this depth and after so many elements.
fn excess(depth: usize, elements: usize, bytes: usize) -> Option<String> {
    if depth == MAX_DEPTH {
        Some(format!("nested deeper than the limit of {MAX_DEPTH}"))
    } else if elements == MAX_ELEMENTS {
        Some(format!("the file is over the limit of {MAX_ELEMENTS} elements"))
    } else {
        (bytes > MAX_TAG_KILOBYTES << 10)
            .then(|| format!("the tag is over the limit of {MAX_TAG_KILOBYTES} KB"))
    }
}

/// A fault comes with its offset into the tag.
fn attributes(
    tag: &BytesStart<'_>,
    text: &str,
    line_at: impl Fn(usize) -> usize,
) -> Result<Vec<Attribute>, (usize, String)> {
    let name = tag.name().0;
    let explain = |error: AttrError| match error {
        AttrError::Duplicated(offset, _) => (offset, format!("`{name}` has an attribute twice")),
        AttrError::UnquotedValue(offset) => (
            offset,
            format!("a value of `{name}` needs straight quotes around it, as in port=\"value\""),
        ),
        AttrError::ExpectedEq(offset) => {
            (offset, format!("expected port=\"value\" in `{name}`; is a quote or a `>` missing?"))
        }
        other => (0, format!("in `{name}`: {other}")),
    };
    tag.attributes()
        .enumerate()
        .map(|(index, attribute)| {
            if index == MAX_ATTRIBUTES {
                let cause = format!("`{name}` is over the limit of {MAX_ATTRIBUTES} attributes");
                return Err((0, cause));
            }
            let attribute = attribute.map_err(explain)?;
            // The reader borrows from `text`, so the address tells the place.
            let offset = |part: &str| part.as_ptr().addr().saturating_sub(text.as_ptr().addr());
            let (start, value_start) = (offset(attribute.key.0), offset(&attribute.value));
            let mut value = unescape(&attribute.value);
            if matches!(attribute.key.0, "name" | "_id") {
                // A model's numbers are kept by these, which must survive being indented or rewrapped.
                value = value.split_whitespace().collect::<Vec<_>>().join(" ");
            }
            let value_span = value_start..value_start + attribute.value.len();
            let name = attribute.key.0.into();
            Ok(Attribute { name, value, line: line_at(start), start, value_span })
        })
        .collect()
}

/// Real trees hold a raw `&&`, so an ampersand that starts no reference stands for itself.
fn unescape(raw: &str) -> String {
    let mut pieces = raw.split('&');
    let mut text = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let piece = format!("&{piece}");
        text += &quick_xml::escape::unescape(&piece).unwrap_or(Cow::Borrowed(&piece));
    }
    text
}

/// Text made safe to stand in a quoted attribute or an element.
pub fn escape(text: &str) -> Cow<'_, str> {
    quick_xml::escape::escape(text)
}
