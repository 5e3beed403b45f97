//! One table's headings and cells, as text.

use std::collections::BTreeSet;

use playalike_scene::{Attributes, Point, Symbol, Value};
use playalike_sheet::{guarded, same_name};
use rustc_hash::FxHashMap;

use crate::import::cells::{flag, is_null};
use crate::import::names::plain_name;
use crate::mapping::{Field, Mapping, Role, TableMapping, spelled};

pub fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub fn word(word: Symbol) -> String {
    text(word.as_str())
}

/// Text that neither a spreadsheet nor `import` takes for anything else.
pub fn text(text: &str) -> String {
    let looks_special = text.starts_with(|first: char| {
        first.is_ascii_digit() || "#(.,−".contains(first) || first.is_whitespace()
    });
    match looks_special || text.is_empty() || is_null(text) || flag(text).is_some() {
        true => format!("'{text}"),
        false => guarded(text).into(),
    }
}

fn cell(value: Value) -> String {
    match value {
        Value::Flag(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Symbol(symbol) => word(symbol),
        Value::Entity(id) => format!("#{id}"),
        Value::Point(Point { x, y, z }) => format!("({x} {y} {z})"),
        _ => "null".into(),
    }
}

/// Those in which any row has something.
#[derive(Default)]
pub struct Columns {
    fields: BTreeSet<Field>,
    /// In the order in which they first occur.
    names: Vec<Symbol>,
    places: FxHashMap<Symbol, usize>,
}

impl Columns {
    pub fn admit(&mut self, cells: &[(Field, String)], values: &Attributes) {
        self.fields
            .extend(cells.iter().filter(|(_, cell)| !cell.is_empty()).map(|(field, _)| field));
        for (name, _) in values.iter() {
            self.places.entry(name).or_insert_with(|| {
                self.names.push(name);
                self.names.len() - 1
            });
        }
    }
}

/// It is written to memory, which cannot fail.
pub struct Table {
    file: String,
    columns: Columns,
    writer: csv::Writer<Vec<u8>>,
}

impl Table {
    /// Enters it in the mapping too.
    pub fn new(role: Role, columns: Columns, mapping: &mut Mapping) -> Self {
        let heading = |&field: &Field| match (role, field) {
            (Role::Actions, Field::X | Field::Y | Field::Z) => format!("target_{}", spelled(field)),
            _ => spelled(field),
        };
        let mut headings: Vec<String> = columns.fields.iter().map(heading).collect();
        for name in columns.names.iter().map(|name| name.as_str()) {
            let plain = plain_name(name);
            let mut candidates =
                [plain.clone()].into_iter().chain((2..).map(|copy| format!("{plain}_{copy}")));
            let is_free = |candidate: &String| {
                !headings.iter().any(|taken| same_name(taken, candidate))
                    && mapping.names.get(candidate).is_none_or(|meant| meant == name)
            };
            let free = candidates.find(is_free).unwrap_or_default();
            mapping.names.insert(free.clone(), name.into());
            headings.push(free);
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        _ = writer.write_record(&headings);
        let (file, keep) =
            (format!("{}.csv", spelled(role)), headings.split_off(columns.fields.len()));
        mapping.tables.push(TableMapping {
            files: vec![file.clone()],
            holds: Some(role),
            columns: columns.fields.iter().copied().zip(headings).collect(),
            keep,
            ignore: Vec::new(),
        });
        Self { file, columns, writer }
    }

    pub fn add(&mut self, cells: &[(Field, String)], values: &Attributes) {
        let Columns { fields, names, places } = &self.columns;
        let fixed = fields
            .iter()
            .map(|field| cells.iter().find(|(own, _)| own == field).map_or("", |(_, cell)| cell));
        let mut kept = vec![String::new(); names.len()];
        values.iter().for_each(|(name, value)| kept[places[&name]] = cell(value));
        _ = self.writer.write_record(fixed.chain(kept.iter().map(String::as_str)));
    }

    pub fn bytes(&self) -> usize {
        self.writer.get_ref().len()
    }

    pub fn into_file(self) -> (String, Vec<u8>) {
        (self.file, self.writer.into_inner().unwrap_or_default())
    }
}
