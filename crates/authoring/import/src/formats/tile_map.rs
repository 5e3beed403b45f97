//! A map that is drawn as rows of tiles, in numbers as editors export it or in characters.

use playalike_privacy::words;
use playalike_scene::grid::MAX_SIDE;
use playalike_scene::{Problem, text};
use playalike_sheet::{Input, Sheet};

const NAMES: [&str; 12] = [
    "terrain",
    "wall",
    "walls",
    "tile",
    "tiles",
    "tilemap",
    "map",
    "level",
    "grid",
    "maze",
    "collision",
    "obstacles",
];
/// What tells a drawn map from a table of tiles, which says where each lies.
pub const PART: &str = "drawn terrain";
const SEPARATORS: [char; 3] = [',', ';', '\t'];
const MAX_MEGABYTES: u64 = 32;

/// It is named like one, and no row names columns.
pub fn looks_like_one(input: &Input, head: &[u8]) -> bool {
    let name = input.file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let head = String::from_utf8_lossy(head);
    let has_heading = |line: &str| line.contains(SEPARATORS) && line.contains(char::is_alphabetic);
    let widths = Vec::from_iter(
        head.lines().take(3).map(|line| (!line.contains(' ')).then_some(line.len())),
    );
    let is_block = matches!(widths[..], [Some(a), Some(b), Some(c)] if a == b && b == c);
    let is_drawn = head.contains('#') || is_block || !head.contains(char::is_alphabetic);
    !head.trim().is_empty()
        && words(&name).any(|word| NAMES.contains(&word))
        && is_drawn
        && !head.lines().any(has_heading)
}

/// As a table with a row for each tile.
pub fn open(input: &Input) -> Result<Sheet, Problem> {
    let text = text::read_from(&input.file, input.open_text()?, MAX_MEGABYTES)?;
    let is_spaced = !text.contains('#') && text.trim().contains(' ');
    let mut table = csv::Writer::from_writer(b"x,y,tile\n".to_vec());
    for (y, line) in text.lines().filter(|line| !line.trim().is_empty()).enumerate() {
        let tiles = match line.contains(SEPARATORS) {
            true => Vec::from_iter(
                line.trim().trim_end_matches(SEPARATORS).split(SEPARATORS).take(MAX_SIDE + 1),
            ),
            false if is_spaced => line.split_whitespace().take(MAX_SIDE + 1).collect(),
            false => line.matches(|_| true).take(MAX_SIDE + 1).collect(),
        };
        if tiles.len() > MAX_SIDE || y >= MAX_SIDE {
            return Err(Problem::at(
                &input.file,
                y + 1,
                format!("the map is over the limit of {MAX_SIDE} rows or columns"),
            ));
        }
        for (x, tile) in tiles.into_iter().map(str::trim).enumerate() {
            // Writing to memory cannot fail.
            _ = table.write_record([
                x.to_string().as_str(),
                &y.to_string(),
                if tile.is_empty() { "." } else { tile },
            ]);
        }
    }
    let mut sheet =
        Sheet::open(Input::of_bytes(&input.file, &table.into_inner().unwrap_or_default()))?;
    sheet.part = PART.into();
    Ok(sheet)
}
