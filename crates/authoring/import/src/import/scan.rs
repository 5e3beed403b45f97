//! One pass over all the rows of some tables, on all threads, in little memory.

use playalike_output::Monitor;
use playalike_scene::Problem;
use playalike_sheet::{Row, RowReader};
use rayon::prelude::*;

use super::table::Table;

/// A step of the progress bar. Smaller files are read side by side, and a larger one by stretches.
const STEP_BYTES: u64 = 1 << 20;
const FILES_AT_A_TIME: usize = 64;
const ROWS_OF_A_STRETCH: usize = 2048;
const ROWS_OF_A_BATCH: usize = 16 * ROWS_OF_A_STRETCH;
const BYTES_OF_A_BATCH: usize = 4 << 20;

/// Rows whose buffers are used again.
#[derive(Default)]
struct Batch {
    rows: Vec<Row>,
    count: usize,
}

impl Batch {
    fn fill(&mut self, reader: &mut dyn RowReader) -> Result<(), Problem> {
        let mut bytes = 0;
        self.count = 0;
        while self.count < ROWS_OF_A_BATCH && bytes < BYTES_OF_A_BATCH {
            self.rows.resize_with(self.rows.len().max(self.count + 1), Row::default);
            let row = &mut self.rows[self.count];
            if !reader.read(row)? {
                break;
            }
            bytes += row.cells.as_slice().len() + size_of::<usize>() * row.cells.len();
            self.count += 1;
        }
        Ok(())
    }

    fn rows(&self) -> &[Row] {
        &self.rows[..self.count]
    }
}

/// `work` gets a table's index and a stretch of its rows, and `merge` the results in their order.
pub fn scan<T: Send>(
    tables: &[(usize, &Table)],
    (monitor, label): (&Monitor, &str),
    work: impl Fn(usize, &[Row]) -> Result<T, Problem> + Sync,
    mut merge: impl FnMut(usize, T) -> Result<(), Problem> + Send,
) -> Result<(), Problem> {
    let steps = |table: &Table| 1 + table.sheet.input.size / STEP_BYTES;
    let whole = |batch: &mut Batch, &(index, table): &(usize, &Table)| {
        let (mut reader, mut results) = (table.sheet.source.open()?, Vec::new());
        while batch.fill(&mut *reader).map(|()| batch.count > 0)? {
            results.push(work(index, batch.rows())?);
        }
        Ok((index, results))
    };
    monitor.progress(label, tables.iter().map(|it| steps(it.1) as usize).sum(), |progress| {
        let alike = tables.chunk_by(|one, next| steps(one.1) == 1 && steps(next.1) == 1);
        for some in alike.flat_map(|it| it.chunks(FILES_AT_A_TIME)) {
            if let &[(index, table)] = some {
                let mut done = 0;
                let mut merge = |result| {
                    let due = (table.sheet.input.position() / STEP_BYTES).max(done);
                    (std::mem::replace(&mut done, due)..due).for_each(|_| progress());
                    merge(index, result)
                };
                stream(&mut *table.sheet.source.open()?, &|rows| work(index, rows), &mut merge)?;
                (done..steps(table)).for_each(|_| progress());
                continue;
            }
            let results: Vec<Result<_, Problem>> =
                some.par_iter().map_init(Batch::default, whole).collect();
            for result in results {
                let (index, results) = result?;
                results.into_iter().try_for_each(|result| merge(index, result))?;
                progress();
            }
        }
        Ok(())
    })?
}

/// Reads one batch while it works on the one before, and merges the one before that.
fn stream<T: Send>(
    reader: &mut dyn RowReader,
    work: &(dyn Fn(&[Row]) -> Result<T, Problem> + Sync),
    merge: &mut (dyn FnMut(T) -> Result<(), Problem> + Send),
) -> Result<(), Problem> {
    let (mut batch, mut next, mut results) =
        (Batch::default(), Batch::default(), Vec::<Result<T, Problem>>::new());
    batch.fill(reader)?;
    while batch.count > 0 || !results.is_empty() {
        let (filled, (merged, worked)) = rayon::join(
            || next.fill(reader),
            || {
                rayon::join(
                    || results.drain(..).try_for_each(|it| merge(it?)),
                    || batch.rows().par_chunks(ROWS_OF_A_STRETCH).map(work).collect(),
                )
            },
        );
        results = merged.and(filled).map(|()| worked)?;
        std::mem::swap(&mut batch, &mut next);
    }
    Ok(())
}
