//! Getting into play in a mod that starts players as spectators.

use crate::World;
use crate::protocol::{MoveKind, PlayerState};
use crate::world::TeamMod;

/// OpenTDM ignores a player who asks more often than every two seconds.
const FRAMES_BETWEEN_REQUESTS: u32 = 25;
/// By then it has asked for each team twice.
const MOST_FRAMES_SPECTATING: u32 = 4 * FRAMES_BETWEEN_REQUESTS;

/// In OpenTDM, these are teams 1 and 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Team {
    Red,
    Blue,
}

pub(super) struct Enlistment {
    /// Without one, it takes either.
    wanted: Option<Team>,
    /// Bots start from different counts, which spreads them over both teams.
    requests: usize,
    until_request: u32,
    frames_spectating: u32,
    pub has_spawned: bool,
}

impl Enlistment {
    pub fn new(wanted: Option<Team>, bot: usize) -> Self {
        Self { wanted, requests: bot, until_request: 0, frames_spectating: 0, has_spawned: false }
    }

    pub fn is_spectating(&self) -> bool {
        self.frames_spectating > 0
    }

    pub fn has_waited_too_long(&self) -> bool {
        self.frames_spectating > MOST_FRAMES_SPECTATING
    }

    /// Call it on every frame. Other mods take an unknown command for chat, so they are asked nothing.
    pub fn request(&mut self, world: &World, state: &PlayerState) -> Option<&'static str> {
        let is_in_play = state.is_playing() || state.kind == MoveKind::Dead;
        let is_spectating = !is_in_play && state.kind != MoveKind::Frozen;
        self.has_spawned |= is_in_play;
        self.frames_spectating = if is_spectating { self.frames_spectating + 1 } else { 0 };
        self.until_request = self.until_request.saturating_sub(1);
        let team_mod = world.team_mod().filter(|_| self.until_request == 0)?;
        let team = self.wanted.unwrap_or([Team::Red, Team::Blue][self.requests % 2]);
        let request = match (team_mod, team) {
            // Its match starts only when all are ready.
            (TeamMod::OpenTdm, _) if is_in_play && world.is_on_break() => "ready",
            _ if !is_spectating => return None,
            (TeamMod::CaptureTheFlag, Team::Red) => "team red",
            (TeamMod::CaptureTheFlag, Team::Blue) => "team blue",
            (TeamMod::OpenTdm, Team::Red) => "team 1",
            (TeamMod::OpenTdm, Team::Blue) => "team 2",
        };
        (self.until_request, self.requests) =
            (FRAMES_BETWEEN_REQUESTS, self.requests + usize::from(is_spectating));
        Some(request)
    }
}
