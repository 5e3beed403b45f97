//! Random trees of BehaviorTree.CPP's own nodes, over a few small variables.
//!
//! They keep clear of the differences that `docs/reference/behaviortree-cpp.md` lists, as each `Need` says. They hold no
//! timers, which keep wall-clock time there.

use playalike_scene::Random;

/// A chain of assignments, and then a statement without its `;`.
const NEWER_SCRIPT: &str = "a = b = 1&#10;b = 0";

/// What a node's place asks of it.
#[derive(Clone, Copy, Default)]
struct Need {
    /// It must not be skipped: its parent would be left half running there, or would throw.
    result: bool,
    /// It may be halted, and a `Precondition` there would never check again.
    haltable: bool,
}

pub struct Generator {
    random: Random,
    /// Whether the oracle is 4.8, which has no `TryCatch`, has another parser, and whose `WaitValueUpdate` does not pass on a halt.
    is_old: bool,
    probes: usize,
    subtrees: Vec<String>,
}

pub fn tree(seed: u64, is_old: bool) -> String {
    let mut generator =
        Generator { random: Random(seed).fork(0), is_old, probes: 0, subtrees: Vec::new() };
    let body = generator.node(4, Need::default());
    let subtrees = generator.subtrees.concat();
    format!(
        r#"<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main"><Sequence><RunOnce then_skip="false"><Sequence><SetBlackboard value="x" output_key="c" _post="a := 0; b := 1; digit := '2'; times := '2'"/><SetBlackboard value="3" output_key="text"/></Sequence></RunOnce>{body}</Sequence></BehaviorTree>{subtrees}</root>"#
    )
}

