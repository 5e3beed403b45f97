//! Builds for Windows with MinGW, and tries them under Wine.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::binary::{Builds, built, files_built_by, output_of};
use crate::common::{Result, repository};

const TARGET: &str = "x86_64-pc-windows-gnu";
const COMPILER: &str = "x86_64-w64-mingw32-gcc";
/// Rust's standard library imports this from `bcryptprimitives.dll`, which Wine 8.0 lacks.
const RANDOM_BYTES: &str = "int __stdcall SystemFunction036(void *, unsigned long);
    __declspec(dllexport) int __stdcall ProcessPrng(void *bytes, unsigned long long size) { return (char)SystemFunction036(bytes, size); }";
/// Of the command's tests, those of files and processes.
const TESTS: [&str; 6] =
    ["faults::", "safety::", "released::", "ordinary_logs::", "game_toml::", "windows::"];

pub fn check() -> Result<Value> {
    let folder = repository().join("target/tested-windows");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(folder.join("wine"))?;
    fs::write(folder.join("random.c"), RANDOM_BYTES)?;
    output_of(Command::new(COMPILER).current_dir(&folder).args([
        "-shared",
        "random.c",
        "-ladvapi32",
        "-o",
        "bcryptprimitives.dll",
    ]))?;
    let packages =
        ["playalike-cli", "playalike-ffi", "playalike-godot"].map(|it| ["--package", it]).concat();
    let files = files_built_by(cargo().args(packages).args(["--lib", "--bins", "--test", "cli"]))?;
    let (command, library) = (built(&files, "playalike.exe")?, built(&files, "playalike_ffi.dll")?);
    built(&files, "playalike_godot.dll")?;
    let tests = files
        .iter()
        .find(|it| it.file_name().is_some_and(|it| it.to_string_lossy().starts_with("cli-")));

    let printed = output_of(wine(&folder, tests.ok_or("cargo built no tests")?).args(TESTS))?;
    fs::copy(&library, folder.join("playalike_ffi.dll"))?;
    let (source, include) =
        (repository().join("xtask/tests/kit/interface.c"), repository().join("bindings/c/include"));
    output_of(
        Command::new(COMPILER).current_dir(&folder).arg(source).arg("-I").arg(include).args([
            "playalike_ffi.dll",
            "-o",
            "interface.exe",
        ]),
    )?;
    for arguments in ["new kitchen k", "learn k/tree.xml k/recordings --no-movement -o model"] {
        output_of(wine(&folder, &command).args(arguments.split(' ')))?;
    }
    output_of(&mut wine(&folder, &folder.join("interface.exe")))?;

    output_of(wine(&folder, &command).args(["demo", "-o", "on-windows"]))?;
    output_of(
        Command::new(Builds::command(false)?).current_dir(&folder).args(["demo", "-o", "on-linux"]),
    )?;
    let identical = Some(compare_models(&folder.join("on-linux"), &folder.join("on-windows"))?)
        .filter(|&it| it > 0);
    Ok(json!({
        "wine": output_of(Command::new("wine").arg("--version"))?.trim(),
        "tests": printed.lines().rfind(|line| line.starts_with("test result")),
        "identical_files_of_models": identical.ok_or("the demo wrote no model")?,
    }))
}

/// Where the target's standard library is not installed, it is built from its source.
fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--target", TARGET])
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("CARGO_INCREMENTAL", "0");
    let libraries =
        output_of(Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]));
    if !libraries.is_ok_and(|it| Path::new(it.trim()).is_dir()) {
        cargo.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1");
    }
    cargo
}

fn wine(folder: &Path, program: &Path) -> Command {
    let mut wine = Command::new("wine");
    wine.arg(program)
        .current_dir(folder)
        .env("WINEPREFIX", folder.join("wine"))
        .env("WINEPATH", folder)
        .env("WINEDEBUG", "-all");
    wine
}

/// Gives the number of files in all the models below a folder. Reports name the system's paths, and are left out.
fn compare_models(own: &Path, other: &Path) -> Result<usize> {
    let mut count = 0;
    for entry in fs::read_dir(own)? {
        let (name, path) = entry.map(|it| (it.file_name(), it.path()))?;
        if path.is_dir() {
            count += compare_models(&path, &other.join(name))?;
        } else if own.join("model.json").exists() && name != "report.html" {
            if fs::read(&path)? != fs::read(other.join(name))? {
                return Err(format!("{} differs from that of Windows", path.display()).into());
            }
            count += 1;
        }
    }
    Ok(count)
}
