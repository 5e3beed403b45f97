//! One object of JSON or Parquet as rows of plain tables.
//!
//! A nested field becomes a column such as `pos.x`. A list of objects becomes a table of its own,
//! whose rows get the time and the match of the objects around them.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::node::{Node, Object};
use crate::import::names::{fit, names_people, role_of};
use crate::mapping::{Field, Role};

/// These only wrap the fields that matter.
const WRAPPERS: &str = "data payload properties props params args attributes attrs state transform meta metadata context header";
/// A list by one of these names does not tell what kind of thing it holds.
const UNTELLING_LISTS: &str = "objects objs actors units things frames samples ticks steps rows records data log logs track path points nodes";

/// Headings, each with its cell.
pub type Cells = Vec<(String, String)>;

/// What a heading tells of its row.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Time,
    /// Or the map.
    Match,
    Place,
    Kind,
    /// An id that is a player's, or something else about who plays.
    Person,
    Id,
    Other,
}

/// The objects of one file, in their order.
#[derive(Default)]
pub struct Flattener {
    /// Finding out is slow, and headings are few.
    meanings: FxHashMap<String, Meaning>,
    /// A log may name its match only where that begins.
    latest_match: Cells,
    /// The headings that stand for one word in a list of words, and are false where the list lacks it.
    pub members: FxHashSet<String>,
    /// Two lists of one object that give different things the same id, and that id.
    pub clash: Option<[String; 3]>,
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}

impl Flattener {
    pub fn meaning(&mut self, heading: &str) -> Meaning {
        if !self.meanings.contains_key(heading) {
            let is = |fields: &[Field]| {
                fields.iter().any(|&it| fit(Role::States, it, heading).is_some())
            };
            let meaning = match () {
                () if is(&[Field::Time, Field::Tick]) => Meaning::Time,
                () if is(&[Field::Match, Field::Round, Field::Map]) => Meaning::Match,
                () if is(&[Field::X, Field::Position]) => Meaning::Place,
                () if is(&[Field::Kind]) => Meaning::Kind,
                () if is(&[Field::Entity, Field::Name]) && names_people(heading)
                    || is(&[Field::Account, Field::Bot, Field::Human]) =>
                {
                    Meaning::Person
                }
                () if is(&[Field::Entity]) => Meaning::Id,
                () => Meaning::Other,
            };
            self.meanings.insert(heading.into(), meaning);
        }
        self.meanings[heading]
    }

    fn with_meaning(&mut self, cells: &Cells, wanted: &[Meaning]) -> Cells {
        cells.iter().filter(|it| wanted.contains(&self.meaning(&it.0))).cloned().collect()
    }

    fn has(&mut self, cells: &Cells, wanted: Meaning) -> bool {
        cells.iter().any(|it| self.meaning(&it.0) == wanted)
    }

    /// Calls `visit` with the name of each row's table. That of the object itself is empty.
    pub fn visit_rows(&mut self, object: &Object, visit: &mut dyn FnMut(&str, Cells)) {
        let around = self.latest_match.clone();
        self.visit(object, ("", &around), &mut Vec::new(), visit);
    }

