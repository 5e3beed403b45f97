//! Each `[[context]]`, with its rules and scripts.

use playalike_scene::{CompactSort, Symbol};
use playalike_tree::{Host, TREE_FILE, Tree};

use super::Compiler;
use super::file::{self, File, Form, Routine};
use super::reader::Spanned;
use crate::behavior::Rule;
use crate::{Context, ContextId, ScriptFile, ScriptRef};

const LONGEST_HOLD: f64 = 3600.0;

impl Compiler<'_> {
    pub(super) fn contexts(&mut self, file: &File) {
        let default_script = file.default_script.as_ref().and_then(|script| self.script(script));
        for (written, networks) in file.context.iter().zip(self.networks(file)) {
            let context = self.context(file, written, networks, default_script);
            self.behavior.contexts.push(context);
        }
    }

    fn context(
        &mut self,
        file: &File,
        written: &file::Context,
        networks: Vec<usize>,
        usual_default: Option<ScriptRef>,
    ) -> Context {
        let (name, line) = (written.name.get_ref(), self.line(&written.name));
        if let Some(first) = self.behavior.contexts.iter().find(|known| known.name.as_str() == name)
        {
            let cause = format!("a context on line {} is already named `{name}`", first.line);
            let problem = self.problem(line, cause);
            self.problems.push(problem.hint("one sub-context can be `within` several others"));
        }
        let is_decision = |&it: &usize| self.behavior.decides(&self.behavior.networks[it]);
        let decides = networks.iter().any(is_decision);
        // Its own script can do without a good decision, but not without good aim.
        let sets_controls = !networks.iter().all(is_decision);
        if name.trim().is_empty() {
            self.refuse(line, "a context needs a name");
        }
        let has_tree = self.behavior.steering.is_some();
        if written.gives_up && !has_tree {
            self.refuse(
                line,
                format!(
                    "`{name}` gives up, but without [steering] there is no tree to choose again"
                ),
            );
        }
        if written.script.is_none()
            && written.network.is_empty()
            && written.shares.is_empty()
            && !has_tree
        {
            self.refuse(line, format!("`{name}` has no `script` and no [[context.network]], so nothing would play in it"));
        } else if written.script.is_none() && decides {
            let cause = format!("`{name}` makes a decision, but has no `script` to carry it out");
            self.refuse(line, cause);
        }
        let transition = |rule: &file::Transition| {
            let to = self.context_named(file, rule.to.get_ref(), self.line(&rule.to));
            let (when, reason) = (rule.when.get_ref(), rule.reason.as_deref());
            let rule = self.rule(file, "when", when, reason, self.line(&rule.when));
            to.zip(rule)
        };
        let transitions = written.transitions.iter().filter_map(transition).collect();
        let [sentinel, until] = [("sentinel", &written.sentinel), ("until", &written.until)]
            .map(|(key, rule)| self.rule_in_form(file, key, rule.as_ref()?));
        let [hold, cooldown] =
            [("hold", &written.hold), ("cooldown", &written.cooldown)].map(|(key, seconds)| {
                let seconds = self.seconds(key, seconds.as_ref()?, 0.0..=LONGEST_HOLD)?;
                Some((seconds.0 / self.behavior.interval.0).round() as u32)
            });
        let [script, default_script] =
            [&written.script, &written.default_script].map(|script| self.script(script.as_ref()?));
        let exit_reason = match &written.hold {
            Some(seconds) => format!("“{name}” has held for {} s", seconds.get_ref()),
            None => format!("the sentinel of “{name}” no longer holds"),
        };
        let default_script = default_script.or(usual_default.filter(|_| sets_controls));
        Context {
            name: Symbol::new(name),
            line,
            within: self.parents(file, written),
            default_script: default_script.filter(|_| !networks.is_empty()),
            networks,
            script,
            gives_up: written.gives_up,
            children: Vec::new(),
            sentinel,
            until,
            transitions,
            hold,
            cooldown: cooldown.unwrap_or(0),
            exit_reason: Symbol::new(&exit_reason),
        }
    }

    fn parents(&mut self, file: &File, written: &file::Context) -> Vec<ContextId> {
        let Some(within) = &written.within else { return Vec::new() };

        let names = match within.get_ref() {
            Form::Text(name) => Some(vec![&**name]),
            Form::List(names) => names.iter().map(|name| Some(name.symbol()?.as_str())).collect(),
            Form::Table(_) => None,
        };
        let line = self.line(within);
        if names.is_none() {
            self.refuse(line, "`within` is the name of a context, or a list of names");
        }
        let names = names.into_iter().flatten();
        let mut parents: Vec<_> =
            names.filter_map(|name| self.context_named(file, name, line)).collect();
        parents.compact_sort();
        parents.dedup();
        parents
    }

    fn context_named(&mut self, file: &File, name: &str, line: usize) -> Option<ContextId> {
        self.count_names(1, line)?;
        let names = || file.context.iter().map(|context| context.name.get_ref().as_str());
        match names().position(|known| known == name) {
            Some(index) => Some(ContextId(index as u16)),
            None => self.report(
                self.problem(line, format!("there is no context named `{name}`"))
                    .suggest(name, names()),
            ),
        }
    }

    fn rule_in_form(
        &mut self,
        file: &File,
        key: &str,
        written: &Spanned<Form<file::Rule>>,
    ) -> Option<Rule> {
        let line = self.line(written);
        match written.get_ref() {
            Form::Text(when) => self.rule(file, key, when, None, line),
            Form::Table(rule) => self.rule(file, key, &rule.when, rule.reason.as_deref(), line),
            Form::List(_) => {
                self.fail(line, format!("`{key}` is one expression; join several with `||`"))
            }
        }
    }

    fn rule(
        &mut self,
        file: &File,
        key: &str,
        when: &str,
        reason: Option<&str>,
        line: usize,
    ) -> Option<Rule> {
        let words: Vec<&str> = reason.unwrap_or(when).split_whitespace().collect();
        let when = self.formula(file, key, when, line)?;
        Some(Rule { when, reason: Symbol::new(&words.join(" ")) })
    }

    fn script(&mut self, written: &Spanned<Form<Routine>>) -> Option<ScriptRef> {
        let line = self.line(written);
        let name = match written.get_ref() {
            Form::Table(Routine { routine }) => {
                return Some(ScriptRef::Routine(Symbol::new(routine)));
            }
            Form::Text(name) => {
                name.strip_prefix("./").or(name.strip_prefix(".\\")).unwrap_or(name)
            }
            Form::List(_) => "",
        };
        if !name.to_ascii_lowercase().ends_with(".xml") {
            let problem =
                self.problem(line, "a script is the name of a tree's file, which ends in .xml");
            return self.report(
                problem.hint("for a routine of the game's own, write { routine = \"NAME\" }"),
            );
        }
        if self.behavior.steering.is_some() && name.eq_ignore_ascii_case(TREE_FILE) {
            return self.fail(line, "the model's own tree has this name; it plays a context that has no script and no network");
        }
        if name.contains(['/', '\\', ':']) || !self.folder.has(name) {
            let problem = self.problem(line, format!("there is no file `{name}` beside this one"));
            return self.report(
                problem.hint("a script lies in the same folder, and is copied into the model"),
            );
        }
        if let Some(index) = self.behavior.scripts.iter().position(|known| known.name == name) {
            return Some(ScriptRef::Tree(index));
        }
        let beside = self.scripts_size.take()?;
        let host = Host { offered: &self.behavior.variables, beside, ..self.custom.into() };
        let tree = Tree::load(self.folder, name, host)
            .map_err(|problems| self.problems.extend(problems))
            .ok()?;
        self.scripts_size = Some(tree.size);
        let bind = |&its| Some((self.behavior.variable(tree.variable_name(its))?, its));
        let bindings = tree.given.iter().filter_map(bind).collect();
        self.behavior.scripts.push(ScriptFile { name: name.into(), tree, bindings });
        Some(ScriptRef::Tree(self.behavior.scripts.len() - 1))
    }
}
