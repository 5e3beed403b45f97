//! Named matrices in a safetensors file.

use std::collections::BTreeMap;
use std::fmt;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};

use crate::Matrix;

pub type Tensors = BTreeMap<String, Matrix>;

/// Sums of products of larger numbers could overflow.
const LARGEST: f32 = 1e15;
/// Of the list of tensors that a file starts with.
const MAX_HEADER_MEGABYTES: u64 = 1;
/// As they lie in memory, where a narrow matrix is mostly padding.
const MAX_NUMBERS: usize = 50_000_000;

#[derive(Debug)]
pub enum TensorError {
    Format(SafeTensorError),
    LongHeader,
    TooLarge,
    NotAMatrix(String),
    OutOfRange(String),
}

impl fmt::Display for TensorError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format(error) => {
                write!(formatter, "this is not a whole safetensors file: {error}")
            }
            Self::LongHeader => write!(
                formatter,
                "this is no safetensors file, or its header is over the limit of {MAX_HEADER_MEGABYTES} MB"
            ),
            Self::TooLarge => write!(
                formatter,
                "with their rows padded, its tensors are over the limit of {MAX_NUMBERS} numbers"
            ),
            Self::NotAMatrix(name) => write!(formatter, "`{name}` is not a matrix of F32"),
            Self::OutOfRange(name) => {
                write!(
                    formatter,
                    "`{name}` holds a number that is not finite, or is over {LARGEST:e}"
                )
            }
        }
    }
}

pub fn encode(tensors: &Tensors) -> Result<Vec<u8>, TensorError> {
    let bytes_of = |matrix: &Matrix| -> Vec<u8> {
        let cells = (0..matrix.rows()).flat_map(|row| matrix.row(row));
        cells.flat_map(|cell| cell.to_le_bytes()).collect()
    };
    let bytes: Vec<_> = tensors.values().map(bytes_of).collect();
    let views = tensors.iter().zip(&bytes).map(|((name, matrix), bytes)| {
        Ok((name, TensorView::new(Dtype::F32, vec![matrix.rows(), matrix.columns()], bytes)?))
    });
    let views: Result<Vec<_>, _> = views.collect();
    views.and_then(|views| safetensors::serialize(views, None)).map_err(TensorError::Format)
}

pub fn decode(bytes: &[u8]) -> Result<Tensors, TensorError> {
    let header_bytes = bytes.first_chunk().map_or(0, |&length| u64::from_le_bytes(length));
    if header_bytes > MAX_HEADER_MEGABYTES << 20 {
        return Err(TensorError::LongHeader);
    }
    let file = SafeTensors::deserialize(bytes).map_err(TensorError::Format)?;
    let (mut names, mut tensors, mut room) = (Vec::new(), Tensors::new(), MAX_NUMBERS);
    // In order, so that a file's fault is always the same one. A call of `sort` would add 6 KB to a game.
    for name in file.names() {
        names.insert(names.partition_point(|&known| known < name), name);
    }
    for name in names {
        let view = file.tensor(name).map_err(TensorError::Format)?;
        let (&[rows @ (1..), columns @ (1..)], Dtype::F32) = (view.shape(), view.dtype()) else {
            return Err(TensorError::NotAMatrix(name.into()));
        };
        room = room.checked_sub(rows * Matrix::room_for(columns)).ok_or(TensorError::TooLarge)?;
        let cells: Vec<f32> =
            view.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        if !cells.iter().all(|cell| cell.abs() <= LARGEST) {
            return Err(TensorError::OutOfRange(name.into()));
        }
        let matrix = Matrix::from_fn(rows, columns, |row, column| cells[row * columns + column]);
        tensors.insert(name.into(), matrix);
    }
    Ok(tensors)
}
