//! The limits of an import. Its memory follows its largest match, and so none of these is of rows in all.

pub const MAX_ROWS_OF_A_MATCH: usize = 250_000_000;
pub const MAX_MATCHES: usize = 1_000_000;
/// Each id and each word is kept until the import ends.
pub const MAX_ENTITIES: usize = 5_000_000;
pub const MAX_WORDS: usize = 1_000_000;
/// Of the columns of states that are kept, and of the controls.
pub const MAX_NAMES: usize = 256;
pub const FEWER: &str = "import fewer matches at a time, into the same folder";
