//! One table, whose cells are read by what they mean.

use std::borrow::Cow;
use std::collections::BTreeMap;

use playalike_scene::expr::Field as BuiltIn;
use playalike_scene::{Point, Problem, Symbol, Value};
use playalike_sheet::{Ambiguous, Decimals, Row, RowState, Sheet, label, unguarded};

use super::cells::{Numbers, answer, flag, is_null, numbers};
use super::ids::Ids;
use super::names::{ROTATION, letters, plain_name, suggests_entity, unit_in};
use crate::angles::{Rotation, Up};
use crate::mapping::{Field, Mapping, Role, TableMapping, TimeUnit};

const AXES: [Field; 3] = [Field::X, Field::Y, Field::Z];
pub const DECIMAL_HINT: &str = "pass --set decimal=comma or --set decimal=point";
/// The id of the player in a table that has no column for ids.
pub const SOLE_PLAYER: &str = "player";

pub struct Table {
    pub sheet: Sheet,
    pub role: Role,
    /// By their fields.
    columns: [Option<u16>; Field::Reach as usize + 1],
    /// For each column whose heading names a unit of time: that, and the heading's letters.
    pub units: Vec<(Field, TimeUnit, String)>,
    pub kept: Vec<Kept>,
    /// Of all its rows, if it has no column for that.
    pub verb: Option<Symbol>,
    /// Whether no table of states has ids, so that any actor is the one player.
    is_of_one_player: bool,
    /// The match of all its rows, if it has no column for that.
    pub only_match: Option<String>,
    // A survey settles the rest.
    pub decimals: Decimals,
    /// For each column, what stands for no number there and how often. It is empty if none has any.
    pub placeholders: Vec<BTreeMap<String, usize>>,
    /// Whether all its values say that a key is down or up.
    pub has_key_states: bool,
    /// Its points come with x and y on the ground.
    pub up: Up,
}

/// A column that becomes an attribute, an argument, a control or an outcome.
pub struct Kept {
    pub column: usize,
    name: Symbol,
    pub suggests_entities: bool,
    pub holds_entities: bool,
    /// An empty cell among words means that there is none. Among numbers it means no news.
    pub holds_words: bool,
}

/// The cause, if a row has something beyond the last heading.
pub fn excess_of_cells(row: &Row, headings: usize) -> Option<String> {
    let cells = row.cells.len();
    (headings..cells)
        .any(|it| !row.cell(it).is_empty())
        .then(|| format!("the row has {cells} cells, and the header {headings}"))
}

