//! What a studio is handed, used as it would be: the tutorial, the libraries and the installed command.
//! These need a C and a C++ compiler, valgrind, Mono, .NET and Python, and take minutes.

#![cfg(target_os = "linux")]

mod install;
mod tutorial;

use std::path::Path;
use std::process::Command;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Runs a script, which must succeed, from the top of the repository. Gives what it printed.
fn bash(script: &str) -> String {
    let output = Command::new("bash")
        .args(["-euo", "pipefail", "-c", script])
        .current_dir(repository())
        .output()
        .unwrap();
    let [printed, errors] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{script}\n{printed}\n{errors}");
    printed.into()
}
