//! A tree with its learned numbers.

use playalike_scene::recording::Teachers;
use playalike_scene::{Folder, Problem, Seconds, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::choice::{Family, Feature, Policy};
use crate::dials::Tuning;
use crate::modifiers::{Declared, Form, Modifier, Site, SiteId};
use crate::movement::Ground;
use crate::movement::format_1::{MovementModel, MovementNumbers};
use crate::parameters::ParameterPolicy;
use crate::{Dials, Method, NodeId, Persona, Tree, context_numbers};

/// After so many, no more Notices are named.
const MOST_WARNINGS: usize = 1000;

/// The contents of `model.json`, which `docs/reference/models.md` describes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Numbers {
    #[serde(rename = "playalike_model")]
    pub version: u32,
    #[serde(default)]
    pub method: Method,
    pub preset: Preset,
    /// Of the tree's file as it was written, to tell whether it has been edited since. There is
    /// none if it holds a designer's edits already.
    pub tree_crc32: Option<u32>,
    pub trained_on: TrainedOn,
    /// Players hardly ever went this long without an action.
    pub stuck_after: Seconds,
    /// For each of the [`MOVEMENT_FILES`](crate::MOVEMENT_FILES) that it has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub movements: Vec<context_numbers::Numbers>,
    /// Only in format 1, as is the next.
    #[serde(default, skip_serializing)]
    pub movement: Option<MovementNumbers>,
    #[serde(default, skip_serializing)]
    pub other_movement: Option<MovementNumbers>,
    /// The names of those who have a persona.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub players: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub personas: Vec<Persona>,
    pub modifiers: Vec<Entry>,
    /// In the order in which they are drawn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<ParameterPolicy>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    /// What predicts and plays best.
    #[default]
    Default,
    /// The paper, to the letter.
    Paper,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrainedOn {
    pub game: Symbol,
    pub traces: usize,
    pub actions: usize,
    pub groups: Vec<String>,
    /// The groups that were set aside, to test the model on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub held_out: Vec<String>,
}

/// What one modifier learned in one use of its subtree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub id: String,
    pub calls: Vec<String>,
    pub form: Form,
    #[serde(rename = "occasions")]
    pub decision_points: usize,
    pub interventions: usize,
    /// A joint choice is two habits: taking what the Filter rejects, and taking another of those
    /// that it accepts. For each, its interventions and its decision points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_habit: Option<[[usize; 2]; 2]>,
    pub policy: Policy,
    /// For choosing again on the way, when the tree reconsiders.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on_second_thought: Option<Policy>,
}

impl TrainedOn {
    pub fn teachers(&self) -> Teachers {
        let set = |groups: &[String]| groups.iter().cloned().collect();
        Teachers { learned_from: set(&self.groups), held_out: set(&self.held_out) }
    }
}

impl Entry {
    /// What tells this use of the modifier from its others.
    pub fn name(&self) -> String {
        self.calls.iter().rev().fold(self.id.clone(), |name, call| format!("{name} in {call}"))
    }
}

#[derive(Clone, Debug)]
pub struct Model {
    /// Armed with the modifiers that have numbers.
    pub tree: Tree,
    /// By site.
    pub(crate) entries: Vec<Entry>,
    /// Those on which it has learned movement.
    pub grounds: Vec<Ground>,
    pub(crate) format_1_movements: Vec<MovementModel>,
    pub parameters: Vec<ParameterPolicy>,
    /// Where an agent's memory has a byte for each of those.
    pub(crate) last_choices: usize,
    pub players: Vec<String>,
    pub personas: Vec<Persona>,
    pub tuning: Tuning,
    pub trained_on: Option<TrainedOn>,
    pub preset: Preset,
    pub(crate) stuck_after: Seconds,
    /// What an edit to the tree has left without numbers, or without a place.
    pub warnings: Vec<Problem>,
}

impl Model {
    /// The model of a folder, whose dials are not yet set. On these `grounds` it gets a controller.
    pub fn load(
        tree: &Tree,
        numbers: Numbers,
        folder: Folder<'_>,
        mut grounds: Vec<Ground>,
    ) -> Result<Self, Problem> {
        let format_1_movements =
            MovementModel::load_all(folder, [&numbers.movement, &numbers.other_movement])?;
        grounds.extend(format_1_movements.iter().map(|it| it.numbers.senses.ground));
        let mut model = Self { grounds, format_1_movements, ..Self::new(tree, Some(numbers)) };
        if !model.grounds.is_empty() {
            model.tree.pace_actions();
        }
        Ok(model)
    }