    /// `ids` gathers those of the things in the lists beside this one, each with its list.
    fn visit<'a>(
        &mut self,
        object: &'a Object,
        (table, around): (&'a str, &Cells),
        ids: &mut Vec<(String, &'a str)>,
        visit: &mut dyn FnMut(&str, Cells),
    ) {
        let (mut cells, mut lists) = (Cells::new(), Vec::new());
        self.flatten(object, "", &mut cells, &mut lists);
        let (is_placed, own_id) = (
            self.has(&cells, Meaning::Place),
            self.with_meaning(&cells, &[Meaning::Id, Meaning::Person]).into_iter().next(),
        );
        let is_timed = self.has(&cells, Meaning::Time);
        for (heading, cell) in around {
            // Whoever a session is of is not each thing in its frames.
            let is_open = self.meaning(heading) != Meaning::Person || own_id.is_none();
            cells.extend(
                (is_open && cells.iter().all(|own| own.0 != *heading))
                    .then(|| (heading.clone(), cell.clone())),
            );
        }
        if table.is_empty() {
            self.latest_match = self.with_meaning(&cells, &[Meaning::Match]);
        } else if let Some((_, id)) =
            own_id.as_ref().filter(|_| is_placed && !is_timed && self.has(&cells, Meaning::Time))
        {
            ids.push((id.clone(), table));
            cells.extend(
                kind_in(table)
                    .filter(|_| !self.has(&cells, Meaning::Kind))
                    .map(|kind| ("kind".into(), kind)),
            );
        }
        // What a thing carries is no thing in the world, and is only counted.
        for (name, list) in
            lists.extract_if(.., |(name, list)| is_placed && !self.is_table(name, list))
        {
            cells.push((name.into(), list.len().to_string()));
        }
        let mut passed = self.with_meaning(&cells, &[Meaning::Time, Meaning::Match]);
        let is_wrapper = !lists.is_empty() && passed.len() == cells.len();
        passed.extend(
            self.with_meaning(&cells, &[Meaning::Person]).into_iter().filter(|_| !is_placed),
        );
        let mut inner_ids = Vec::new();
        for (name, list) in lists {
            let mut passed = passed.clone();
            let is_of_doings =
                matches!(role_of(name), Some(Role::Actions | Role::Controls | Role::Events));
            passed.extend(
                own_id
                    .clone()
                    .filter(|_| is_placed && is_of_doings)
                    .map(|(_, id)| ("actor".into(), id)),
            );
            list.iter()
                .filter_map(Node::as_object)
                .for_each(|it| self.visit(it, (name, &passed), &mut inner_ids, visit));
        }
        inner_ids.sort_unstable();
        let clash =
            inner_ids.array_windows().find(|[one, next]| one.0 == next.0 && one.1 != next.1);
        self.clash = self
            .clash
            .take()
            .or(clash.map(|[one, next]| [one.1.into(), next.1.into(), one.0.clone()]));
        if !is_wrapper {
            visit(table, cells);
        }
    }

    fn is_table(&mut self, name: &str, list: &[Node]) -> bool {
        let mut headings = list.iter().filter_map(Node::as_object).flat_map(|it| it.keys());
        let tells = |heading: &String| {
            matches!(self.meaning(heading), Meaning::Time | Meaning::Place)
                || is_among("transform victim target verb action", heading)
        };
        list.is_empty() || role_of(name).is_some() || headings.any(tells)
    }

    fn flatten<'a>(
        &mut self,
        object: &'a Object,
        prefix: &str,
        cells: &mut Cells,
        lists: &mut Vec<(&'a str, &'a [Node])>,
    ) {
        for (key, value) in object {
            let heading = || [prefix, key].concat();
            let is_word = |node: &Node| matches!(node, Node::Cell(text) if text.starts_with(char::is_alphabetic) && !is_among("null nan true false", text));
            match value {
                Node::Object(inner) => {
                    let is_wrapper =
                        is_among(WRAPPERS, key) && inner.keys().all(|it| !object.contains_key(it));
                    self.flatten(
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
                Node::List(list) if list.iter().all(is_word) => {
                    for member in list.iter().map(|word| format!("{}.{}", heading(), cell(word))) {
                        self.members.insert(member.clone());
                        cells.push((member, "true".into()));
                    }
                }
                _ => cells.push((heading(), cell(value))),
            }
        }
    }
}

/// `enemies` holds things of the kind `enemy`.
fn kind_in(list: &str) -> Option<String> {
    let list = Some(list.to_lowercase())
        .filter(|it| role_of(it).is_none() && !is_among(UNTELLING_LISTS, it))?;
    let endings = [
        ("ies", "y"),
        ("lves", "lf"),
        ("xes", "x"),
        ("sses", "ss"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("oes", "o"),
        ("s", ""),
    ];
    endings
        .iter()
        .find_map(|(plural, singular)| Some(format!("{}{singular}", list.strip_suffix(plural)?)))
        .or(Some(list))
}

fn is_outline(key: &str, list: &[Node]) -> bool {
    let is_point = |it: &Object| it.keys().all(|axis| is_among("x y z", axis));
    list.iter().filter_map(Node::as_object).all(is_point)
        && fit(Role::Terrain, Field::Corners, key).is_some()
}

/// A list is written as engines print a vector.
fn cell(value: &Node) -> String {
    let vector = |parts: Vec<&Node>| {
        let parts = parts
            .into_iter()
            .map(|it| if let Node::Absent = it { "null".into() } else { cell(it) });
        format!("({})", Vec::from_iter(parts).join(" "))
    };
    match value {
        Node::Absent => String::new(),
        Node::Cell(text) => text.clone(),
        Node::List(list) => vector(list.iter().collect()),
        Node::Object(point) => vector(BTreeMap::from_iter(point).into_values().collect()),
    }
}
