//! The table of the players' decisions: a row for each action, at the moment of setting off.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;

use playalike_learn::{Trace, Traces};
use playalike_scene::recording::Playback;
use playalike_scene::{Entity, Problem, Symbol, View};
use playalike_tree::choice::{Family, Feature};

use super::candidates::candidates;
use super::sampling::Sampler;
use super::vocabulary::Vocabulary;
use super::{Aim, Candidates, Census, Columns, Deed, FOLDS, Moment, Owner, Term, bits};

pub struct Decision {
    pub trace: usize,
    pub deed: Deed,
}

pub struct Table {
    pub census: Census,
    /// The players' commonest kind.
    pub player: Symbol,
    /// Otherwise there are too few groups, and the folds are stretches of time.
    pub splits_by_group: bool,
    columns: Columns,
    /// One for each row.
    pub decisions: Vec<Decision>,
    /// For each kind that players act on, its candidates in each row.
    pub of_kind: BTreeMap<Symbol, Vec<Candidates>>,
}

impl Deref for Table {
    type Target = Columns;

    fn deref(&self) -> &Columns {
        &self.columns
    }
}

/// What the first pass over the recordings finds.
pub struct Survey {
    census: Census,
    player: Symbol,
    /// For each trace.
    deeds: Vec<Vec<Deed>>,
    targets: BTreeSet<Symbol>,
    pub terms: Vec<Term>,
}

impl Survey {
    pub fn new(traces: &Traces<'_>) -> Result<Self, Problem> {
        let sampler = Sampler::new(traces);
        let surveyed = traces.map(|index, trace| {
            let (mut census, mut player, mut turns) = (Census::default(), None, false);
            let deeds = sampler.deeds(index, trace, |scene| {
                census.add(scene);
                let own = scene.get(trace.player.entity);
                turns |= own.is_some_and(|it| it.pose.facing.0 != 0.0);
                player = player.or(own.map(Entity::kind));
            });
            (deeds, census.finish(), player, turns, trace.speed)
        })?;
        let (mut census, mut deeds, mut players) = (Census::default(), Vec::new(), BTreeMap::new());
        let (mut has_facing, mut stride) = (false, 0.0f32);
        for (own_deeds, own_census, player, turns, speed) in surveyed {
            player
                .into_iter()
                .for_each(|kind| *players.entry(kind).or_insert(0) += own_deeds.len());
            (has_facing, stride) = (has_facing || turns, stride.max(speed));
            census.merge(own_census);
            deeds.push(own_deeds);
        }
        let player = players.into_iter().max_by_key(|it| it.1).map_or("player".into(), |it| it.0);
        let targets = deeds.iter().flatten().filter_map(|deed| Some(deed.target.as_ref()?.kind));
        let targets = BTreeSet::from_iter(targets);
        let may_read = |owner, name| {
            let family = if owner == Owner::Player { Family::Own } else { Family::Target };
            traces.may_use(Feature::new(family, name))
        };
        let stride = format!("{stride:.1e}").parse().unwrap_or(stride);
        let terms = Vocabulary {
            census: &census,
            player,
            targets: &targets,
            stride,
            has_facing,
            may_read: &may_read,
        }
        .terms();
        Ok(Self { census, player, deeds, targets, terms })
    }
}

impl Table {
    pub fn new(traces: &Traces<'_>) -> Result<Self, Problem> {
        let Survey { census, player, deeds, targets, terms } = Survey::new(traces)?;
        let (mut moments, kinds): (Vec<_>, Vec<_>) =
            traces.map(|index, trace| moments(trace, &deeds[index], &targets))?.into_iter().unzip();
        let splits_by_group = deal_into_folds(traces, &mut moments);
        let masks = |kind: Symbol| {
            kinds.iter().flatten().map(|row| bits(row.iter().map(|&it| it == kind))).collect()
        };
        let decisions = deeds
            .into_iter()
            .enumerate()
            .flat_map(|(trace, deeds)| deeds.into_iter().map(move |deed| Decision { trace, deed }));
        Ok(Self {
            census,
            player,
            splits_by_group,
            columns: Columns::new(terms, traces, &moments)?,
            decisions: decisions.collect(),
            of_kind: targets.iter().map(|&kind| (kind, masks(kind))).collect(),
        })
    }

    /// The candidates of these kinds in a row.
    pub fn of_kinds(&self, kinds: &[Symbol], row: usize) -> Candidates {
        kinds.iter().fold(0, |all, kind| all | self.of_kind[kind][row])
    }
}

/// With each comes the kind of each of its candidates.
fn moments(
    trace: &Trace<'_>,
    deeds: &[Deed],
    kinds: &BTreeSet<Symbol>,
) -> (Vec<Moment>, Vec<Vec<Symbol>>) {
    let mut playback = Playback::new(&trace.recording.ticks);
    let moment = |deed: &Deed| {
        let view = View::of(trace.player.entity, &trace.level, playback.settle(deed.choice_tick));
        let target = trace.steps[deed.step].action.target.filter(|_| deed.aim == Aim::Entity);
        let found = view.map(|view| candidates(&view, kinds, target)).unwrap_or_default();
        let (candidates, kinds): (Vec<_>, _) = found.iter().map(|it| (it.id(), it.kind())).unzip();
        let chosen = candidates.iter().position(|&it| Some(it) == target);
        (Moment { tick: deed.choice_tick, fold: 0, candidates, chosen }, kinds)
    };
    deeds.iter().map(moment).unzip()
}

/// Each group goes whole to the fold that is smallest so far. False if there are too few groups for that.
pub fn deal_into_folds(traces: &Traces<'_>, moments: &mut [Vec<Moment>]) -> bool {
    let (groups, mut sizes) =
        (traces.origins().map(|origin| origin.player.group()), BTreeMap::new());
    groups
        .clone()
        .zip(&*moments)
        .for_each(|(group, own)| *sizes.entry(group).or_insert(0) += own.len());
    if sizes.len() < FOLDS {
        let count: usize = sizes.values().sum();
        moments
            .iter_mut()
            .flatten()
            .enumerate()
            .for_each(|(index, it)| it.fold = index * FOLDS / count);
        return false;
    }
    let (mut by_size, mut totals) = (Vec::from_iter(sizes), [0; FOLDS]);
    by_size.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
    let place = |(group, size)| {
        let fold = (0..FOLDS).min_by_key(|&fold| totals[fold]).unwrap_or(0);
        totals[fold] += size;
        (group, fold)
    };
    let folds = BTreeMap::from_iter(by_size.into_iter().map(place));
    groups
        .zip(moments)
        .for_each(|(group, own)| own.iter_mut().for_each(|it| it.fold = folds[group]));
    true
}
