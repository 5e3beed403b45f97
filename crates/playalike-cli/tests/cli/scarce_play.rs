use serde_json::Value;

use crate::folder::Folder;

fn scarce_warnings(learned: &Value) -> Vec<&Value> {
    let all = learned["warnings"].as_array().unwrap().iter();
    all.filter(|it| it["cause"].as_str().unwrap().starts_with("too little play")).collect()
}

/// For 45 seconds, one synthetic cook brings only onions, and the other only dishes.
#[test]
fn two_cooks_who_split_the_jobs_for_45_seconds_get_a_warning_that_names_the_habit() {
    let folder = Folder::case("split-jobs");
    folder.json("new kitchen k");
    folder.json("import kitchen keys.csv --played-by script -o split");
    let learned = folder.json("learn k/tree.xml split -o model");
    let is_of_dishes =
        |it: &&Value| it["help"].as_str().unwrap().ends_with("Suppress: fetch a dish\"");
    let warning = scarce_warnings(&learned).into_iter().find(is_of_dishes).unwrap();
    let line = warning["line"].as_u64().unwrap() as usize;
    assert!(folder.read("k/tree.xml").lines().nth(line - 1).unwrap().contains("fetch a dish"));
    assert!(
        warning["cause"].as_str().unwrap().contains("only 4 times, and passed it over every time")
    );
}

#[test]
fn a_few_whole_matches_get_none() {
    let learned = Folder::kitchen().json("learn k/tree.xml seen --no-movement -o model");
    assert_eq!(scarce_warnings(&learned), Vec::<&Value>::new());
}
