//! One table, whose cells are read by what they mean.

use std::borrow::Cow;
use std::collections::BTreeMap;

use playalike_scene::expr::Field as BuiltIn;
use playalike_scene::{Point, Problem, Symbol, Value};
use playalike_sheet::{Ambiguous, Decimals, Row, Sheet, label, number, unguarded};

use super::ids::Ids;
use super::names::{letters, plain_name, suggests_entity, unit_in};
use crate::mapping::{DecimalMark, Field, Mapping, Role, TableMapping, TimeUnit};

pub struct Table {
    pub sheet: Sheet,
    pub role: Role,
    columns: BTreeMap<Field, usize>,
    /// For each column whose heading names a unit of time: that, and the heading's letters.
    pub units: BTreeMap<Field, (TimeUnit, String)>,
    kept: Vec<Kept>,
    decimals: Decimals,
    /// The match of all its rows, if it has no column for that.
    pub only_match: Option<String>,
}

/// A column that becomes an attribute, an argument or a control.
struct Kept {
    column: usize,
    name: Symbol,
    holds_entities: bool,
    /// An empty cell among words means that there is none. Among numbers it means no news.
    holds_words: bool,
}

/// Whether a cell says that there is nothing, as databases and data frames write that.
pub fn is_null(cell: &str) -> bool {
    ["null", "nan", "na", "n/a", "#n/a", "nil", "\\n", "inf", "-inf", "infinity", "-infinity"]
        .iter()
        .any(|null| null.eq_ignore_ascii_case(cell))
}

