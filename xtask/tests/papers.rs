//! Keeps the table in `docs/explanation/papers.md` true.

use std::fs;
use std::path::Path;

fn sources_in(folder: &Path) -> String {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let text =
        |path: std::path::PathBuf| fs::read_to_string(&path).unwrap_or_else(|_| sources_in(&path));
    entries.map(text).collect()
}

#[test]
fn every_part_of_the_papers_names_a_file_and_a_test_that_exist() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folders = ["crates", "crates/authoring", "crates/runtime", "games"];
    let packages = folders.into_iter().flat_map(|it| fs::read_dir(root.join(it)).unwrap());
    let tests = String::from_iter(packages.map(|it| sources_in(&it.unwrap().path().join("tests"))));
    let page = fs::read_to_string(root.join("docs/explanation/papers.md")).unwrap();
    let rows =
        Vec::from_iter(page.lines().filter(|line| line.starts_with('|') && line.contains('`')));
    assert!(rows.len() > 30);
    for row in rows {
        let [_, file, _, test, _] = Vec::from_iter(row.split('`'))[..] else { panic!("{row}") };
        assert!(root.join(file).is_file(), "{file}");
        assert!(tests.contains(&format!("fn {test}()")), "{test}");
    }
}
