//! What BehaviorTree.CPP's own node types compile to.

use std::ops::RangeInclusive;

use playalike_scene::Value;
use playalike_scene::expr::{Access, Expr, Names, Statement, VarId};

use super::ports::{Ports, Role};
use crate::Status::{self, Failure, Running, Skipped, Success};
use crate::tick::threshold;
use crate::variables::literal_value;
use crate::{Control, Decorator, Flow, Kind, Queue};

const TIMES: RangeInclusive<f64> = -1.0..=i32::MAX as f64;
const MILLISECONDS: RangeInclusive<f64> = 0.0..=u32::MAX as f64;

impl Ports<'_, '_> {
    pub fn built_in(&mut self, tag: &str) -> Option<Kind> {
        let selector = |quit_on, flow| Kind::Selector { quit_on, flow };
        Some(match tag {
            "Sequence" => selector(Failure, Flow::Resume),
            "ReactiveSequence" => selector(Failure, Flow::Restart),
            "AsyncSequence" => selector(Failure, Flow::Yield),
            "SequenceWithMemory" => selector(Failure, Flow::Remember),
            "Fallback" => selector(Success, Flow::Resume),
            "ReactiveFallback" => selector(Success, Flow::Restart),
            "AsyncFallback" => selector(Success, Flow::Yield),
            "Inverter" => Kind::Map { success: Failure, failure: Success },
            "ForceSuccess" => Kind::Map { success: Success, failure: Success },
            "ForceFailure" => Kind::Map { success: Failure, failure: Failure },
            "KeepRunningUntilFailure" => Kind::KeepRunning,
            "AlwaysSuccess" => Kind::Constant(Success),
            "AlwaysFailure" => Kind::Constant(Failure),
            "Script" | "ScriptCondition" => Kind::Script {
                statements: self.script("code").into(),
                is_condition: tag != "Script",
            },
            "SetBlackboard" => Kind::SetControlVar {
                value: self.operand("value").into(),
                into: self.entry("output_key", Access::Create)?,
            },
            "UnsetBlackboard" => {
                let variable = Some(self.entry("key", Access::Assign)?);
                let unset = Statement { variable, value: Value::Nothing.into() };
                Kind::Script { statements: [unset].into(), is_condition: false }
            }
            "Parallel" | "ParallelAll" | "IfThenElse" | "WhileDoElse" | "TryCatch" => {
                Kind::Control(self.control(tag)?.into())
            }
            _ if tag.starts_with("Switch") => Kind::Control(self.switch()?.into()),
            _ => Kind::Decorator(self.decorator(tag)?.into()),
        })
    }

    fn control(&mut self, tag: &str) -> Option<Control> {
        let children = self.children(if tag.starts_with("Parallel") {
            0..=usize::MAX
        } else if tag == "TryCatch" {
            2..=usize::MAX
        } else {
            2..=3
        })?;
        let counts = f64::from(i32::MIN)..=children as f64;
        Some(match tag {
            "Parallel" => {
                let needed =
                    self.given("success_count").and_then(|port| port.value.trim().parse().ok());
                let is_race =
                    needed.is_some_and(|needed| threshold(needed, children) == 1 && children > 1);
                Control::Threshold {
                    successes: self.amount("success_count", counts.clone())?,
                    failures: self.amount("failure_count", counts)?,
                    passing: if is_race { Failure } else { Success },
                }
            }
            "ParallelAll" => Control::All { failures: self.amount("max_failures", counts)? },
            "TryCatch" => Control::TryCatch { catches_halt: self.flag("catch_on_halt") },
            _ => Control::Branch { rechecks: tag == "WhileDoElse" },
        })
    }

    fn switch(&mut self) -> Option<Control> {
        let cases = &self.declared[1..];
        self.children(cases.len() + 1..=cases.len() + 1)?;
        let mut case = |port: &str| match self.given(port).map(|given| given.value.trim()) {
            None => Value::Nothing.into(),
            Some(name) if self.compiler.outline.is_given(name) => {
                self.variable(name, Access::Read).into()
            }
            Some(_) => self.operand(port),
        };
        let cases = cases.iter().map(|port| case(port.name)).collect();
        Some(Control::Switch { variable: self.operand("variable"), cases })
    }

