//! The paper's three tests, on servers that run as fast as their players can think.

use std::sync::Arc;

use playalike_scene::recording::{Recording, Source};
use playalike_scene::{Problem, Random};
use serde::Serialize;

use crate::arena::SITUATIONS;
use crate::demo::DemoWriter;
use crate::engine::{Engine, Pace, Rules};
use crate::live::{NewBot, Relay, Session, Watched};
use crate::map::MapCache;
use crate::players::{Controller, NavGraphCache, Style, Synthetic};
use crate::protocol::FRAME_RATE;
use crate::{Tally, record};

pub const SITUATION_SECONDS: f64 = 30.0;

/// Where matches are held.
#[derive(Clone)]
pub struct MatchRunner<'a> {
    pub engine: &'a Engine,
    pub map_cache: &'a MapCache,
    pub map: &'a str,
    /// The synthetic players'.
    pub nav_graphs: Arc<NavGraphCache>,
    /// Asked on every frame.
    pub is_called_off: fn() -> bool,
    /// Called after each second of play.
    pub progress: &'a (dyn Fn() + Sync),
}

#[derive(Clone, Copy, Debug)]
pub struct MatchSettings {
    pub opponents: usize,
    pub seconds: f64,
    pub seed: u64,
}

#[derive(Clone, Debug, Default)]
pub struct MatchTallies {
    pub player: Tally,
    /// All together.
    pub opponents: Tally,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct ScenarioResult {
    pub name: &'static str,
    /// Until the runner was killed, if it was.
    pub seconds: Option<f64>,
}

impl MatchTallies {
    pub fn join(&mut self, other: &Self) {
        self.player.join(&other.player);
        self.opponents.join(&other.opponents);
    }

    /// The player's share of all kills, and its standard error.
    pub fn frag_share(&self) -> Option<[f64; 2]> {
        let all = (self.player.kills + self.opponents.kills) as f64;
        let share = self.player.kills as f64 / all;
        // Agresti and Coull's, which does not claim certainty after a few kills on one side.
        let hedged = (self.player.kills as f64 + 2.0) / (all + 4.0);
        (all > 0.0).then(|| [share, (hedged * (1.0 - hedged) / (all + 4.0)).sqrt()])
    }
}

impl<'a> MatchRunner<'a> {
    pub fn new(engine: &'a Engine, map_cache: &'a MapCache, map: &'a str) -> Self {
        Self {
            engine,
            map_cache,
            map,
            nav_graphs: Arc::default(),
            is_called_off: || false,
            progress: &|| (),
        }
    }

    fn open(&self, map: &str, rules: Rules) -> Result<Session<'a>, Problem> {
        let server = self.engine.start(&[map], self.map_cache, rules, Pace::Stepped, None)?;
        Session::on(server, self.map_cache)
    }

    pub fn synthetic(&self, style: Style, seed: u64) -> Synthetic {
        Synthetic::new(style, self.nav_graphs.clone(), seed)
    }

    /// Runs until `is_over` or for so long, and returns the seconds that it took in the first case.
    /// `is_over` is told whether the match is called off, which is otherwise a failure.
    fn run(
        &self,
        session: &mut Session<'_>,
        seconds: f64,
        mut is_over: impl FnMut(&mut Session<'_>, bool) -> bool,
    ) -> Result<Option<f64>, Problem> {
        session.begin();
        for frame in 1..=(seconds * FRAME_RATE).round() as u32 {
            session.run_frame()?;
            if frame.is_multiple_of(FRAME_RATE as u32) {
                (self.progress)();
            }
            let is_called_off = (self.is_called_off)();
            if is_over(session, is_called_off) {
                return Ok(Some(f64::from(frame) / FRAME_RATE));
            } else if is_called_off {
                return Err(Session::interruption());
            }
        }
        Ok(None)
    }

    /// Tests 2 and 3.
    pub fn play_match(
        &self,
        player: impl Controller + 'static,
        settings: MatchSettings,
        demo: Option<DemoWriter>,
    ) -> Result<MatchTallies, Problem> {
        let mut session = self.open(self.map, Rules::DEATHMATCH)?;
        session.join([NewBot::new("bot on trial", player).with_demo(demo)])?;
        session.add_opponents(settings.opponents, &self.nav_graphs, settings.seed)?;
        self.run(&mut session, settings.seconds, |_, _| false)?;
        session.end()?;
        let mut tallies =
            MatchTallies { player: session.bots[0].tally().clone(), ..MatchTallies::default() };
        session.bots[1..].iter().for_each(|bot| tallies.opponents.join(bot.tally()));
        Ok(tallies)
    }

    /// Test 1: kill an enemy who runs about and never fires, from each of five fixed starts.
    pub fn situations<M: Controller + 'static>(
        &self,
        player: impl Fn(u64) -> M,
        seed: u64,
    ) -> Result<Vec<ScenarioResult>, Problem> {
        let one = |(index, (name, map, _)): (usize, (&'static str, &str, &str))| {
            let (mut session, mut random) =
                (self.open(map, Rules::PRACTICE)?, Random(seed).fork(index as u64));
            session.join([NewBot::new("bot on trial", player(random.next_word()))])?;
            let runner = self.synthetic(Style::RUNNER, random.next_word());
            session.join([NewBot::new("bot runner", runner)])?;
            let seconds = self.run(&mut session, SITUATION_SECONDS, |session, _| {
                session.bots[0].tally().kills > 0
            })?;
            Ok(ScenarioResult { name, seconds })
        };
        SITUATIONS.into_iter().enumerate().map(one).collect()
    }

    /// Has a synthetic teacher play through a relay, as a person would. If it is called off, it gives
    /// what it has.
    pub fn record(
        &self,
        style: Style,
        settings: MatchSettings,
        demo: Option<DemoWriter>,
    ) -> Result<Recording, Problem> {
        let mut session = self.open(self.map, Rules::DEATHMATCH)?;
        session.add_opponents(settings.opponents, &self.nav_graphs, settings.seed)?;
        let relay = session.open_relay(None)?;
        session.join([NewBot::new("bot teacher", self.synthetic(style, settings.seed))
            .with_demo(demo)
            .through(relay)])?;
        let mut all = Vec::new();
        self.run(&mut session, settings.seconds, |session, is_called_off| {
            for news in session.relay.iter_mut().flat_map(Relay::take_news) {
                if let Watched::Frame { ticks, .. } = news {
                    all.extend(ticks);
                }
            }
            is_called_off
        })?;
        session.end()?;
        let player = format!("synthetic {}", style.name);
        let header = record::header(self.map, &player, Source::Script, "true");
        Ok(Recording { name: format!("{player}-{}", settings.seed), header, ticks: all })
    }
}
