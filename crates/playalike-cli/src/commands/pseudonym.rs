use serde_json::{Map, json};

use crate::console::{Failure, Outcome};
use crate::key_file::KeyFile;

#[derive(clap::Args)]
pub struct Arguments {
    /// Names, accounts or addresses, as the logs have them
    #[arg(required = true)]
    names: Vec<String>,
    #[command(flatten)]
    key: KeyFile,
}

pub fn run(Arguments { names, key }: &Arguments) -> Result<Outcome, Failure> {
    let (pseudonyms, mut text, mut all) = (key.pseudonyms(), String::new(), Map::new());
    for name in names {
        let pseudonym = pseudonyms.of("player", name)?;
        text += &format!("{pseudonym}\n");
        all.insert(name.clone(), pseudonym.into());
    }
    Ok(Outcome { text, json: json!({ "pseudonyms": all }) })
}
