//! From a file of any format to plain tables. Its first bytes tell the format, whatever its name ends in.

mod flatten;
mod json;
pub mod mesh_file;
mod nested;
mod node;
mod parquet;
pub mod tile_map;
pub mod wide;

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, set_hook, take_hook};
use std::sync::{Arc, Once};

use playalike_scene::Problem;
use playalike_sheet::{Input, Sheet};

pub fn open(input: Input) -> Result<Vec<Sheet>, Problem> {
    let head = input.head(4096)?;
    let mut marks = head.iter().copied().filter(|byte| !byte.is_ascii_whitespace());
    match (marks.next(), marks.next()) {
        _ if mesh_file::is_one(&input.file) => Ok(vec![mesh_file::open(&input)?]),
        _ if head.starts_with(b"PAR1") => nested::sheets(&input, Arc::new(parquet::open)),
        _ if head.starts_with(b"PK\x03\x04") => {
            Err(Problem::new(&input.file, "this is a zip archive or a workbook")
                .hint("unpack it, or save the sheet as CSV"))
        }
        (Some(b'{'), Some(b'"'))
            if head.windows(21).take(8).any(|it| it == b"\"playalike_recording\"") =>
        {
            Err(Problem::new(&input.file, "this is a recording already, and needs no import"))
        }
        (Some(b'{'), Some(b'"')) | (Some(b'['), Some(b'{' | b']')) => {
            nested::sheets(&input, Arc::new(json::open))
        }
        _ if tile_map::looks_like_one(&input, &head) => Ok(vec![tile_map::open(&input)?]),
        _ => Ok(vec![Sheet::open(input)?]),
    }
}

/// The libraries for Parquet and glTF panic on some damaged files and unusual types.
fn guarded<T>(input: &Input, read: impl FnOnce() -> T) -> Result<T, Problem> {
    thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| {
        let usual = take_hook();
        set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                usual(panic)
            }
        }));
    });
    IS_GUARDED.set(true);
    let result = catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(false);
    result.map_err(|_| input.unreadable("it is damaged, or has data of an unusual type"))
}
