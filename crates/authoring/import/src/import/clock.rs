//! From the times of a table to seconds.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use playalike_scene::Problem;
use playalike_sheet::{Row, number};

use super::columns::MANY_ROWS;
use super::findings::Findings;
use super::medians::median;
use super::names::{letters, unit_in};
use super::table::Table;
use crate::mapping::{Field, Mapping, Role, TimeUnit};

/// Samples that are further apart, in whole numbers, are hardly in seconds.
const LONGEST_GAP_IN_SECONDS: f64 = 4.0;
const SHORTEST_GAP_IN_SECONDS: f64 = 2e-3;
/// Samples that are always this far apart are as likely to count ticks as milliseconds.
const TICKS_BETWEEN_SAMPLES: [f64; 9] = [15.0, 16.0, 24.0, 30.0, 32.0, 60.0, 64.0, 120.0, 128.0];
const FEWEST_ROWS: usize = 20;
pub const UNIT_HINT: &str = "pass --set time_unit=seconds, milliseconds, microseconds or nanoseconds, or for ticks their rate, as in --set tick_rate=60";

pub struct Clock {
    /// The column that all tables keep time by.
    pub field: Field,
    /// Of its numbers, in a second.
    per_second: f64,
    /// Of the states' column, for which that has been settled.
    heading: String,
    /// Of a duration's numbers, if the user has said.
    duration_per_second: Option<f64>,
    counts_down: bool,
}

impl TimeUnit {
    fn per_second(self) -> Option<f64> {
        match self {
            Self::Seconds => Some(1.0),
            Self::Milliseconds => Some(1e3),
            Self::Microseconds => Some(1e6),
            Self::Nanoseconds => Some(1e9),
            Self::Ticks => None,
        }
    }
}

impl Clock {
    pub fn propose(
        tables: &[Table],
        mapping: &mut Mapping,
        findings: &mut Findings,
    ) -> Result<Self, Problem> {
        let timed = || tables.iter().filter(|table| table.is_timed());
        let states = timed().filter(|table| table.role == Role::States);
        // The first may be of a match that was given up at once.
        let long =
            states.clone().find(|table| table.sheet.sample(FEWEST_ROWS).count() == FEWEST_ROWS);
        let Some(states) = long
            .filter(|it| {
                states
                    .clone()
                    .next()
                    .is_some_and(|first| first.sheet.header.cells == it.sheet.header.cells)
            })
            .or(states.clone().next())
        else {
            let cause = "no table holds the entities' states over time";
            let hint = "that takes a time or a tick, an entity and its position in each row";
            return Err(Problem::new(&tables[0].sheet.file, cause).hint(hint));
        };
        let is_shared = |field| timed().all(|table| table.has(field));
        let wants_ticks = mapping.time_unit == Some(TimeUnit::Ticks) && is_shared(Field::Tick);
        let field = if is_shared(Field::Time) && !wants_ticks { Field::Time } else { Field::Tick };
        if let Some(other) = timed().find(|table| !table.has(field)) {
            let cause = "this table has only times, and another only ticks";
            return Err(Problem::new(&other.sheet.file, cause).hint("give all tables the same one"));
        }
        let counts_ticks =
            field == Field::Tick || mapping.tick_rate.is_some() && !states.has(Field::Tick);
        mapping.time_unit.take_if(|unit| field == Field::Tick && *unit != TimeUnit::Ticks);
        mapping.time_unit.take_if(|_| mapping.follows && states.unit(Field::Time).is_some());
        let unit = findings.settle("time_unit", &mut mapping.time_unit, || match counts_ticks {
            true => Ok((TimeUnit::Ticks, format!("`{}` counts them", states.heading(field)))),
            false => guess_unit(states),
        })?;
        if field == Field::Tick && states.has(Field::Time) {
            findings.settle("tick_rate", &mut mapping.tick_rate, || observed_rate(states))?;
        }
        let per_second = |unit: TimeUnit| {
            unit.per_second().map_or_else(|| tick_rate(states, field, mapping), Ok)
        };
        let is_in_ticks =
            |table: &Table| table.unit(Field::Duration).is_some_and(|it| it.0 == TimeUnit::Ticks);
        let of_durations = match tables.iter().find(|table| is_in_ticks(table)) {
            Some(table) => Some(tick_rate(table, Field::Duration, mapping)?),
            None => mapping.duration_unit.map(per_second).transpose()?,
        };
        let clock = Self {
            field,
            per_second: per_second(unit)?,
            heading: letters(states.heading(Field::Time)),
            duration_per_second: of_durations,
            counts_down: mapping.countdown == Some(true),
        };
        if clock.per_second > 1.0 && clock.first_fraction(states, field).is_none() {
            /// Of each role. The rest are most likely alike.
            const MOST_CHECKED: usize = 16;
            let by_role = tables.chunk_by(|one, next| one.role == next.role);
            let mut checked =
                by_role.flat_map(|all| all.iter().filter(|it| it.is_timed()).take(MOST_CHECKED));
            checked.try_for_each(|table| clock.check_whole(table))?;
        }
        Ok(clock)
    }

