//! Reads the `LearningSettings` tree.

use playalike_scene::{Seconds, Symbol};

use super::blackboards::{ScopeId, Usage};
use super::compiler::Compiler;
use super::ports::Ports;
use crate::choice::FeaturePattern;
use crate::{Settings, palette};

impl Compiler<'_> {
    pub(super) fn settings(&mut self) -> Settings {
        let mut settings = Settings {
            interval: None,
            grace: Seconds(1.0),
            sharpen_choices: 1.0,
            sharpen_steps: 1.0,
            ..Settings::default()
        };
        for element in self.tree_index.settings.iter().copied() {
            if self.admits(element, 0) {
                Ports::new(self, element, ScopeId::ROOT).setting(&mut settings);
                self.check_size(element, 0);
            }
        }
        settings
    }
}

impl Ports<'_, '_> {
    fn setting(&mut self, settings: &mut Settings) -> Option<()> {
        let tag = self.element.type_name();
        let Some(setting) = palette::SETTINGS.iter().find(|known| known.name == tag) else {
            let known = palette::SETTINGS.iter().map(|known| known.name);
            return self.report(
                self.fault(format!("`{tag}` is not a learning setting")).suggest(tag, known),
            );
        };
        self.declare(setting.ports)?;
        match tag {
            "DecisionInterval" => {
                settings.interval = Some(Seconds(self.number("seconds", 0.005..=60.0)?))
            }
            "Grace" => settings.grace = Seconds(self.number("seconds", 0.0..=60.0)?),
            "Sharpen" => {
                settings.sharpen_choices = self.number("choices", 0.1..=10.0)?;
                settings.sharpen_steps = self.number("steps", 0.1..=10.0)? as f32;
            }
            "Reconsider" => {
                let value = self.expression("value")?;
                if !self.reads.is_empty() || settings.reconsiders_on.replace(value).is_some() {
                    return self
                        .report(self.fault("a tree has one Reconsider, which reads no variable"));
                }
            }
            "Given" => {
                let Some(name) = self.given("name").map(|name| name.value.trim()) else {
                    return self.report(self.fault("a Given needs the `name` of a variable"));
                };
                let value = self.expression("value")?;
                let is_it = |usage: &Usage| usage.name == name && usage.as_list.is_none();
                let unset = self.compiler.blackboards.accept_unset(is_it);
                for (variable, ..) in unset {
                    // Each gets a copy of the expression.
                    self.compiler.admits(self.element, 0).then_some(())?;
                    settings.givens.push((variable, value.clone()));
                }
            }
            "Overlook" => {
                let text = self.text("cue")?;
                let Some(pattern) = FeaturePattern::parse(&text) else {
                    let family = text.split('.').next().unwrap_or_default();
                    let problem = self.fault(format!("`{family}` is not a family of features"));
                    return self.report(problem.suggest(family, FeaturePattern::family_names()));
                };
                settings.overlooked.push((pattern, self.element.line));
            }
            _ => {
                let name = self.given("name").map(|name| Symbol::new(name.value.trim()));
                let Some(name) =
                    name.filter(|&name| settings.notices.iter().all(|(known, _)| *known != name))
                else {
                    let problem = self.fault("a Notice needs a `name` of its own");
                    let hint = "reports put it after \"when\", as in name=\"a soup is ready\"";
                    return self.report(problem.hint(hint));
                };
                settings.notices.push((name, self.rule("value")?));
                settings.notices_read_variables |= !self.reads.is_empty();
            }
        }
        Some(())
    }
}
