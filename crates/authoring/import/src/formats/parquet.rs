//! The rows of a Parquet file, as objects.

use std::panic::{AssertUnwindSafe, catch_unwind};

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;
use playalike_scene::{Problem, text};
use playalike_sheet::Input;
use serde_json::{Value, json};

use super::nested::{Record, Records};

/// A record's line is its row's number.
pub fn open(input: &Input) -> Result<Records, Problem> {
    let file = input.bytes.is_none().then(|| text::open(&input.file)).transpose()?;
    let reader = guarded(input, || -> parquet::errors::Result<Box<dyn FileReader>> {
        Ok(match file {
            Some(file) => Box::new(SerializedFileReader::new(file)?),
            None => Box::new(SerializedFileReader::new(bytes::Bytes::from_owner(
                input.bytes.clone().unwrap_or_default(),
            ))?),
        })
    })?;
    let (mut rows, input) = (RowIter::from_file_into(reader), input.clone());
    let next = move |line| {
        let row = guarded(&input, || rows.next().transpose()).transpose()?;
        Some(row.map(|row| Record { line, value: Ok(value(Field::Group(row))) }))
    };
    Ok(Box::new((1..).map_while(next)))
}

/// The library panics on some damaged files and unusual types.
fn guarded<T>(
    input: &Input,
    read: impl FnOnce() -> parquet::errors::Result<T>,
) -> Result<T, Problem> {
    let result = catch_unwind(AssertUnwindSafe(read));
    let result = result
        .map_err(|_| input.unreadable("it is damaged, or has a column of an unusual type"))?;
    result.map_err(|error| input.unreadable(error))
}

fn value(field: Field) -> Value {
    // By its shortest text, so that 0.1 is not widened to 0.10000000149.
    let by_text = |text: String| {
        text.parse::<f64>().ok().filter(|it| it.is_finite()).map_or(json!("NaN"), Value::from)
    };
    match field {
        Field::Null | Field::Bytes(_) => Value::Null,
        Field::Bool(flag) => flag.into(),
        Field::Str(text) => text.into(),
        Field::Int(whole) => whole.into(),
        Field::Long(whole) | Field::TimestampMillis(whole) | Field::TimestampMicros(whole) => {
            whole.into()
        }
        Field::ULong(whole) => whole.into(),
        Field::Float(number) => by_text(number.to_string()),
        Field::Double(number) if number.is_finite() => number.into(),
        Field::Double(_) => json!("NaN"),
        Field::TimeMillis(millis) => (f64::from(millis) / 1e3).into(),
        Field::TimeMicros(micros) => (micros as f64 / 1e6).into(),
        Field::Group(row) => {
            row.into_columns().into_iter().map(|(name, field)| (name, value(field))).collect()
        }
        Field::ListInternal(list) => list.elements().iter().cloned().map(value).collect(),
        Field::MapInternal(map) => {
            let name = |key: &Field| {
                if let Field::Str(text) = key { text.clone() } else { key.to_string() }
            };
            map.entries().iter().map(|(key, field)| (name(key), value(field.clone()))).collect()
        }
        other => other.to_string().into(),
    }
}
