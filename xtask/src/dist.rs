//! Lays out all that a game needs: the command, the libraries, the header and a Unity package.

use std::env::consts::{ARCH, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::binary::build;
use crate::common::{Result, repository};

pub const HEADER: &str = "bindings/c/include/playalike.h";

pub fn header() -> Result<Vec<u8>> {
    let folder = repository().join("bindings/c");
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml"))?;
    let mut text = Vec::new();
    let builder = cbindgen::Builder::new().with_config(config);
    builder.with_src(folder.join("src/lib.rs")).generate()?.write(&mut text);
    Ok(text)
}

/// Files of these names in `output` are replaced, and others left alone.
pub fn lay_out(output: &Path, is_quick: bool) -> Result<Value> {
    let program = if is_quick {
        ["--workspace", "--bin", "playalike"]
    } else {
        ["--release", "--package", "playalike-cli"]
    };
    copy(&build(&program)?, &output.join("bin"))?;
    let libraries = build(&["--profile", "runtime", "--package", "playalike-ffi"])?;
    copy(&libraries, &output.join("lib"))?;
    let (root, unity) = (repository(), output.join("unity/com.playalike.runtime"));
    copy(&[root.join(HEADER)], &output.join("include"))?;
    let licences = ["LICENSE-APACHE", "LICENSE-MIT"].map(|name| root.join(name));
    copy(&licences, output)?;
    copy(&licences, &unity)?;
    let package = root.join("bindings/c/unity");
    copy(&[package.join("package.json")], &unity)?;
    let scripts = fs::read_dir(package.join("Runtime"))?.map(|entry| Ok(entry?.path()));
    copy(&scripts.collect::<Result<Vec<_>>>()?, &unity.join("Runtime"))?;
    let shared = libraries.iter().find(|file| file.to_string_lossy().ends_with(DLL_SUFFIX));
    let shared = shared.ok_or("cargo built no shared library")?;
    // Unity tells a plugin's platform by these folders' names.
    let processor = if ARCH == "aarch64" { "ARM64" } else { ARCH };
    copy(std::slice::from_ref(shared), &unity.join("Plugins").join(processor))?;
    Ok(
        json!({ "folder": output, "system": format!("{OS} {ARCH}"), "shared_library_bytes": fs::metadata(shared)?.len() }),
    )
}

fn copy(files: &[PathBuf], folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for file in files {
        fs::copy(file, folder.join(file.file_name().ok_or("a file has no name")?))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_header_is_what_the_source_gives() {
        let committed = fs::read(repository().join(HEADER)).unwrap();
        assert!(committed == header().unwrap(), "run `cargo xtask header`");
    }
}
