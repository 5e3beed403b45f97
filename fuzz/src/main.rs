//! Runs the target that `FUZZ_TARGET` names. A finding is a panic, a hang or a great use of memory.

#![cfg_attr(feature = "libfuzzer", no_main)]

mod bundle;
mod samples;
mod targets;

use std::sync::LazyLock;
use std::{env, fs};

use targets::{TARGETS, Target};

static CHOSEN: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    let names = TARGETS.each_ref().map(|target| target.name);
    let found = TARGETS.iter().find(|target| target.name == name);
    found.unwrap_or_else(|| panic!("the targets are {}", names.join(", ")))
});

fn sow() {
    let corpus = samples::folder().join("corpus").join(CHOSEN.name);
    for (number, seed) in (CHOSEN.seeds)().into_iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}

#[cfg(feature = "libfuzzer")]
libfuzzer_sys::fuzz_target!(init: sow(), |input: &[u8]| {
    (CHOSEN.run)(input);
});

/// Replays the inputs in the files that it is given.
#[cfg(not(feature = "libfuzzer"))]
fn main() {
    sow();
    env::args_os().skip(1).for_each(|file| _ = (CHOSEN.run)(&fs::read(file).unwrap()));
}
