//! Where in a designer's file new text goes. Nothing is removed or moved.

use playalike_tree::xml::{Document, Element};

use super::proposal::Insertion;
use crate::write::{Node, comment, escaped};

pub struct Editor<'a> {
    pub document: &'a Document,
    indent: &'a str,
}

impl<'a> Editor<'a> {
    pub fn new(document: &'a Document) -> Self {
        let first =
            document.children(document.root()).find_map(|it| document.margin(it.span.start));
        Self { document, indent: first.filter(|it| !it.is_empty()).unwrap_or("  ") }
    }

    fn margin(&self, element: &Element) -> &str {
        self.document.margin(element.span.start).unwrap_or_default()
    }

    fn at(&self, at: usize, text: &str) -> Insertion {
        let has_returns = self.document.text.contains("\r\n");
        Insertion { at, text: if has_returns { text.replace('\n', "\r\n") } else { text.into() } }
    }

    /// Whole lines, which go above the comment on an element, if it has one.
    fn lines_before(&self, element: &Element, lines: &str) -> Insertion {
        let (text, margin) = (&self.document.text[..element.span.start], self.margin(element));
        let remark = text.trim_end().ends_with("-->").then(|| text.rfind("<!--")).flatten();
        let start = remark.filter(|&start| self.document.margin(start) == Some(margin));
        self.at(
            start.unwrap_or(text.len()),
            &format!("{}{margin}", lines.strip_prefix(margin).unwrap_or(lines)),
        )
    }

    fn lines_after(&self, element: &Element, lines: &str) -> Insertion {
        self.at(element.span.end, &format!("\n{}", lines.trim_end()))
    }

    fn lines(&self, nodes: &[Node], beside: &Element) -> String {
        nodes.iter().map(|node| node.text(self.margin(beside), self.indent)).collect()
    }

    pub fn before(&self, element: &Element, nodes: &[Node]) -> Insertion {
        self.lines_before(element, &self.lines(nodes, element))
    }

    pub fn after(&self, element: &Element, nodes: &[Node]) -> Insertion {
        self.lines_after(element, &self.lines(nodes, element))
    }

    pub fn remark(&self, element: &Element, text: &str) -> Insertion {
        self.lines_before(element, &comment(text, self.margin(element)))
    }

    /// Puts an element in a new parent, between new siblings. Its own lines keep their margins.
    pub fn wrap(
        &self,
        element: &Element,
        tag: &str,
        [first, last]: [&[Node]; 2],
    ) -> Vec<Insertion> {
        let margin = self.margin(element);
        vec![
            self.lines_before(element, &format!("{margin}<{tag}>\n{}", self.lines(first, element))),
            self.lines_after(element, &format!("{}{margin}</{tag}>", self.lines(last, element))),
        ]
    }

    /// Puts text around the expression in a port, or around `default` if the port is not given.
    /// None if the expression comes from a caller.
    pub fn around_port(
        &self,
        element: &Element,
        (port, default): (&str, &str),
        [before, after]: [&str; 2],
    ) -> Option<Vec<Insertion>> {
        let Some(attribute) = element.attribute(port) else {
            let end = element.attributes.last()?.value_span.end + 1;
            return Some(vec![self.at(
                end,
                &format!(" {port}=\"{}\"", escaped(&format!("{before}{default}{after}"))),
            )]);
        };
        let span = attribute.key().is_none().then_some(&attribute.value_span)?;
        let apostrophe =
            if self.document.text[..span.start].ends_with('"') { "'" } else { "&apos;" };
        let spelled = |text: &str| escaped(text).replace('\'', apostrophe);
        Some(vec![
            self.at(span.start, &spelled(&format!("{before}("))),
            self.at(span.end, &spelled(&format!("){after}"))),
        ])
    }
}
