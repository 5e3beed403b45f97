//! From the times of a table to seconds.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use playalike_scene::Problem;
use playalike_sheet::{Row, number};

use super::names::{letters, unit_in};
use super::table::Table;
use crate::mapping::{Field, Mapping, Role, TimeUnit};

/// Samples that are further apart, in whole numbers, are hardly in seconds.
const LONGEST_GAP_IN_SECONDS: f64 = 4.0;
const SHORTEST_GAP_IN_SECONDS: f64 = 2e-4;

pub struct Clock {
    /// The column that all tables keep time by.
    pub field: Field,
    /// Of its numbers, in a second.
    per_second: f64,
    /// Of the states' column, for which that has been settled.
    heading: String,
}

impl TimeUnit {
    fn per_second(self) -> Option<f64> {
        [
            (Self::Seconds, 1.0),
            (Self::Milliseconds, 1e3),
            (Self::Microseconds, 1e6),
            (Self::Nanoseconds, 1e9),
        ]
        .into_iter()
        .find_map(|(unit, count)| (unit == self).then_some(count))
    }
}

impl Clock {
    pub fn propose(
        tables: &[Table],
        mapping: &mut Mapping,
        warnings: &mut Vec<Problem>,
    ) -> Result<Self, Problem> {
        let timed =
            || tables.iter().filter(|table| table.has(Field::Time) || table.has(Field::Tick));
        let Some(states) = timed().find(|table| table.role == Role::States) else {
            return Err(Problem::new(
                &tables[0].sheet.file,
                "no table holds the entities' states over time",
            )
            .hint("that takes a time or a tick, an entity and its position in each row"));
        };
        let is_shared = |field| timed().all(|table| table.has(field));
        let wants_ticks = mapping.time_unit == Some(TimeUnit::Ticks) && is_shared(Field::Tick);
        if is_shared(Field::Time) && !wants_ticks {
            let unit = match mapping
                .time_unit
                .or(mapping.tick_rate.map(|_| TimeUnit::Ticks).filter(|_| !states.has(Field::Tick)))
            {
                Some(unit) => unit,
                None => guess_unit(states, warnings)?,
            };
            mapping.time_unit = Some(unit);
            let per_second =
                unit.per_second().map_or_else(|| tick_rate(states, Field::Time, mapping), Ok)?;
            return Ok(Self {
                field: Field::Time,
                per_second,
                heading: letters(states.heading(Field::Time)),
            });
        }
        if let Some(other) = timed().find(|table| !table.has(Field::Tick)) {
            return Err(Problem::new(
                &other.sheet.file,
                "this table has only times, and another only ticks",
            )
            .hint("give all tables the same one"));
        }
        if mapping.tick_rate.is_none() && states.has(Field::Time) {
            mapping.tick_rate = observed_rate(states, warnings)?;
        }
        mapping.time_unit = Some(TimeUnit::Ticks);
        Ok(Self {
            field: Field::Tick,
            per_second: tick_rate(states, Field::Tick, mapping)?,
            heading: String::new(),
        })
    }

    /// The row's time, if the table keeps any.
    pub fn time(&self, table: &Table, row: &Row) -> Result<Option<f64>, Problem> {
        if table.has(self.field) {
            table.required(row, self.field)?;
        }
        self.seconds(table, row, self.field)
    }

    /// A time or a duration. A unit in the column's own name comes first.
    pub fn seconds(&self, table: &Table, row: &Row, field: Field) -> Result<Option<f64>, Problem> {
        let Some(cell) = table.cell(row, field) else { return Ok(None) };
        let own_unit = table
            .units
            .get(&field)
            .filter(|(_, heading)| *heading != self.heading)
            .and_then(|(unit, _)| unit.per_second());
        let per_second = own_unit.unwrap_or(self.per_second);
        match if per_second > 1.0 {
            table.count_in(row, cell)?
        } else {
            table.number_in(row, cell)?
        } {
            // A spreadsheet shows a long timestamp as 1.79E+12, and saves what it shows.
            Some(number) if number >= 1e9 && cell.contains(['e', 'E']) && cell.len() < 14 => {
                Err(table
                    .wrong(row, field, "a whole timestamp")
                    .hint("a spreadsheet has rounded it; use the file as the game wrote it"))
            }
            Some(number) => Ok(Some(number / per_second)),
            None => on_the_clock(cell).map(Some).ok_or_else(|| {
                let problem = table.wrong(row, field, "a time");
                problem.hint(
                    "a time is a number, 01:02:03.5, or a date in the order 2026-03-04 01:02:03.5",
                )
            }),
        }
    }
}