    fn decorator(&mut self, tag: &str) -> Option<Decorator> {
        Some(match tag {
            "Repeat" => {
                Decorator::Repeat { after: Success, times: self.amount("num_cycles", TIMES)? }
            }
            "RetryUntilSuccessful" => {
                Decorator::Repeat { after: Failure, times: self.amount("num_attempts", TIMES)? }
            }
            "Timeout" => Decorator::Timeout { milliseconds: self.amount("msec", MILLISECONDS)? },
            "Delay" => Decorator::Wait { milliseconds: self.amount("delay_msec", MILLISECONDS)? },
            "Sleep" => Decorator::Wait { milliseconds: self.amount("msec", MILLISECONDS)? },
            "RunOnce" => Decorator::RunOnce { then_skips: self.flag("then_skip") },
            "Precondition" => Decorator::Precondition {
                condition: self.expression("if")?,
                otherwise: self.status("else")?,
            },
            "SkipUnlessUpdated" => self.updated(Skipped)?,
            "WaitValueUpdate" => self.updated(Running)?,
            "WasEntryUpdated" => self.updated(Failure)?,
            _ if tag.starts_with("Loop") => Decorator::Loop {
                queue: self.queue(tag == "LoopString")?,
                value: self.variable_in("value", Role::Writes),
                if_empty: self.status("if_empty")?,
            },
            _ => Decorator::Compare {
                sides: ["value_A", "value_B"].map(|port| self.operand(port)),
                otherwise: self.status("return_on_mismatch")?,
            },
        })
    }

    fn updated(&mut self, otherwise: Status) -> Option<Decorator> {
        let entry = self.entry("entry", Access::Read)?;
        self.compiler.blackboards.usage(entry).is_watched = true;
        Some(Decorator::Updated { entry, otherwise })
    }

    fn queue(&mut self, is_text: bool) -> Option<Queue> {
        if let Some(key) = self.given("queue").and_then(|given| given.key()) {
            return Some(Queue::Variable(self.variable(key, Access::Read)));
        }
        let text = self.text("queue").unwrap_or_default();
        let items: Box<[Value]> =
            text.split_terminator(';').map(|item| literal_value(item.trim())).collect();
        match items.iter().find(|item| item.number().is_none() && !is_text) {
            Some(word) => {
                self.report(self.fault(format!("`queue` holds {word}, which is no number or flag")))
            }
            None => Some(Queue::Literal(items)),
        }
    }

    fn children(&mut self, allowed: RangeInclusive<usize>) -> Option<usize> {
        let count = self.compiler.document.children(self.element).len();
        let needed = match allowed.clone().into_inner() {
            _ if allowed.contains(&count) => return Some(count),
            (least, usize::MAX) => format!("at least {least}"),
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least} or {most}"),
        };
        let tag = self.element.type_name();
        self.report(self.fault(format!("`{tag}` needs {needed} children, and has {count}")))
    }

    /// A variable, or a literal of any type.
    fn operand(&mut self, port: &str) -> Expr {
        match self.element.attribute(port) {
            Some(given) => match given.key() {
                Some(key) => self.variable(key, Access::Read).into(),
                None => literal_value(&given.value).into(),
            },
            None => Value::Nothing.into(),
        }
    }

    /// A variable, or a number.
    fn amount(&mut self, port: &str, allowed: RangeInclusive<f64>) -> Option<Expr> {
        match self.given(port).and_then(|given| given.key()) {
            Some(key) => Some(self.variable(key, Access::Read).into()),
            None => Some(Value::Number(self.number(port, allowed)?).into()),
        }
    }

    /// The variable that a port names, with or without braces.
    fn entry(&mut self, port: &str, access: Access) -> Option<VarId> {
        let Some(given) = self.element.attribute(port) else {
            let tag = self.element.type_name();
            return self.report(self.fault(format!("`{tag}` needs the port `{port}`")));
        };
        Some(self.variable(given.key().unwrap_or(given.value.trim()), access))
    }

    fn status(&mut self, port: &str) -> Option<Status> {
        let known = [
            ("SUCCESS", Success),
            ("FAILURE", Failure),
            ("RUNNING", Running),
            ("SKIPPED", Skipped),
        ];
        let text = self.text(port)?;
        match known.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&text)) {
            Some((_, status)) => Some(status),
            None => self.report(
                self.fault(format!("unknown status `{text}`"))
                    .suggest(&text, known.map(|(name, _)| name)),
            ),
        }
    }
}
