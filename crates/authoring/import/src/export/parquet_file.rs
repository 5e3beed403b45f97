//! A table as a Parquet file, from the same cells as its CSV. An empty cell is a null.

use std::sync::Arc;

use parquet::basic::{Compression, ConvertedType, Repetition, Type as Physical};
use parquet::data_type::{BoolType, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;
use playalike_scene::Value;

use super::Output;
use crate::mapping::Field;

const CELLS_OF_A_ROW_GROUP: usize = 1 << 21;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ColumnType {
    Whole,
    Number,
    Flag,
    Text,
}

impl ColumnType {
    /// A number that is unset is NaN.
    pub fn of(value: Value) -> Self {
        match value {
            Value::Number(_) | Value::Nothing => Self::Number,
            Value::Flag(_) => Self::Flag,
            _ => Self::Text,
        }
    }

    pub fn of_field(field: Field) -> Self {
        use Field::*;
        match field {
            Entity | Actor | Target => Self::Whole,
            Time | End | X | Y | Z | Facing | Speed | Reach => Self::Number,
            Removed | Solid => Self::Flag,
            _ => Self::Text,
        }
    }
}

pub struct ParquetFile {
    writer: SerializedFileWriter<Output>,
    /// Each with its cells of the row group in hand.
    columns: Vec<(ColumnType, csv::StringRecord)>,
}

impl ParquetFile {
    pub fn new<'a>(
        output: Output,
        columns: impl Iterator<Item = (&'a String, ColumnType)> + Clone,
    ) -> Result<Self> {
        let field = |(heading, column): (&String, ColumnType)| {
            let (physical, converted) = match column {
                ColumnType::Whole => (Physical::INT64, ConvertedType::NONE),
                ColumnType::Number => (Physical::DOUBLE, ConvertedType::NONE),
                ColumnType::Flag => (Physical::BOOLEAN, ConvertedType::NONE),
                ColumnType::Text => (Physical::BYTE_ARRAY, ConvertedType::UTF8),
            };
            let builder =
                Type::primitive_type_builder(heading, physical).with_converted_type(converted);
            builder.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
        };
        let schema = Type::group_type_builder("table")
            .with_fields(columns.clone().map(field).collect::<Result<_>>()?)
            .build()?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let writer = SerializedFileWriter::new(output, schema.into(), properties.into())?;
        Ok(Self { writer, columns: columns.map(|it| (it.1, Default::default())).collect() })
    }

    pub fn add<'a>(&mut self, cells: impl Iterator<Item = &'a str>) -> Result<()> {
        self.columns.iter_mut().zip(cells).for_each(|(column, cell)| column.1.push_field(cell));
        if self.rows() * self.columns.len() >= CELLS_OF_A_ROW_GROUP {
            self.write_row_group()
        } else {
            Ok(())
        }
    }

    fn rows(&self) -> usize {
        self.columns.first().map_or(0, |it| it.1.len())
    }

    fn write_row_group(&mut self) -> Result<()> {
        let mut group = self.writer.next_row_group()?;
        for (column, cells) in &mut self.columns {
            let Some(writer) = group.next_column()? else { break };
            match column {
                ColumnType::Whole => {
                    write::<Int64Type>(writer, cells, |cell| cell.parse().unwrap_or_default())
                }
                ColumnType::Number => {
                    write::<DoubleType>(writer, cells, |cell| cell.parse().unwrap_or(f64::NAN))
                }
                ColumnType::Flag => write::<BoolType>(writer, cells, |cell| cell == "true"),
                ColumnType::Text => write::<ByteArrayType>(writer, cells, |cell| cell.into()),
            }?;
            cells.clear();
        }
        group.close().map(drop)
    }

    pub fn finish(mut self) -> Result<()> {
        if self.rows() > 0 {
            self.write_row_group()?;
        }
        self.writer.close().map(drop)
    }
}

fn write<T: DataType>(
    mut writer: SerializedColumnWriter<'_>,
    cells: &csv::StringRecord,
    value: fn(&str) -> T::T,
) -> Result<()> {
    let values = Vec::from_iter(cells.iter().filter(|cell| !cell.is_empty()).map(value));
    let are_given = Vec::from_iter(cells.iter().map(|cell| i16::from(!cell.is_empty())));
    writer.typed::<T>().write_batch(&values, Some(&are_given), None)?;
    writer.close()
}
