//! From `contexts.toml` to a [`Behavior`], with every problem that the file has.

mod contexts;
mod file;
mod hierarchy;
mod networks;
mod reader;
mod signals;
mod steering;
mod trackers;
mod values;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use playalike_net::Shape;
use playalike_scene::recording::{Mention, NameRole};
use playalike_scene::{CompactSort, Folder, Problem, Seconds, Symbol, Value, text};
use playalike_tree::{LeafType, Size};

use crate::Behavior;
use crate::steering::MOVE_WORDS;
use file::File;
use reader::Spanned;

const MAX_FILE_MEGABYTES: u64 = 1;
/// Of contexts, of networks, and of the names in each table.
const MAX_COUNT: usize = 500;
const MAX_TRANSITIONS: usize = 2000;
/// Uses of names, with the values and the sets that hold others written out.
const MAX_NAMES: usize = 100_000;
/// Each may take a search for a hint.
const MOST_PROBLEMS: usize = 100;
const OUTER_KEYS: [&str; 10] = [
    "decision_interval",
    "default_script",
    "within",
    "sentinel",
    "until",
    "hold",
    "cooldown",
    "gives_up",
    "transitions",
    "script",
];
const INTERVALS: RangeInclusive<f64> = 0.005..=10.0;

impl Behavior {
    /// Opens a contexts file, and the scripts beside it.
    pub fn open(file: &Path, custom: &[LeafType]) -> Result<Self, Vec<Problem>> {
        let folder = Folder::Disk(file.parent().unwrap_or(file));
        Self::compile(file, text::read(file, MAX_FILE_MEGABYTES), folder, custom)
    }

    pub fn read(folder: Folder<'_>, name: &str, custom: &[LeafType]) -> Result<Self, Vec<Problem>> {
        let file = folder.path(name);
        let text =
            folder.open(name).and_then(|bytes| text::read_from(&file, bytes, MAX_FILE_MEGABYTES));
        Self::compile(&file, text, folder, custom)
    }

    fn compile(
        file: &Path,
        text: Result<String, Problem>,
        folder: Folder<'_>,
        custom: &[LeafType],
    ) -> Result<Self, Vec<Problem>> {
        let text = text.map_err(|problem| vec![problem])?;
        let mut compiler = Compiler {
            line_starts: text.match_indices('\n').map(|(offset, _)| offset + 1).collect(),
            behavior: Self { file: file.into(), text, interval: Seconds(1.0), ..Self::default() },
            folder,
            custom,
            sets: Vec::new(),
            weights: 0,
            names: 0,
            scripts_size: Some(Size::default()),
            mentions: BTreeMap::new(),
            problems: Vec::new(),
        };
        let written = compiler.parse().map_err(|problem| vec![problem])?;
        // Each stage builds on names that the one before found, and would only echo its faults.
        let stages: [fn(&mut Compiler<'_>, &File); 5] = [
            |compiler, file| compiler.settings(file),
            |compiler, file| compiler.values(file),
            |compiler, file| compiler.signals(file),
            |compiler, file| compiler.contexts(file),
            |compiler, _| compiler.check_hierarchy(),
        ];
        for stage in stages {
            stage(&mut compiler, &written);
            if !compiler.problems.is_empty() {
                compiler.problems.truncate(MOST_PROBLEMS);
                Problem::put_in_order(&mut compiler.problems);
                return Err(compiler.problems);
            }
        }
        compiler.behavior.mentions.compact_sort_by(|(.., one), (.., other)| one.cmp(other));
        compiler.behavior.remembered = compiler.behavior.columns_read_later();
        Ok(compiler.behavior)
    }
}

struct Compiler<'a> {
    behavior: Behavior,
    folder: Folder<'a>,
    custom: &'a [LeafType],
    /// Where each line but the first starts.
    line_starts: Vec<usize>,
    /// Each named set of inputs.
    sets: Vec<(Symbol, Vec<usize>)>,
    /// Of the networks so far.
    weights: usize,
    names: usize,
    /// Of the scripts so far, unless one was refused.
    scripts_size: Option<Size>,
    /// Where each is among the behavior's.
    mentions: BTreeMap<(NameRole, Symbol), usize>,
    problems: Vec<Problem>,
}

