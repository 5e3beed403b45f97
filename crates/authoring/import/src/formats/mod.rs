//! From a file of any format to plain tables. Its first bytes tell the format, whatever its name ends in.

mod json;
mod nested;
mod node;
mod parquet;
mod tile_map;
pub mod wide;

use std::sync::Arc;

use playalike_scene::Problem;
use playalike_sheet::{Input, Sheet};

pub fn open(input: Input) -> Result<Vec<Sheet>, Problem> {
    let head = input.head(4096)?;
    let mut marks = head.iter().copied().filter(|byte| !byte.is_ascii_whitespace());
    match (marks.next(), marks.next()) {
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
