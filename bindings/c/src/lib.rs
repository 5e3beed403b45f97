//! The C interface. `cargo xtask header` makes `include/playalike.h` from it, comments included.

// Every function has the same duties, which the header states once: see `cbindgen.toml`.
#![allow(clippy::missing_safety_doc)]

mod agent;
mod crowd;
mod handles;
mod leaf;
mod model;
mod pointers;
mod recorder;
mod result;
mod terrain;
mod values;
mod world;