    fn first_fraction(&self, table: &Table, field: Field) -> Option<Row> {
        const SAMPLED_ROWS: usize = 2000;
        let has_fraction = |row: &Row| {
            let number = table.cell(row, field).and_then(|cell| table.count_in(row, cell).ok()?);
            number.is_some_and(|number| number.fract() != 0.0)
        };
        table.sheet.sample(SAMPLED_ROWS).find(has_fraction)
    }

    /// Beside a clock of whole milliseconds or ticks, a number with a fraction is most likely seconds.
    fn check_whole(&self, table: &Table) -> Result<(), Problem> {
        let is_open = |field: &Field| {
            table.unit(*field).is_none()
                && (*field != Field::Duration || self.duration_per_second.is_none())
        };
        for field in [self.field, Field::End, Field::Duration].into_iter().filter(is_open) {
            let Some(row) = self.first_fraction(table, field) else { continue };
            let expected = "a whole number as the states' times are, so its unit is in doubt";
            let problem = table.wrong(&row, field, expected);
            return Err(problem.hint(match field {
                Field::Duration => "pass --set duration_unit=seconds, or the unit that it has",
                _ => "put the unit in the column's name, as in time_s or time_ms",
            }));
        }
        Ok(())
    }

    /// The row's time, if the table keeps any.
    pub fn time(&self, table: &Table, row: &Row) -> Result<Option<f64>, Problem> {
        if table.has(self.field) {
            table.required(row, self.field)?;
        }
        self.moment(table, row, self.field)
    }

    pub fn moment(&self, table: &Table, row: &Row, field: Field) -> Result<Option<f64>, Problem> {
        let time = self.seconds(table, row, field, self.per_second)?;
        Ok(time.map(|time| if self.counts_down { -time } else { time }))
    }

    pub fn duration(&self, table: &Table, row: &Row) -> Result<Option<f64>, Problem> {
        let per_second = self.duration_per_second.unwrap_or(self.per_second);
        self.seconds(table, row, Field::Duration, per_second)
    }

    /// A unit in the column's own name comes first.
    fn seconds(
        &self,
        table: &Table,
        row: &Row,
        field: Field,
        per_second: f64,
    ) -> Result<Option<f64>, Problem> {
        let Some(cell) = table.cell(row, field) else { return Ok(None) };
        let named = table.unit(field).filter(|(_, heading)| *heading != self.heading);
        let own_unit = named.and_then(|(unit, _)| unit.per_second());
        let per_second = own_unit.unwrap_or(per_second);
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
        let heading = states.heading(field);
        let cause =
            format!("`{heading}` counts ticks, and nothing tells how many there are in a second");
        states.fault(cause).hint("pass the game's rate, as in --set tick_rate=60")
    })
}

/// A date and a time of day, or a time alone, in seconds.
fn on_the_clock(cell: &str) -> Option<f64> {
    let dated = match cell.as_bytes() {
        // Unreal's, as in 2026.03.04-10.00.00:000.
        [_, _, _, _, b'.', _, _, b'.', _, _, b'-', ..] => {
            cell.replace(':', ",").replacen('-', "T", 1).replacen('.', "-", 2).replacen('.', ":", 2)
        }
        _ => cell.replacen('/', "-", 2).replace(" UTC", "Z"),
    };
    let moment = dated.parse().or_else(|_| TimeZone::UTC.to_timestamp(dated.parse::<DateTime>()?));
    let seconds = |moment: jiff::Timestamp| moment.as_microsecond() as f64 / 1e6;
    moment.ok().map(seconds).or_else(|| time_of_day(cell))
}

/// `01:02:03.5`, `02:03.5`, or either with three digits of milliseconds after another colon.
fn time_of_day(cell: &str) -> Option<f64> {
    let (sign, digits) = cell.strip_prefix('-').map_or((1.0, cell), |digits| (-1.0, digits));
    let (whole, last) = digits.rsplit_once(':')?;
    let has_millis =
        whole.contains(':') && last.len() == 3 && last.bytes().all(|it| it.is_ascii_digit());
    let (digits, millis) = if has_millis { (whole, number(last)?) } else { (digits, 0.0) };
    let parts: Vec<f64> = digits.split(':').map(number).collect::<Option<_>>()?;
    let is_clock = parts.len() <= 3 && parts[1..].iter().all(|part| (0.0..=60.0).contains(part));
    is_clock.then(|| {
        sign * (parts.iter().fold(0.0, |seconds, part| 60.0 * seconds + part) + millis / 1e3)
    })
}

