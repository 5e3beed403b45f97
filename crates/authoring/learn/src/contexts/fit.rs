//! The paper's training module: each network on its own context's patterns.

use std::collections::BTreeSet;
use std::ops::Range;

use playalike_context::{
    Behavior, CONTEXTS_FILE, Entry, FOLDS, Layout, Model, NetworkPlan, Numbers, Policy, Verdict,
    WEIGHTS_FILE, tracker_tensor,
};
use playalike_net::train::{Curve, Patterns, Schedule, train, train_with_adam};
use playalike_net::{Head, Matrix, Network, Scaling, Shape, tensors};
use playalike_scene::{Folder, Problem, Random};
use playalike_tree::{LeafType, MODEL_FILE, MODEL_VERSION, Method, ModelFile, Preset, TrainedOn};
use rayon::prelude::*;

use super::Observation;
use super::evaluate::{Evaluation, Predictions};
use super::examples::{Episode, Example, episodes, split};
use super::personas::Personas;
use super::tracking::{self, FittedTracker};
use crate::Progress;

/// A network with fewer, or with fewer held-out episodes to test it on, is not trained.
pub const FEWEST_PATTERNS: usize = 100;
const FEWEST_TESTS: usize = 3;
/// Of the constant's loss. A network that saves less has found nothing worth playing by.
const LEAST_GAIN: f64 = 0.01;
/// Of one network's inputs and targets, which makes 256 MB. Past it, the patterns are sampled.
const MOST_NUMBERS: usize = 64 << 20;
/// In small batches: the passes before a network is tested, and those over all the play afterwards.
const TRIAL_EPOCHS: usize = 6;
const FINAL_EPOCHS: usize = 16;
/// Little play gets more passes before the test, until so many patterns have been seen.
const FEWEST_SEEN: usize = 100_000;
/// Of networks that are trained in small batches.
const MOST_AT_ONCE: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub preset: Preset,
    /// Draws the first weights, and what is held out.
    pub seed: u64,
}

/// What became of one network.
#[derive(Clone, Debug)]
pub struct Fitted {
    pub verdict: Verdict,
    /// All that the players gave it, without reflections.
    pub patterns: usize,
    pub inputs: usize,
    /// The rest is there if it was trained.
    pub curve: Curve,
    pub on_training: Option<Evaluation>,
    pub on_held_out: Option<Evaluation>,
    policy: Option<Policy>,
}

pub struct Learned {
    /// For each of the behavior's networks.
    pub networks: Vec<Fitted>,
    /// For each of its trackers. The paper's preset has none.
    pub trackers: Vec<FittedTracker>,
    pub numbers: Numbers,
    /// The rest of the model's folder: each file's name and contents.
    pub other_files: Vec<(String, Vec<u8>)>,
}

impl Learned {
    /// Adds what a game keeps of its own.
    pub fn add_file(&mut self, name: &str, contents: Vec<u8>) {
        self.numbers.crc32.insert(name.into(), crc32fast::hash(&contents));
        self.other_files.push((name.into(), contents));
    }

    /// The model's whole folder.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        // Numbers are names and whole numbers, which JSON always has a form for.
        let json = serde_json::to_string_pretty(&self.numbers).unwrap_or_default() + "\n";
        self.other_files.iter().cloned().chain([(MODEL_FILE.into(), json.into())]).collect()
    }

    /// The model as a game would load it from these files.
    pub fn load(&self, custom: &[LeafType]) -> Result<Model, Vec<Problem>> {
        let files = self.files();
        let files: Vec<(&str, &[u8])> =
            files.iter().map(|(name, contents)| (&**name, &**contents)).collect();
        let folder = Folder::Memory(&files);
        let numbers = ModelFile::read(folder).and_then(|file| file.parse());
        Model::load(
            folder,
            [CONTEXTS_FILE, WEIGHTS_FILE],
            numbers.map_err(|problem| vec![problem])?,
            custom,
        )
    }
}

/// Calls `progress` once for each network.
pub fn learn(
    behavior: &Behavior,
    lives: &[Observation],
    options: Options,
    progress: Progress<'_>,
) -> Result<Learned, Problem> {
    learn_into([CONTEXTS_FILE, WEIGHTS_FILE], behavior, lives, options, progress)
}

