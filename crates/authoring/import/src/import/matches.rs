//! Where one match ends and the next begins, if no column says so.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use playalike_privacy::words;
use playalike_scene::{Problem, Symbol};

use super::budget::{self, Budget, FEWER, MAX_MATCHES};
use super::findings::Findings;
use super::log::{Log, Sample};
use super::medians::{longest_step, usual_gap};
use super::names::role_of;
use super::table::Table;
use crate::mapping::{Field, Mapping, Role, spelled};

const LONGEST_SILENCE: f64 = 60.0;
/// A gap of so many seconds, and such a share of a match, is a clock that has started over.
const WRAP: (f64, f64) = (1800.0, 0.5);
/// A later time has a date, and cannot start over.
pub const EARLIEST_DATE: f64 = 1e8;

/// What tells a file from the others: its folders below those that all share, and its own name,
/// without the words for what it holds.
fn distinction(file: &Path, shared: usize) -> Vec<String> {
    let path = file.with_extension("");
    let names = Vec::from_iter(path.iter().skip(shared).map(|name| name.to_string_lossy()));
    let pieces = names.iter().flat_map(|name| name.split(|letter: char| !letter.is_alphanumeric()));
    let without_role =
        |piece| String::from_iter(words(piece).filter(|word| role_of(word).is_none()));
    pieces.map(without_role).filter(|piece| !piece.is_empty()).collect()
}

/// Files of actions or controls that each have their own states are a match each.
pub fn name_by_file(
    tables: &mut [Table],
    mapping: &mut Mapping,
    findings: &mut Findings,
) -> Result<(), Problem> {
    let is_unnamed = |table: &Table| table.is_timed() && !table.has(Field::Match);
    let files = Vec::from_iter(tables.iter().filter(|it| is_unnamed(it)).map(|it| &it.sheet.file));
    let is_shared = |depth: &usize| {
        let folder = |file: &Path| {
            file.parent().and_then(|it| it.iter().nth(*depth)).map(|it| it.to_owned())
        };
        files
            .first()
            .and_then(|first| folder(first))
            .is_some_and(|first| files.iter().all(|it| folder(it).as_ref() == Some(&first)))
    };
    let shared = (0..).take_while(is_shared).count();
    let own = Vec::from_iter(tables.iter().map(|table| distinction(&table.sheet.file, shared)));
    let of_roles = |roles: &[Role]| {
        let chosen =
            tables.iter().zip(&own).filter(|(it, _)| is_unnamed(it) && roles.contains(&it.role));
        BTreeSet::from_iter(chosen.map(|(_, own)| own))
    };
    let is_within =
        |name: &[String], file: &[String]| name.iter().all(|piece| file.contains(piece));
    let (states, doings) = (of_roles(&[Role::States]), of_roles(&[Role::Actions, Role::Controls]));
    // `day1_melee_actions` is of the match of `day1_states`, and `day1_wolf_states` of that of `day1_actions`.
    let shorter = |doing: &&Vec<String>| {
        let is_own = |name: &&&Vec<String>| is_within(doing, name) || is_within(name, doing);
        let name =
            states.iter().filter(is_own).min_by_key(|name| (**name != *doing, name.len()))?;
        Some(if name.len() < doing.len() { name.to_vec() } else { doing.to_vec() })
    };
    let mut matches: BTreeSet<Vec<String>> = doings.iter().filter_map(shorter).collect();
    if matches.len() > 1 || mapping.match_per_file == Some(true) {
        let is_alone = |name: &&&Vec<String>| !matches.iter().any(|known| is_within(known, name));
        // A match in which nobody acts has only states.
        matches.extend(Vec::from_iter(states.iter().filter(is_alone).map(|name| name.to_vec())));
        let reason = "several files of actions or controls each have their own states";
        if findings
            .settle("match_per_file", &mut mapping.match_per_file, || Ok((true, reason.into())))?
        {
            for (table, own) in tables.iter_mut().zip(&own).filter(|(it, _)| !it.has(Field::Match))
            {
                let fitting = matches
                    .iter()
                    .filter(|name| is_within(name, own) && (table.is_timed() || !name.is_empty()));
                let name = fitting.max_by_key(|name| (*name == own, name.len()));
                table.only_match =
                    name.map(|name| if name.is_empty() { "match".into() } else { name.join("-") });
            }
        }
    }
    let has_matches =
        tables.iter().any(|it| it.only_match.is_some() || it.is_timed() && it.has(Field::Match));
    match tables.iter().find(|table| has_matches && is_unnamed(table) && table.only_match.is_none())
    {
        Some(table) => {
            let cause = format!(
                "other tables are of several matches, and nothing tells to which these {} belong",
                spelled(table.role)
            );
            Err(table.fault(cause).hint(
                "give it a column `match`, or say in the mapping which of its columns that is",
            ))
        }
        None => Ok(()),
    }
}

