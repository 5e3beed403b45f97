//! What BehaviorTree.CPP's own node types compile to.

use std::ops::RangeInclusive;

use playalike_scene::Value;
use playalike_scene::expr::{Access, Expr, Names, Spelled, VarId, literal};

use super::ports::{Ports, Role};
use crate::Status::{self, Failure, Running, Skipped, Success};
use crate::tick::threshold;

use crate::{Control, Decorator, Flow, Kind, Queue, StatusPort};

const TIMES: RangeInclusive<f64> = i32::MIN as f64..=i32::MAX as f64;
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
            "Script" => Kind::Script { code: self.script("code")?.into(), is_condition: false },
            "ScriptCondition" => {
                Kind::Script { code: self.condition("code")?.into(), is_condition: true }
            }
            "SetBlackboard" => Kind::SetControlVar {
                value: self.operand("value").into(),
                into: self.entry("output_key", Access::Create)?,
            },
            "UnsetBlackboard" => {
                let code = Expr::unsetting(self.entry("key", Access::Assign)?).into();
                Kind::Script { code, is_condition: false }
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
            "TryCatch" => Control::TryCatch { catches_halt: self.flag_port("catch_on_halt") },
            _ => Control::Branch { rechecks: tag == "WhileDoElse" },
        })
    }

    fn switch(&mut self) -> Option<Control> {
        let cases = &self.declared[1..];
        self.children(cases.len() + 1..=cases.len() + 1)?;
        let mut case = |port: &str| match self.given(port).map(|given| given.value.trim()) {
            None => Value::Nothing.into(),
            Some(name) if self.compiler.tree_index.is_given(name) => {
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
            "RunOnce" => Decorator::RunOnce { then_skips: self.flag_port("then_skip") },
            "Precondition" => Decorator::Precondition {
                condition: self.condition("if")?,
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
        let item = |text: &str| {
            let (value, spelling) = self.literal(text.trim());
            (value, spelling.filter(|_| is_text))
        };
        let items: Box<[_]> = text.split_terminator(';').map(item).collect();
        match items.iter().find(|(item, _)| item.number().is_none() && !is_text) {
            Some((word, _)) => {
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

    fn literal(&mut self, text: &str) -> Spelled {
        self.define(text.into());
        literal(text)
    }

    /// A variable, or a literal of any type.
    fn operand(&mut self, port: &str) -> Expr {
        match self.element.attribute(port) {
            Some(given) => match given.key() {
                Some(key) => self.variable(key, Access::Read).into(),
                None => self.literal(&given.value).into(),
            },
            None => Value::Nothing.into(),
        }
    }

    /// A variable, or a number. BehaviorTree.CPP reads the digits that a literal starts with, as in `500ms`.
    fn amount(&mut self, port: &str, allowed: RangeInclusive<f64>) -> Option<Expr> {
        if let Some(key) = self.given(port).and_then(|given| given.key()) {
            return Some(self.variable(key, Access::Read).into());
        }
        let text = self.text(port)?;
        let digits = text.split(|letter: char| !letter.is_ascii_digit() && letter != '-').next()?;
        let is_prefix = text.parse::<f64>().is_err() && digits.parse::<f64>().is_ok();
        if is_prefix {
            self.warn(self.fault(format!("`{port}` is `{text}`, which counts as {digits}")));
        }
        let text = if is_prefix { digits } else { &text };
        Some(Value::Number(self.number_in(port, text, allowed)?).into())
    }

    /// The variable in a port, unless a call gave it a literal, which can be checked at once.
    fn changing(&mut self, port: &str) -> Option<VarId> {
        let given = self.given(port)?;
        let key = given.key().filter(|_| self.literal_behind(given).is_none())?;
        Some(self.variable(key, Access::Read))
    }

    /// A variable, or true or false.
    fn flag_port(&mut self, port: &str) -> Expr {
        self.changing(port).map_or_else(|| Value::Flag(self.flag(port)).into(), Expr::from)
    }

    /// The variable that a port names, with or without braces.
    fn entry(&mut self, port: &str, access: Access) -> Option<VarId> {
        let Some(given) = self.element.attribute(port) else {
            let tag = self.element.type_name();
            return self.report(self.fault(format!("`{tag}` needs the port `{port}`")));
        };
        Some(self.variable(given.key().unwrap_or(given.value.trim()), access))
    }

    fn status(&mut self, port: &str) -> Option<StatusPort> {
        if let Some(variable) = self.changing(port) {
            return Some(StatusPort::Variable(variable));
        }
        let text = self.text(port)?;
        Status::named(&text).map(StatusPort::Literal).or_else(|| {
            let problem = self.fault(format!("unknown status `{text}`"));
            self.report(problem.suggest(&text, Status::NAMES.map(|(name, _)| name)))
        })
    }
}
