use std::ffi::{CString, c_char};

use playalike::{LeafType, Model, SelfCheck};

use crate::handles::{Object, PlayalikeHandle, add, read};
use crate::leaf::PlayalikeLeaf;
use crate::pointers::{answer, items, places, text};
use crate::result::{Fallible, Fault, PLAYALIKE_REFUSED, PlayalikeResult, c_text, guard};
use crate::world::{PlayalikeWorld, World};

/// A behavior with what it has learned, which any number of agents share.
pub type PlayalikeModel = PlayalikeHandle;

/// Ticks each custom leaf, rewinds, and ticks it again. playalike_tick then fails for a leaf that
/// answers differently, and so keeps state outside the turn's. It is for tests and debug builds.
pub const PLAYALIKE_SELF_CHECK: u32 = 1;

/// One file of a model's folder.
#[repr(C)]
pub struct PlayalikeFile {
    /// Such as "tree.xml".
    pub name: *const c_char,
    pub bytes: *const u8,
    pub size: usize,
}

pub struct Loaded {
    pub model: Model,
    pub check: Option<SelfCheck>,
    warnings: CString,
}

impl Object for Loaded {
    const NOUN: &str = "model";
}

fn loaded(model: Model, check: Option<SelfCheck>) -> PlayalikeModel {
    let warnings: String = model.warnings().iter().map(|warning| format!("{warning}\n")).collect();
    add(Loaded { model, check, warnings: c_text(&warnings) })
}

unsafe fn load(
    leaves: *const PlayalikeLeaf,
    count: usize,
    flags: u32,
    with: impl FnOnce(&[LeafType]) -> Result<Model, playalike::Error>,
) -> Fallible<PlayalikeModel> {
    if flags & !PLAYALIKE_SELF_CHECK != 0 {
        return Err(Fault::argument(format!(
            "`flags` is {flags}, which this release does not know"
        )));
    }
    let check = (flags != 0).then(SelfCheck::default);
    let watched =
        |leaf_type| check.iter().fold(leaf_type, |leaf_type, check| check.watch(leaf_type));
    // SAFETY: the caller's pointers are null or valid.
    let leaves =
        unsafe { items(leaves, count, "leaves")?.iter().map(|leaf| leaf.leaf_type().map(watched)) };
    Ok(loaded(with(&leaves.collect::<Fallible<Vec<_>>>()?)?, check))
}

/// Opens the folder that `playalike learn` wrote, or a behavior's file to play as written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_model_open(
    path: *const c_char,
    leaves: *const PlayalikeLeaf,
    leaf_count: usize,
    flags: u32,
    model: *mut PlayalikeModel,
) -> PlayalikeResult {
    // SAFETY: the caller's pointers are null or valid.
    guard(|| unsafe {
        answer(model, "model", || {
            let path = text(path, "path")?;
            load(leaves, leaf_count, flags, |leaves| Model::open(path, leaves))
        })
    })
}

/// Loads the files of a model's folder from memory, such as a game's own archive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_model_load(
    files: *const PlayalikeFile,
    file_count: usize,
    leaves: *const PlayalikeLeaf,
    leaf_count: usize,
    flags: u32,
    model: *mut PlayalikeModel,
) -> PlayalikeResult {
    // SAFETY: the caller's pointers are null or valid.
    guard(|| unsafe {
        answer(model, "model", || {
            let named = |file: &PlayalikeFile| {
                Ok((text(file.name, "name")?, items(file.bytes, file.size, "bytes")?))
            };
            let files: Vec<_> =
                items(files, file_count, "files")?.iter().map(named).collect::<Fallible<_>>()?;
            load(leaves, leaf_count, flags, |leaves| Model::from_bytes(&files, leaves))
        })
    })
}

/// What an edit has left without learned numbers, and the like, a line each. The text lasts as long as the model's handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_model_warnings(
    model: PlayalikeModel,
    warnings: *mut *const c_char,
) -> PlayalikeResult {
    guard(|| {
        // SAFETY: the caller's pointer is null or valid.
        let place = &mut unsafe { places(warnings, 1, "warnings") }?[0];
        place.write(c"".as_ptr());
        place.write(read(model, |loaded: &Loaded| Ok(loaded.warnings.as_ptr()))?);
        Ok(())
    })
}

/// 1 if its agents use a tree's learned movement in this world. Movement is learned apart for grids and
/// for open ground. Where there is none, or a dial turns it off, they ask for the game's routes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_model_has_movement(
    model: PlayalikeModel,
    world: PlayalikeWorld,
    has: *mut u32,
) -> PlayalikeResult {
    let ask = |loaded: &Loaded| {
        read(world, |world: &World| Ok(loaded.model.has_movement_on(&world.level).into()))
    };
    // SAFETY: the caller's pointer is null or valid.
    guard(|| unsafe { answer(has, "has", || read(model, ask)) })
}

/// The same model with other dials, given as in its dials.json: {"humanness": 0.5}.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_model_tune(
    model: PlayalikeModel,
    dials: *const c_char,
    tuned: *mut PlayalikeModel,
) -> PlayalikeResult {
    // SAFETY: the caller's pointers are null or valid.
    guard(|| unsafe {
        answer(tuned, "tuned", || {
            let dials = serde_json::from_str(text(dials, "dials")?)
                .map_err(|error| Fault(PLAYALIKE_REFUSED, format!("dials: {error}")))?;
            read(model, |old: &Loaded| Ok(loaded(old.model.tuned(dials)?, old.check.clone())))
        })
    })
}
