//! The table `[steering]`, and each `[[bias]]`.

use playalike_net::Shape;
use playalike_scene::recording::NameRole;
use playalike_scene::{Symbol, Value};
use playalike_tree::movement::Ground;

use super::Compiler;
use super::file::{self, File};
use crate::behavior::Bias;
use crate::steering::{ACT, STAY};
use crate::{Encoding, Key, Steering};

impl file::Steering {
    /// The names of the outputs that it adds to the controls.
    pub fn outputs(&self) -> &'static [&'static str] {
        if self.stick { &["move", "tilt"] } else { &["move"] }
    }
}

impl Compiler<'_> {
    /// `first_variable` is that of the names that steering adds to expressions.
    pub(super) fn steering(&mut self, file: &File, first_variable: usize) -> Option<()> {
        let (line, written) = file.steering.as_ref().map(|it| (self.line(it), it.get_ref()))?;
        let mut key = |pair: &Vec<Value>| {
            match pair[..] {
            [Value::Symbol(control), value @ (Value::Symbol(_) | Value::Number(_) | Value::Flag(_))]
                if value.is_true()
                    && value.number().is_none_or(f64::is_finite)
                    && !file.controls.contains_key(control.as_str()) =>
            {
                self.mention((NameRole::Control, control, line));
                Some(Key { control, value })
            }
            _ => self.fail(line, "a key is a control that is not under [controls], and its value while the key is down, as in [\"move_x\", -1]"),
        }
        };
        let keys = written.keys.iter().map(&mut key).collect::<Option<Vec<_>>>()?;
        let act_key = match &written.act_key {
            Some(pair) => Some(key(pair)?),
            None => None,
        };
        let may_be_diagonal = written.ground == Ground::Open;
        if !matches!((written.directions, may_be_diagonal), (Some(4), _) | (Some(8) | None, true)) {
            return self.fail(
                line,
                "`directions` is 4 on a grid; on open ground it is 4 or 8, or is left out for any",
            );
        }
        if keys.len() != 4 && (written.stick || !keys.is_empty()) {
            return self.fail(line, "`keys` must list four: toward +x, +y, -x and -y");
        }
        written.on_contact.iter().for_each(|&verb| self.mention((NameRole::Verb, verb, line)));
        let output = file.controls.len();
        self.behavior.steering = Some(Steering {
            ground: written.ground,
            directions: written.directions,
            keys: keys.try_into().ok(),
            act_key,
            on_contact: written.on_contact.clone(),
            output,
            tilt: written.stick.then_some(output + 1),
            first_variable: first_variable as u32,
        });
        Some(())
    }

    pub(super) fn steering_outputs(&mut self, file: &File) -> Option<()> {
        let (written, steering) = file.steering.as_ref().zip(self.behavior.steering.as_ref())?;
        let encodings = [Encoding::OneOf(steering.values()), Encoding::Number];
        for (name, encoding) in written.get_ref().outputs().iter().zip(encodings) {
            self.add_control(name, encoding, "", self.line(written));
        }
        Some(())
    }

    pub(super) fn bias(&mut self, written: &file::Bias) -> Option<()> {
        let line = self.line(&written.name);
        let input = self.input_named(written.input.get_ref(), self.line(&written.input))?;
        let (behavior, favors) = (&self.behavior, written.favors.get_ref().as_str());
        let is_named =
            |it: &crate::Output| it.name.as_str() == favors && it.shape() == Shape::Button;
        let favored = match (favors, &behavior.steering) {
            ("move", Some(steering)) => Some((steering.output, steering.first_turn())),
            ("act", Some(steering)) => Some((steering.output, ACT)),
            ("stay", Some(steering)) => Some((steering.output, STAY)),
            _ => behavior.controls().iter().position(is_named).map(|button| (button, 0)),
        };
        let (name, odds) = (Symbol::new(written.name.get_ref()), written.odds.unwrap_or(1.0));
        let amounts = &behavior.inputs[input];
        let Some((output, first_score)) = favored.filter(|_| {
            amounts.encoding == Encoding::Number && amounts.turns.is_some() == (favors == "move")
        }) else {
            return self.fail(line, "a bias `favors` \"move\" by an input `around`, or else \"act\", \"stay\" or a button by a number");
        };
        if !(1e-6..=1e6).contains(&odds) || behavior.biases.iter().any(|it| it.name == name) {
            return self
                .fail(line, "a bias needs a `name` of its own, and `odds` from 1e-6 to 1e6");
        }
        self.give_columns(input);
        self.behavior.biases.push(Bias {
            name,
            dial: written.dial.unwrap_or(name),
            input,
            output,
            first_score,
            odds,
        });
        Some(())
    }
}