    /// Arms each modifier that has numbers, and warns of those that have none.
    pub fn new(tree: &Tree, mut numbers: Option<Numbers>) -> Self {
        let parameters =
            numbers.as_mut().map(|it| std::mem::take(&mut it.parameters)).unwrap_or_default();
        let file = &tree.document.file;
        let (preset, trained_on, stuck_after, entries, players, personas) = match numbers {
            Some(Numbers {
                preset, trained_on, stuck_after, modifiers, players, personas, ..
            }) => (preset, Some(trained_on), stuck_after, modifiers, players, personas),
            None => Default::default(),
        };
        let (mut sites, mut used, mut warnings) = (Vec::new(), Vec::new(), tree.warnings.clone());
        let (places, mut taken) = (Places::of(tree), FxHashSet::default());
        // One that is gone joins them, so that it is warned of once.
        let mut notices: FxHashSet<Symbol> = tree.settings.notice_names().collect();
        for entry in entries {
            let declared = places
                .find(&entry)
                .filter(|declared| taken.insert((declared.node, declared.modifier)));
            let Some(site) = declared.and_then(|declared| site_of(tree, declared, entry.form))
            else {
                let place =
                    String::from_iter(entry.calls.iter().rev().map(|it| format!(" in `{it}`")));
                let cause = format!(
                    "the numbers of `{}`{place} no longer fit the tree, and are not used",
                    entry.id
                );
                warnings.push(Problem::new(file, cause));
                continue;
            };
            let noticed =
                entry.policy.weights.features().filter(|feature| feature.family == Family::Notice);
            let room = MOST_WARNINGS.saturating_sub(warnings.len());
            let gone = noticed.filter(|feature| notices.insert(feature.name)).take(room);
            for Feature { name, .. } in gone {
                let cause = format!("the model uses the Notice `{name}`, which is gone");
                warnings.push(Problem::new(file, cause));
            }
            sites.push(site);
            used.push(entry);
        }
        let mut tree = tree.armed(sites);
        let last_choices = tree.fresh.len();
        tree.fresh.resize(last_choices + parameters.len(), 0);
        let is_armed =
            |declared: &&Declared| tree.site_at(declared.node, declared.modifier).is_some();
        let armed: FxHashSet<&str> =
            tree.declared.iter().filter(is_armed).map(|declared| &*declared.id).collect();
        for Declared { id, line, .. } in &tree.declared {
            if !armed.contains(&**id) {
                let cause = format!("`{id}` has no learned numbers, and does nothing");
                warnings.push(tree.document.problem(*line, cause));
            }
        }
        Problem::put_in_order(&mut warnings);
        let (grounds, format_1_movements, tuning) = Default::default();
        let mut model = Self {
            tree,
            entries: used,
            grounds,
            format_1_movements,
            parameters,
            last_choices,
            players,
            personas,
            tuning,
            trained_on,
            preset,
            stuck_after,
            warnings,
        };
        model.tune(Dials::default(), file);
        model
    }

    pub fn policy(&self, site: SiteId) -> &Policy {
        &self.entry(site).policy
    }

    pub fn entry(&self, site: SiteId) -> &Entry {
        &self.entries[site.index()]
    }
}

/// A tree's calls and modifiers, each by its id and the call that it stands in.
struct Places<'a> {
    calls: FxHashMap<(Option<NodeId>, &'a str), NodeId>,
    modifiers: FxHashMap<(Option<NodeId>, &'a str), &'a Declared>,
}

impl<'a> Places<'a> {
    fn of(tree: &'a Tree) -> Self {
        let caller =
            |node| tree.lineage(node).skip(1).find(|&above| tree.info(above).call_id.is_some());
        let call = |node| Some(((caller(node), tree.info(node).call_id.as_deref()?), node));
        let modifier = |declared: &'a Declared| ((caller(declared.node), &*declared.id), declared);
        Self {
            calls: tree.nodes().filter_map(call).collect(),
            modifiers: tree.declared.iter().rev().map(modifier).collect(),
        }
    }

    fn find(&self, entry: &Entry) -> Option<&'a Declared> {
        let enter = |caller, id: &String| Some(Some(*self.calls.get(&(caller, &**id))?));
        self.modifiers.get(&(entry.calls.iter().try_fold(None, enter)?, &*entry.id)).copied()
    }
}

fn site_of(tree: &Tree, &Declared { node, modifier, .. }: &Declared, form: Form) -> Option<Site> {
    if form != Form::JointChoice {
        return tree.possible_site(node, modifier).filter(|site| site.form == form);
    }
    let is_declared = |node| tree.declared_at(node, Modifier::SetPreference).is_some();
    tree.joint_site(node)
        .filter(|site| modifier == site.modifier && site.partner().is_some_and(is_declared))
}
