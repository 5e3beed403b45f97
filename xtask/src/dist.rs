//! Lays out all that a game needs: the command, the libraries, the header, a Unity package and the Godot add-on.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::binary::{Builds, build, built};
use crate::common::{Result, copy_files, copy_folder, repository};
use crate::godot::lay_out_addon;

pub const HEADER: &str = "bindings/c/include/playalike.h";
/// Where Rust's linker is lld, it stores identical functions and strings once. Frame pointers make the tables for unwinding a quarter smaller.
const SMALLER: &str = "target.x86_64-unknown-linux-gnu.rustflags = ['-Clink-arg=-Wl,--icf=all,-O2', '-Cforce-frame-pointers=yes']";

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
    let (root, unity, godot) =
        (repository(), output.join("unity/com.playalike.runtime"), output.join("godot"));
    let builds = Builds::of_addon(is_quick)?;
    copy_files(std::slice::from_ref(&builds.command), &output.join("bin"))?;
    lay_out_addon(&godot, &builds)?;
    let libraries =
        build(&["--profile", "runtime", "--package", "playalike-ffi", "--config", SMALLER])?;
    copy_files(&libraries, &output.join("lib"))?;
    copy_files(&[root.join(HEADER)], &output.join("include"))?;
    for folder in [output, &unity, &godot.join("addons/playalike")] {
        copy_files(&["LICENSE-APACHE", "LICENSE-MIT"].map(|name| root.join(name)), folder)?;
    }
    copy_folder(&root.join("bindings/c/unity"), &unity)?;
    let shared = built(&libraries, &format!("{DLL_PREFIX}playalike_ffi{DLL_SUFFIX}"))?;
    // Unity tells a plugin's platform by these folders' names.
    let processor = if ARCH == "aarch64" { "ARM64" } else { ARCH };
    copy_files(std::slice::from_ref(&shared), &unity.join("Plugins").join(processor))?;
    let archives = [
        (
            "playalike",
            vec!["bin", "include", "lib", "unity", "LICENSE-APACHE", "LICENSE-MIT"],
            output,
        ),
        ("playalike-godot", vec!["addons"], &godot),
    ];
    let archives = archives.into_iter().map(|(name, parts, folder)| {
        let file = output.join(format!("{name}-{}-{OS}-{ARCH}.zip", env!("CARGO_PKG_VERSION")));
        archive(folder, &parts, &file, is_quick).map(|()| file)
    });
    Ok(json!({
        "folder": output,
        "archives": archives.collect::<Result<Vec<_>>>()?,
        "shared_library_bytes": fs::metadata(shared)?.len(),
    }))
}

fn archive(folder: &Path, parts: &[&str], file: &Path, is_quick: bool) -> Result<()> {
    let (mut zip, mut waiting) = (
        ZipWriter::new(File::create(file)?),
        Vec::from_iter(parts.iter().map(|&it| it.to_owned())),
    );
    let method =
        if is_quick { zip::CompressionMethod::Stored } else { zip::CompressionMethod::Deflated };
    while let Some(name) = waiting.pop() {
        let path: PathBuf = folder.join(&name);
        if path.is_dir() {
            for entry in fs::read_dir(path)? {
                waiting.push(format!("{name}/{}", entry?.file_name().display()));
            }
            waiting.sort();
        } else {
            let mode = if name.contains("bin/") { 0o755 } else { 0o644 };
            zip.start_file(
                name,
                SimpleFileOptions::default().compression_method(method).unix_permissions(mode),
            )?;
            std::io::copy(&mut File::open(path)?, &mut zip)?;
        }
    }
    Ok(zip.finish().map(drop)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_header_is_what_the_source_gives() {
        let committed = fs::read(repository().join(HEADER)).unwrap();
        assert!(committed == header().unwrap(), "run `cargo xtask header`");
    }

    /// Unity cannot write them in a package from a git URL, and ignores whatever lacks one.
    #[test]
    fn each_file_of_the_unity_package_has_a_meta_file_with_a_guid_of_its_own() {
        let folders = ["", "Runtime"].map(|it| repository().join("bindings/c/unity").join(it));
        let entries =
            folders.iter().flat_map(|it| fs::read_dir(it).unwrap()).map(|it| it.unwrap().path());
        let (metas, assets): (Vec<_>, Vec<_>) =
            entries.partition(|it| it.extension().is_some_and(|it| it == "meta"));
        let guid = |asset: &PathBuf| {
            fs::read_to_string(asset.with_added_extension("meta"))
                .unwrap()
                .lines()
                .nth(1)
                .unwrap()
                .to_owned()
        };
        assert_eq!(
            std::collections::BTreeSet::from_iter(assets.iter().map(guid)).len(),
            metas.len()
        );
    }
}
