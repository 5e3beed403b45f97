use std::path::Path;

use playalike_quest::{Map, WORLD};

#[test]
fn a_faulty_world_names_the_line_and_the_cause() {
    for (old, new, lines_before, message) in [
        (r#"kill = "wolf""#, r#"kill = "wolves""#, 0, "no [[camp]] is of `wolves`"),
        (r#"collect = "tusk""#, r#"collect = "tusks""#, 0, "did you mean `tusk`?"),
        (
            r#"collect = "sage""#,
            r#"collect = "sage", kill = "wolf""#,
            0,
            "either `kill` or `collect`",
        ),
        (r#"of = "boar""#, r#"of = "bore""#, 0, "no [[species]] is named `bore`"),
        ("radius = 13", "radios = 13", 0, "did you mean `radius`?"),
        ("size = [150, 76]", "size = [150, nan]", 0, "`size` is NaN"),
        ("at = [17, 33]", "at = [34, 37]", 2, "lies in an obstacle"),
        ("count = 14", "count = 4000000000", 4, "must be from 1 to 2000"),
        (r#"name = "Herbalist""#, r#"name = "Warden""#, 1, "named `Warden` too"),
        (r#"name = "Meadow""#, "name = “Meadow”", 0, "straight quotes"),
    ] {
        let problem =
            Map::parse(Path::new("world.toml"), &WORLD.replacen(old, new, 1)).unwrap_err();
        let line = 1 + WORLD[..WORLD.find(old).unwrap()].matches('\n').count() - lines_before;
        assert!(
            problem.to_string().contains(message) && problem.line == Some(line),
            "{line}: {problem}"
        );
    }
}

#[test]
fn an_npc_who_is_walled_off_is_refused() {
    let world = r#"name = "cut"
        size = [40, 20]
        area = [{ name = "West", start = [5, 10] }]
        obstacle = [{ points = [[19, -1], [21, -1], [21, 21], [19, 21]] }]
        npc = [{ name = "Hermit", at = [30, 10] }]"#;
    let problem = Map::parse(Path::new("world.toml"), world).unwrap_err();
    assert_eq!(
        problem.to_string(),
        "world.toml:5: `at`, [30, 10], cannot be reached from the start of `West`"
    );
}
