//! A file of objects as plain tables.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use playalike_scene::Problem;
use playalike_sheet::{Input, MAX_COLUMNS, Row, RowReader, RowSource, RowState, Sheet};
use rustc_hash::FxHashMap;

use super::flatten::{Cells, Flattener, Meaning};
use super::node::Node;
use crate::import::names::fit;
use crate::mapping::{Field, Role};

const MAX_TABLES: usize = 32;

pub struct Record {
    pub line: usize,
    pub value: Result<Node, RowState>,
}

pub type Records = Box<dyn Iterator<Item = Result<Record, Problem>> + Send>;
pub type Opener = Arc<dyn Fn(&Input) -> Result<Records, Problem> + Send + Sync>;

/// It goes through the whole file, since any object may bring a new field.
pub fn sheets(input: &Input, open: Opener) -> Result<Vec<Sheet>, Problem> {
    let (mut tables, mut flattener) =
        (BTreeMap::<String, FxHashMap<String, usize>>::new(), Flattener::default());
    for record in open(input)? {
        let Record { line, value: Ok(Node::Object(object)) } = record? else { continue };
        flattener.visit_rows(&object, &mut |table, cells| {
            let columns = tables.entry(table.into()).or_default();
            for (heading, _) in cells {
                let next = columns.len();
                columns.entry(heading).or_insert(next);
            }
        });
        if let Some([one, other, id]) = &flattener.clash {
            let problem = Problem::at(
                &input.file,
                line,
                format!("the lists `{one}` and `{other}` both have the id `{id}`"),
            );
            return Err(problem
                .hint("give each thing an id of its own, so that an action's target is clear"));
        }
        if tables.len() > MAX_TABLES || tables.values().any(|it| it.len() > MAX_COLUMNS) {
            let cause = format!(
                "with this, the file is over the limit of {MAX_TABLES} lists or {MAX_COLUMNS} fields"
            );
            return Err(Problem::at(&input.file, line, cause)
                .hint("put each entity's id in a field, and not in a field's name"));
        }
    }
    // What is left of an object around lists is a table only if it says more than which build made the file.
    let says_more = |columns: &FxHashMap<String, usize>| {
        let fields = [
            (Role::States, Field::X),
            (Role::States, Field::Position),
            (Role::Actions, Field::Actor),
        ];
        let has = |(role, field)| columns.keys().any(|it| fit(role, field, it).is_some());
        (has((Role::States, Field::Time)) || has((Role::States, Field::Tick)))
            && fields.into_iter().any(has)
    };
    let outer =
        Vec::from_iter(tables.get("").into_iter().flatten().map(|it| flattener.meaning(it.0)));
    let names_match = |columns: &FxHashMap<String, usize>| {
        columns.keys().any(|it| fit(Role::States, Field::Match, it).is_some())
    };
    let is_session = tables.len() > 1
        && !outer.contains(&Meaning::Time)
        && tables.get("").is_some_and(names_match);
    if tables.len() > 1 && !is_session && !tables.get("").is_some_and(says_more) {
        tables.remove("");
    }
    if tables.is_empty() {
        return Err(Problem::new(&input.file, "it holds no whole object"));
    }
    let sheet = |(index, (table, columns)): (usize, (String, FxHashMap<String, usize>))| {
        let mut headings = vec![""; columns.len()];
        columns.iter().for_each(|(heading, &place)| headings[place] = heading);
        let blanks = headings
            .iter()
            .map(|&it| if flattener.members.contains(it) { "false" } else { "" })
            .collect();
        let has_times = table.is_empty() && outer.contains(&Meaning::Time);
        let header = Row { line: 1, cells: headings.into(), ..Row::default() };
        let source = Nested {
            input: input.clone(),
            open: open.clone(),
            table: table.clone(),
            columns: columns.into(),
            blanks,
            has_times,
            has_flaws: index == 0,
        };
        let mut sheet = Sheet::new(input.clone(), header, Arc::new(source))?;
        sheet.part = if table.is_empty() && is_session { "sessions".into() } else { table };
        Ok(sheet)
    };
    tables.into_iter().enumerate().map(sheet).collect()
}

#[derive(Clone)]
struct Nested {
    input: Input,
    open: Opener,
    table: String,
    columns: Arc<FxHashMap<String, usize>>,
    /// What each column holds in a row that lacks it.
    blanks: Arc<[&'static str]>,
    /// Whether it is of the outermost objects, and those have times. One without then only begins a match.
    has_times: bool,
    /// One table of a file gets the objects that cannot be read, so that each counts once.
    has_flaws: bool,
}

struct Reader {
    source: Nested,
    records: Records,
    flattener: Flattener,
    waiting: VecDeque<Row>,
}

impl RowSource for Nested {
    fn open(&self) -> Result<Box<dyn RowReader>, Problem> {
        let (records, flattener, waiting) =
            ((self.open)(&self.input)?, Flattener::default(), VecDeque::new());
        Ok(Box::new(Reader { source: self.clone(), records, flattener, waiting }))
    }
}

impl RowReader for Reader {
    fn read(&mut self, row: &mut Row) -> Result<bool, Problem> {
        let Self {
            source: Nested { table, columns, blanks, has_times, has_flaws, .. },
            records,
            flattener,
            waiting,
        } = self;
        while waiting.is_empty() {
            let Some(Record { line, value }) = records.next().transpose()? else {
                return Ok(false);
            };
            let mut add = |of_table: &str, cells: Cells| {
                if of_table == table {
                    let mut ordered = Vec::<&str>::from(&**blanks);
                    let known = cells
                        .iter()
                        .filter_map(|(heading, cell)| Some((*columns.get(heading)?, cell)));
                    known.for_each(|(place, cell)| ordered[place] = cell);
                    waiting.push_back(Row { line, cells: ordered.into(), state: RowState::Whole });
                }
            };
            match value {
                Ok(Node::Object(object)) => {
                    let mut has =
                        |meaning| object.keys().any(|it| flattener.meaning(it) == meaning);
                    let is_flat = object.values().all(|it| matches!(it, Node::Cell(_)));
                    let only_begins = *has_times
                        && is_flat
                        && has(Meaning::Match)
                        && !has(Meaning::Time)
                        && !has(Meaning::Place);
                    flattener.visit_rows(&object, &mut |table, cells| {
                        if !only_begins {
                            add(table, cells)
                        }
                    })
                }
                other if *has_flaws => {
                    let state =
                        other.err().unwrap_or(RowState::Malformed("this is not an object".into()));
                    waiting.push_back(Row { line, state, ..Row::default() });
                }
                _ => {}
            }
        }
        *row = waiting.pop_front().unwrap_or_default();
        Ok(true)
    }
}
