//! BehaviorTree.CPP's own node types, which editors know already.

use super::Category::{Action, Condition, Control, Decorator};
use super::node_type::{NodeType, Port, input, node, optional};

const CODE: &[Port] = &[input("code", "")];
const ENTRY: &[Port] = &[input("entry", "")];
const MSEC: &[Port] = &[input("msec", "")];
const LOOP: &[Port] =
    &[optional("queue", "", ""), optional("value", "", ""), optional("if_empty", "SUCCESS", "")];
const SWITCH: &[Port] = &[
    optional("variable", "", ""),
    optional("case_1", "", ""),
    optional("case_2", "", ""),
    optional("case_3", "", ""),
    optional("case_4", "", ""),
    optional("case_5", "", ""),
    optional("case_6", "", ""),
];

const fn switch(name: &'static str, cases: usize) -> NodeType {
    node(name, Control, SWITCH.split_at(1 + cases).0)
}

pub const BUILT_IN: &[NodeType] = &[
    node("Sequence", Control, &[]),
    node("ReactiveSequence", Control, &[]),
    node("AsyncSequence", Control, &[]),
    node("SequenceWithMemory", Control, &[]),
    node("Fallback", Control, &[]),
    node("ReactiveFallback", Control, &[]),
    node("AsyncFallback", Control, &[]),
    node(
        "Parallel",
        Control,
        &[optional("success_count", "-1", ""), optional("failure_count", "1", "")],
    ),
    node("ParallelAll", Control, &[optional("max_failures", "1", "")]),
    node("IfThenElse", Control, &[]),
    node("WhileDoElse", Control, &[]),
    switch("Switch2", 2),
    switch("Switch3", 3),
    switch("Switch4", 4),
    switch("Switch5", 5),
    switch("Switch6", 6),
    node("TryCatch", Control, &[optional("catch_on_halt", "false", "")]),
    node("Inverter", Decorator, &[]),
    node("ForceSuccess", Decorator, &[]),
    node("ForceFailure", Decorator, &[]),
    node("KeepRunningUntilFailure", Decorator, &[]),
    node("Repeat", Decorator, &[input("num_cycles", "")]),
    node("RetryUntilSuccessful", Decorator, &[input("num_attempts", "")]),
    node("Timeout", Decorator, MSEC),
    node("Delay", Decorator, &[input("delay_msec", "")]),
    node("RunOnce", Decorator, &[optional("then_skip", "true", "")]),
    node("Precondition", Decorator, &[input("if", ""), optional("else", "FAILURE", "")]),
    node("LoopInt", Decorator, LOOP),
    node("LoopBool", Decorator, LOOP),
    node("LoopDouble", Decorator, LOOP),
    node("LoopString", Decorator, LOOP),
    node("SkipUnlessUpdated", Decorator, ENTRY),
    node("WaitValueUpdate", Decorator, ENTRY),
    node("WasEntryUpdated", Action, ENTRY),
    node("AlwaysSuccess", Action, &[]),
    node("AlwaysFailure", Action, &[]),
    node("Sleep", Action, MSEC),
    node("Script", Action, CODE),
    node("ScriptCondition", Condition, CODE),
    node("SetBlackboard", Action, &[optional("value", "", ""), optional("output_key", "", "")]),
    node("UnsetBlackboard", Action, &[input("key", "")]),
];

const CHECK: &[Port] = &[
    optional("value_A", "", "A literal or a variable"),
    optional("value_B", "", "What it must equal"),
    optional("return_on_mismatch", "FAILURE", "The result if it does not"),
];

/// Those that version 4 dropped, and must be told about.
pub const OF_VERSION_3: &[NodeType] = &[
    node("BlackboardCheckInt", Decorator, CHECK),
    node("BlackboardCheckDouble", Decorator, CHECK),
    node("BlackboardCheckString", Decorator, CHECK),
    node("BlackboardCheckBool", Decorator, CHECK),
];
