//! The players' decisions as a table, with a column for each thing that a tree could ask.

mod candidates;
mod census;
mod columns;
mod condition;
mod decisions;
mod sampling;
mod term;
mod vocabulary;

pub use census::{Census, Values};
pub use columns::{Candidates, Columns, FOLDS, Moment, bits, steady_sum};
pub use condition::{Clause, Condition, Test, roundest, thresholds};
pub use decisions::{Decision, Survey, Table, deal_into_folds};
pub use sampling::{Aim, Deed};
pub use term::{Owner, Shape, Term, can_name};
