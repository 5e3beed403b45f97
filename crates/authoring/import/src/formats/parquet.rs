//! The rows of a Parquet file, as objects.

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;
use playalike_scene::{Problem, text};
use playalike_sheet::Input;
use serde_json::Value;

use super::nested::{Record, Records};
use super::node::Node;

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

fn guarded<T>(
    input: &Input,
    read: impl FnOnce() -> parquet::errors::Result<T>,
) -> Result<T, Problem> {
    super::guarded(input, read)?.map_err(|error| input.unreadable(error))
}

fn value(field: Field) -> Node {
    let number = |number: f64| {
        if number.is_finite() { Node::cell(Value::from(number)) } else { Node::cell("NaN") }
    };
    match field {
        Field::Null | Field::Bytes(_) => Node::Absent,
        Field::Str(text) => Node::cell(text.trim()),
        Field::TimestampMillis(whole) | Field::TimestampMicros(whole) => Node::cell(whole),
        // By its shortest text, so that 0.1 is not widened to 0.10000000149.
        Field::Float(short) => number(short.to_string().parse().unwrap_or(f64::NAN)),
        Field::Double(long) => number(long),
        Field::TimeMillis(millis) => number(f64::from(millis) / 1e3),
        Field::TimeMicros(micros) => number(micros as f64 / 1e6),
        Field::Group(row) => Node::Object(
            row.into_columns().into_iter().map(|(name, field)| (name, value(field))).collect(),
        ),
        Field::ListInternal(list) => {
            Node::List(list.elements().iter().cloned().map(value).collect())
        }
        Field::MapInternal(map) => {
            let name = |key: &Field| {
                if let Field::Str(text) = key { text.clone() } else { key.to_string() }
            };
            Node::Object(
                map.entries()
                    .iter()
                    .map(|(key, field)| (name(key), value(field.clone())))
                    .collect(),
            )
        }
        other => Node::cell(other),
    }
}
