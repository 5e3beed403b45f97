use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

/// A scratch folder in which to run the command.
pub struct Folder(TempDir);

impl Folder {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With the trees of `new` in `k/`, and recordings of pairs 1 and 2 in `seen/` and of 3 in `unseen/`.
    pub fn kitchen() -> Self {
        let folder = Self::empty();
        folder.json("new kitchen k");
        for (place, pair) in [("seen", 1), ("seen", 2), ("unseen", 3)] {
            for layout in ["cramped_room", "forced_coordination"] {
                let name = format!("{layout}-{pair}.jsonl");
                folder.write(
                    &format!("{place}/{name}"),
                    &folder.read(&format!("k/recordings/{name}")),
                );
            }
        }
        folder
    }

    /// With a copy of one folder of `tests/cases`, and `hunt.xml`, a tree for most of them.
    pub fn case(name: &str) -> Self {
        let (folder, cases) =
            (Self::empty(), PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/cases"));
        let mut waiting = vec![PathBuf::new()];
        while let Some(inner) = waiting.pop() {
            let from = cases.join(name).join(&inner);
            match fs::read_dir(&from) {
                Ok(entries) => {
                    waiting.extend(entries.map(|entry| inner.join(entry.unwrap().file_name())))
                }
                Err(_) => folder.write(inner.to_str().unwrap(), &fs::read_to_string(from).unwrap()),
            }
        }
        fs::copy(cases.join("hunt.xml"), folder.path("hunt.xml")).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Copies a file with one piece of it replaced, and gives the line of that piece.
    pub fn edit(&self, from: &str, to: &str, old: &str, new: &str) -> usize {
        let text = self.read(from);
        self.write(to, &text.replacen(old, new, 1));
        1 + text[..text.find(old).unwrap()].matches('\n').count()
    }

    pub fn files(&self, name: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.path(name)).unwrap().map(Result::unwrap);
        entries
            .filter(|entry| entry.path().is_file())
            .map(|entry| {
                (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())
            })
            .collect()
    }

    pub fn process(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_playalike"));
        command.current_dir(self.0.path()).args(arguments.split(' '));
        command.env("PLAYALIKE_KEY_FILE", self.path("settings/pseudonyms.key"));
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        Command::from_std(self.process(arguments))
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_slice(
            &self.command(arguments).arg("--json").assert().success().get_output().stdout,
        )
        .unwrap()
    }

    /// What a command that must be refused prints, with `/` in its paths on any system.
    pub fn error(&self, arguments: &str) -> String {
        String::from_utf8_lossy(
            &self.command(arguments).assert().code(1).stdout("").get_output().stderr,
        )
        .replace('\\', "/")
    }
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}
