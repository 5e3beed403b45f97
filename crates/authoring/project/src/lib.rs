//! The pipeline, written once for the library, the command line, the studio and the studies:
//! [`import`], [`induce`], [`learn`], [`score`], [`calibrate`], [`run`] and [`judge`].
//!
//! This crate is internal to Playalike. The `playalike` crate shows the part of it that is kept.

mod calibrate;
pub mod cut;
pub mod export;
pub mod first_tree;
mod hold_out;
mod import;
pub mod inputs;
mod judge;
pub mod key_file;
mod learn;
pub mod model_folder;
pub mod name_check;
mod recording_set;
mod run;
mod samples_file;
mod score;
pub mod session;
pub mod starting_files;
mod vetting;

pub use calibrate::{CalibrateOptions, Calibrated, calibrate};
pub use first_tree::{InduceOptions, Induced, induce};
pub use hold_out::HoldOut;
pub use import::{ImportOptions, Imported, import, import_bytes, import_text, propose_mapping};
pub use judge::{JudgeOptions, Judged, judge};
pub use learn::{LearnOptions, Learned, Selection, learn, learn_contexts, learn_tree};
pub use recording_set::{Reading, RecordingInfo, RecordingSet};
pub use run::{MatchResult, Played, RunOptions, ScriptShares, run};
pub use score::{Score, ScoreOptions, score};
pub use vetting::{Checks, check_times};
