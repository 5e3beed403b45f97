use playalike_scene::{CompactSort, Random};

#[test]
fn the_compact_sort_agrees_with_the_standard_one() {
    for count in 0..60 {
        let mut random = Random(count);
        let mut ours = Vec::from_iter((0..count).map(|place| (random.below(9), place)));
        let mut standard = ours.clone();
        ours.compact_sort_by(|one, other| one.0.cmp(&other.0));
        standard.sort_by_key(|&(key, _)| key);
        assert_eq!(ours, standard);
    }
}