/// Spreadsheets write these in their own language.
pub fn flag(cell: &str) -> Option<bool> {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    let is_true =
        is_among(&["true", "yes", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro"]);
    (is_true || is_among(&["false", "no", "falsch", "faux", "falso", "onwaar"])).then_some(is_true)
}

/// `(1, 2, 3)`, as engines print a vector.
fn vector(cell: &str) -> Option<Point> {
    let inner = cell
        .strip_prefix(['(', '[', '<'])
        .and_then(|rest| rest.strip_suffix([')', ']', '>']))
        .unwrap_or(cell);
    let is_spaced = inner.contains([' ', ';']);
    let parts = inner.split(|letter| matches!(letter, ' ' | ';') || letter == ',' && !is_spaced);
    let parts = parts
        .map(|part| part.trim_end_matches(',').trim_start_matches(['X', 'Y', 'Z', '=']))
        .filter(|part| !part.is_empty());
    let axes: Vec<f32> = parts
        .map(|part| number(part).map(|axis| axis as f32).filter(|axis| axis.is_finite()))
        .collect::<Option<_>>()?;
    match axes[..] {
        [x, y] => Some(Point::new(x, y)),
        [x, y, z] => Some(Point { x, y, z }),
        _ => None,
    }
}

impl Table {
    pub fn new(sheet: Sheet, table: &TableMapping, mapping: &Mapping) -> Result<Self, Problem> {
        let index = |(&field, column): (&Field, &String)| Ok((field, sheet.column(column)?));
        let columns: BTreeMap<Field, usize> =
            table.columns.iter().map(index).collect::<Result<_, Problem>>()?;
        let unit = |(&field, &column): (&Field, &usize)| {
            let heading = sheet.header.cell(column);
            Some((field, (unit_in(heading)?, letters(heading))))
        };
        let units = columns.iter().filter_map(unit).collect();
        let to_keep: Vec<usize> =
            table.keep.iter().filter_map(|name| sheet.column(name).ok()).collect();
        let mut kept: Vec<Kept> = Vec::new();
        for (column, heading) in sheet.header.cells.iter().enumerate() {
            if let Some(twin) =
                sheet.column(heading).ok().filter(|&first| first != column && !heading.is_empty())
            {
                return Err(sheet.fault(
                    &sheet.header,
                    format!("columns {} and {} are both named `{heading}`", twin + 1, column + 1),
                ));
            }
            if to_keep.contains(&column) {
                let plain = plain_name(heading);
                let mut name = Symbol::new(mapping.names.get(&plain).unwrap_or(&plain));
                if table.holds == Some(Role::States)
                    && BuiltIn::built_in().any(|taken| taken == name)
                {
                    name = Symbol::new(&format!("logged_{name}"));
                }
                kept.push(Kept { column, name, holds_entities: false, holds_words: false });
            }
        }
        let mut decimals = sheet.decimals();
        for row in sheet.rows() {
            if row.cells.iter().skip(sheet.header.cells.len()).any(|cell| !cell.is_empty()) {
                let problem = sheet.fault(
                    &row,
                    format!(
                        "the row has {} cells, and the header {}",
                        row.cells.len(),
                        sheet.header.cells.len()
                    ),
                );
                return Err(problem.hint(
                    "a cell with a comma in it, such as a decimal one, needs quotes around it",
                ));
            }
            row.cells
                .iter()
                .filter(|cell| cell.contains(['.', ',']))
                .for_each(|cell| decimals.see(cell));
        }
        let decimals = mapping.decimal.map_or(decimals, |mark| {
            Decimals::marked_by(if mark == DecimalMark::Comma { ',' } else { '.' })
        });
        Ok(Self {
            sheet,
            role: table.holds.unwrap_or(Role::States),
            columns,
            units,
            kept,
            decimals,
            only_match: None,
        })
    }

    /// Finds the kept columns that name entities, once all ids are known.
    pub fn find_references(&mut self, ids: &Ids) {
        let mut tallies = vec![(true, false, false); self.kept.len()];
        let suggests = Vec::from_iter(
            self.kept.iter().map(|kept| suggests_entity(self.sheet.header.cell(kept.column))),
        );
        for row in self.sheet.rows().take_while(|_| !self.kept.is_empty()) {
            for ((kept, &is_suggested), (are_ids, has_id, has_words)) in
                self.kept.iter().zip(&suggests).zip(&mut tallies)
            {
                let cell = row.cell(kept.column);
                if cell.is_empty() || is_null(cell) {
                    continue;
                }
                let is_number = !matches!(self.decimals.number(cell), Ok(None));
                *has_words |= !is_number && flag(cell).is_none();
                if *are_ids {
                    let is_id = (!is_number || is_suggested) && ids.find(cell).is_some();
                    (*are_ids, *has_id) = (is_id || Ids::means_nobody(cell), *has_id || is_id);
                }
            }
        }
        for (kept, (are_ids, has_id, has_words)) in self.kept.iter_mut().zip(tallies) {
            kept.holds_entities = are_ids && has_id;
            kept.holds_words = has_words || kept.holds_entities;
        }
    }

    pub fn has(&self, field: Field) -> bool {
        self.columns.contains_key(&field)
    }

    pub fn heading(&self, field: Field) -> &str {
        self.columns.get(&field).map_or("", |&column| self.sheet.header.cell(column))
    }

    /// None if the table has no such column, or the cell is empty.
    pub fn cell<'r>(&self, row: &'r Row, field: Field) -> Option<&'r str> {
        Some(row.cell(*self.columns.get(&field)?)).filter(|cell| !cell.is_empty() && !is_null(cell))
    }

    pub fn label<'r>(&self, row: &'r Row, field: Field) -> Option<Cow<'r, str>> {
        self.cell(row, field).map(label)
    }

    pub fn required<'r>(&self, row: &'r Row, field: Field) -> Result<&'r str, Problem> {
        self.cell(row, field).ok_or_else(|| {
            self.sheet.fault(row, format!("`{}` holds nothing", self.heading(field)))
        })
    }

    pub fn wrong(&self, row: &Row, field: Field, expected: &str) -> Problem {
        let cell = self.cell(row, field).unwrap_or_default();
        self.sheet
            .fault(row, format!("`{}` is `{cell}`, which is not {expected}", self.heading(field)))
    }

    pub fn number_in(&self, row: &Row, cell: &str) -> Result<Option<f64>, Problem> {
        self.decimals.number(cell).map_err(|Ambiguous| self.ambiguous(row, cell))
    }

    pub fn count_in(&self, row: &Row, cell: &str) -> Result<Option<f64>, Problem> {
        self.decimals.count(cell).map_err(|Ambiguous| self.ambiguous(row, cell))
    }

    fn ambiguous(&self, row: &Row, cell: &str) -> Problem {
        let cause = format!(
            "the mark in `{cell}` may start its decimals or group its thousands, and the other numbers do not tell which"
        );
        self.sheet.fault(row, cause).hint("pass --set decimal=comma or --set decimal=point")
    }

    pub fn number(&self, row: &Row, field: Field) -> Result<Option<f32>, Problem> {
        let Some(cell) = self.cell(row, field) else { return Ok(None) };
        let number = self
            .number_in(row, cell)?
            .map(|number| number as f32)
            .filter(|number| number.is_finite());
        number.map(Some).ok_or_else(|| self.wrong(row, field, "a number"))
    }

    pub fn flag(&self, row: &Row, field: Field) -> Result<Option<bool>, Problem> {
        let Some(cell) = self.cell(row, field) else { return Ok(None) };
        let found = flag(cell).or(number(cell).map(|number| number != 0.0));
        found.map(Some).ok_or_else(|| self.wrong(row, field, "true or false"))
    }

    /// In the table's own axes. One that it lacks is zero.
    pub fn point(&self, row: &Row, [x, y, z]: [Field; 3]) -> Result<Option<Point>, Problem> {
        if let Some(cell) = self.cell(row, Field::Position) {
            return vector(cell)
                .map(Some)
                .ok_or_else(|| self.wrong(row, Field::Position, "two or three numbers"));
        }
        let axes = [self.number(row, x)?, self.number(row, y)?, self.number(row, z)?];
        if axes[0].is_none() {
            return Ok(None);
        }
        if axes[1..] == [None, None] {
            return Err(self
                .sheet
                .fault(row, format!("`{}` is given, and no other coordinate", self.heading(x))));
        }
        let [x, y, z] = axes.map(Option::unwrap_or_default);
        Ok(Some(Point { x, y, z }))
    }

    /// The kept cells. In a row that `is_whole`, an empty one among words unsets its attribute.
    pub fn values(
        &self,
        row: &Row,
        ids: &Ids,
        is_whole: bool,
    ) -> Result<Vec<(Symbol, Value)>, Problem> {
        let mut values = Vec::new();
        for kept in &self.kept {
            let value = match row.cell(kept.column) {
                "" if is_whole && kept.holds_words => Value::Nothing,
                "" => continue,
                cell if kept.holds_entities => ids.find(cell).map_or(Value::Nothing, Value::Entity),
                cell => self.value(row, cell, ids)?,
            };
            values.push((kept.name, value));
        }
        values.shrink_to_fit();
        Ok(values)
    }

    pub fn value(&self, row: &Row, cell: &str, ids: &Ids) -> Result<Value, Problem> {
        let point = || vector(cell).filter(|_| cell.starts_with('('));
        let plain = self.number_in(row, cell)?.map(Value::Number).or(flag(cell).map(Value::Flag));
        let special = || {
            cell.strip_prefix('#')
                .and_then(|id| ids.find(id))
                .map(Value::Entity)
                .or(point().map(Value::Point))
        };
        Ok(plain.or_else(special).unwrap_or_else(|| {
            if is_null(cell) { Value::Nothing } else { Value::Symbol(unguarded(cell).into()) }
        }))
    }
}
