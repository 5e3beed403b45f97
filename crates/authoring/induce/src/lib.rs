//! Induces a behavior tree from recordings alone, and proposes how a designer's tree could grow.
//!
//! 1. `data` lists what a tree could ask of this game's scenes, and asks it at the players' decisions.
//! 2. `jobs` finds what players do, and the game's rules for doing it.
//! 3. `search` orders the jobs, and gives them conditions and keys, by held-out likelihood against size.
//! 4. `notices` picks what modifiers should see, and `advice` says what the data leaves open.
//! 5. `write` spells the result in stock leaves.
//!
//! [`grow`] uses the same parts on a tree that exists.
//!
//! This crate is internal to Playalike and may change in any release.

mod advice;
mod chains;
mod data;
pub mod grow;
mod jobs;
mod notices;
mod search;
mod write;

use std::sync::Arc;

use playalike_learn::{Traces, starting_movement};
use playalike_output::Monitor;
use playalike_scene::{Problem, Symbol};
use playalike_tree::movement::Ground;

use data::{Condition, Table};
use jobs::Job;
use search::{Access, Leads, List, MOST_ROUNDS, Search};

/// More means that verbs or kinds hold ids or free text.
const MOST_JOBS: usize = 200;

/// A tree, and what there is to say of it.
pub struct Induced {
    pub xml: String,
    /// Contexts for its movement, where the rules tell more than `learn` would find alone.
    pub movement: Option<String>,
    pub branches: usize,
    /// As written, without its settings.
    pub nodes: usize,
    /// How many of the players' decisions were studied.
    pub decisions: usize,
    /// The share of them at which the tree, with no modifier, does what the player did.
    pub agreement: f64,
    /// What to record next, as sentences.
    pub advice: Vec<String>,
}

/// The same traces give the same tree.
pub fn induce(traces: &Traces<'_>, monitor: &Monitor) -> Result<Induced, Problem> {
    let induction = Induction::new(traces, &|_, _| false, monitor)?;
    let (list, decisions) = (&induction.list, induction.table.rows.len());
    let agrees = |&row: &usize| {
        let first = list.iter().map(|it| it.standings[row]).find(|it| it.access == Access::Open);
        first.and_then(|it| it.pick).is_some_and(|pick| pick.is_accepted && pick.rank == 0)
    };
    let (xml, nodes) = induction.xml();
    let shut = induction.shut().filter(|_| induction.is_crowded);
    Ok(Induced {
        xml,
        nodes,
        movement: shut.map(|shut| starting_movement(traces, Ground::Grid, shut)).transpose()?,
        branches: list.len(),
        decisions,
        agreement: (0..decisions).filter(agrees).count() as f64 / decisions.max(1) as f64,
        advice: induction.advice(),
    })
}

/// All that was found.
struct Induction {
    table: Table,
    /// The name of each trace's player.
    players: Vec<String>,
    conditions: Vec<Arc<Condition>>,
    jobs: Vec<Job>,
    list: List,
    notices: Vec<usize>,
    readiness: Option<Arc<Condition>>,
    /// Whether players get in each other's way.
    is_crowded: bool,
}

impl Induction {
    fn new(traces: &Traces<'_>, leads: Leads<'_>, monitor: &Monitor) -> Result<Self, Problem> {
        let table =
            monitor.progress("Reading the players' decisions", 1, |_| Table::new(traces))??;
        let jobs = jobs::jobs(&table);
        check_names(&jobs, &table, traces)?;
        let conditions = Condition::all(&table);
        let mut search = Search::new(&table, &jobs, &conditions);
        search.leads = leads;
        let (list, notices) =
            monitor.progress("Searching for a tree", MOST_ROUNDS, |progress| {
                let mut list = search.run(progress);
                chains::add_needs(&mut list, &jobs, &table);
                let notices = notices::notices(&table, &jobs, &list);
                (list, notices)
            })?;
        let has_company = table.census.kinds.get(&table.player).is_some_and(|kind| kind.most > 1);
        Ok(Self {
            players: traces.origins().map(|origin| origin.player.name.clone()).collect(),
            readiness: jobs::readiness(&table),
            is_crowded: has_company && traces.infos().iter().any(|it| it.ground == Ground::Grid),
            table,
            conditions,
            jobs,
            list,
            notices,
        })
    }
}

fn check_names(jobs: &[Job], table: &Table, traces: &Traces<'_>) -> Result<(), Problem> {
    // A port takes braces for a variable, and `;` or `,` for a list.
    let is_unwritable = |name: &Symbol| {
        let (name, is_special) =
            (name.as_str(), |letter: char| letter.is_control() || "{};,".contains(letter));
        name.is_empty() || name.trim() != name || name.contains(is_special)
    };
    let fault = |row: usize, cause: String| {
        Problem::new(traces.infos()[table.decisions[row].trace].origin.file.as_ref(), cause)
    };
    let pairs: usize = jobs.iter().map(|job| job.kinds.len().max(1)).sum();
    if pairs > MOST_JOBS {
        let cause = format!(
            "the players' actions pair {pairs} verbs and kinds, over the limit of {MOST_JOBS}"
        );
        return Err(fault(0, cause)
            .hint("a verb or a kind should be one of a few fixed words, without an id in it"));
    }
    for job in jobs {
        if let Some(name) = [job.verb].iter().chain(&job.kinds).find(|name| is_unwritable(name)) {
            let problem =
                fault(job.rows[0], format!("a tree has no way to name the verb or kind `{name}`"));
            return Err(problem.hint(
                "rename it, without braces, `;`, `,`, control characters or spaces at its ends",
            ));
        }
    }
    Ok(())
}
