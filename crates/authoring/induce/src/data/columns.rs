//! Each term's value at some moments of the recordings.

use std::ops::Range;

use playalike_learn::{Trace, Traces};
use playalike_scene::expr::{Access, Expr, Names, VarId, Variables};
use playalike_scene::recording::{NameRole, Playback};
use playalike_scene::{EntityId, Problem, Symbol, Value, View};

use super::Term;

/// Into how many parts the rows are split, each of which is held out in turn.
pub const FOLDS: usize = 5;

/// The sum of each fold's gain, had the fold that gains most gained only as the next does. So a quirk
/// of one group of players cannot get a condition into a tree.
pub fn steady_sum(mut gains: [f64; FOLDS]) -> f64 {
    gains.sort_by(f64::total_cmp);
    gains[FOLDS - 1] = gains[FOLDS - 1].min(gains[FOLDS - 2].max(0.0));
    gains.iter().sum()
}

/// Some of a row's candidates, as bits. The lowest is the first in the tree's order.
pub type Candidates = u64;

pub fn bits(flags: impl Iterator<Item = bool>) -> Candidates {
    flags.enumerate().fold(0, |bits, (place, flag)| bits | Candidates::from(flag) << place)
}

/// A moment at which a player could choose.
pub struct Moment {
    pub tick: usize,
    pub fold: usize,
    /// At most as many as [`Candidates`] has bits.
    pub candidates: Vec<EntityId>,
    /// Which of them the player took, if any.
    pub chosen: Option<usize>,
}

/// What is kept of a moment.
pub struct Row {
    pub fold: usize,
    /// Its place in a column about candidates.
    pub candidates: Range<usize>,
    pub chosen: Option<usize>,
}

pub struct Columns {
    pub terms: Vec<Term>,
    /// For each term, its value in each row or, if it is about the candidate, for each candidate.
    pub columns: Vec<Vec<f32>>,
    pub rows: Vec<Row>,
}

impl Columns {
    /// `moments` has a list for each trace, in the order of time. The rows are in that order too.
    pub fn new(
        terms: Vec<Term>,
        traces: &Traces<'_>,
        moments: &[Vec<Moment>],
    ) -> Result<Self, Problem> {
        // A comparison is worked out from two columns.
        let compiled =
            terms.iter().map(|term| term.compares.is_none().then(|| compile(&term.text("it")))?);
        let compiled = Vec::from_iter(terms.iter().zip(compiled));
        let mut columns = vec![Vec::new(); terms.len()];
        for part in traces.map(|index, trace| evaluate(&compiled, trace, &moments[index]))? {
            columns.iter_mut().zip(part).for_each(|(column, more)| column.extend(more));
        }
        for (index, term) in terms.iter().enumerate() {
            if let Some([one, other]) = term.compares {
                let pairs = columns[one].iter().zip(&columns[other]);
                columns[index] = pairs.map(|(one, other)| f32::from(one > other)).collect();
            }
        }
        let mut end = 0;
        let row = |&Moment { fold, ref candidates, chosen, .. }: &Moment| {
            end += candidates.len();
            Row { fold, candidates: end - candidates.len()..end, chosen }
        };
        Ok(Self { terms, columns, rows: moments.iter().flatten().map(row).collect() })
    }

    /// A term's values in a row: one, or one for each candidate.
    pub fn values(&self, term: usize, row: usize) -> &[f32] {
        match self.terms[term].is_about_candidate {
            true => &self.columns[term][self.rows[row].candidates.clone()],
            false => &self.columns[term][row..=row],
        }
    }

    /// The candidates that come before the player's, if a SetFromList ranks them by a term.
    pub fn before_chosen(&self, (term, is_highest): (usize, bool), row: usize) -> Candidates {
        let key = |value: f32| match value {
            _ if value.is_nan() => f32::INFINITY,
            _ if is_highest => -value,
            _ => value,
        };
        let (values, Some(chosen)) = (self.values(term, row), self.rows[row].chosen) else {
            return 0;
        };
        bits(
            values
                .iter()
                .enumerate()
                .map(|(place, &it)| (key(it), place) < (key(values[chosen]), chosen)),
        )
    }
}

fn evaluate(
    terms: &[(&Term, Option<Expr>)],
    trace: &Trace<'_>,
    moments: &[Moment],
) -> Vec<Vec<f32>> {
    let (mut columns, mut playback) =
        (vec![Vec::new(); terms.len()], Playback::new(&trace.recording.ticks));
    for moment in moments {
        let (scene, actor) = (playback.settle(moment.tick), trace.player.entity);
        let pose = scene.get(actor).map(|it| it.pose).unwrap_or_default();
        let view = View { level: &trace.level, scene, actor, pose };
        for ((term, expr), column) in terms.iter().zip(&mut columns) {
            let value = |it| match expr
                .as_ref()
                .map(|expr| expr.eval(&view, &NoVariables::default(), it))
            {
                Some(value) if !term.is_number() => value.is_true().into(),
                value => value.and_then(Value::number).map_or(f32::NAN, |it| it as f32),
            };
            match term.is_about_candidate {
                true => column.extend(moment.candidates.iter().map(|&it| value(Value::Entity(it)))),
                false => column.push(value(Value::Nothing)),
            }
        }
    }
    columns
}

/// None if it reads a variable.
pub fn compile(text: &str) -> Option<Expr> {
    let mut names = NoVariables::default();
    Expr::compile(text, &mut names).ok().filter(|_| !names.was_asked)
}

#[derive(Default)]
struct NoVariables {
    was_asked: bool,
}

impl Names for NoVariables {
    fn variable(&mut self, _: &str, _: Access) -> VarId {
        self.was_asked = true;
        VarId(0)
    }

    fn mention(&mut self, _: NameRole, _: Symbol) {}
}

impl Variables for NoVariables {
    fn get(&self, _: VarId) -> Value {
        Value::Nothing
    }
}
