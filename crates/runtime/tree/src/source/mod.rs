//! From a designer's files to one document in version 4 of the format. That text is what is
//! compiled, and what the learner adds to, so a model's tree needs no other file.

mod bundle;
mod upgrade;
pub mod xml;

use std::io::Read;
use std::path::Path;

use playalike_scene::{Folder, Problem};

pub use bundle::uncalled;

use bundle::read;
use xml::Document;

/// Reads the tree that messages call `file`, and that `folder` calls `name`.
pub fn gather(
    folder: Folder<'_>,
    name: &str,
    file: &Path,
    bytes: impl Read,
) -> Result<Document, Problem> {
    upgrade::spell_out_calls(bundle::bundle(folder, name, read(file, bytes)?)?)
}
