use playalike_tree::NodeId;
use serde::Serialize;

/// Why no modifier explains an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    NoLeaf,
    TargetMismatch,
    AfterUnexplained,
    TargetNotOnOffer,
    TargetChosenLate,
    TooLate,
    TooEarly,
    StoppedByNode,
    OtherAction,
    NoAction,
    SearchLimit,
    NotConfirmed,
    OtherParameters,
    ParametersNotLearned,
}

impl Reason {
    /// What happened, and what to try.
    pub fn describe(self) -> (&'static str, &'static str) {
        let look =
            "look where the search stopped for a precondition, or a choice hidden in an expression";
        match self {
            Self::NoLeaf => {
                ("no leaf of the tree performs this action", "add an Act with this verb")
            }
            Self::TargetMismatch => (
                "the player's action has a target and the tree's has none, or the reverse",
                "give the Act a `target` exactly if the recordings do",
            ),
            Self::AfterUnexplained => (
                "the tree does this after another action, and the player's last one is unexplained",
                "explain that one first",
            ),
            Self::TargetNotOnOffer => (
                "the player's target is never among the tree's candidates",
                "widen the Scan's `kinds`, `within` or `capacity`",
            ),
            Self::TargetChosenLate => (
                "the player set off before the tree could choose their target, so it gets there too late",
                "if the target only appeared or came in range on the way, let the Scan find it sooner",
            ),
            Self::TooLate => (
                "the tree can be sent to the player's target, but gets there too late",
                "check `speed` and `reach` in the recordings' headers, or raise the Grace",
            ),
            Self::TooEarly => {
                ("the tree can do the same, but earlier, and may not wait", "allow Delay")
            }
            Self::StoppedByNode => (
                "a node that no modifier can change keeps the tree from this branch",
                "write that choice as a Fallback of Sequences, each with a Check",
            ),
            Self::OtherAction => {
                ("the tree does something else first, and no allowed modifier stops it", look)
            }
            Self::NoAction => (
                "the branch that could do this does nothing, and no allowed modifier gets it going",
                look,
            ),
            Self::OtherParameters => (
                "the tree can do the same, but with another point or other args than the player's",
                "correct them in the Act, or leave them out of it so that they are learned",
            ),
            Self::ParametersNotLearned => (
                "the tree can do the same, but the model cannot give the player's point or args",
                "give them in the Act, or name in an Overlook those that players do not choose",
            ),
            Self::SearchLimit => {
                ("the search for modifiers reached its limit", "simplify this branch")
            }
            Self::NotConfirmed => (
                "the explanation did not hold when the whole trace was played through",
                "simplify this branch",
            ),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unexplained {
    pub reason: Reason,
    /// Where regression stopped.
    pub node: Option<NodeId>,
}
