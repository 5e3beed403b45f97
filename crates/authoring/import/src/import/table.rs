//! One table, whose cells are read by what they mean.

use std::borrow::Cow;
use std::collections::BTreeMap;

use playalike_scene::expr::Field as BuiltIn;
use playalike_scene::{Point, Problem, Symbol, Value};
use playalike_sheet::{Ambiguous, Decimals, Row, Sheet, label, unguarded};

use super::cells::{answer, flag, is_null, is_placeholder, key_state, numbers};
use super::ids::Ids;
use super::names::{ROTATION, letters, plain_name, suggests_entity, unit_in};
use crate::angles::{Rotation, Up};
use crate::mapping::{DecimalMark, Field, Mapping, Role, TableMapping, TimeUnit};

const AXES: [Field; 3] = [Field::X, Field::Y, Field::Z];
/// Of different placeholders in one column.
const MOST_PLACEHOLDERS: usize = 32;

pub struct Table {
    pub sheet: Sheet,
    pub role: Role,
    columns: BTreeMap<Field, usize>,
    /// For each column whose heading names a unit of time: that, and the heading's letters.
    pub units: BTreeMap<Field, (TimeUnit, String)>,
    kept: Vec<Kept>,
    decimals: Decimals,
    contents: Vec<Contents>,
    /// Its points come with x and y on the ground.
    pub up: Up,
    /// The match of all its rows, if it has no column for that.
    pub only_match: Option<String>,
}

/// A column that becomes an attribute, an argument, a control or an outcome.
struct Kept {
    column: usize,
    name: Symbol,
    holds_entities: bool,
    /// An empty cell among words means that there is none. Among numbers it means no news.
    holds_words: bool,
}

