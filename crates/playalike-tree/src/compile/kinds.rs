//! What each node type compiles to.

use playalike_scene::expr::{Names, VarId};
use playalike_scene::recording::NameRole;
use playalike_scene::{Symbol, Value};

use super::blackboards::{DEFAULT_CAPACITY, key_in, literal_value};
use super::ports::{Ports, Role};
use crate::Status::{Failure, Success};
use crate::custom::{CustomNode, Source};
use crate::palette::{self, Category};
use crate::{Kind, LeafType};

const MAX_CAPACITY: f64 = 1024.0;
const MAX_RANGE: f64 = 1e9;

impl Ports<'_, '_> {
    /// None for an unknown type; a known one has a category even if its ports are wrong.
    pub fn kind(&mut self, tag: &str) -> Option<(Option<Kind>, Category)> {
        if tag == "SubTree" {
            return Some((Some(Kind::SubTree), Category::Action));
        }
        if let Some(node_type) = palette::tickable().find(|known| known.name == tag) {
            return Some((
                self.declare(node_type.ports).and_then(|()| self.stock(tag)),
                node_type.category,
            ));
        }
        match self.compiler.custom.iter().find(|known| known.name == tag) {
            Some(leaf_type) => Some((self.custom(leaf_type), Category::Action)),
            None => self.report(self.compiler.unknown_type(self.element, tag)),
        }
    }

    fn stock(&mut self, tag: &str) -> Option<Kind> {
        Some(match tag {
            "Sequence" => Kind::Selector { quit_on: Failure, restart: false },
            "ReactiveSequence" => Kind::Selector { quit_on: Failure, restart: true },
            "Fallback" => Kind::Selector { quit_on: Success, restart: false },
            "ReactiveFallback" => Kind::Selector { quit_on: Success, restart: true },
            "ParallelSelector" => self.parallel()?,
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
            "Check" => Kind::Check(self.expression("if")?.into()),
            "InRange" => Kind::InRange { target: self.target()?, range: self.length("range") },
            "MoveTo" => Kind::MoveTo { target: self.target()?, range: self.length("range") },
            "StepAside" => Kind::StepAside,
            "WaitUntil" => Kind::WaitUntil {
                condition: self.expression("if")?.into(),
                make_room: self.flag("make_room"),
            },
            "Act" => {
                let verb = Symbol::new(&self.text("verb")?);
                self.mention(NameRole::Verb, verb);
                Kind::Act { verb, target: self.target() }
            }
            "SetControlVar" => Kind::SetControlVar {
                value: self.expression("value")?.into(),
                into: self.variable_in("into", Role::Writes)?,
            },
            "Scan" => self.scan()?,
            "Filter" => Kind::Filter {
                list: self.variable_in("list", Role::ReadsList)?,
                keep: self.rule("keep")?.into(),
                into: self.variable_in("into", Role::WritesList)?,
            },
            "SetFromList" => Kind::SetFromList {
                list: self.variable_in("list", Role::ReadsList)?,
                lowest: self.rule("lowest").map(Box::new),
                into: self.variable_in("into", Role::Writes)?,
            },
            _ => return self.report(self.compiler.unknown_type(self.element, tag)),
        })
    }

    fn target(&mut self) -> Option<VarId> {
        let target = self.variable_in("target", Role::Reads)?;
        self.compiler.blackboards.usage(target).as_target.get_or_insert(self.element.line);
        Some(target)
    }

    fn length(&mut self, port: &str) -> Option<f32> {
        self.number(port, 0.0..=MAX_RANGE).map(|length| length as f32)
    }

    fn parallel(&mut self) -> Option<Kind> {
        let policies = [
            ("SuccessOnAll", Success, true),
            ("SuccessOnOne", Success, false),
            ("FailureOnAll", Failure, true),
            ("FailureOnOne", Failure, false),
        ];
        let policy = self.text("policy")?;
        match policies.into_iter().find(|(name, ..)| *name == policy) {
            Some((_, verdict, needs_all)) => Some(Kind::Parallel { verdict, needs_all }),
            None => self.report(
                self.fault(format!("unknown policy `{policy}`"))
                    .suggest(&policy, policies.map(|known| known.0)),
            ),
        }
    }

    fn scan(&mut self) -> Option<Kind> {
        let mut kinds: Vec<Symbol> = Vec::new();
        for kind in self
            .text("kinds")?
            .split([';', ','])
            .map(str::trim)
            .filter(|kind| !kind.is_empty())
            .map(Symbol::new)
        {
            self.mention(NameRole::Kind, kind);
            kinds.extend(Some(kind).filter(|kind| !kinds.contains(kind)));
        }
        let within = self.length("within").unwrap_or(f32::MAX);
        let capacity = self
            .number("capacity", 1.0..=MAX_CAPACITY)
            .map_or(DEFAULT_CAPACITY, |count| count as u16);
        let into = self.variable_in("into", Role::WritesList)?;
        let list = self.compiler.blackboards.usage(into);
        list.capacity = list.capacity.max(capacity);
        Some(Kind::Scan { kinds: kinds.into(), within, capacity, into })
    }

    fn custom(&mut self, leaf_type: &LeafType) -> Option<Kind> {
        let ports: Vec<&str> =
            leaf_type.inputs.iter().chain(&leaf_type.outputs).map(String::as_str).collect();
        self.allow(&ports)?;
        let input = |port: &String| match self.given(port) {
            Some(given) if key_in(given).is_some() => {
                self.variable_in(port, Role::Reads).map(Source::Variable)
            }
            given => Some(Source::Literal(
                given.map_or(Value::Nothing, |given| literal_value(&given.value)),
            )),
        };
        let inputs = leaf_type.inputs.iter().map(input).collect::<Option<_>>()?;
        let outputs =
            leaf_type.outputs.iter().map(|port| self.variable_in(port, Role::Writes)).collect();
        Some(Kind::Custom(Box::new(CustomNode {
            leaf_type: leaf_type.clone(),
            inputs,
            outputs,
            state: 0..0,
        })))
    }
}
