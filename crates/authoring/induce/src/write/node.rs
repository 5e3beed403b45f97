//! XML as a person would lay it out.

const WIDTH: usize = 120;

#[derive(Clone)]
pub struct Node {
    tag: &'static str,
    attributes: Vec<(&'static str, String)>,
    comment: String,
    children: Vec<Self>,
}

impl Node {
    pub fn new(tag: &'static str) -> Self {
        Self { tag, attributes: Vec::new(), comment: String::new(), children: Vec::new() }
    }

    pub fn tree(id: &str, root: Self) -> Self {
        Self::new("BehaviorTree").with("ID", id).children([root])
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.attributes.push((name, value.to_string()));
        self
    }

    pub fn with_some(self, name: &'static str, value: Option<impl ToString>) -> Self {
        value.into_iter().fold(self, |node, value| node.with(name, value))
    }

    pub fn comment(self, comment: impl Into<String>) -> Self {
        Self { comment: comment.into(), ..self }
    }

    pub fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn descendants(&self) -> usize {
        self.children.iter().map(|child| 1 + child.descendants()).sum()
    }

    /// Whole lines, each of which starts with the margin.
    pub fn text(&self, margin: &str, indent: &str) -> String {
        let mut text = comment(&self.comment, margin);
        let mut line = format!("{margin}<{}", self.tag);
        for (index, (name, value)) in self.attributes.iter().enumerate() {
            let attribute = format!(" {name}=\"{}\"", escaped(value));
            if index > 0 && line.len() + attribute.len() > WIDTH {
                text += &std::mem::replace(
                    &mut line,
                    format!("{margin} {}", " ".repeat(self.tag.len())),
                );
                text.push('\n');
            }
            line += &attribute;
        }
        if self.children.is_empty() {
            return format!("{text}{line}/>\n");
        }
        let children =
            self.children.iter().map(|child| child.text(&format!("{margin}{indent}"), indent));
        let children = Vec::from_iter(children).join(if self.tag == "root" { "\n" } else { "" });
        format!("{text}{line}>\n{children}{margin}</{}>\n", self.tag)
    }
}

/// Escapes no more than it must, so that an expression stays readable.
pub fn escaped(text: &str) -> String {
    let legal = text.replace(char::is_control, " ");
    legal.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

/// As whole lines. A game's names cannot end it early, or look like markup.
pub fn comment(text: &str, margin: &str) -> String {
    let (mut lines, words) = (
        Vec::<String>::new(),
        text.replace('<', "‹").replace("--", "–").replace(char::is_control, " "),
    );
    for word in words.split_whitespace() {
        match lines.last_mut().filter(|line| margin.len() + line.len() + word.len() + 9 < WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    match lines.is_empty() {
        true => String::new(),
        false => format!("{margin}<!-- {} -->\n", lines.join(&format!("\n{margin}     "))),
    }
}
