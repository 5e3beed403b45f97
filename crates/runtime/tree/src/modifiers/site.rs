//! A modifier in its place in a tree.

use serde::{Deserialize, Serialize};

use crate::NodeId;

/// In the order in which they stand above one node, outermost first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Modifier {
    RestartCaller,
    Suppress,
    IgnoreCondition,
    SetPreference,
    Delay,
}

impl Modifier {
    pub const ALL: [Self; 5] = [
        Self::RestartCaller,
        Self::Suppress,
        Self::IgnoreCondition,
        Self::SetPreference,
        Self::Delay,
    ];

    /// Its name in the paper.
    pub fn name(self) -> &'static str {
        match self {
            Self::RestartCaller => "RestartCaller",
            Self::Suppress => "Suppress",
            Self::IgnoreCondition => "IgnoreCondition",
            Self::SetPreference => "SetPreference",
            Self::Delay => "Delay",
        }
    }

    /// Its node type. BehaviorTree.CPP has a `Delay` of its own.
    pub fn tag(self) -> &'static str {
        if self == Self::Delay { "LearnedDelay" } else { self.name() }
    }
}

/// A modifier that the tree's file holds.
#[derive(Clone, Debug)]
pub struct Declared {
    pub modifier: Modifier,
    /// The node below it.
    pub node: NodeId,
    /// Its `name`, by which a model keeps its numbers.
    pub id: String,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SiteId(pub(super) u32);

impl SiteId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The sort of question that a modifier asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// Whether to intervene.
    Gate,
    /// Which of a SetFromList's entities to take.
    Choice,
    /// Which of a Filter's entities the SetFromList after it takes, accepted or not.
    JointChoice,
    /// How long to wait.
    Pause,
    /// Whether, and when, to intervene within the next second.
    Rate,
}

impl Form {
    pub fn is_choice(self) -> bool {
        matches!(self, Self::Choice | Self::JointChoice)
    }
}

/// An armed modifier.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub modifier: Modifier,
    pub node: NodeId,
    pub form: Form,
}

impl Site {
    /// The SetFromList that a joint choice also decides for.
    pub fn partner(&self) -> Option<NodeId> {
        (self.form == Form::JointChoice).then(|| self.node.next())
    }
}