/// The same, with other names for the files of the contexts and of their weights.
pub(crate) fn learn_into(
    [contexts_file, weights_file]: [&str; 2],
    behavior: &Behavior,
    lives: &[Observation],
    options: Options,
    progress: Progress<'_>,
) -> Result<Learned, Problem> {
    // The paper's agents are all alike.
    let personas = (options.preset == Preset::Default).then(|| Personas::of(behavior, lives));
    let personas = personas.unwrap_or_default();
    // A full batch keeps every core busy by itself, and small ones do not.
    let together =
        if behavior.networks.iter().all(|plan| plan.is_minibatch) { MOST_AT_ONCE } else { 1 };
    let fit_some = |plans: &[NetworkPlan]| {
        let fitted = plans.par_iter().map(|plan| fit(behavior, plan, lives, &personas, options));
        fitted.inspect(|_| progress()).collect::<Vec<_>>()
    };
    let networks = Vec::from_iter(behavior.networks.chunks(together).flat_map(fit_some));
    let policies =
        networks.iter().zip(0..).filter_map(|(it, index)| Some(it.policy.as_ref()?.tensors(index)));
    let plans = behavior.trackers.iter().filter(|_| options.preset == Preset::Default);
    let trackers = Vec::from_iter(
        plans.map(|plan| tracking::fit(behavior, plan, lives, &personas.players, options.seed)),
    );
    let tables = trackers.iter().zip(&behavior.trackers).enumerate().filter_map(
        |(index, (fitted, plan))| {
            let place =
                behavior.trackers[..index].iter().filter(|it| it.network == plan.network).count();
            Some((tracker_tensor(plan.network, place), fitted.clone().ok()?))
        },
    );
    let weights =
        tensors::encode(&policies.flatten().chain(tables).collect()).map_err(|error| {
            Problem::new(&behavior.file, format!("the model cannot be stored: {error}"))
        })?;
    let text = behavior.text.clone().into_bytes();
    let mut files = vec![(contexts_file.to_owned(), text), (weights_file.into(), weights)];
    for script in &behavior.scripts {
        files.push((script.name.clone(), script.tree.document.text.clone().into_bytes()));
    }
    let entry = |(plan, fitted): (&NetworkPlan, &Fitted)| Entry {
        context: behavior.context(plan.context).name,
        outputs: plan.outputs.iter().map(|&output| behavior.outputs[output].name).collect(),
        definition_crc32: behavior
            .checksum_of(plan, &Layout::new(behavior, plan, options.preset, 0)),
        patterns: fitted.patterns,
        verdict: fitted.verdict,
    };
    let crc32 =
        files.iter().map(|(name, contents)| (name.clone(), crc32fast::hash(contents))).collect();
    let numbers = Numbers {
        version: MODEL_VERSION,
        method: Method::Contexts,
        preset: options.preset,
        crc32,
        trained_on: trained_on(lives),
        networks: behavior.networks.iter().zip(&networks).map(entry).collect(),
        tendencies: personas.tendencies,
        players: personas.players,
        personas: personas.traits,
        parties: personas.parties,
    };
    Ok(Learned { networks, trackers, numbers, other_files: files })
}

fn trained_on(lives: &[Observation]) -> TrainedOn {
    let groups: BTreeSet<&str> = lives.iter().map(|life| life.origin.player.group()).collect();
    TrainedOn {
        game: lives.first().map_or("".into(), |life| life.origin.game),
        traces: Observation::origins(lives).len(),
        actions: lives.iter().map(|life| life.contexts.len()).sum(),
        groups: groups.into_iter().map(String::from).collect(),
        held_out: Vec::new(),
    }
}

fn fit(
    behavior: &Behavior,
    plan: &NetworkPlan,
    lives: &[Observation],
    personas: &Personas,
    options: Options,
) -> Fitted {
    let layout = Layout::new(behavior, plan, options.preset, personas.width());
    let episodes = episodes(behavior, plan, &layout, lives, |life| personas.persona(life));
    let fold = |fold: usize| split(episodes.clone(), options.seed, fold);
    let [training, held_out] = fold(0);
    let sides = [&training, &held_out].into_iter().flatten();
    let all = Vec::from_iter(sides.flat_map(|episode| episode.examples.iter().copied()));
    let mut fitted = Fitted {
        verdict: Verdict::TooLittleData,
        patterns: all.len(),
        inputs: layout.width,
        curve: Curve::default(),
        on_training: None,
        on_held_out: None,
        policy: None,
    };
    // What is played in a network's place has all the data to go by.
    let constant =
        (fitted.patterns > 0).then(|| constant_policy(plan, &layout, &thinned(all, &layout)));
    if fitted.patterns < FEWEST_PATTERNS || held_out.len() < FEWEST_TESTS {
        return Fitted { policy: constant, ..fitted };
    }

    let sides = examples_of([&training, &held_out], &layout);
    let mut policy = constant_policy(plan, &layout, &sides[0]);
    let first = sides.map(|examples| patterns(plan, &layout, &policy, &examples));
    let scaling = Scaling::fit(&first[0].inputs);
    let is_minibatch = plan.is_minibatch && options.preset == Preset::Default;
    let scaled = |mut patterns: [Patterns; 2]| {
        patterns.par_iter_mut().for_each(|side| {
            (0..side.inputs.rows()).for_each(|row| scaling.apply(side.inputs.row_mut(row)))
        });
        patterns
    };
    let train_on = |patterns: &[Patterns; 2], mut random: Random| {
        let widths = [&[layout.width], &plan.hidden[..], &[layout.scores()]].concat();
        let schedule =
            if options.preset == Preset::Paper { Schedule::PAPER } else { Schedule::DEFAULT };
        let untrained = Network::new(&widths, || random.unit());
        if is_minibatch {
            let sides = (&patterns[..1], Some(&patterns[1]));
            let epochs = (FEWEST_SEEN / patterns[0].inputs.rows().max(1))
                .clamp(TRIAL_EPOCHS, 10 * TRIAL_EPOCHS);
            train_with_adam(
                untrained.starting_at(&policy.constant),
                &layout.heads,
                sides,
                epochs,
                |it| random.below(it),
            )
        } else {
            train(untrained, &layout.heads, patterns.each_ref(), &schedule)
        }
    };
    let first = scaled(first);
    let network;
    (network, fitted.curve) = train_on(&first, Random(options.seed));
    policy.network = Some((scaling.clone(), network.clone()));
    let [on_training, on_held_out] = [&training, &held_out]
        .map(|side| Predictions::new(plan, &layout, &policy, side, |_, _| ()));
    let test = on_held_out.evaluation(behavior);
    let has_learned = test.loss < (1.0 - LEAST_GAIN) * test.constant_loss
        && test.loss < on_held_out.loss_by_chance();
    (fitted.on_training, fitted.on_held_out) = (Some(on_training.evaluation(behavior)), Some(test));
    if !has_learned {
        return Fitted { verdict: Verdict::NoBetterThanConstant, policy: constant, ..fitted };
    }
    // The first member alone is judged, since the others have trained on its held-out play.
    if plan.is_ensemble && options.preset == Preset::Default {
        drop(first);
        let others = (1..FOLDS).map(|index| {
            let sides = examples_of(fold(index).each_ref(), &layout);
            let patterns = sides.map(|examples| patterns(plan, &layout, &policy, &examples));
            train_on(&scaled(patterns), Random(options.seed).fork(index as u64)).0
        });
        let members: Vec<Network> = [network].into_iter().chain(others).collect();
        policy.network = Some((scaling, Network::mean_of(&members)));
    } else if is_minibatch {
        // Those who were held out have personas too, and a network that fits its teachers closely slips less in play.
        let (mut random, all) = (Random(options.seed).fork(1), (&first[..], None));
        let (network, _) =
            train_with_adam(network, &layout.heads, all, FINAL_EPOCHS, |it| random.below(it));
        policy.network = Some((scaling, network));
    }
    Fitted { verdict: Verdict::Learned, policy: Some(policy), ..fitted }
}

