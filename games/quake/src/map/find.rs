//! Looks for a map by the name that a server or a demo gives. That name is only ever compared with
//! those of files that exist, and so cannot lead out of the folder.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use playalike_scene::{Problem, text};
use zip::ZipArchive;

use super::bsp::MAX_MEGABYTES;

const PAK_MAGIC: &[u8] = b"PACK";
/// An entry is a name padded with zeros, an offset and a length.
const NAME_BYTES: usize = 56;
const ENTRY_BYTES: usize = 64;
const MOST_ENTRIES: usize = 1 << 16;

/// The bytes of a map, and the file that they came from. If there is none, `looked_in` gains the
/// places that were tried.
///
/// `folder` may be the game's own, its `baseq2`, or a folder of maps. The folder of the mod `game` comes
/// first, and those of other mods last.
pub fn find(
    name: &str,
    game: &str,
    folder: &Path,
    looked_in: &mut Vec<PathBuf>,
) -> Result<Option<(PathBuf, Vec<u8>)>, Problem> {
    let wanted = format!("{name}.bsp").to_lowercase();
    let [own, stock] = [game, "baseq2"].map(|game| entries_named(folder, |entry| entry == game));
    let games = [own, vec![folder.into()], stock].concat();
    for game in &games {
        if let Some(found) = in_game(&wanted, game, looked_in)? {
            return Ok(Some(found));
        }
    }
    // These may be anything, so what cannot be read there is no fault.
    let mut others = entries_named(folder, |_| true).into_iter().filter(|it| !games.contains(it));
    Ok(others.find_map(|game| in_game(&wanted, &game, &mut Vec::new()).ok()?))
}

/// A loose file comes first, and then the archives from the last to the first, as later ones hold corrections.
fn in_game(
    wanted: &str,
    game: &Path,
    looked_in: &mut Vec<PathBuf>,
) -> Result<Option<(PathBuf, Vec<u8>)>, Problem> {
    let read = |file: &Path, source: &mut dyn Read| {
        Ok(Some((file.into(), text::bytes_from(file, source, MAX_MEGABYTES)?)))
    };
    for folder in entries_named(game, |entry| entry == "maps").into_iter().chain([game.into()]) {
        if let Some(file) = entries_named(&folder, |entry| entry == wanted).first() {
            return read(file, &mut text::open(file)?);
        }
        looked_in.push(folder);
    }
    let path = format!("maps/{wanted}");
    for file in entries_named(game, |entry| entry.ends_with(".pkz") || entry.ends_with(".pk3"))
        .into_iter()
        .rev()
    {
        let unreadable =
            |error| Problem::new(&file, format!("cannot be read as a zip file: {error}"));
        let mut archive =
            ZipArchive::new(BufReader::new(text::open(&file)?)).map_err(unreadable)?;
        let index = archive.file_names().position(|entry| entry.eq_ignore_ascii_case(&path));
        if let Some(index) = index {
            return read(&file, &mut archive.by_index(index).map_err(unreadable)?);
        }
        looked_in.push(file);
    }
    for file in entries_named(game, |entry| entry.ends_with(".pak")).into_iter().rev() {
        let unreadable =
            |error| Problem::new(&file, format!("cannot be read as a .pak file: {error}"));
        if let Some(mut source) = in_pak(text::open(&file)?, &path).map_err(unreadable)? {
            return read(&file, &mut source);
        }
        looked_in.push(file);
    }
    Ok(None)
}

/// In order of name. `is_wanted` sees each in lower case, as the game's discs mix cases.
fn entries_named(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut named: Vec<_> = entries
        .map(|entry| (entry.file_name().to_string_lossy().to_lowercase(), entry.path()))
        .collect();
    named.sort();
    named.into_iter().filter(|(name, _)| is_wanted(name)).map(|(_, path)| path).collect()
}

/// The offset and the length that end a header or an entry.
fn extent(record: &[u8]) -> [u64; 2] {
    let (numbers, _) = record[record.len() - 8..].as_chunks();
    [0, 1].map(|index| u32::from_le_bytes(numbers[index]).into())
}

fn in_pak(mut pak: File, path: &str) -> io::Result<Option<impl Read + use<>>> {
    let mut header = [0; 12];
    pak.read_exact(&mut header)?;
    let [offset, length] = extent(&header);
    if !header.starts_with(PAK_MAGIC) || length > (MOST_ENTRIES * ENTRY_BYTES) as u64 {
        return Err(io::Error::other("its header is not that of one"));
    }
    let mut table = vec![0; length as usize];
    pak.seek(SeekFrom::Start(offset))?;
    pak.read_exact(&mut table)?;
    let is_it = |entry: &&[u8]| {
        let name = entry[..NAME_BYTES].split(|&byte| byte == 0).next();
        name.is_some_and(|name| name.eq_ignore_ascii_case(path.as_bytes()))
    };
    let Some([offset, length]) = table.chunks_exact(ENTRY_BYTES).find(is_it).map(extent) else {
        return Ok(None);
    };
    pak.seek(SeekFrom::Start(offset))?;
    Ok(Some(pak.take(length)))
}