impl Generator {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        let known: Vec<_> = choices
            .iter()
            .filter(|choice| !(self.is_old && ["TryCatch", NEWER_SCRIPT].contains(choice)))
            .collect();
        known[self.random.below(known.len())]
    }

    fn test(&mut self) -> &'static str {
        self.pick(&[
            "a == 0",
            "a != b",
            "0 &lt; a &lt; 3",
            "a &amp; 1 || b == 2",
            "!(b &gt;= 2)",
            "@text == '3' || @text == 'true'",
            "@text &lt; '2'",
            "@text != a",
            "@text .. 'x' == '03x'",
            "b &lt; @digit",
            "a / 10 + 0.2 == 0.3",
            "b = (b + 1) &amp; 3; b == 2",
            "0 &lt; (a = 3 - a) &lt; 3",
            "a == 1 || (b = 1 - (b &amp; 1))",
        ])
    }

    fn script(&mut self) -> &'static str {
        self.pick(&[
            "a = (a + 1) &amp; 3",
            "b = a ^ 0x1",
            "b = b &gt; 1 ? 0 : b + 1; a *= 1",
            "a = 3 - a",
            "a == 0 ? (b = 2) : (a = 0)",
            "a = (b = 1)",
            "it := a; a = b; b = it",
            "self := a + 1; b = self &amp; 3",
            "@digit := a == 1 ? '1' : '3'",
            NEWER_SCRIPT,
        ])
    }

    fn probe(&mut self, tag: &str, letters: &[&str]) -> String {
        self.probes += 1;
        let results: String = (0..1 + self.random.below(5)).map(|_| self.pick(letters)).collect();
        format!(r#"<{tag} name="p{}-{results}""#, self.probes)
    }

    fn leaf(&mut self, need: Need) -> String {
        let start = match self.random.below(12) {
            0 => format!(r#"<Script code="{}""#, self.script()),
            1 => format!(r#"<ScriptCondition code="{}""#, self.test()),
            2 => format!(
                "<{}",
                self.pick(&["AlwaysSuccess", "AlwaysFailure", r#"WasEntryUpdated entry="b""#])
            ),
            3 => format!(
                r#"<SetBlackboard value="{}" output_key="@c""#,
                self.pick(&["x", "0", "2", "7"])
            ),
            4 => format!(
                r#"<SetBlackboard value="{}" output_key="@text""#,
                self.pick(&["3", "03", "true", "1.0", "10"])
            ),
            _ => self.probe("Probe", &["S", "S", "F", "R", "R"]),
        };
        let ignored = self.pick(&["/>", "/>", "/>", "/>>", r#" _cost="2"/> a note"#]);
        format!("{start}{}{ignored}", self.conditions(!need.result))
    }

    fn conditions(&mut self, may_skip: bool) -> String {
        let mut text = String::new();
        let before = ["_failureIf", "_successIf", "_skipIf", "_while"];
        for name in &before[..if may_skip { 4 } else { 2 }] {
            if self.random.below(12) == 0 {
                text += &format!(r#" {name}="{}""#, self.test());
            }
        }
        for name in ["_onSuccess", "_onFailure", "_post", "_onHalted"] {
            if self.random.below(6) == 0 {
                text += &format!(r#" {name}="{}""#, self.script());
            }
        }
        text
    }

    fn nodes(&mut self, count: usize, depth: usize, need: Need) -> String {
        (0..count).map(|_| self.node(depth, need)).collect()
    }

    fn node(&mut self, depth: usize, need: Need) -> String {
        if depth == 0 || depth < 4 && self.random.below(4) == 0 {
            return self.leaf(need);
        }
        // A branch with conditions is never skipped from within, which would leave it running there.
        let conditions =
            if self.random.below(3) == 0 { self.conditions(!need.result) } else { String::new() };
        let need = Need {
            result: need.result || !conditions.is_empty(),
            haltable: need.haltable || conditions.contains("_while"),
        };
        let (tag, ports, children) = match self.random.below(5) {
            0..3 => self.control(depth - 1, need),
            _ => self.decorator(depth - 1, need),
        };
        format!("<{tag}{ports}{conditions}>{children}</{tag}>")
    }

    fn control(&mut self, depth: usize, need: Need) -> (&'static str, String, String) {
        let tag = self.pick(&[
            "Sequence",
            "Fallback",
            "ReactiveSequence",
            "ReactiveFallback",
            "AsyncSequence",
            "AsyncFallback",
            "SequenceWithMemory",
            "Parallel",
            "ParallelAll",
            "IfThenElse",
            "WhileDoElse",
            "Switch2",
            "Switch3",
            "TryCatch",
        ]);
        let count = 2 + self.random.below(2);
        let halts = tag.starts_with(['R', 'P', 'W']) || tag.starts_with("Switch");
        let need = Need { haltable: need.haltable || halts, ..need };
        let (sure, free) = (Need { result: true, ..need }, Need { result: false, ..need });
        let threshold = |generator: &mut Self| generator.pick(&["-2", "-1", "1", "2"]);
        let (ports, children) = match tag {
            "Parallel" => (
                format!(
                    r#" success_count="{}" failure_count="{}""#,
                    threshold(self),
                    threshold(self)
                ),
                self.nodes(count, depth, sure),
            ),
            "ParallelAll" => {
                (format!(r#" max_failures="{}""#, threshold(self)), self.nodes(count, depth, sure))
            }
            "IfThenElse" if count == 3 => {
                (String::new(), self.node(depth, sure) + &self.nodes(2, depth, need))
            }
            // A condition that has finished is not reset there, so only a plain one is asked again.
            "IfThenElse" | "WhileDoElse" => (
                String::new(),
                self.probe("Test", &["S", "F"]) + "/>" + &self.nodes(count - 1, depth, need),
            ),
            "Switch2" => {
                (r#" variable="{a}" case_1="1" case_2="{b}""#.into(), self.nodes(3, depth, sure))
            }
            "Switch3" => (
                r#" variable="{@c}" case_1="2" case_2="0.0" case_3="x""#.into(),
                self.nodes(4, depth, sure),
            ),
            "TryCatch" => (
                format!(r#" catch_on_halt="{}""#, self.pick(&["true", "false"])),
                self.node(depth, sure) + &self.nodes(count - 1, depth, free),
            ),
            "SequenceWithMemory" => (String::new(), self.nodes(count, depth, sure)),
            _ => (String::new(), self.node(depth, need) + &self.nodes(count - 1, depth, free)),
        };
        // It refuses a ReactiveSequence with two such children.
        let is_refused = tag == "ReactiveSequence" && children.matches("<Async").count() > 1;
        if is_refused { self.control(depth, need) } else { (tag, ports, children) }
    }

    fn decorator(&mut self, depth: usize, need: Need) -> (&'static str, String, String) {
        let tag = self.pick(&[
            "Inverter",
            "ForceSuccess",
            "ForceFailure",
            "KeepRunningUntilFailure",
            "Repeat",
            "RetryUntilSuccessful",
            "RunOnce",
            "Precondition",
            "LoopInt",
            "SubTree",
            "SkipUnlessUpdated",
            "WaitValueUpdate",
        ]);
        let sure = Need { result: true, ..need };
        let times = self.pick(&["0", "1", "2", "3", "-1", "-2", "2.5", "{@times}"]);
        let (ports, need) = match tag {
            "Precondition" if need.haltable => return self.decorator(depth, need),
            "SkipUnlessUpdated" if need.result => return self.decorator(depth, need),
            "SkipUnlessUpdated" | "WaitValueUpdate" if need.haltable && self.is_old => {
                return self.decorator(depth, need);
            }
            "Repeat" => (format!(r#" num_cycles="{times}""#), sure),
            "RetryUntilSuccessful" => (format!(r#" num_attempts="{times}""#), sure),
            "RunOnce" => {
                (format!(r#" then_skip="{}""#, !need.result && self.random.below(2) == 0), need)
            }
            "Precondition" => (
                format!(r#" if="{}" else="{}""#, self.test(), self.pick(&["SUCCESS", "FAILURE"])),
                sure,
            ),
            "LoopInt" => (
                format!(
                    r#" queue="2;0;3" value="{{item}}" if_empty="{}""#,
                    self.pick(&["SUCCESS", "FAILURE"])
                ),
                need,
            ),
            "SkipUnlessUpdated" | "WaitValueUpdate" => (r#" entry="b""#.into(), sure),
            "SubTree" => {
                let body = self.node(depth, need);
                let id = self.subtrees.len();
                self.subtrees.push(format!(r#"<BehaviorTree ID="T{id}">{body}</BehaviorTree>"#));
                let ports = self.pick(&[
                    r#"_autoremap="true""#,
                    r#"a="{b}" b="{a}""#,
                    r#"a="{=}" b="{@b}""#,
                ]);
                return (tag, format!(r#" ID="T{id}" {ports}"#), String::new());
            }
            _ => (String::new(), need),
        };
        (tag, ports, self.node(depth, need))
    }
}
