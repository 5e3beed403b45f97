//! `ratings.csv`: a row for each answer. It may have been through a spreadsheet since the last.

use std::collections::BTreeSet;
use std::sync::Mutex;

use playalike_scene::{Problem, text};
use playalike_sheet::{Row, Sheet, guarded, label, number, same_name};

use super::clips::{Clip, LENGTH};
use super::opinion::{Opinion, Rater, Side};
use crate::lock::lock;
use crate::project::Project;

pub const FILE: &str = "ratings.csv";
const MAX_MEGABYTES: u64 = 2;
/// The results have a part for each.
const MAX_CONTEXTS: usize = 1000;
const COLUMNS: [&str; 12] = [
    "rater",
    "skill",
    "context",
    "played_by",
    "guess",
    "humanness",
    "entertainment",
    "map",
    "recording",
    "player",
    "start",
    "seconds",
];

pub struct Rating {
    pub rater: String,
    pub skill: f64,
    pub context: String,
    pub played_by: Side,
    pub guess: Side,
    pub humanness: f64,
    pub entertainment: f64,
}

fn open(project: &Project) -> Result<(String, Sheet, [usize; COLUMNS.len()]), Problem> {
    let path = project.path(FILE)?;
    let text = if path.exists() { text::read(&path, MAX_MEGABYTES)? } else { String::new() };
    let text = if text.trim().is_empty() { COLUMNS.join(",") + "\n" } else { text };
    Sheet::with_columns(&path, &text, COLUMNS).map(|(sheet, columns)| (text, sheet, columns))
}

pub fn read(project: &Project) -> Result<Vec<Rating>, Problem> {
    let (_, sheet, columns) = open(project)?;
    let mut contexts = BTreeSet::new();
    let rating = |row: Row| {
        let cell = |index: usize| row.cell(columns[index]);
        if contexts.insert(cell(2).to_owned()) && contexts.len() > MAX_CONTEXTS {
            return Err(sheet
                .fault(&row, format!("the table is over the limit of {MAX_CONTEXTS} contexts")));
        }
        let fault = |index: usize, wanted: &str| {
            let cause = format!("`{}` is `{}`, and must be {wanted}", COLUMNS[index], cell(index));
            sheet.fault(&row, cause)
        };
        let mark = |index, least: f64| {
            let mark = number(cell(index)).filter(|mark| (least..=10.0).contains(mark));
            mark.ok_or_else(|| fault(index, &format!("from {least} to 10")))
        };
        let side = |index| {
            let side = Side::BOTH.into_iter().find(|side| same_name(side.name(), cell(index)));
            side.ok_or_else(|| fault(index, "`person` or `agent`"))
        };
        Ok(Rating {
            rater: label(cell(0)).into(),
            skill: mark(1, 0.0)?,
            context: label(cell(2)).into(),
            played_by: side(3)?,
            guess: side(4)?,
            humanness: mark(5, 1.0)?,
            entertainment: mark(6, 1.0)?,
        })
    };
    sheet.rows().map(rating).collect()
}

pub fn add(project: &Project, rater: &Rater, clip: &Clip, opinion: Opinion) -> Result<(), Problem> {
    // Raters in several browsers may answer at once.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = lock(&TURN);
    let (text, sheet, columns) = open(project)?;
    let cells: [&dyn ToString; COLUMNS.len()] = [
        &rater.name,
        &rater.skill,
        &clip.context,
        &clip.side.name(),
        &opinion.guess.name(),
        &opinion.humanness,
        &opinion.entertainment,
        &clip.map,
        &clip.file,
        &clip.player,
        &clip.start.0,
        &LENGTH.0,
    ];
    let cells = cells.map(|cell| guarded(&cell.to_string()).into_owned());
    let line = sheet.line_of(columns.into_iter().zip(cells.iter().map(String::as_str)));
    project.replace(FILE, &[text.as_bytes(), &line].concat())
}