/// A new match starts where the map changes, and after a long silence in a log that samples steadily.
pub fn split(
    logs: Vec<Log>,
    is_sampled: bool,
    states: &Table,
    (mapping, findings, budget): (&mut Mapping, &mut Findings, &mut Budget),
) -> Result<Vec<Log>, Problem> {
    let longest = mapping.longest_silence.unwrap_or(if is_sampled { LONGEST_SILENCE } else { 0.0 });
    let mut parts = Vec::new();
    for mut log in logs {
        let fault =
            |cause: &str| Problem::new(&states.sheet.file, format!("{}{cause}", log.in_match()));
        let frames = &log.frames;
        let gaps = || frames.windows(2).map(|pair| (pair[1], pair[1] - pair[0]));
        if let Some((first, last)) = log.span().filter(|span| span.0.abs() < EARLIEST_DATE)
            && let Some((_, gap)) =
                gaps().find(|&(_, gap)| gap > WRAP.0.max(WRAP.1 * (last - first)))
            && mapping.longest_silence.is_none()
        {
            let cause = format!(
                "nothing is logged for {:.0} minutes, which is most of it; has a clock without a date passed midnight or the hour?",
                gap / 60.0
            );
            return Err(fault(&cause).hint("give the times a date or, if a new match starts there, pass --set longest_silence=60"));
        }
        let maps = map_changes(&log).map_err(|cause| {
            fault(cause).hint("if the clock starts over with each map, name its column as `round` in every table of the mapping")
        })?;
        let mut starts = Vec::from_iter(
            gaps().filter(|&(_, gap)| longest > 0.0 && gap > longest).map(|it| it.0),
        );
        if !starts.is_empty() {
            let reason =
                "a log that samples steadily stops for longer, so a new match starts there";
            findings.settle("longest_silence", &mut mapping.longest_silence, || {
                Ok((longest, reason.into()))
            })?;
        }
        let may_reset = is_sampled && mapping.split_at_resets != Some(false);
        let resets = if may_reset { resets(&log, frames) } else { Vec::new() };
        let is_news = |reset: &f64| maps.iter().all(|it| it.0 != *reset) && !starts.contains(reset);
        if resets.iter().any(is_news) {
            let reason = "a player and most of the world jump at once, so a new match starts there";
            findings.settle("split_at_resets", &mut mapping.split_at_resets, || {
                Ok((true, reason.into()))
            })?;
        }
        starts.extend(resets);
        starts.extend(maps.iter().skip(1).map(|change| change.0));
        starts.sort_by(f64::total_cmp);
        starts.dedup();
        if parts.len() + starts.len() >= MAX_MATCHES {
            return Err(fault(&format!("the tables are over the limit of {MAX_MATCHES} matches"))
                .hint(FEWER));
        }
        let lasting = log.samples().filter(|sample| sample.time.is_infinite());
        let bytes: usize =
            lasting.map(|it| 3 * budget::ROW + budget::VALUE * it.values.len()).sum();
        budget.spend(bytes * starts.len()).map_err(|cause| fault(&cause))?;
        let mut own =
            Vec::from_iter(starts.iter().rev().map(|&start| (start, log.split_off(start))));
        own.push((f64::MIN, log));
        for (number, (start, mut part)) in (1..).zip(own.into_iter().rev()) {
            let shown = maps.iter().rfind(|change| change.0 <= start).or(maps.first());
            part.map = shown.map(|change| change.1).or(part.map);
            part.part = Some(number).filter(|_| !starts.is_empty());
            part.drop_other_maps();
            part.players.retain(|player| part.tracks.contains_key(player));
            parts.push(part);
        }
    }
    Ok(parts)
}

