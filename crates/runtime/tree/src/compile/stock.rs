//! What Playalike's own node types compile to.

use playalike_scene::Symbol;
use playalike_scene::expr::{Expr, Names, VarId};
use playalike_scene::recording::NameRole;

use super::blackboards::DEFAULT_CAPACITY;
use super::ports::{Ports, Role};
use crate::Status::{Failure, Success};
use crate::parameters::Parameter;
use crate::{Args, Kind};

const MAX_CAPACITY: f64 = 1024.0;
const MAX_RANGE: f64 = 1e9;

impl Ports<'_, '_> {
    pub fn stock(&mut self, tag: &str) -> Option<Kind> {
        Some(match tag {
            "ParallelSelector" => self.parallel()?,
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
                Kind::Act { verb, target: self.target(), parameters: self.parameters().into() }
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
            _ => Kind::SetFromList {
                list: self.variable_in("list", Role::ReadsList)?,
                lowest: self.rule("lowest").map(Box::new),
                into: self.variable_in("into", Role::Writes)?,
            },
        })
    }

    fn target(&mut self) -> Option<VarId> {
        let target = self.variable_in("target", Role::Reads)?;
        self.compiler.blackboards.usage(target).as_target.get_or_insert(self.element.line);
        Some(target)
    }

    fn parameters(&mut self) -> Vec<(Parameter, Expr)> {
        let mut parameters = Vec::new();
        for (name, value) in self.named_values("args") {
            let arg = Parameter::Arg(name);
            if parameters.len() == Args::MOST {
                self.report::<()>(
                    self.fault(format!("`args` is over the limit of {}", Args::MOST)),
                );
            } else if parameters.iter().any(|(known, _)| *known == arg) {
                self.report::<()>(self.fault(format!("`args` gives `{name}` twice")));
            }
            self.mention(NameRole::Arg, name);
            parameters.push((arg, value));
        }
        parameters.extend(self.expression("point").map(|point| (Parameter::Point, point)));
        parameters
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
        let text = self.text("kinds")?;
        let names = text.split([';', ',']).map(str::trim);
        for kind in names.filter(|kind| !kind.is_empty()).map(Symbol::new) {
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
}
