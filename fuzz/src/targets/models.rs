//! What was learned. An input's first byte chooses one of the samples' models.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use playalike::Model;
use playalike_tree::{DIALS_FILE, MODEL_FILE, WEIGHTS_FILE};

use super::behaviors::play;
use crate::bundle::{pack, unpack};
use crate::samples::{self, GAMES, Game};

struct Sample {
    files: BTreeMap<String, Vec<u8>>,
    model: Model,
    game: &'static Game,
}

static SAMPLES: LazyLock<[Sample; 3]> = LazyLock::new(|| {
    [("kitchen-tree", 0), ("kitchen-contexts", 0), ("quest-tree", 1)].map(|(name, game)| {
        let folder = samples::path("models").join(name);
        let files = samples::files_in(&folder).into_iter().collect();
        Sample { files, model: Model::open(folder, &[]).unwrap(), game: &GAMES[game] }
    })
});

fn chosen(input: &[u8]) -> Option<(&Sample, &[u8])> {
    let (&choice, rest) = input.split_first()?;
    Some((&SAMPLES[usize::from(choice) % SAMPLES.len()], rest))
}

pub fn changed_files() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (choice, Sample { files, model, .. }) in (0..).zip(&*SAMPLES) {
        let mut dials = model.dials();
        (dials.skill, dials.like) = (Some(0.5), model.players().first().cloned());
        for name in model.modifiers().iter().take(3) {
            dials.set(name, playalike::Dial::Pinned(0.5));
        }
        let dials = dials.as_file();
        for file in [
            (MODEL_FILE, &files[MODEL_FILE]),
            (WEIGHTS_FILE, &files[WEIGHTS_FILE]),
            (DIALS_FILE, &dials),
        ] {
            seeds.push([vec![choice], pack([(file.0, &file.1[..])])].concat());
        }
    }
    seeds
}

/// The input's files replace the sample's, and the weights' checksum is made to fit.
pub fn model(input: &[u8]) -> Option<()> {
    let (sample, rest) = chosen(input)?;
    let own = sample.files.iter().map(|(name, bytes)| (&**name, &bytes[..]));
    let mut files = BTreeMap::from_iter(own.chain(unpack(rest)));
    let [old, new] = [&sample.files[WEIGHTS_FILE], files[WEIGHTS_FILE]]
        .map(|bytes| crc32fast::hash(bytes).to_string());
    let numbers = str::from_utf8(files[MODEL_FILE]).ok()?.replace(&old, &new);
    files.insert(MODEL_FILE, numbers.as_bytes());
    play(&Vec::from_iter(files))
}

/// Without their checksums.
pub fn saved_agents() -> Vec<Vec<u8>> {
    let save = |(choice, Sample { model, game, .. }): (u8, &Sample)| {
        let mut agent = model.agent(game.player, 1);
        game.play(&mut agent);
        let saved = agent.save();
        [&[choice], &saved[..saved.len() - size_of::<u32>()]].concat()
    };
    (0..).zip(&*SAMPLES).map(save).collect()
}

pub fn saved(input: &[u8]) -> Option<()> {
    let (Sample { model, game, .. }, rest) = chosen(input)?;
    let mut agent = model.restore(&[rest, &crc32fast::hash(rest).to_le_bytes()].concat()).ok()?;
    game.play(&mut agent);
    agent.save();
    Some(())
}
