//! The paper's questionnaire. Only what real players have written into it is ever tabulated.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use playalike_output::files;
use playalike_output::listing::{files_among, files_in};
use playalike_scene::{Problem, text};
use serde::Serialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use playalike_output::Monitor;
use playalike_output::table::Table;

const FORM: &str = include_str!("../templates/questionnaire.toml");
const FILE: &str = "questionnaire.toml";
const IN_WORDS: [&str; 3] = ["name", "meant", "learned"];

#[derive(Default, Serialize)]
pub struct Answers {
    #[serde(flatten)]
    words: BTreeMap<String, String>,
    ratings: BTreeMap<String, f64>,
}

/// The form's own keys, in its order.
fn questions() -> impl Iterator<Item = &'static str> {
    FORM.lines().filter_map(|line| Some(line.strip_prefix("# ")?.split_once(" =")?.0))
}

/// Writes a blank form, unless one is there, and says so.
pub fn offer(folder: &Path) -> Result<String, Problem> {
    let file = folder.join(FILE);
    if !file.exists() {
        files::replace(&file, FORM.as_bytes())?;
    }
    Ok(format!("How human is it? Fill in {}, and pass it with --answers\n", file.display()))
}

pub fn read_all(files: &[PathBuf], monitor: &Monitor) -> Result<Vec<Answers>, Problem> {
    let mut all = Vec::new();
    for file in files_among(files, |folder| {
        files_in(folder, |file| file.extension().is_some_and(|ending| ending == "toml"))
    })? {
        let mut answers = read(&file)?;
        if answers.ratings.is_empty() && answers.words.is_empty() {
            monitor.warn([Problem::new(&file, "it has no answers, and is left out")
                .hint("remove the # before each line that you answer")]);
            continue;
        }
        answers.words.entry("name".into()).or_insert_with(|| format!("player {}", all.len() + 1));
        all.push(answers);
    }
    Ok(all)
}

/// Each value with its dotted key.
fn flattened<'a>(prefix: &str, table: &'a DeTable<'a>) -> Vec<(String, &'a Spanned<DeValue<'a>>)> {
    let entry =
        |(key, value): (&Spanned<std::borrow::Cow<'_, str>>, &'a Spanned<DeValue<'a>>)| match value
            .get_ref()
        {
            DeValue::Table(inner) => flattened(&format!("{prefix}{}.", key.get_ref()), inner),
            _ => vec![(format!("{prefix}{}", key.get_ref()), value)],
        };
    table.iter().flat_map(entry).collect()
}

fn read(file: &Path) -> Result<Answers, Problem> {
    let text = text::read(file, 1)?;
    let at = |offset: usize, cause: String| {
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Problem::at(file, line, cause)
    };
    let table = DeTable::parse(&text).map_err(|error| {
        let hint = "write a rating as 7 or 6.5, and words between straight quotes; put the # back before a line that you do not answer";
        at(error.span().map_or(0, |span| span.start), error.message().into()).hint(hint)
    })?;
    let mut answers = Answers::default();
    for (key, value) in flattened("", table.get_ref()) {
        let fault = |cause: String| at(value.span().start, cause);
        if questions().all(|question| question != key) {
            return Err(fault(format!("there is no question `{key}`")).suggest(&key, questions()));
        }
        if IN_WORDS.contains(&&*key) {
            let words = value.get_ref().as_str();
            let words =
                words.ok_or_else(|| fault(format!("`{key}` must be words between quotes")))?;
            answers
                .words
                .extend(Some((key, words.trim().into())).filter(|_| !words.trim().is_empty()));
        } else {
            let range = f64::from(key != "skill")..=10.0;
            let written = value.get_ref().as_str().unwrap_or(&text[value.span()]);
            let rating = written.trim().parse().ok().filter(|rating| range.contains(rating));
            let rating = rating.ok_or_else(|| {
                fault(format!("`{key}` must be a number from {} to 10", range.start()))
            })?;
            answers.ratings.insert(key, rating);
        }
    }
    Ok(answers)
}

/// The paper's Table 1, and what each player meant to teach.
pub fn tables(all: &[Answers]) -> Vec<Table> {
    if all.is_empty() {
        return Vec::new();
    }
    let said =
        |answers: &Answers, key: &str| answers.words.get(key).map_or("-".into(), String::clone);
    let names = all.iter().map(|answers| said(answers, "name"));
    let mut ratings = Table::new("What real players answered", names.chain(["mean".into()]));
    for question in questions().filter(|question| !IN_WORDS.contains(question)) {
        let given: Vec<Option<f64>> =
            all.iter().map(|answers| answers.ratings.get(question).copied()).collect();
        let count = given.iter().flatten().count();
        let mean = (count > 0).then(|| given.iter().flatten().sum::<f64>() / count as f64);
        let all = given.into_iter().chain([mean]);
        let cells = all.map(|rating| rating.map_or("-".into(), |rating| format!("{rating:.1}")));
        ratings.row(question.replace('.', ", ").replace('_', " "), cells);
    }
    let mut behaviors = Table::new("The behaviors that they taught", ["meant", "learned"]);
    all.iter().for_each(|answers| {
        behaviors.row(said(answers, "name"), ["meant", "learned"].map(|key| said(answers, key)))
    });
    vec![ratings, behaviors]
}