/// Where a player jumps, and most of what was around is gone or has jumped too.
fn resets(log: &Log, frames: &[f64]) -> Vec<f64> {
    /// In seconds: how lately an entity must have been logged to count as there, and a silence that is no slow frame.
    const LATELY: f64 = 1.0;
    /// A player who jumps more often does so in play.
    const MOST_JUMPS: usize = 200;
    let longest =
        BTreeMap::from_iter(log.tracks.iter().map(|(id, track)| (id, longest_step(track))));
    let jumps = |id, pair: &[Sample]| pair[0].distance(&pair[1]).is_some_and(|it| it > longest[id]);
    let is_reset = |player, time: f64| {
        let last = frames[frames.partition_point(|&frame| frame < time).saturating_sub(1)];
        let (mut changed, mut all) = (0, 0);
        for (id, track) in log.tracks.iter().filter(|(id, _)| *id != player) {
            let next = track.partition_point(|sample| sample.time < time);
            let Some(old) = track.get(next.wrapping_sub(1)).filter(|old| old.time >= last - LATELY)
            else {
                continue;
            };
            let was_at_rest =
                track.get(next.wrapping_sub(2)).is_some_and(|it| it.position == old.position);
            let stays = track.get(next).is_some_and(|new| {
                new.time <= time + LATELY
                    && !jumps(id, &track[next - 1..])
                    && (!was_at_rest || new.position == old.position)
            });
            (changed, all) = (changed + usize::from(!stays), all + 1);
        }
        3 * changed >= 2 * all && (all > 1 || time - last > LATELY)
    };
    let mut times = Vec::new();
    for player in &log.players {
        let pairs = log.tracks[player]
            .windows(2)
            .filter(|pair| pair[0].time < pair[1].time && jumps(player, pair));
        // A slow frame is a long step too, at the usual speed.
        let is_sudden = |pair: &&[Sample]| {
            let usual = usual_gap(frames.iter().copied().take(100)).unwrap_or(0.0);
            let gap = pair[1].time - pair[0].time;
            gap > LATELY || gap < 3.0 * usual
        };
        let sudden = pairs.filter(is_sudden).take(MOST_JUMPS).map(|pair| pair[1].time);
        times.extend(sudden.filter(|&time| is_reset(player, time)));
    }
    times
}

/// When the players first show on each map. Other entities may belong to no map in particular.
fn map_changes(log: &Log) -> Result<Vec<(f64, Symbol)>, &'static str> {
    let samples = log.players.iter().flat_map(|player| &log.tracks[player]);
    let mut maps = Vec::from_iter(samples.filter_map(|sample| Some((sample.time, sample.map?))));
    maps.sort_by(|left, right| left.0.total_cmp(&right.0));
    let rows = maps.len();
    maps.dedup_by_key(|change| change.1);
    match maps.len() > 3 && 4 * maps.len() > rows {
        true => Err("players are on several maps at one time"),
        false => Ok(maps),
    }
}

impl Log {
    /// The start of a sentence about it.
    pub(super) fn in_match(&self) -> String {
        if self.name.is_empty() { String::new() } else { format!("in the match `{}`, ", self.name) }
    }

    /// All from this time on, with what is there throughout and the controls that are still held.
    fn split_off(&mut self, start: f64) -> Self {
        fn later<T>(rows: &mut Vec<T>, start: f64, time: fn(&T) -> f64) -> Vec<T> {
            rows.split_off(rows.partition_point(|row| time(row) < start))
        }
        let mut tracks = BTreeMap::new();
        for (&id, track) in &mut self.tracks {
            let mut own = later(track, start, |sample| sample.time);
            own.splice(..0, track.iter().take_while(|it| it.time.is_infinite()).cloned());
            if let Some(first) = own.first_mut() {
                first.kind = first.kind.or(track.iter().rev().find_map(|sample| sample.kind));
                tracks.insert(id, own);
            }
        }
        self.tracks.retain(|_, track| !track.is_empty());
        let mut controls = later(&mut self.controls, start, |row| row.0);
        let held = BTreeMap::from_iter(
            self.controls.iter().map(|&(_, actor, name, value)| ((actor, name), value)),
        );
        let held = held.into_iter().filter(|((actor, _), _)| tracks.contains_key(actor));
        controls.splice(..0, held.map(|((actor, name), value)| (start, actor, name, value)));
        Self {
            name: self.name.clone(),
            usual_identity: self.usual_identity.clone(),
            identities: self.identities.clone(),
            players: self.players.clone(),
            tracks,
            frames: later(&mut self.frames, start, |&time| time),
            actions: later(&mut self.actions, start, |row| row.0),
            controls,
            events: later(&mut self.events, start, |row| row.0),
            outcomes: BTreeMap::new(),
            ..*self
        }
    }

    /// A table without times may list what stands on each map.
    fn drop_other_maps(&mut self) {
        for track in self.tracks.values_mut() {
            track
                .retain(|it| it.time.is_finite() || it.map.is_none_or(|map| Some(map) == self.map));
        }
        self.tracks.retain(|_, track| !track.is_empty());
    }
}
