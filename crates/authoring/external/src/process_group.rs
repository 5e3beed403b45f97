//! A process with all that it starts. They end together, at the latest when this process does.

use std::io;
use std::process::Command;

use process_wrap::std::{ChildWrapper, CommandWrap};

pub struct ProcessGroup {
    pub child: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    watchdog: Box<dyn ChildWrapper>,
}

impl ProcessGroup {
    /// The group's leader is a shell that waits for our end of a pipe to close, and then kills the
    /// group. So Ctrl-C needs no handler, and not even SIGKILL leaves the game running.
    #[cfg(unix)]
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut shell = CommandWrap::with_new("/bin/sh", |shell| {
            // A game's script may signal its own group as it ends.
            shell.args(["-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"]);
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        });
        let mut watchdog = shell.wrap(process_wrap::std::ProcessGroup::leader()).spawn()?;
        match command.process_group(watchdog.id().cast_signed()).spawn() {
            Ok(child) => Ok(Self { child: Box::new(child), watchdog }),
            Err(error) => watchdog.kill().and(Err(error)),
        }
    }

    /// The system ends a job when its last handle closes.
    #[cfg(windows)]
    pub fn spawn(command: Command) -> io::Result<Self> {
        use process_wrap::std::{JobObject, KillOnDrop};

        Ok(Self { child: CommandWrap::from(command).wrap(KillOnDrop).wrap(JobObject).spawn()? })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // Either fails only if there is nothing left to kill.
        _ = self.child.kill();
        #[cfg(unix)]
        let _ = self.watchdog.kill();
    }
}
