//! One table's headings and cells, as text.

use std::collections::BTreeSet;

use playalike_scene::{Attributes, Point, Problem, Symbol, Value};
use playalike_sheet::{guarded, same_name};
use rustc_hash::FxHashMap;

use super::parquet_file::{ColumnType, ParquetFile};
use super::{ExportFormat, Output};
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
    /// For each of the names.
    types: Vec<ColumnType>,
}

impl Columns {
    pub fn admit(&mut self, cells: &[(Field, String)], values: &Attributes) {
        self.fields
            .extend(cells.iter().filter(|(_, cell)| !cell.is_empty()).map(|(field, _)| field));
        for (name, value) in values.iter() {
            let own = ColumnType::of(value);
            let place = *self.places.entry(name).or_insert_with(|| {
                self.names.push(name);
                self.types.push(own);
                self.names.len() - 1
            });
            self.types[place] = if self.types[place] == own { own } else { ColumnType::Text };
        }
    }
}

enum Writer {
    Csv(Box<csv::Writer<Output>>),
    Parquet(Box<ParquetFile>),
}

pub struct Table {
    file: String,
    columns: Columns,
    writer: Writer,
    /// After the first, nothing more is written.
    fault: Option<String>,
}

impl Table {
    /// Enters it in the mapping too.
    pub fn new(
        role: Role,
        columns: Columns,
        format: ExportFormat,
        mapping: &mut Mapping,
        create: &mut dyn FnMut(&str) -> Result<Output, Problem>,
    ) -> Result<Self, Problem> {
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
        let file = format!(
            "{}.{}",
            spelled(role),
            if format == ExportFormat::Csv { "csv" } else { "parquet" }
        );
        let (output, cannot_write) = (create(&file)?, Problem::cannot_write(file.as_ref()));
        let writer = match format {
            ExportFormat::Csv => {
                let mut writer = csv::Writer::from_writer(output);
                writer.write_record(&headings).map_err(|error| cannot_write(error.into()))?;
                Writer::Csv(writer.into())
            }
            ExportFormat::Parquet => {
                let types = columns
                    .fields
                    .iter()
                    .map(|&it| ColumnType::of_field(it))
                    .chain(columns.types.iter().copied());
                Writer::Parquet(
                    ParquetFile::new(output, headings.iter().zip(types))
                        .map_err(|error| cannot_write(error.into()))?
                        .into(),
                )
            }
        };
        let keep = headings.split_off(columns.fields.len());
        mapping.tables.push(TableMapping {
            files: vec![file.clone()],
            holds: Some(role),
            verb: None,
            columns: columns.fields.iter().copied().zip(headings).collect(),
            keep,
            ignore: Vec::new(),
        });
        Ok(Self { file: file.clone(), columns, writer, fault: None })
    }

    pub fn add(&mut self, cells: &[(Field, String)], values: &Attributes) {
        let Columns { fields, names, places, .. } = &self.columns;
        let fixed = fields
            .iter()
            .map(|field| cells.iter().find(|(own, _)| own == field).map_or("", |(_, cell)| cell));
        let mut kept = vec![String::new(); names.len()];
        values
            .iter()
            .filter_map(|(name, value)| Some((*places.get(&name)?, value)))
            .for_each(|(place, value)| kept[place] = cell(value));
        let cells = fixed.chain(kept.iter().map(String::as_str));
        self.fault = self.fault.take().or_else(|| match &mut self.writer {
            Writer::Csv(writer) => writer.write_record(cells).err().map(|it| it.to_string()),
            Writer::Parquet(file) => file.add(cells).err().map(|it| it.to_string()),
        });
    }

    pub fn finish(self) -> Result<(), Problem> {
        let fault = self.fault.or_else(|| match self.writer {
            Writer::Csv(mut writer) => writer.flush().err().map(|it| it.to_string()),
            Writer::Parquet(file) => file.finish().err().map(|it| it.to_string()),
        });
        fault.map_or(Ok(()), |error| {
            Err(Problem::new(self.file.as_ref(), format!("cannot be written: {error}")))
        })
    }
}
