use playalike_project::key_file;
use serde_json::{Map, json};

use playalike::Error;
use playalike::learning::Summary;

use crate::options::KeyFile;

#[derive(clap::Args)]
pub struct Arguments {
    /// Names, accounts or addresses, as the logs have them
    #[arg(required = true)]
    names: Vec<String>,
    #[command(flatten)]
    key: KeyFile,
}

pub fn run(Arguments { names, key }: Arguments) -> Result<Summary, Error> {
    let (pseudonyms, mut text, mut all) =
        (key_file::pseudonyms(key.key), String::new(), Map::new());
    for name in &names {
        let pseudonym = pseudonyms.of("player", name)?;
        text += &format!("{pseudonym}\n");
        all.insert(name.clone(), pseudonym.into());
    }
    Ok(Summary { text, json: json!({ "pseudonyms": all }) })
}
