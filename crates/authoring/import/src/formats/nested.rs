//! Objects within objects as plain tables.
//!
//! A nested field becomes a column such as `pos.x`. A list of objects becomes a table of its own,
//! whose rows get the time and the match of the objects around them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use playalike_scene::Problem;
use playalike_sheet::{Input, MAX_COLUMNS, Row, RowReader, RowSource, RowState, Sheet};
use rustc_hash::FxHashMap;

use super::node::{Node, Object};
use crate::import::names::fit;
use crate::mapping::{Field, Role};

/// These only wrap the fields that matter.
const WRAPPERS: [&str; 14] = [
    "data",
    "payload",
    "properties",
    "props",
    "params",
    "args",
    "attributes",
    "attrs",
    "state",
    "transform",
    "meta",
    "metadata",
    "context",
    "header",
];
const MAX_TABLES: usize = 32;

pub struct Record {
    pub line: usize,
    pub value: Result<Node, RowState>,
}

pub type Records = Box<dyn Iterator<Item = Result<Record, Problem>> + Send>;
pub type Opener = Arc<dyn Fn(&Input) -> Result<Records, Problem> + Send + Sync>;

/// Headings, each with its cell.
type Cells = Vec<(String, String)>;

/// Whether a heading tells when, or in which match. Finding out is slow, and headings are few.
#[derive(Default)]
struct Keys(FxHashMap<String, bool>);

impl Keys {
    fn has(&mut self, heading: &str) -> bool {
        if !self.0.contains_key(heading) {
            let fields = [Field::Time, Field::Tick, Field::Match, Field::Round, Field::Map];
            self.0.insert(
                heading.into(),
                fields.iter().any(|&it| fit(Role::States, it, heading).is_some()),
            );
        }
        self.0[heading]
    }
}

/// Calls `visit` with the name of each row's table. That of the outermost objects is empty.
fn visit_rows(
    object: &Object,
    (table, around): (&str, &Cells),
    keys: &mut Keys,
    visit: &mut dyn FnMut(&str, Cells),
) {
    let (mut cells, mut lists) = (Cells::new(), Vec::new());
    flatten(object, "", &mut cells, &mut lists);
    let inherited = around.iter().filter(|(heading, _)| cells.iter().all(|own| own.0 != *heading));
    cells.extend(Vec::from_iter(inherited.cloned()));
    let is_wrapper = !lists.is_empty() && cells.iter().all(|(heading, _)| keys.has(heading));
    for (name, list) in lists {
        let passed = Vec::from_iter(cells.iter().filter(|(heading, _)| keys.has(heading)).cloned());
        list.iter()
            .filter_map(Node::as_object)
            .for_each(|it| visit_rows(it, (name, &passed), keys, visit));
    }
    if !is_wrapper {
        visit(table, cells);
    }
}

fn flatten<'a>(
    object: &'a Object,
    prefix: &str,
    cells: &mut Cells,
    lists: &mut Vec<(&'a str, &'a [Node])>,
) {
    for (key, value) in object {
        let heading = || [prefix, key].concat();
        match value {
            Node::Object(inner) => {
                let is_wrapper =
                    WRAPPERS.contains(&&**key) && inner.keys().all(|it| !object.contains_key(it));
                flatten(
                    inner,
                    &if is_wrapper { prefix.into() } else { heading() + "." },
                    cells,
                    lists,
                )
            }
            Node::List(list)
                if list.iter().all(|it| it.as_object().is_some()) && !is_outline(key, list) =>
            {
                lists.push((key, list))
            }
            _ => cells.push((heading(), cell(value))),
        }
    }
}

fn is_outline(key: &str, list: &[Node]) -> bool {
    let is_point =
        |it: &Object| it.keys().all(|axis| ["x", "y", "z"].contains(&&*axis.to_lowercase()));
    list.iter().filter_map(Node::as_object).all(is_point)
        && fit(Role::Terrain, Field::Corners, key).is_some()
}

/// A list is written as engines print a vector.
fn cell(value: &Node) -> String {
    let vector = |parts: Vec<&Node>| {
        let parts =
            parts.into_iter().map(|it| if let Node::Null = it { "null".into() } else { cell(it) });
        format!("({})", Vec::from_iter(parts).join(" "))
    };
    match value {
        Node::Null => String::new(),
        Node::Cell(text) => text.clone(),
        Node::List(list) => vector(list.iter().collect()),
        Node::Object(point) => vector(BTreeMap::from_iter(point).into_values().collect()),
    }
}

/// It goes through the whole file, since any object may bring a new field.
pub fn sheets(input: &Input, open: Opener) -> Result<Vec<Sheet>, Problem> {
    let (mut tables, mut keys) =
        (BTreeMap::<String, FxHashMap<String, usize>>::new(), Keys::default());
    for record in open(input)? {
        let Record { line, value: Ok(Node::Object(object)) } = record? else { continue };
        visit_rows(&object, ("", &Cells::new()), &mut keys, &mut |table, cells| {
            let columns = tables.entry(table.into()).or_default();
            for (heading, _) in cells {
                let next = columns.len();
                columns.entry(heading).or_insert(next);
            }
        });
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
    if tables.len() > 1 && !tables.get("").is_some_and(says_more) {
        tables.remove("");
    }
    if tables.is_empty() {
        return Err(Problem::new(&input.file, "it holds no whole object"));
    }
    let sheet = |(index, (table, columns)): (usize, (String, FxHashMap<String, usize>))| {
        let mut headings = vec![""; columns.len()];
        columns.iter().for_each(|(heading, &place)| headings[place] = heading);
        let header = Row { line: 1, cells: headings.into(), ..Row::default() };
        let source = Nested {
            input: input.clone(),
            open: open.clone(),
            table: table.clone(),
            columns: columns.into(),
            has_flaws: index == 0,
        };
        let mut sheet = Sheet::new(input.clone(), header, Arc::new(source))?;
        sheet.part = table;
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
    /// One table of a file gets the objects that cannot be read, so that each counts once.
    has_flaws: bool,
}

struct Reader {
    source: Nested,
    records: Records,
    keys: Keys,
    waiting: VecDeque<Row>,
}

impl RowSource for Nested {
    fn open(&self) -> Result<Box<dyn RowReader>, Problem> {
        let (records, keys, waiting) =
            ((self.open)(&self.input)?, Keys::default(), VecDeque::new());
        Ok(Box::new(Reader { source: self.clone(), records, keys, waiting }))
    }
}

impl RowReader for Reader {
    fn read(&mut self, row: &mut Row) -> Result<bool, Problem> {
        let Self { source: Nested { table, columns, has_flaws, .. }, records, keys, waiting } =
            self;
        while waiting.is_empty() {
            let Some(Record { line, value }) = records.next().transpose()? else {
                return Ok(false);
            };
            let mut add = |of_table: &str, cells: Cells| {
                if of_table == table {
                    let mut ordered = vec![""; columns.len()];
                    let known = cells
                        .iter()
                        .filter_map(|(heading, cell)| Some((*columns.get(heading)?, cell)));
                    known.for_each(|(place, cell)| ordered[place] = cell);
                    waiting.push_back(Row { line, cells: ordered.into(), state: RowState::Whole });
                }
            };
            match value {
                Ok(Node::Object(object)) => {
                    visit_rows(&object, ("", &Cells::new()), keys, &mut add)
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