/// What one column's cells are.
#[derive(Clone, Default)]
struct Contents {
    has_numbers: bool,
    has_words: bool,
    /// What stands for no number, and how often.
    placeholders: BTreeMap<String, usize>,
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
        for (column, heading) in sheet.headings() {
            if let Some(twin) =
                sheet.column(heading).ok().filter(|&first| first != column && !heading.is_empty())
            {
                let cause =
                    format!("columns {} and {} are both named `{heading}`", twin + 1, column + 1);
                return Err(sheet.fault(&sheet.header, cause));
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
        let mut contents = vec![Contents::default(); sheet.header.cells.len()];
        let is_missing = |cell: &str| match &mapping.missing {
            Some(given) => given.iter().any(|known| known == cell),
            None => is_placeholder(cell),
        };
        for row in sheet.rows() {
            for (cell, seen) in row.cells.iter().zip(&mut contents).filter(|it| !it.0.is_empty()) {
                let digits = cell.trim_start_matches(['+', '-', '−', '.', ',']);
                if (is_null(cell) || is_missing(cell))
                    && seen.placeholders.len() < MOST_PLACEHOLDERS
                {
                    *seen.placeholders.entry(cell.into()).or_default() += 1;
                } else if digits.starts_with(|first: char| first.is_ascii_digit()) {
                    seen.has_numbers = true;
                } else {
                    seen.has_words = true;
                }
            }
            if row.cells.iter().skip(sheet.header.cells.len()).any(|cell| !cell.is_empty()) {
                let (cells, headings) = (row.cells.len(), sheet.header.cells.len());
                let problem = sheet
                    .fault(&row, format!("the row has {cells} cells, and the header {headings}"));
                return Err(problem.hint(
                    "a cell with a comma in it, such as a decimal one, needs quotes around it",
                ));
            }
            let marked = row.cells.iter().filter(|cell| cell.contains(['.', ',']));
            marked.for_each(|cell| decimals.see(cell));
        }
        let measured =
            AXES.iter().chain(&ROTATION).chain(&[Field::Facing, Field::End, Field::Duration]);
        let measured = Vec::from_iter(measured.filter_map(|field| columns.get(field)));
        for (column, seen) in contents.iter_mut().enumerate() {
            let is_numeric = to_keep.contains(&column) && seen.has_numbers && !seen.has_words;
            if !is_numeric && !measured.contains(&&column) {
                seen.placeholders.clear();
            }
        }
        let decimals = mapping.decimal.map_or(decimals, |mark| {
            Decimals::marked_by(if mark == DecimalMark::Comma { ',' } else { '.' })
        });
        let (role, up) = (table.holds.unwrap_or(Role::States), Up::Z);
        Ok(Self { sheet, role, columns, units, kept, decimals, contents, up, only_match: None })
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
                if self.is_blank(kept.column, cell) {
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

    /// What stands for no number in its columns of numbers, and how often.
    pub fn placeholders(&self) -> impl Iterator<Item = (&String, &usize)> {
        self.contents.iter().flat_map(|contents| &contents.placeholders)
    }

    fn is_blank(&self, column: usize, cell: &str) -> bool {
        cell.is_empty() || is_null(cell) || self.contents[column].placeholders.contains_key(cell)
    }

    /// A fault of the whole table.
    pub fn fault(&self, cause: impl ToString) -> Problem {
        self.sheet.fault(&self.sheet.header, cause)
    }

    /// Whether all its values say that a key is down or up.
    pub fn has_key_states(&self) -> bool {
        let mut cells = self.sheet.rows();
        cells.all(|row| self.cell(&row, Field::Value).is_none_or(|cell| key_state(cell).is_some()))
    }

    pub fn is_timed(&self) -> bool {
        self.has(Field::Time) || self.has(Field::Tick)
    }

    pub fn has(&self, field: Field) -> bool {
        self.columns.contains_key(&field)
    }

    pub fn heading(&self, field: Field) -> &str {
        self.columns.get(&field).map_or("", |&column| self.sheet.header.cell(column))
    }

    /// None if the table has no such column, or the cell is empty.
    pub fn cell<'r>(&self, row: &'r Row, field: Field) -> Option<&'r str> {
        let &column = self.columns.get(&field)?;
        Some(row.cell(column)).filter(|cell| !self.is_blank(column, cell))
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
        let number = self.number_in(row, cell)?.map(|it| it as f32).filter(|it| it.is_finite());
        number.map(Some).ok_or_else(|| self.wrong(row, field, "a number"))
    }

    pub fn flag(&self, row: &Row, field: Field) -> Result<Option<bool>, Problem> {
        let Some(cell) = self.cell(row, field) else { return Ok(None) };
        let found = answer(cell);
        found.map(Some).ok_or_else(|| self.wrong(row, field, "true or false"))
    }

    /// The two or three numbers of the row's own point, as they are written.
    pub fn coordinates(&self, row: &Row) -> Result<Vec<Option<f32>>, Problem> {
        let Some(cell) = self.cell(row, Field::Position) else { return self.axes(row, AXES) };
        let found = numbers(cell).filter(|axes| (2..=3).contains(&axes.len()));
        found.ok_or_else(|| self.wrong(row, Field::Position, "two or three numbers"))
    }

    fn axes(&self, row: &Row, axes: [Field; 3]) -> Result<Vec<Option<f32>>, Problem> {
        axes.into_iter().filter(|&axis| self.has(axis)).map(|axis| self.number(row, axis)).collect()
    }

    /// Two axes are those of the ground. None if one of those is missing; a missing height is zero.
    fn grounded(&self, axes: &[Option<f32>]) -> Option<Point> {
        match (axes, self.up) {
            (&[x, y], _) => Some(Point::new(x?, y?)),
            (&[x, y, z], Up::Z) | (&[x, z, y], Up::Y) => {
                Some(Point { x: x?, y: y?, z: z.unwrap_or(0.0) })
            }
            _ => None,
        }
    }

    pub fn point(&self, row: &Row) -> Result<Option<Point>, Problem> {
        Ok(self.grounded(&self.coordinates(row)?))
    }

    /// Whether the row gives some of a point, and too little.
    pub fn has_broken_point(&self, row: &Row) -> bool {
        let is_given = |field| self.columns.get(field).is_some_and(|&it| !row.cell(it).is_empty());
        AXES.iter().chain(&[Field::Position]).any(is_given) && matches!(self.point(row), Ok(None))
    }

    /// The second corner of a box, or the other end of a fence.
    pub fn far_point(&self, row: &Row) -> Result<Option<Point>, Problem> {
        Ok(self.grounded(&self.axes(row, [Field::ToX, Field::ToY, Field::ToZ])?))
    }

    pub fn rotation_heading(&self) -> &str {
        let mut fields =
            [Field::Facing, Field::FacingY, Field::FacingZ, Field::FacingX].into_iter();
        fields.find(|&field| self.has(field)).map_or("", |field| self.heading(field))
    }

    pub fn rotation(&self, row: &Row) -> Result<Option<Rotation>, Problem> {
        let parts = match self.cell(row, Field::Facing) {
            Some(cell) if self.number_in(row, cell)?.is_some() => {
                vec![self.number(row, Field::Facing)?]
            }
            Some(cell) => {
                numbers(cell).ok_or_else(|| self.wrong(row, Field::Facing, "a number"))?
            }
            None => {
                let given = ROTATION.iter().filter(|&&part| self.has(part)).count();
                // One column is the angle. Of several, one that the table lacks is zero.
                let count = if given > 1 { given.max(3) } else { ROTATION.len() };
                let wanted = ROTATION[..count].iter().filter(|&&part| given > 1 || self.has(part));
                let part =
                    |&part| if self.has(part) { self.number(row, part) } else { Ok(Some(0.0)) };
                wanted.map(part).collect::<Result<_, _>>()?
            }
        };
        let mut rotation = Rotation { numbers: [0.0; 4], count: parts.len() as u8 };
        let mut pairs = parts.iter().zip(&mut rotation.numbers);
        let is_whole = pairs.all(|(part, number)| part.map(|it| *number = it).is_some());
        Ok((is_whole && !parts.is_empty()).then_some(rotation))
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
                cell if self.is_blank(kept.column, cell) => Value::Nothing,
                cell if kept.holds_entities => ids.find(cell).map_or(Value::Nothing, Value::Entity),
                cell => self.value(row, cell, ids)?,
            };
            values.push((kept.name, value));
        }
        values.shrink_to_fit();
        Ok(values)
    }

    pub fn value(&self, row: &Row, cell: &str, ids: &Ids) -> Result<Value, Problem> {
        let point = || self.grounded(&numbers(Some(cell).filter(|it| it.starts_with('('))?)?);
        let plain = self.number_in(row, cell)?.map(Value::Number).or(flag(cell).map(Value::Flag));
        let entity = || ids.find(cell.strip_prefix('#')?);
        let special = || entity().map(Value::Entity).or(point().map(Value::Point));
        Ok(plain.or_else(special).unwrap_or_else(|| {
            if is_null(cell) { Value::Nothing } else { Value::Symbol(unguarded(cell).into()) }
        }))
    }
}
