//! Demos: one client's packets (`.dm2`), or a whole server's (`.mvd2`), gzipped or not.

mod multi_view;
mod summary;
mod writer;

use std::io::{ErrorKind, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use playalike_scene::Problem;

use crate::Frame;
use crate::protocol::{ClientView, Fault, Wire};
use crate::world::Traffic;
use multi_view::MultiView;
pub use summary::DemoSummary;
pub use writer::DemoWriter;

const ENDINGS: [&str; 4] = [".dm2", ".dm2.gz", ".mvd2", ".mvd2.gz"];
const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
const MULTI_VIEW_MAGIC: &[u8] = b"MVD2";
const WELCOME: u8 = 12;
/// Unzipped. An hour of a duel is about 4 MB.
const MAX_MEGABYTES: u64 = 32;
/// Servers write a few kilobytes at most.
const MAX_BLOCK_KILOBYTES: usize = 64;
const MAX_MAPS: usize = 100;
/// Over eight hours.
const MAX_FRAMES: usize = 300_000;
const MAX_VIEWS: usize = 2_000_000;
const MAX_OBITUARIES: usize = 30_000;

/// Whether a file is a demo, by its name.
pub fn is_demo(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Shows each frame to `watch`. A demo that is cut off or damaged gives its whole frames, and a warning.
pub fn play(
    file: &Path,
    source: impl Read,
    mut watch: impl FnMut(Frame<'_>),
) -> Result<Option<Problem>, Problem> {
    play_bytes(file, &unzipped(file, source)?, |frame| {
        watch(frame);
        Ok(())
    })
}

/// `watch` may refuse the demo, with a cause.
pub(crate) fn play_bytes(
    file: &Path,
    bytes: &[u8],
    mut watch: impl FnMut(Frame<'_>) -> Result<(), String>,
) -> Result<Option<Problem>, Problem> {
    let is_multi_view = bytes.starts_with(MULTI_VIEW_MAGIC);
    if !is_multi_view && bytes.get(4) != Some(&WELCOME) {
        return Err(Problem::new(file, "this is not a Quake II demo"));
    }
    let mut wire = Wire(bytes.strip_prefix(MULTI_VIEW_MAGIC).unwrap_or(bytes));
    let (mut client, mut server, mut frames) = (ClientView::default(), MultiView::default(), 0);
    loop {
        let start = bytes.len() - wire.0.len();
        let refuse = |cause: String| Problem::new(file, format!("at byte {start}, {cause}"));
        check(if is_multi_view { server.world.traffic } else { client.world().traffic })
            .map_err(refuse)?;
        let block = match next_block(&mut wire, is_multi_view) {
            Ok(Some(block)) => block,
            Ok(None) if frames > 0 => return Ok(None),
            Err(_) if frames > 0 => {
                let cause = format!("it is cut off after frame {frames}, and is read up to there");
                return Ok(Some(Problem::new(file, cause)));
            }
            _ => return Err(Problem::new(file, "it ends before its first frame")),
        };
        if block.0.len() > MAX_BLOCK_KILOBYTES << 10 {
            return Err(refuse(format!("a block is over the limit of {MAX_BLOCK_KILOBYTES} KB")));
        }
        match if is_multi_view { server.receive(block) } else { client.receive(block) } {
            Ok(None) => {}
            Ok(Some(frame)) => {
                frames += 1;
                watch(frame).map_err(refuse)?;
            }
            Err(
                fault @ (Fault::Protocol(_) | Fault::MultiViewVersion(_) | Fault::ServerRecord),
            ) => {
                return Err(Problem::new(file, fault));
            }
            Err(fault) => {
                let cause = format!("in the block at byte {start}, after frame {frames}: {fault}");
                return match frames {
                    0 => Err(Problem::new(file, cause)),
                    _ => Ok(Some(Problem::new(file, cause + "; it is read up to there"))),
                };
            }
        }
    }
}

fn check(Traffic { maps, frames, views, obituaries }: Traffic) -> Result<(), String> {
    let counts = [
        (maps, MAX_MAPS, "maps"),
        (frames, MAX_FRAMES, "frames"),
        (views, MAX_VIEWS, "views of a player"),
        (obituaries, MAX_OBITUARIES, "obituaries"),
    ];
    match counts.into_iter().find(|&(count, limit, _)| count > limit) {
        Some((_, limit, what)) => Err(format!("the demo is over the limit of {limit} {what}")),
        None => Ok(()),
    }
}

/// None at the mark that ends a whole demo.
fn next_block<'a>(wire: &mut Wire<'a>, is_multi_view: bool) -> Result<Option<Wire<'a>>, Fault> {
    let length = match is_multi_view {
        true => Some(usize::from(wire.u16()?)).filter(|&length| length > 0),
        false => {
            Some(wire.u32()?).filter(|&length| length < u32::MAX).map(|length| length as usize)
        }
    };
    length.map(|length| wire.bytes(length).map(Wire)).transpose()
}

pub(crate) fn unzipped(file: &Path, source: impl Read) -> Result<Vec<u8>, Problem> {
    let bytes = playalike_scene::text::bytes_from(file, source, MAX_MEGABYTES)?;
    if !bytes.starts_with(GZIP_MAGIC) {
        return Ok(bytes);
    }
    playalike_scene::text::bytes_from(file, UpToCut(MultiGzDecoder::new(&bytes[..])), MAX_MEGABYTES)
}

/// Ends quietly where a zipped file is cut off. The demo's missing end mark tells of that.
struct UpToCut<R>(R);

impl<R: Read> Read for UpToCut<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).or_else(|error| {
            if error.kind() == ErrorKind::UnexpectedEof { Ok(0) } else { Err(error) }
        })
    }
}
