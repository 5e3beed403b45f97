//! Nothing that identifies a person reaches a model.

use std::io::Read;

use serde_json::json;

use crate::folder::Folder;

const PHYSICS: &str = "--set speed=4 --set reach=1 --set open_ground=true";

/// The planted texts that any file of the folder, or its name, holds.
fn leaks<'a>(folder: &Folder, inner: &str, planted: &[&'a str]) -> Vec<&'a str> {
    let mut all = Vec::new();
    for (name, bytes) in folder.files(inner).into_iter().filter(|(name, _)| name != "mapping.toml")
    {
        match name.ends_with(".gz") {
            true => {
                _ = flate2::read::MultiGzDecoder::new(&bytes[..]).read_to_end(&mut all).unwrap()
            }
            false => all.extend(bytes),
        }
        all.extend(name.bytes());
    }
    let all = String::from_utf8_lossy(&all).to_lowercase();
    planted.iter().copied().filter(|text| all.contains(&text.to_lowercase())).collect()
}

fn players(folder: &Folder, model: &str) -> serde_json::Value {
    folder.json(&format!("tune {model}"))["players"].clone()
}

#[test]
fn names_and_addresses_stay_out_of_a_model_unless_they_are_kept() {
    let (folder, planted) = (
        Folder::case("personal-data-in-model"),
        ["Alice Example", "Bob Example", "ali@example.com", "bob@example.com"],
    );
    for (flag, expected) in [("", &[][..]), (" --keep-names", &planted[..2])] {
        let out = format!("out{}", flag.len());
        folder.json(&format!("import csv in -o {out} {PHYSICS}{flag}"));
        folder.json(&format!("learn hunt.xml {out} -o model{flag}"));
        assert_eq!(
            [leaks(&folder, &out, &planted), leaks(&folder, "model", &planted)],
            [expected; 2]
        );
    }
}

#[test]
fn personal_text_is_found_whatever_its_column_is_called() {
    let folder = Folder::case("personal-data-in-model");
    let people = [
        ["Zorblax", "10.1.2.77", "4915112345678", "Quintella Vane", "76561198000000123"],
        ["mimsy_42", "2001:db8::8a2e", "4915187654321", "Odalric Pym", "76561198000000456"],
    ];
    let rewrite = |name: &str, more: &str, row: &dyn Fn(&mut Vec<String>, [&str; 5])| {
        let text = folder.read(name);
        let rows = text.lines().skip(1).map(|line| {
            let mut cells = Vec::from_iter(line.split(',').map(String::from));
            let person = people[usize::from(cells[0] == "1")];
            cells[0] = format!("{} evening", person[0]);
            cells[2] = if cells[2] == "1" { person[4].into() } else { cells[2].clone() };
            row(&mut cells, person);
            cells.join(",") + "\n"
        });
        folder.write(
            name,
            &format!("{}{more}\n{}", text.lines().next().unwrap(), String::from_iter(rows)),
        );
    };
    rewrite("in/states.csv", ",flavor,zone,score2,spotted_by_text,class", &|cells,
                                                                            [
        nick,
        address,
        phone,
        name,
        _,
    ]| match &*cells[3] {
        "player" => cells.extend([nick, address, phone, "", "mage"].map(String::from)),
        _ => cells.extend(["", "", "", name, ""].map(String::from)),
    });
    rewrite("in/actions.csv", ",memo", &|cells, [.., name, _]| cells.push(format!("by {name}")));
    let listed =
        people.map(|[nick, .., name, account]| format!("{nick} evening,{account},{name}\n"));
    folder.write("in/players.csv", &format!("session,player_id,name\n{}", listed.concat()));

    let imported = folder.json(&format!("import csv in -o out {PHYSICS}"));
    assert!(imported["left_out"].to_string().contains("values of `flavor` that identify a player"));
    folder.json("new --from out sketch");
    folder.json("learn sketch/tree.xml out -o model");
    // A guess could be checked against the usual number of a text id.
    let hashes = people.map(|person| playalike_scene::Symbol::new(person[4]).to_bits().to_string());
    let planted = [people.as_flattened(), &["example.com", &hashes[0], &hashes[1]]].concat();
    for inner in ["out", "sketch", "sketch/recordings", "model"] {
        assert_eq!(leaks(&folder, inner, &planted), [""; 0], "{inner}");
    }
    assert_eq!(folder.json("check out")["recordings"]["attributes"], json!(["class"]));
}

#[test]
fn learning_leaves_out_the_personal_text_of_recordings_that_a_game_wrote() {
    let folder = Folder::case("personal-data-in-model");
    folder.edit("in/states.csv", "in/states.csv", "email", "contact");
    folder.json(&format!("import csv in -o out {PHYSICS} --keep-names"));
    folder.edit("out/0.jsonl", "out/0.jsonl", "Alice Example", "ali@example.com");
    std::fs::rename(folder.path("out/0.jsonl"), folder.path("out/ali@example.com.jsonl")).unwrap();
    let learned = folder.json("learn hunt.xml out -o model");
    assert!(
        learned["warnings"].to_string().contains("`contact` has text that identifies a player")
    );
    assert_eq!(leaks(&folder, "model", &["example.com"]), [""; 0]);
}

#[test]
fn a_person_keeps_one_pseudonym_under_one_key_and_no_other() {
    let folder = Folder::case("personal-data-in-model");
    let learn = |out: &str, key: &str| {
        folder.json(&format!("import csv in -o {out} {PHYSICS}{key}"));
        folder.json(&format!("learn hunt.xml {out} -o model"));
        players(&folder, "model")
    };
    let first = learn("first", "");
    folder.write("in/states.csv", &folder.read("in/states.csv").replace("wolf", "boar"));
    assert_eq!(learn("later", ""), first);
    let others = learn("other", " --key other.key");
    assert!(
        first.as_array().unwrap().iter().all(|name| !others.as_array().unwrap().contains(name))
    );
    let looked_up = &folder.json("pseudonym ALI@example.com")["pseudonyms"]["ALI@example.com"];
    assert!(first.as_array().unwrap().contains(looked_up));
    assert_eq!(leaks(&folder, "model", &[folder.read("other.key").trim()]), [""; 0]);
    folder.write("other.key", "1234");
    assert!(
        folder.error("import csv in -o bad --key other.key").contains("other.key: this is no key")
    );
}

#[test]
fn a_kitchens_pair_that_has_a_name_gets_a_pseudonym() {
    let folder = Folder::empty();
    folder.write(
        "keys.csv",
        "layout,pair,keys0,keys1\ncramped_room,Ann and Zorblax,NI,--\ncramped_room,7,NI,--\n",
    );
    folder.json("import kitchen keys.csv -o out");
    assert_eq!(leaks(&folder, "out", &["Zorblax", "pair 7, cook 0"]), ["pair 7, cook 0"]);
}
