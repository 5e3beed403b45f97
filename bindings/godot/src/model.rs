use std::fs;

use godot::prelude::*;
use playalike::{Dials, Model};

use crate::leaf::PlayalikeLeaf;
use crate::{logged, system_path};

/// A learned model, or a behavior as it was written. As a resource, it is exported with the game.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct PlayalikeModel {
    /// The contents of the model's files, by name.
    #[export(storage)]
    #[var(set = set_files)]
    files: VarDictionary,
    /// The game's own leaves.
    #[export]
    #[var(set = set_leaves)]
    leaves: Array<Option<Gd<PlayalikeLeaf>>>,
    /// As it was saved, and then with each set of dials that an agent has asked for.
    loaded: Vec<Model>,
    base: Base<Resource>,
}

#[godot_api]
impl PlayalikeModel {
    /// Takes in the folder that `playalike learn` wrote, or a tree's file. Gives false, and keeps what it had, after an error.
    #[func]
    fn read(&mut self, path: GString) -> bool {
        let files = logged(read_files(&system_path(&path)));
        let Some((files, _)) =
            files.and_then(|files| logged(self.load(&files)).map(|model| (files, model)))
        else {
            return false;
        };
        self.set_files(files);
        true
    }

    #[func]
    fn set_files(&mut self, files: VarDictionary) {
        (self.files, self.loaded) = (files, Vec::new());
        self.base_mut().call_deferred("emit_changed", &[]);
    }

    #[func]
    fn set_leaves(&mut self, leaves: Array<Option<Gd<PlayalikeLeaf>>>) {
        (self.leaves, self.loaded) = (leaves, Vec::new());
    }

    /// The names of its modifiers, which are its agents' habits.
    #[func]
    pub fn get_habits(&mut self) -> PackedStringArray {
        self.saved().iter().flat_map(Model::modifiers).map(|it| GString::from(&it)).collect()
    }

    /// The names of the players that it learned from.
    #[func]
    fn get_players(&mut self) -> PackedStringArray {
        self.saved().iter().flat_map(|it| it.players()).map(GString::from).collect()
    }
}

impl PlayalikeModel {
    fn load(&self, files: &VarDictionary) -> Result<Model, String> {
        let files = Vec::from_iter(files.iter_shared().map(|(name, bytes)| {
            (name.to_string(), bytes.try_to::<PackedByteArray>().unwrap_or_default())
        }));
        let files =
            Vec::from_iter(files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())));
        let leaves =
            Vec::from_iter(self.leaves.iter_shared().flatten().map(PlayalikeLeaf::leaf_type));
        Model::from_bytes(&files, &leaves).map_err(|error| {
            format!("the model {} cannot be loaded: {error}", self.base().get_path())
        })
    }

    /// With the dials that were saved with it.
    pub fn saved(&mut self) -> Result<Model, String> {
        if self.files.is_empty() {
            return Err(
                "the PlayalikeModel is empty; use the one that Learn saved, or call its read()"
                    .into(),
            );
        } else if self.loaded.is_empty() {
            let model = self.load(&self.files)?;
            model.warnings().iter().for_each(|it| godot_warn!("Playalike: {it}"));
            self.loaded.push(model);
        }
        Ok(self.loaded[0].clone())
    }

    /// Agents with the same dials share one.
    pub fn tuned(&mut self, dials: Dials) -> Result<Model, String> {
        /// A slider that is dragged asks for a new one on every frame.
        const MOST_KEPT: usize = 64;
        if let Some(known) = self.loaded.iter().find(|it| it.dials() == dials) {
            return Ok(known.clone());
        }
        let tuned = self.saved()?.tuned(dials).map_err(|error| error.to_string())?;
        self.loaded.truncate(MOST_KEPT);
        self.loaded.push(tuned.clone());
        Ok(tuned)
    }
}

/// Reports and samples stay out, since they hold more of the players than a game should ship.
fn read_files(path: &std::path::Path) -> Result<VarDictionary, String> {
    let fault = |error: std::io::Error| format!("{}: {error}", path.display());
    let mut files = VarDictionary::new();
    if path.is_file() {
        let name = if path.extension().is_some_and(|it| it == "toml") {
            "contexts.toml"
        } else {
            "tree.xml"
        };
        files.set(name, &PackedByteArray::from(fs::read(path).map_err(fault)?));
        return Ok(files);
    }
    for entry in fs::read_dir(path).map_err(fault)? {
        let name = entry.map_err(fault)?.file_name().to_string_lossy().into_owned();
        if ["model.json", "dials.json", "tree.xml"].contains(&&*name)
            || name.ends_with(".toml")
            || name.ends_with(".safetensors")
        {
            files.set(&*name, &PackedByteArray::from(fs::read(path.join(&name)).map_err(fault)?));
        }
    }
    Ok(files)
}