impl Compiler<'_> {
    fn parse(&self) -> Result<File, Problem> {
        let Behavior { file, text, .. } = &self.behavior;
        reader::read(text).map_err(|error| {
            let offset = error.offset.unwrap_or(0);
            let mut problem = Problem::in_toml(file, text, offset, &error.message);
            problem.cause = problem.cause.replace("[[name]]", "[[context]]");
            let written = text.lines().nth(self.line_at(offset) - 1).unwrap_or_default();
            let key = written.split('=').next().unwrap_or_default().trim();
            if OUTER_KEYS.contains(&key) && problem.cause == format!("unknown key `{key}`") {
                problem.hint("a key belongs to the last [header] above it, so move this one up")
            } else {
                problem
            }
        })
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.line_starts.partition_point(|&start| start <= offset)
    }

    fn line<T>(&self, item: &Spanned<T>) -> usize {
        self.line_at(item.0)
    }

    fn problem(&self, line: usize, cause: impl ToString) -> Problem {
        Problem::at(&self.behavior.file, line, cause)
    }

    /// Notes a problem, and gives nothing.
    fn report<T>(&mut self, problem: Problem) -> Option<T> {
        self.problems.push(problem);
        None
    }

    fn fail<T>(&mut self, line: usize, cause: impl ToString) -> Option<T> {
        self.report(self.problem(line, cause))
    }

    fn refuse(&mut self, line: usize, cause: impl ToString) {
        self.problems.push(self.problem(line, cause));
    }

    fn mention(&mut self, mention @ (role, name, line): Mention) {
        if role == NameRole::Word
            && self.behavior.steering.is_some()
            && MOVE_WORDS.contains(&name.as_str())
        {
            return;
        }
        let mentions = &mut self.behavior.mentions;
        let index = *self.mentions.entry((role, name)).or_insert(mentions.len());
        match mentions.get_mut(index) {
            Some(known) => known.2 = known.2.min(line),
            None => mentions.push(mention),
        }
    }

    /// Counts uses of names, and gives nothing once it is no use going on.
    fn count_names(&mut self, count: usize, line: usize) -> Option<()> {
        let was_within = self.names <= MAX_NAMES;
        self.names += count;
        if was_within && self.names > MAX_NAMES {
            self.refuse(line, format!("with its values and sets written out, the file is over the limit of {MAX_NAMES} uses of names"));
        }
        (self.names <= MAX_NAMES && self.problems.len() < MOST_PROBLEMS).then_some(())
    }

    fn seconds(
        &mut self,
        key: &str,
        item: &Spanned<f64>,
        range: RangeInclusive<f64>,
    ) -> Option<Seconds> {
        let seconds = *item.get_ref();
        if range.contains(&seconds) {
            return Some(Seconds(seconds));
        }
        let found =
            if seconds.is_finite() { seconds.to_string() } else { "not a finite number".into() };
        let (least, most) = (range.start(), range.end());
        let cause = format!("`{key}` is {found}, and must be from {least} to {most} seconds");
        self.fail(self.line(item), cause)
    }

    fn settings(&mut self, file: &File) {
        let whole_file = |cause: String| Problem::new(&self.behavior.file, cause);
        let networks = file.context.iter().map(|context| context.network.len()).sum();
        let transitions = file.context.iter().map(|context| context.transitions.len()).sum();
        for (count, what, limit) in [
            (file.context.len(), "contexts", MAX_COUNT),
            (networks, "networks", MAX_COUNT),
            (transitions, "transitions", MAX_TRANSITIONS),
            (file.controls.len() + file.decisions.len(), "controls and decisions", MAX_COUNT),
            (file.values.len(), "values", MAX_COUNT),
            (file.inputs.len(), "inputs", MAX_COUNT),
            (file.bias.len(), "biases", MAX_COUNT),
            (file.mirror.len(), "mirrors", MAX_COUNT),
        ] {
            if count > limit {
                self.problems
                    .push(whole_file(format!("it has {count} {what}, and the limit is {limit}")));
            }
        }
        if file.context.is_empty() {
            let hint = "docs/how-to/clone-with-contexts.md has an example";
            self.problems.push(whole_file("it declares no [[context]]".into()).hint(hint));
        }
        match &file.decision_interval {
            Some(given) => self.behavior.interval = self.seconds("decision_interval", given, INTERVALS).unwrap_or_default(),
            None => self.problems.push(
                whole_file("`decision_interval` is missing".into())
                    .hint("give the seconds between decisions above the first table, as in decision_interval = 0.1"),
            ),
        }
    }

    fn mirrors(&mut self, file: &File) {
        for mirror in &file.mirror {
            let mut names: Vec<Symbol> = mirror.get_ref().swap.iter().flatten().copied().collect();
            names.compact_sort();
            if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
                self.refuse(self.line(mirror), format!("this mirror swaps `{}` twice", pair[0]));
            }
            let buttons =
                || self.behavior.controls().iter().filter(|it| it.shape() == Shape::Button);
            let is_button = |name: &&Symbol| buttons().any(|control| control.name == **name);
            if let Some(button) = mirror.get_ref().negate.iter().find(is_button) {
                let cause = format!("`{button}` is a button, which has no sign to change");
                self.refuse(self.line(mirror), cause);
            }
            if self.behavior.mirrors.iter().any(|known| known.axis == mirror.get_ref().axis) {
                self.refuse(self.line(mirror), "another mirror already has this axis");
            }
            self.behavior
                .mirrors
                .push(crate::Mirror { line: self.line(mirror), ..mirror.get_ref().clone() });
        }
    }

    fn mention_words(&mut self, values: &[Value], line: usize) {
        for word in values.iter().filter_map(|value| value.symbol()) {
            self.mention((NameRole::Word, word, line));
        }
    }
}
