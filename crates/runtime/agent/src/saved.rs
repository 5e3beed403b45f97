//! A saved agent's envelope, which `docs/reference/models.md` describes.

use playalike_scene::{CRC32, EntityId, Symbol};
use playalike_tree::StateCodec;

use crate::{Agent, AnyModel, Error};

const MAGIC: &[u8] = b"playalike agent\n";
/// The newest version of the format. A change to what an agent keeps needs a new one, and a migration.
const VERSION: u32 = 2;

impl Agent {
    /// Its whole state, for a saved game. [`Model::restore`](crate::Model::restore) reads it in
    /// any process, and in any later release. Save the outcome that it is to hear next as well.
    pub fn save(&self) -> Vec<u8> {
        let mut codec = StateCodec::default();
        self.clone().transfer(&mut codec);
        let head = [VERSION, fingerprint(&self.model()), self.entity().0, codec.words.len() as u32];
        let mut bytes = [MAGIC, head.map(u32::to_le_bytes).as_flattened()].concat();
        for word in codec.words {
            bytes.extend(
                [word.to_bits(), word.as_str().len() as u32].map(u32::to_le_bytes).as_flattened(),
            );
            bytes.extend(word.as_str().as_bytes());
        }
        bytes.extend(codec.written);
        bytes.extend(CRC32.checksum(&bytes).to_le_bytes());
        bytes
    }
}

pub fn decode(model: &AnyModel, bytes: &[u8]) -> Result<Agent, Error> {
    let refuse = |cause: &str| Error::new("the saved agent", cause);
    let damaged = || refuse("it is damaged or cut off");
    let mut rest =
        bytes.strip_prefix(MAGIC).ok_or_else(|| refuse("these bytes are no saved agent"))?;
    let version = number(&mut rest).ok_or_else(damaged)?;
    if !(1..=VERSION).contains(&version) {
        return Err(refuse(&format!(
            "it has format version {version}, and this release reads {VERSION}"
        )));
    }
    let (mut rest, checksum) = rest.split_last_chunk::<4>().ok_or_else(damaged)?;
    if CRC32.checksum(&bytes[..bytes.len() - checksum.len()]).to_le_bytes() != *checksum {
        return Err(damaged());
    }
    let [Some(saved_by), Some(entity), Some(words)] = [(); 3].map(|()| number(&mut rest)) else {
        return Err(damaged());
    };
    let own = fingerprint(model);
    if saved_by != own {
        return Err(refuse(&format!(
            "it belongs to the model {saved_by:08x}, and this is {own:08x}; after the model is edited or learned again, make a new agent"
        )));
    }
    // Each word is kept until the process ends, so there may be no more than the state has room for.
    let (mut agent, mut blank) = (Agent::new(model, EntityId(entity), 0), StateCodec::default());
    agent.transfer(&mut blank);
    if words as usize > blank.written.len() / size_of::<Symbol>() {
        return Err(damaged());
    }
    for _ in 0..words {
        let (bits, text) = word(&mut rest).ok_or_else(damaged)?;
        if Symbol::new(text).to_bits() != bits {
            return Err(refuse(&format!(
                "its word `{text}` has the same hash as another; rename one"
            )));
        }
    }
    let mut codec = StateCodec::reading(rest, version);
    agent.transfer(&mut codec);
    if codec.words.iter().any(|word| word.as_c_str().is_none()) {
        Err(damaged())
    } else if codec.was_sound() {
        Ok(agent)
    } else {
        Err(refuse(
            "its state does not fit the model; do the custom leaves reserve other bytes than they did?",
        ))
    }
}

fn number(rest: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(rest.split_off(..size_of::<u32>())?.try_into().ok()?))
}

fn word<'a>(rest: &mut &'a [u8]) -> Option<(u32, &'a str)> {
    let (bits, length) = (number(rest)?, number(rest)?);
    Some((bits, str::from_utf8(rest.split_off(..length as usize)?).ok()?))
}

/// Of the behavior's text and of what it learned from. Dials do not count, and nor do line
/// endings, which version control may change.
fn fingerprint(model: &AnyModel) -> u32 {
    let mut hasher = CRC32.digest();
    let mut add = |text: &str| text.split('\r').for_each(|piece| hasher.update(piece.as_bytes()));
    if let Some(model) = model.tree() {
        add(&model.tree.document.text);
        model.tree.sites().for_each(|(site, _)| add(&model.entry(site).name()));
    }
    for model in model.contexts() {
        add(&model.behavior.text);
        model.behavior.scripts.iter().for_each(|script| add(&script.tree.document.text));
    }
    if let Some(data) = model.trained_on() {
        add(&format!("{} {} {} {}", data.game, data.traces, data.actions, data.groups.join(",")));
    }
    hasher.finalize()
}
