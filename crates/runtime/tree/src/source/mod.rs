//! From a designer's files to one document in version 4 of the format. That text is what is
//! compiled, and what the learner adds to, so a model's tree needs no other file.

mod bundle;
mod upgrade;
pub mod xml;

use std::io::Read;
use std::path::Path;

use playalike_scene::{Folder, Problem, text};

pub use bundle::uncalled;
use xml::Document;

/// Of a file together with all that it includes.
const MAX_MEGABYTES: u64 = 4;

/// Reads the tree that messages call `file`, and that `folder` calls `name`.
pub fn gather(
    folder: Folder<'_>,
    name: &str,
    file: &Path,
    bytes: impl Read,
) -> Result<Document, Problem> {
    upgrade::spell_out_calls(bundle::bundle(folder, name, read(file, bytes)?)?)
}

fn read(file: &Path, bytes: impl Read) -> Result<Document, Problem> {
    let document = Document::parse(file, text_of(file, bytes)?)?;
    let root = document.root();
    if root.tag != "root" {
        let problem =
            document.problem(root.line, format!("the outermost element is `{}`", root.tag));
        return Err(problem.hint("a tree's file starts with <root BTCPP_format=\"4\">"));
    }
    upgrade::to_version_4(document)
}

/// BehaviorTree.CPP takes any bytes, so old files have Latin-1 in their comments and names.
fn text_of(file: &Path, bytes: impl Read) -> Result<String, Problem> {
    let bytes = text::bytes_from(file, text::decoded(bytes), MAX_MEGABYTES)?;
    text::read_from(file, &bytes[..], MAX_MEGABYTES).or_else(|problem| {
        let mut text = String::new();
        for chunk in bytes.utf8_chunks() {
            text += chunk.valid();
            text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
        }
        if bytes.contains(&0) { Err(problem) } else { Ok(text) }
    })
}
