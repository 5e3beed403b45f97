//! A node type with its ports, and how an editor is told of it.

use crate::xml::escape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Action,
    Condition,
    Control,
    Decorator,
}

#[derive(Clone, Copy, Debug)]
pub struct Port {
    pub name: &'static str,
    is_output: bool,
    /// What it holds when left out. A port without one is required.
    pub default: Option<&'static str>,
    about: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub struct NodeType {
    pub name: &'static str,
    pub category: Category,
    pub ports: &'static [Port],
}

pub const fn input(name: &'static str, about: &'static str) -> Port {
    Port { name, is_output: false, default: None, about }
}

pub const fn optional(name: &'static str, default: &'static str, about: &'static str) -> Port {
    Port { default: Some(default), ..input(name, about) }
}

pub const fn into(about: &'static str) -> Port {
    Port { is_output: true, ..input("into", about) }
}

pub const fn node(name: &'static str, category: Category, ports: &'static [Port]) -> NodeType {
    NodeType { name, category, ports }
}

impl NodeType {
    /// Its entry in a `<TreeNodesModel>`, as lines, with the ports indented by `indent`.
    pub fn declaration<'a>(
        &self,
        indent: &str,
        names: impl Fn(&str) -> Vec<&'a str>,
    ) -> Vec<String> {
        let Self { name, category, ports } = self;
        if ports.is_empty() {
            return vec![format!("<{category:?} ID=\"{name}\"/>")];
        }
        let mut lines = vec![format!("<{category:?} ID=\"{name}\">")];
        lines.extend(ports.iter().map(|port| {
            let tag = if port.is_output { "output_port" } else { "input_port" };
            let default = port.default.filter(|default| !default.is_empty());
            let default = default.map(|value| format!(" default=\"{value}\"")).unwrap_or_default();
            let about = match names(port.name).join(", ") {
                names if names.is_empty() => port.about.into(),
                // XML has no way to write most control characters.
                names => format!(
                    "{}. The game has: {}",
                    port.about,
                    names.replace(char::is_control, "\u{fffd}")
                ),
            };
            format!("{indent}<{tag} name=\"{}\"{default}>{}</{tag}>", port.name, escape(&about))
        }));
        lines.push(format!("</{category:?}>"));
        lines
    }
}