/// Those to train on, which include the reflections, and those held out.
fn examples_of<'a>(
    [training, held_out]: [&Vec<Episode<'a>>; 2],
    layout: &Layout,
) -> [Vec<Example<'a>>; 2] {
    let [mut examples, tests] = [training, held_out].map(|side| {
        Vec::from_iter(side.iter().flat_map(|episode| episode.examples.iter().copied()))
    });
    examples.extend(training.iter().flat_map(|episode| &episode.reflected));
    [examples, tests].map(|examples| thinned(examples, layout))
}

/// Draws a fair sample, if all would be too many. Every nth could fall in step with the game.
fn thinned<'a>(mut examples: Vec<Example<'a>>, layout: &Layout) -> Vec<Example<'a>> {
    let width = Matrix::room_for(layout.width) + Matrix::room_for(layout.scores());
    let (share, mut random) = (MOST_NUMBERS as f64 / (examples.len() * width) as f64, Random(0));
    examples.retain(|_| random.unit() < share);
    examples
}

fn constant_policy(plan: &NetworkPlan, layout: &Layout, examples: &[Example<'_>]) -> Policy {
    let mut targets = Matrix::zeros(examples.len(), layout.scores());
    for (row, example) in examples.iter().enumerate() {
        for ((head, span), &output) in layout.spans().zip(&plan.outputs) {
            let code = example.code(output).unwrap_or_default();
            head.write_targets(code, &mut targets.row_mut(row)[span]);
        }
    }
    let scaling = Scaling::fit(&targets);
    let scores = |(head, span): (Head, Range<usize>)| match head.shape {
        // An axis is scaled to a mean of zero.
        Shape::Axis => vec![0.0],
        Shape::UnsteadyAxis => {
            let squares = (0..targets.rows())
                .map(|row| scaling.scaled(span.start, targets.row(row)[span.start]))
                .map(|miss| miss * miss);
            vec![0.0, Head::width_score((squares.sum::<f32>() / targets.rows() as f32).sqrt())]
        }
        _ => span.map(|column| head.constant_score(scaling.restored(column, 0.0))).collect(),
    };
    Policy { network: None, constant: layout.spans().flat_map(scores).collect(), targets: scaling }
}

fn patterns(
    plan: &NetworkPlan,
    layout: &Layout,
    policy: &Policy,
    examples: &[Example<'_>],
) -> Patterns {
    let [mut inputs, mut targets] =
        [layout.width, layout.scores()].map(|columns| Matrix::zeros(examples.len(), columns));
    for (row, example) in examples.iter().enumerate() {
        layout.gather(|delay| example.frame(delay), example.persona, inputs.row_mut(row));
        for ((head, span), &output) in layout.spans().zip(&plan.outputs) {
            let code = example.code(output).unwrap_or_default();
            policy.write_targets(head, span, code, targets.row_mut(row));
        }
    }
    Patterns { inputs, targets }
}
