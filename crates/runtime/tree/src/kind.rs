//! What each node does, with its ports compiled.

use playalike_scene::Symbol;
use playalike_scene::expr::{Expr, Spelled, VarId};

use crate::Status;
use crate::custom::CustomNode;
use crate::parameters::Parameter;

#[derive(Clone, Debug)]
pub enum Kind {
    /// The paper's Sequence Selector: a sequence quits on failure, a fallback on success.
    Selector {
        quit_on: Status,
        flow: Flow,
    },
    /// The paper's Parallel Selector: `verdict` is given as soon as one child gives it, or only
    /// when all do.
    Parallel {
        verdict: Status,
        needs_all: bool,
    },
    Control(Box<Control>),
    /// A decorator that replaces its child's result.
    Map {
        success: Status,
        failure: Status,
    },
    /// The paper's Continue.
    KeepRunning,
    Decorator(Box<Decorator>),
    /// A call of a subtree, or of the stand-in of a leaf that the game has not given.
    SubTree,
    Constant(Status),
    Script {
        code: Box<Expr>,
        is_condition: bool,
    },
    Check(Box<Expr>),
    InRange {
        target: VarId,
        range: Option<f32>,
    },
    MoveTo {
        target: VarId,
        range: Option<f32>,
    },
    StepAside,
    WaitUntil {
        condition: Box<Expr>,
        make_room: bool,
    },
    Act {
        verb: Symbol,
        target: Option<VarId>,
        parameters: Box<[(Parameter, Expr)]>,
    },
    SetControlVar {
        value: Box<Expr>,
        into: VarId,
    },
    Scan {
        kinds: Box<[Symbol]>,
        within: f32,
        capacity: u16,
        into: VarId,
    },
    Filter {
        list: VarId,
        keep: Box<Expr>,
        into: VarId,
    },
    SetFromList {
        list: VarId,
        lowest: Option<Box<Expr>>,
        into: VarId,
    },
    /// Its child, if it has one, is its stand-in.
    Custom(Box<CustomNode>),
}

/// Where a selector goes on from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Its running child.
    Resume,
    /// Its first child.
    Restart,
    /// Its running child, and it ends the tick after one that took no time.
    Yield,
    /// The same, and it keeps its place after a failure or a halt.
    Remember,
}

/// The control nodes that BehaviorTree.CPP has and the paper does not.
#[derive(Clone, Debug)]
pub enum Control {
    /// `Parallel`. Its children get on with `passing`, as far as its ports tell.
    Threshold {
        successes: Expr,
        failures: Expr,
        passing: Status,
    },
    /// `ParallelAll`
    All {
        failures: Expr,
    },
    /// `IfThenElse` or, if it rechecks, `WhileDoElse`.
    Branch {
        rechecks: bool,
    },
    Switch {
        variable: Expr,
        cases: Box<[Expr]>,
    },
    TryCatch {
        catches_halt: Expr,
    },
}

/// The same for decorators. A leaf is one without a child, which counts as succeeding.
#[derive(Clone, Debug)]
pub enum Decorator {
    /// `Repeat` and `RetryUntilSuccessful`, which go again after this result.
    Repeat {
        after: Status,
        times: Expr,
    },
    Timeout {
        milliseconds: Expr,
    },
    /// `Delay` and `Sleep`.
    Wait {
        milliseconds: Expr,
    },
    RunOnce {
        then_skips: Expr,
    },
    Precondition {
        condition: Expr,
        otherwise: StatusPort,
    },
    /// The `BlackboardCheck` family.
    Compare {
        sides: [Expr; 2],
        otherwise: StatusPort,
    },
    Loop {
        queue: Queue,
        value: Option<VarId>,
        if_empty: StatusPort,
    },
    /// `SkipUnlessUpdated`, `WaitValueUpdate` and `WasEntryUpdated`.
    Updated {
        entry: VarId,
        otherwise: Status,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum StatusPort {
    Literal(Status),
    Variable(VarId),
}

impl Status {
    pub(crate) const NAMES: [(&str, Self); 4] = [
        ("SUCCESS", Self::Success),
        ("FAILURE", Self::Failure),
        ("RUNNING", Self::Running),
        ("SKIPPED", Self::Skipped),
    ];

    pub(crate) fn named(text: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|known| known.1)
    }
}

#[derive(Clone, Debug)]
pub enum Queue {
    Literal(Box<[Spelled]>),
    /// A list, or a word whose items are separated by semicolons.
    Variable(VarId),
}

impl Kind {
    pub fn control(&self) -> Option<&Control> {
        if let Self::Control(control) = self { Some(control) } else { None }
    }

    pub fn decorator(&self) -> Option<&Decorator> {
        if let Self::Decorator(decorator) = self { Some(decorator) } else { None }
    }

    /// What a `Map` makes of its child's result.
    #[inline]
    pub(crate) fn mapped(&self, status: Status) -> Status {
        match (self, status) {
            (&Self::Map { success, .. }, Status::Success) => success,
            (&Self::Map { failure, .. }, Status::Failure) => failure,
            _ => status,
        }
    }

    /// Whether several of its children can run at once.
    pub fn is_parallel(&self) -> bool {
        matches!(self, Self::Parallel { .. })
            || matches!(self.control(), Some(Control::Threshold { .. } | Control::All { .. }))
    }

    /// Whether its children's results alone decide which of them run.
    pub fn is_selector(&self) -> bool {
        matches!(self, Self::Selector { .. }) || self.is_parallel()
    }

    /// What it keeps in an agent's block, besides its state.
    pub(crate) fn own_bytes(&self, children: usize) -> usize {
        match (self, self.decorator()) {
            (Self::Custom(custom), _) => custom.leaf_type.state_bytes,
            (Self::Selector { .. }, _) => size_of::<u16>(),
            (Self::Control(_), _) if self.is_parallel() => children,
            (_, Some(Decorator::RunOnce { .. })) => size_of::<u8>(),
            (_, Some(Decorator::Timeout { .. } | Decorator::Wait { .. })) => size_of::<f64>(),
            (
                _,
                Some(Decorator::Repeat { .. } | Decorator::Loop { .. } | Decorator::Updated { .. }),
            ) => size_of::<u32>(),
            _ => 0,
        }
    }
}
