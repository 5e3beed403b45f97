//! The Godot add-on. Its classes only hold settings, and share a [`state::WorldState`] that does the work.
//!
//! Any call into a script may call back. So nothing is borrowed while a signal is emitted.

mod agent;
mod body;
mod controls;
mod driver;
mod entity;
mod leaf;
mod model;
mod recorder;
mod registry;
mod server;
mod sidestep;
mod state;
mod terrain;
mod world;

use godot::prelude::*;

struct Extension;

// SAFETY: the extension touches the engine from its main thread alone.
#[gdextension]
unsafe impl ExtensionLibrary for Extension {}

/// For the engine's classes that the bindings are built without, which saves minutes of compiling.
fn singleton(name: &str) -> Gd<Object> {
    godot::classes::Engine::singleton().get_singleton(name).expect("the engine has this singleton")
}

/// A path such as `user://recordings`, as the system has it.
fn system_path(path: &GString) -> std::path::PathBuf {
    singleton("ProjectSettings").call("globalize_path", &[path.to_variant()]).to_string().into()
}

/// Shows an error in the engine's log.
fn logged<T>(result: Result<T, impl std::fmt::Display>) -> Option<T> {
    result.map_err(|error| godot_error!("Playalike: {error}")).ok()
}

fn symbol(name: impl ToString) -> playalike::Symbol {
    playalike::Symbol::new(&name.to_string())
}