fn tick_rate(states: &Table, field: Field, mapping: &Mapping) -> Result<f64, Problem> {
    mapping.tick_rate.filter(|rate| rate.is_finite() && *rate > 0.0).ok_or_else(|| {
        let cause = format!(
            "`{}` counts ticks, and nothing tells how many there are in a second",
            states.heading(field)
        );
        states
            .sheet
            .fault(&states.sheet.header, cause)
            .hint("pass the game's rate, as in --set tick_rate=60")
    })
}

/// A date and a time of day, or a time alone, in seconds.
fn on_the_clock(cell: &str) -> Option<f64> {
    let dated = cell.replacen('/', "-", 2).replace(" UTC", "Z");
    let moment = dated.parse().or_else(|_| TimeZone::UTC.to_timestamp(dated.parse::<DateTime>()?));
    moment.ok().map(|moment: jiff::Timestamp| moment.as_microsecond() as f64 / 1e6).or_else(|| {
        let mut parts = cell.split(':').map(number);
        parts
            .try_fold(0.0, |seconds, part| Some(60.0 * seconds + part?))
            .filter(|_| cell.contains(':'))
    })
}

/// The numbers in a column, with their rows' entities and matches.
fn column(table: &Table, field: Field) -> Result<Vec<(String, f64)>, Problem> {
    let mut numbers = Vec::new();
    for row in table.sheet.rows() {
        let owner = [Field::Match, Field::Entity]
            .map(|field| table.cell(&row, field).unwrap_or_default())
            .join("\n");
        let cell = table.cell(&row, field).unwrap_or_default();
        numbers.extend(
            table
                .number_in(&row, cell)?
                .or_else(|| on_the_clock(cell))
                .map(|number| (owner, number)),
        );
    }
    numbers.sort_by(|left, right| left.0.cmp(&right.0).then(left.1.total_cmp(&right.1)));
    Ok(numbers)
}

fn gaps(numbers: &[(String, f64)]) -> Vec<f64> {
    let pairs = numbers.windows(2).filter(|pair| pair[0].0 == pair[1].0 && pair[0].1 < pair[1].1);
    pairs.map(|pair| pair[1].1 - pair[0].1).collect()
}

fn guess_unit(states: &Table, warnings: &mut Vec<Problem>) -> Result<TimeUnit, Problem> {
    let heading = states.heading(Field::Time);
    if let Some(unit) = unit_in(heading) {
        return Ok(unit);
    }
    let times = column(states, Field::Time)?;
    let (first, gap) =
        (times.first().map_or(0.0, |time| time.1), super::median(gaps(&times)).unwrap_or(0.0));
    let are_whole = times.iter().all(|(_, time)| time.fract() == 0.0);
    let fault = |cause: String| states.sheet.fault(&states.sheet.header, cause);
    let hint = "pass --set time_unit=seconds or milliseconds, or for ticks their rate, as in --set tick_rate=60";
    // Times since 1970 tell their unit by their size.
    Ok(match first {
        1e18.. => TimeUnit::Nanoseconds,
        1e15..1e16 => TimeUnit::Microseconds,
        1e12..1e13 => TimeUnit::Milliseconds,
        1e9..1e10 => TimeUnit::Seconds,
        _ if gap > 0.0 && gap < SHORTEST_GAP_IN_SECONDS => {
            let problem = fault(format!("`{heading}` rises by only {gap:.1e} between samples"));
            return Err(problem
                .hint("a spreadsheet keeps dates as days; use the file as the game wrote it"));
        }
        _ if gap < 1.0 || !are_whole && gap <= LONGEST_GAP_IN_SECONDS => TimeUnit::Seconds,
        _ if (15.0..=2000.0).contains(&gap) => {
            warnings.push(
                fault(format!(
                    "`{heading}` rises by {gap} between samples, so it is taken for milliseconds"
                ))
                .hint(hint),
            );
            TimeUnit::Milliseconds
        }
        _ => {
            return Err(fault(format!(
                "`{heading}` rises by {gap} between samples, which does not tell its unit"
            ))
            .hint(hint));
        }
    })
}

/// From a table that has both ticks and times.
fn observed_rate(states: &Table, warnings: &mut Vec<Problem>) -> Result<Option<f64>, Problem> {
    let per_second = guess_unit(states, warnings)?.per_second().unwrap_or(1.0);
    let span = |field| Ok::<f64, Problem>(gaps(&column(states, field)?).iter().sum());
    Ok(Some((span(Field::Tick)? / span(Field::Time)? * per_second * 1000.0).round() / 1000.0))
}
