//! Ctrl-C, and a polite request to terminate, for commands that must tidy up first.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// A signal that is sent to a process and to its group comes twice at once.
const SAME_SIGNAL: Duration = Duration::from_millis(500);
const INTERRUPTED: i32 = 130;

static CAME: OnceLock<Instant> = OnceLock::new();

/// From now on, it is only noted. A second one ends the process at once.
pub fn defer() {
    // Without a handler the process just ends, which is the next best thing.
    let _ = ctrlc::set_handler(|| {
        if CAME.get_or_init(Instant::now).elapsed() > SAME_SIGNAL {
            std::process::exit(INTERRUPTED);
        }
    });
}

pub fn was_received() -> bool {
    CAME.get().is_some()
}
