use clap_complete::Shell;
use serde_json::json;

use playalike::learning::Summary;

#[derive(clap::Args)]
pub struct Arguments {
    shell: Shell,
}

pub fn run(arguments: Arguments, mut command: clap::Command) -> Summary {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "playalike", &mut script);
    let text = String::from_utf8_lossy(&script).into_owned();
    Summary { json: json!({ "script": text }), text }
}