impl Table {
    pub fn new(
        sheet: Sheet,
        table: &TableMapping,
        mapping: &Mapping,
        is_of_one_player: bool,
    ) -> Result<Self, Problem> {
        let (mut columns, mut units) = ([None; _], Vec::new());
        for (&field, heading) in &table.columns {
            let column = sheet.column(heading)?;
            let heading = sheet.header.cell(column);
            columns[field as usize] = Some(column as u16);
            let is_time = [Field::Time, Field::Tick, Field::End, Field::Duration].contains(&field);
            units.extend(
                is_time.then(|| Some((field, unit_in(heading)?, letters(heading)))).flatten(),
            );
        }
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
                kept.push(Kept {
                    column,
                    name,
                    suggests_entities: suggests_entity(heading),
                    holds_entities: false,
                    holds_words: false,
                });
            }
        }
        Ok(Self {
            role: table.holds.unwrap_or(Role::States),
            columns,
            units,
            kept,
            verb: table.verb.as_deref().map(Symbol::new),
            is_of_one_player,
            only_match: None,
            decimals: sheet.decimals(),
            placeholders: Vec::new(),
            has_key_states: false,
            up: Up::Z,
            sheet,
        })
    }

    #[inline]
    fn column(&self, field: Field) -> Option<usize> {
        self.columns[field as usize].map(usize::from)
    }

    /// The unit that a column's heading names, and the heading's letters.
    pub fn unit(&self, field: Field) -> Option<(TimeUnit, &str)> {
        self.units.iter().find(|it| it.0 == field).map(|it| (it.1, &*it.2))
    }

    /// Whether a column is of a pose or a length of time.
    pub fn is_measured(&self, column: usize) -> bool {
        let mut fields =
            AXES.iter().chain(&ROTATION).chain(&[Field::Facing, Field::End, Field::Duration]);
        fields.any(|&field| self.column(field) == Some(column))
    }

    /// Whether a row is whole, and has no more cells than the header.
    pub fn check_shape(&self, row: &Row) -> Result<(), Problem> {
        match (&row.state, excess_of_cells(row, self.sheet.header.cells.len())) {
            (RowState::CutOff, _) => Err(self.sheet.fault(row, "the file is cut off here")),
            (RowState::Malformed(cause), _) => Err(self.sheet.fault(row, cause)),
            (_, Some(cause)) => Err(self
                .sheet
                .fault(row, cause)
                .hint("a cell with a comma in it, such as a decimal one, needs quotes around it")),
            _ => Ok(()),
        }
    }

    #[inline]
    fn is_blank(&self, column: usize, cell: &str) -> bool {
        cell.is_empty()
            || is_null(cell)
            || self.placeholders.get(column).is_some_and(|it| it.contains_key(cell))
    }

    /// Whether it is of actions or controls, and does not say whose.
    pub fn lacks_actors(&self) -> bool {
        matches!(self.role, Role::Actions | Role::Controls) && !self.has(Field::Actor)
    }

    /// The cell that names an entity, or else the id of the only one that the row can be about.
    pub fn id<'r>(&self, row: &'r Row, field: Field) -> Option<&'r str> {
        let is_sole = match field {
            Field::Entity => !self.has(field) || self.is_of_one_player,
            Field::Actor => {
                self.lacks_actors() || self.is_of_one_player && self.cell(row, field).is_some()
            }
            _ => false,
        };
        if is_sole { Some(SOLE_PLAYER) } else { self.cell(row, field) }
    }

    /// A fault of the whole table.
    pub fn fault(&self, cause: impl ToString) -> Problem {
        self.sheet.fault(&self.sheet.header, cause)
    }

    pub fn is_timed(&self) -> bool {
        self.has(Field::Time) || self.has(Field::Tick)
    }

    pub fn has(&self, field: Field) -> bool {
        self.column(field).is_some()
    }

    pub fn heading(&self, field: Field) -> &str {
        self.column(field).map_or("", |column| self.sheet.header.cell(column))
    }

    /// None if the table has no such column, or the cell is empty.
    pub fn cell<'r>(&self, row: &'r Row, field: Field) -> Option<&'r str> {
        let column = self.column(field)?;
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
        self.sheet.fault(row, cause).hint(DECIMAL_HINT)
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
    pub fn coordinates(&self, row: &Row) -> Result<Numbers, Problem> {
        let Some(cell) = self.cell(row, Field::Position) else { return self.axes(row, AXES) };
        let found = numbers(cell).filter(|axes| (2..=3).contains(&axes.len()));
        found.ok_or_else(|| self.wrong(row, Field::Position, "two or three numbers"))
    }

    fn axes(&self, row: &Row, axes: [Field; 3]) -> Result<Numbers, Problem> {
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
        let is_given = |&field| self.column(field).is_some_and(|it| !row.cell(it).is_empty());
        AXES.iter().chain(&[Field::Position]).any(is_given) && matches!(self.point(row), Ok(None))
    }

    /// The points of a polygon in one cell, as in `((0 0) (4 0) (4 1))` or `POLYGON ((0 0, 4 0, 4 1))`.
    pub fn corners(&self, row: &Row) -> Result<Option<Vec<Point>>, Problem> {
        let Some(cell) = self.cell(row, Field::Corners) else { return Ok(None) };
        let pieces = cell
            .split(['(', ')', '[', ']'])
            .filter(|it| it.contains(|it: char| it.is_ascii_digit()));
        let points = pieces.flat_map(|piece| {
            piece.split(if numbers(piece).is_some_and(|it| it.len() <= 3) { '\n' } else { ',' })
        });
        let corners: Option<_> = points.map(|point| self.grounded(&numbers(point)?)).collect();
        corners.map(Some).ok_or_else(|| self.wrong(row, Field::Corners, "a list of points"))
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
        if let Ok(Some(angle)) =
            self.cell(row, Field::Facing).map_or(Ok(None), |cell| self.decimals.number(cell))
            && (angle as f32).is_finite()
        {
            return Ok(Some(Rotation { numbers: [angle as f32, 0.0, 0.0, 0.0], count: 1 }));
        }
        let parts = match self.cell(row, Field::Facing) {
            Some(cell) => {
                self.number_in(row, cell)?;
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
        values: &mut Vec<(Symbol, Value)>,
    ) -> Result<(), Problem> {
        values.clear();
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
        Ok(())
    }

    pub fn value(&self, row: &Row, cell: &str, ids: &Ids) -> Result<Value, Problem> {
        let point = || self.grounded(&numbers(Some(cell).filter(|it| it.starts_with('('))?)?);
        let plain =
            self.number_in(row, cell)?.map(Value::Number).or_else(|| flag(cell).map(Value::Flag));
        let entity = || ids.find(cell.strip_prefix('#')?);
        let special = || entity().map(Value::Entity).or(point().map(Value::Point));
        Ok(plain.or_else(special).unwrap_or_else(|| {
            if is_null(cell) { Value::Nothing } else { Value::Symbol(unguarded(cell).into()) }
        }))
    }
}
