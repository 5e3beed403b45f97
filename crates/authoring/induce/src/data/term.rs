//! One thing that a tree could ask of a scene, as an expression and in plain words.

use playalike_scene::Symbol;

use super::columns::compile;

/// Stands for the candidate in a term's text. No name or word that is used can hold it.
pub(super) const IT: char = '\0';

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Player,
    Target,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub(super) text: String,
    pub shape: Shape,
    pub is_about_candidate: bool,
    /// If it reads nothing but one attribute, which modifiers see without a Notice.
    pub attribute: Option<(Owner, Symbol)>,
    /// If it asks whether an attribute is a word.
    pub word: Option<Symbol>,
    /// If it asks whether the player can reach any of a kind.
    pub reaches: Option<Symbol>,
    /// The indices of two terms, if it asks whether the first is the larger.
    pub compares: Option<[usize; 2]>,
    /// If it asks about sets of bits, the two attributes.
    pub masks: Option<[Symbol; 2]>,
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// `denial` is the opposite expression. The words say that it does not hold, and that it does.
    Flag { denial: String, words: [String; 2] },
    /// A test of it reads `before`, then "under 3", then `after`.
    Number { noun: String, before: String, after: String },
}

impl Term {
    pub(super) fn new(text: String, shape: Shape) -> Self {
        Self {
            is_about_candidate: text.contains(IT),
            text,
            shape,
            attribute: None,
            word: None,
            reaches: None,
            compares: None,
            masks: None,
        }
    }

    pub(super) fn flag(text: String, denial: String, words: [String; 2]) -> Self {
        Self::new(text, Shape::Flag { denial, words })
    }

    /// For a name or a call, which `!` can stand before.
    pub(super) fn test(text: String, subject: &str, [no, yes]: [&str; 2], object: &str) -> Self {
        let words = [no, yes].map(|verb| format!("{subject} {verb} {object}").trim_end().into());
        Self::flag(text.clone(), format!("!{text}"), words)
    }

    pub(super) fn equality([left, right]: [&str; 2], subject: &str, object: &str) -> Self {
        let words = ["is not", "is"].map(|verb| format!("{subject} {verb} {object}"));
        Self::flag(format!("{left} == {right}"), format!("{left} != {right}"), words)
    }

    pub(super) fn measure(text: String, noun: String) -> Self {
        Self::new(text, Shape::Number { before: format!("{noun} is"), noun, after: String::new() })
    }

    pub(super) fn count(text: String, things: String) -> Self {
        let (noun, before) = (format!("the number of {things}"), "there are".into());
        Self::new(text, Shape::Number { noun, before, after: things })
    }

    /// One of a designer's Notices, unless it reads a variable. It is taken for a number, until its values tell more.
    pub fn of_notice(name: &str, value: &str) -> Option<Self> {
        let value = Vec::from_iter(value.split_whitespace()).join(" ");
        let is_about_candidate = compile(&value)?.uses_it();
        Some(Self { is_about_candidate, ..Self::measure(format!("({value})"), name.into()) })
    }

    /// For a Notice that has only ever been 0 or 1.
    pub fn make_flag(&mut self) {
        let words = [format!("it is not so that {}", self.name()), self.name().into()];
        self.shape = Shape::Flag { denial: format!("!{}", self.text), words };
    }

    /// The expression, with this name for the candidate.
    pub fn text(&self, candidate: &str) -> String {
        self.text.replace(IT, candidate)
    }

    pub fn denial(&self, candidate: &str) -> Option<String> {
        let Shape::Flag { denial, .. } = &self.shape else { return None };
        Some(denial.replace(IT, candidate))
    }

    /// A clause for a flag, and a noun for a number.
    pub fn name(&self) -> &str {
        match &self.shape {
            Shape::Flag { words, .. } => &words[1],
            Shape::Number { noun, .. } => noun,
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self.shape, Shape::Number { .. })
    }

    /// Whether it is the route to the candidate, by which a Scan sorts.
    pub fn is_route(&self) -> bool {
        self.text == format!("path(self, {IT})")
    }

    /// Where a player looks comes of their last choice. It hints at the next, but is no reason for it.
    pub fn is_reason(&self) -> bool {
        !self.text.contains("bearing(self, ")
    }

    /// Of a count of one kind, the expression for whether there is any.
    pub fn any(&self, candidate: &str) -> Option<String> {
        let rest = self.text.strip_prefix("count(").filter(|rest| !rest.contains(") + count("))?;
        Some(format!("any({}", rest.replace(IT, candidate)))
    }
}

/// Whether an expression can spell it as a kind or an attribute.
pub fn can_name(name: Symbol) -> bool {
    let name = name.as_str();
    name.starts_with(char::is_alphabetic)
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        && !matches!(name, "self" | "it" | "target" | "true" | "false" | "nothing")
}
