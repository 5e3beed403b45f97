//! Learning and testing models from your own program. It needs the feature `learn`.
//!
//! Seven functions do what the `playalike` command does, which calls them too:
//!
//! ```text
//! CSV ─import─> recordings ─learn─> model ─calibrate─> model ─run─> recordings ─judge─> verdict
//!                   └─induce─> tree   └─score─> accuracy
//! ```
//!
//! They all work alike:
//!
//! - Each takes options, whose defaults are the command's. Write `..Default::default()` after those
//!   that you set, since a later release may add more.
//! - Each gives its result in memory, and writes files only if its options name an `output`.
//! - Each reports to a [`Monitor`], which hears of progress and warnings, and can cancel the job.
//! - The same inputs and seed give the same result, on any number of threads.
//!
//! Messages name options as the command spells them: `--allow-mixed` is [`Checks::allow_mixed`].
//!
//! ```
//! use playalike::Model;
//! use playalike::learning::{HoldOut, LearnOptions, Monitor, import, learn, score};
//! # std::env::set_current_dir("examples/meadow").unwrap();
//!
//! // 1. Import the game's logs.
//! let monitor = Monitor::default();
//! let players = import(&["logs"], Default::default(), &monitor)?.recordings;
//!
//! // 2. Learn how players depart from your tree. Four of them are set aside.
//! let tree = Model::open("tree.xml", &[])?;
//! let options = LearnOptions { hold_out: vec![HoldOut::Count(4)], ..Default::default() };
//! let model = learn(&tree, players.clone(), options, &monitor)?.model;
//!
//! // 3. Test the model on those four.
//! let score = score(&model, players, Default::default(), &monitor)?;
//! println!("{}", score.summary.text);
//! assert!(score.next_action_accuracy > Some(0.7));
//! # Ok::<(), playalike::Error>(())
//! ```
//!
//! To [`calibrate`] a model, [`run`] its agents and [`judge`] them, give your game the [`Game`] trait. It starts a [`Match`],
//! which shows its scene, takes the agents' [`Input`]s and says what happened in each [`Step`].
//! `examples/learn.rs` goes the whole way with a small game.

pub use playalike_game::{
    Feedback, Game, GameSpec, Input, Match, Mirror, MirrorAxis, Seat, Setup, Step,
};
pub use playalike_judge::Verdict;
pub use playalike_output::{Monitor, Summary, Update};
pub use playalike_project::{
    CalibrateOptions, Calibrated, Checks, HoldOut, ImportOptions, Imported, InduceOptions, Induced,
    JudgeOptions, Judged, LearnOptions, Learned, MatchResult, Played, RecordingSet, RunOptions,
    Score, ScoreOptions, calibrate, import, import_bytes, import_text, induce, judge, learn, run,
    score,
};
pub use playalike_scene::recording::{Action, Controls, Ending, Event};
pub use playalike_tree::Preset;
pub use playalike_tree::modifiers::Modifier;