/// The numbers in a column, with their rows' entities and matches.
fn column(table: &Table, field: Field) -> Result<Vec<(String, f64)>, Problem> {
    let mut numbers = Vec::new();
    for row in table.sheet.sample(MANY_ROWS) {
        let owner = [Field::Match, Field::Entity]
            .map(|field| table.cell(&row, field).unwrap_or_default())
            .join("\n");
        let cell = table.cell(&row, field).unwrap_or_default();
        let number = table.number_in(&row, cell)?.or_else(|| on_the_clock(cell));
        numbers.extend(number.map(|number| (owner, number)));
    }
    numbers.sort_by(|left, right| left.0.cmp(&right.0).then(left.1.total_cmp(&right.1)));
    Ok(numbers)
}

fn gaps(numbers: &[(String, f64)]) -> Vec<f64> {
    let pairs = numbers.windows(2).filter(|pair| pair[0].0 == pair[1].0 && pair[0].1 < pair[1].1);
    pairs.map(|pair| pair[1].1 - pair[0].1).collect()
}

/// Whether they are a clock's digits run together, as 1259 and then 1300 are, or 12.59 and 13.00.
fn skips_from_sixty(times: &[(String, f64)]) -> bool {
    [0.01, 1.0, 1000.0].into_iter().any(|second| {
        let seconds = |time: &(String, f64)| (time.1 / second + 1e-6).rem_euclid(100.0);
        let turns_over = |pair: &[(String, f64)]| {
            seconds(&pair[0]) > 58.0
                && seconds(&pair[1]) < 1.1
                && (pair[1].1 - pair[0].1) / second < 43.0
        };
        // Real seconds may all be under 60 as well, but then they do not jump by 40.
        times.iter().all(|time| seconds(time) < 60.0)
            && times.windows(2).any(|pair| pair[0].0 == pair[1].0 && turns_over(pair))
    })
}

fn guess_unit(states: &Table) -> Result<(TimeUnit, String), Problem> {
    let heading = states.heading(Field::Time);
    if let Some(unit) = unit_in(heading) {
        return Ok((unit, format!("by the name `{heading}`")));
    }
    let times = column(states, Field::Time)?;
    let (first, gaps) = (times.first().map_or(0.0, |time| time.1), gaps(&times));
    let gap = median(gaps.clone()).unwrap_or(0.0);
    let are_whole = times.iter().all(|(_, time)| time.fract() == 0.0);
    let mut first_row = states.sheet.sample(1);
    let is_text = first_row.any(|row| {
        states
            .cell(&row, Field::Time)
            .is_some_and(|it| it.contains(':') || it.matches('.').count() > 3)
    });
    let rises = format!("`{heading}` rises by {} between samples", gap as f32);
    if !is_text && skips_from_sixty(&times) {
        let cause = format!(
            "`{heading}` seems to be minutes and seconds without a colon, since it skips from 59 to 00"
        );
        return Err(states.fault(cause).hint("write it as 12:59.5 or in seconds; if it is a plain count, pass --set time_unit=seconds"));
    }
    // Times since 1970 tell their unit by their size.
    let unit = match first {
        // A timecode's last part counts frames, and starts over before it reaches 60.
        _ if is_text
            && are_whole
            && gaps.iter().filter(|&&other| other > 4.0 * gap).count() * 70 > gaps.len() =>
        {
            None
        }
        _ if is_text => Some(TimeUnit::Seconds),
        1e18.. => Some(TimeUnit::Nanoseconds),
        1e15..1e16 => Some(TimeUnit::Microseconds),
        1e12..1e13 => Some(TimeUnit::Milliseconds),
        1e9..1e10 if gap <= LONGEST_GAP_IN_SECONDS => Some(TimeUnit::Seconds),
        _ if gap > 0.0 && gap < SHORTEST_GAP_IN_SECONDS => {
            return Err(states.fault(format!("`{heading}` rises by only {gap:.1e} between samples")).hint(
                "a spreadsheet keeps dates as days, so use the file as the game wrote it; if they are seconds, pass --set time_unit=seconds",
            ));
        }
        _ if gap < 1.0 || !are_whole && gap <= LONGEST_GAP_IN_SECONDS => Some(TimeUnit::Seconds),
        _ if TICKS_BETWEEN_SAMPLES.contains(&gap)
            && gaps.iter().all(|other| other % gap == 0.0) =>
        {
            None
        }
        _ => (15.0..=2000.0).contains(&gap).then_some(TimeUnit::Milliseconds),
    };
    let unit = unit.ok_or_else(|| {
        states.fault(format!("{rises}, which does not tell its unit")).hint(UNIT_HINT)
    })?;
    Ok((unit, rises))
}

/// From a table that has both ticks and times.
fn observed_rate(states: &Table) -> Result<(f64, String), Problem> {
    let per_second = guess_unit(states)?.0.per_second().unwrap_or(1.0);
    let span = |field| Ok::<f64, Problem>(gaps(&column(states, field)?).iter().sum());
    let rate = (span(Field::Tick)? / span(Field::Time)? * per_second * 1000.0).round() / 1000.0;
    Ok((rate, format!("from `{}` beside the ticks", states.heading(Field::Time))))
}
