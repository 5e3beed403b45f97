//! The tables of controls, decisions and inputs.

use playalike_scene::recording::NameRole;
use playalike_scene::{Seconds, Symbol, Value};

use super::Compiler;
use super::file::{self, Decision, File, Form, NoTable};
use super::values::{definition, last_name};
use crate::behavior::variable_of;
use crate::signals::{Encoding, Formula, Input, Label, Output, Uses};

const UNSTEADY_AXIS: &str = "unsteady_axis";
const MOST_CHOICES: usize = 256;
const LONGEST_LOOK_AHEAD: f64 = 600.0;

fn describe(encoding: &Encoding) -> String {
    match encoding {
        Encoding::Number => "number".into(),
        Encoding::Flag => "flag".into(),
        Encoding::Angle => "angle".into(),
        Encoding::OneOf(values) => values.iter().map(|value| format!("{value},")).collect(),
    }
}

impl Compiler<'_> {
    pub(super) fn signals(&mut self, file: &File) {
        for (name, control) in file.controls.iter() {
            self.control(name, control.get_ref(), self.line(control));
        }
        self.steering_outputs(file);
        for (name, decision) in file.decisions.iter() {
            self.decision(file, name, decision.get_ref(), self.line(decision));
        }
        for (name, input) in file.inputs.iter() {
            self.input(file, name, input.get_ref(), self.line(input));
        }
        if self.problems.is_empty() {
            for (name, input) in file.inputs.iter() {
                if let Form::List(members) = input.get_ref() {
                    self.set(file, name, members, self.line(input));
                }
            }
            file.bias.iter().for_each(|bias| _ = self.bias(bias));
        }
        self.mirrors(file);
    }

    fn one_of(
        &mut self,
        name: &str,
        values: &[Value],
        fewest: usize,
        line: usize,
    ) -> Option<Encoding> {
        let is_plain = |value: &Value| {
            matches!(value, Value::Symbol(_)) || value.number().is_some_and(f64::is_finite)
        };
        let cause = if !(fewest..=MOST_CHOICES).contains(&values.len()) {
            format!("`{name}` needs from {fewest} to {MOST_CHOICES} values")
        } else if !values.iter().all(is_plain) {
            format!("each value of `{name}` must be a word or a finite number")
        } else if let Some(twice) =
            (1..values.len()).find(|&index| values[..index].contains(&values[index]))
        {
            format!("`{name}` lists {} twice", values[twice])
        } else {
            return Some(Encoding::OneOf(values.into()));
        };
        self.fail(line, cause)
    }

    fn add_output(
        &mut self,
        name: &str,
        encoding: Encoding,
        label: Option<Label>,
        text: &str,
        line: usize,
    ) {
        let definition = definition(name, &describe(&encoding), text);
        let is_unsteady = text == UNSTEADY_AXIS && label.is_none();
        let output = Output { name: name.into(), encoding, is_unsteady, line, label, definition };
        self.behavior.outputs.push(output);
    }

    fn control(&mut self, name: &str, written: &Form<NoTable>, line: usize) -> Option<()> {
        let is_unsteady =
            matches!(written, Form::Text(kind) if kind.eq_ignore_ascii_case(UNSTEADY_AXIS));
        let encoding =
            match written {
                Form::Text(kind) if is_unsteady || kind.eq_ignore_ascii_case("axis") => Encoding::Number,
                Form::Text(kind) if kind.eq_ignore_ascii_case("button") => Encoding::Flag,
                Form::List(values) => self.one_of(name, values, 2, line)?,
                _ => return self.fail(
                    line,
                    format!(
                        "the control `{name}` must be \"axis\", \"{UNSTEADY_AXIS}\", \"button\" or a list of its values"
                    )),
            };
        self.mention((NameRole::Control, name.into(), line));
        self.add_control(name, encoding, if is_unsteady { UNSTEADY_AXIS } else { "" }, line);
        Some(())
    }

    /// Each control is also an input: what was pressed last.
    pub(super) fn add_control(&mut self, name: &str, encoding: Encoding, kind: &str, line: usize) {
        let variable = variable_of(self.behavior.outputs.len());
        let uses = Uses { variables: [variable].into(), ..Uses::default() };
        let formula = Formula { expr: variable.into(), line, uses };
        self.add_input(last_name(name), formula, encoding.clone(), None, "");
        self.add_output(name, encoding, None, kind, line);
    }

    fn decision(&mut self, file: &File, name: &str, written: &Decision, line: usize) -> Option<()> {
        if self.behavior.outputs.iter().any(|known| known.name.as_str() == name) {
            return self.fail(line, format!("`{name}` is already a control"));
        }
        let text = written.shown_by.get_ref();
        let shown_by = self.formula(file, "shown_by", text, self.line(&written.shown_by))?;
        let within = match &written.within {
            Some(given) => self.seconds("within", given, 0.0..=LONGEST_LOOK_AHEAD)?,
            None => Seconds(0.0),
        };
        let encoding = match &written.one_of {
            Some(values) => self.one_of(name, values, 2, line)?,
            None => Encoding::Flag,
        };
        let definition = format!("{text};{}", within.0);
        self.add_output(name, encoding, Some(Label { shown_by, within }), &definition, line);
        Some(())
    }

    fn add_input(
        &mut self,
        name: Symbol,
        formula: Formula,
        encoding: Encoding,
        turns: Option<usize>,
        text: &str,
    ) {
        let kind = if turns.is_some() { "around".into() } else { describe(&encoding) };
        let definition = definition(name.as_str(), &kind, text);
        self.behavior.inputs.push(Input {
            name,
            formula,
            encoding,
            turns,
            columns: 0..0,
            definition,
        });
    }

    fn input(
        &mut self,
        file: &File,
        name: &str,
        written: &Form<file::Input>,
        line: usize,
    ) -> Option<()> {
        if self.behavior.inputs.iter().any(|known| known.name.as_str() == name) {
            let cause = format!("`{name}` is already an input, as each control's last value is");
            return self.fail(line, cause);
        }
        let steering_turns = self.behavior.steering.as_ref().map(crate::Steering::turns);
        let (text, encoding, turns) = match written {
            Form::List(_) => return None,
            Form::Text(text) => (text, Encoding::Number, None),
            Form::Table(file::Input { value, one_of, angle, around }) => {
                match (value, one_of, angle, around) {
                    (Some(text), None, None, None) => (text, Encoding::Number, None),
                    (Some(text), Some(values), None, None) => {
                        self.mention_words(values, line);
                        (text, self.one_of(name, values, 1, line)?, None)
                    }
                    (None, None, Some(text), None) => (text, Encoding::Angle, None),
                    (None, None, None, Some(text)) if steering_turns.is_some() => {
                        (text, Encoding::Number, steering_turns)
                    }
                    _ => {
                        let cause = format!(
                            "the input `{name}` needs `value` and `one_of`, or else `angle` alone, or with [steering] `around` alone"
                        );
                        return self.fail(line, cause);
                    }
                }
            }
        };
        let formula = self.formula(file, name, text, line)?;
        self.add_input(name.into(), formula, encoding, turns, text);
        Some(())
    }

    fn set(&mut self, file: &File, name: &str, members: &[Value], line: usize) -> Option<()> {
        let member = |value: &Value| match *value {
            Value::Symbol(member) => {
                match file.inputs.get(member.as_str()).map(|input| input.get_ref()) {
                    Some(Form::List(_)) => {
                        self.fail(line, format!("`{member}` is a set, and a set holds only inputs"))
                    }
                    _ => self.input_named(member.as_str(), line),
                }
            }
            _ => self.fail(line, format!("`{name}` is a list, which must name other inputs")),
        };
        let members = members.iter().map(member).collect::<Option<_>>()?;
        self.sets.push((name.into(), members));
        Some(())
    }

    pub(super) fn input_named(&mut self, name: &str, line: usize) -> Option<usize> {
        self.count_names(1, line)?;
        let names = || self.behavior.inputs.iter().map(|input| input.name.as_str());
        if let Some(index) = names().position(|known| known == name) {
            return Some(index);
        }
        let problem = self.problem(line, format!("there is no input named `{name}`"));
        let problem = match self.behavior.variable(name.into()) {
            Some(_) => {
                problem.hint(format!("declare it under [inputs], as in {name} = \"{name}\""))
            }
            None => {
                problem.suggest(name, names().chain(self.sets.iter().map(|(set, _)| set.as_str())))
            }
        };
        self.report(problem)
    }
}
