use playalike_tree::{Model, Preset};

use crate::story::{Story, parse};

const DESIGNERS_FILE: &str = r#"<root BTCPP_format="4" main_tree_to_execute="Main">
    <!-- Loot first. -->
    <BehaviorTree ID="Main">
        <Fallback>
            <SubTree ID="Do" name="loot &amp; go" verb="loot" kind="corpse"/>
            <SubTree ID="Do" verb="attack"
                     kind="wolf"/>
        </Fallback>
    </BehaviorTree>
    <BehaviorTree ID="Do">
        <Sequence>
            <SetControlVar value="kind == 'wolf' && true ? nearest(wolf) : nearest(corpse)" into="{target}"/>
            <!-- No walking. --><Act verb="{verb}" target="{target}"/>
        </Sequence>
    </BehaviorTree>
</root>
"#;

const ADAPTED_FILE: &str = r#"<root BTCPP_format="4" main_tree_to_execute="Main">
    <!-- Loot first. -->
    <BehaviorTree ID="Main">
        <Fallback>
            <Suppress name="Suppress: loot &amp; go">
                <SubTree _id="loot &amp; go" ID="Do" name="loot &amp; go" verb="loot" kind="corpse"/>
            </Suppress>
            <SubTree _id="Do" ID="Do" verb="attack"
                     kind="wolf"/>
        </Fallback>
    </BehaviorTree>
    <BehaviorTree ID="Do">
        <Sequence>
            <SetControlVar value="kind == 'wolf' && true ? nearest(wolf) : nearest(corpse)" into="{target}"/>
            <!-- No walking. --><LearnedDelay name="Delay: Act"><Act verb="{verb}" target="{target}"/></LearnedDelay>
        </Sequence>
    </BehaviorTree>
    <TreeNodesModel>
        <Action ID="Act">
            <input_port name="verb">The verb, as recordings name it</input_port>
            <input_port name="target">An entity</input_port>
            <input_port name="point">An expression for the spot; empty to learn it</input_port>
            <input_port name="args">Pairs of name = expression, separated by semicolons; the rest are learned</input_port>
        </Action>
        <Action ID="SetControlVar">
            <input_port name="value">An expression</input_port>
            <output_port name="into">The variable to set</output_port>
        </Action>
        <Decorator ID="Suppress"/>
        <Decorator ID="LearnedDelay"/>
    </TreeNodesModel>
</root>
"#;

/// Loots after 0.2 s, and then attacks after 0.7 s.
fn story() -> Story {
    Story::new()
        .put(0, 1, "corpse", [0, 0])
        .put(0, 2, "wolf", [0, 0])
        .act(2, "loot", 1)
        .act(10, "attack", 2)
}

#[test]
fn the_adapted_tree_is_the_designers_file_with_the_modifiers_inserted_and_declared() {
    let adapt = |text: &str| story().learn(&parse(text), Preset::Default).tree_xml;
    assert_eq!(adapt(DESIGNERS_FILE), ADAPTED_FILE);
    assert_eq!(adapt(&DESIGNERS_FILE.replace('\n', "\r\n")), ADAPTED_FILE.replace('\n', "\r\n"));
    let with_empty_model = DESIGNERS_FILE.replace("</root>", "    <TreeNodesModel/>\n</root>");
    assert_eq!(adapt(&with_empty_model), ADAPTED_FILE);
}

#[test]
fn learning_from_an_adapted_tree_inserts_nothing_twice() {
    let [first, again] =
        [DESIGNERS_FILE, ADAPTED_FILE].map(|text| story().learn(&parse(text), Preset::Default));
    assert_eq!((again.tree_xml, again.numbers), (first.tree_xml, first.numbers));
}

#[test]
fn a_name_on_two_lines_survives_being_indented() {
    let learned = story().learn(
        &parse(&DESIGNERS_FILE.replace("loot &amp; go", "loot\n   and go")),
        Preset::Default,
    );
    assert_eq!(learned.load(&[]).unwrap().warnings, []);
}

#[test]
fn a_reused_subtree_learns_for_each_use() {
    let numbers = story().learn(&parse(DESIGNERS_FILE), Preset::Default).numbers;
    let pauses = numbers
        .modifiers
        .iter()
        .filter_map(|entry| Some((&*entry.id, entry.calls.join("/"), entry.policy.longest?)));
    assert_eq!(
        pauses.collect::<Vec<_>>(),
        [("Delay: Act", "loot & go".into(), 0.2), ("Delay: Act", "Do".into(), 0.7)]
    );
}

#[test]
fn an_edit_keeps_the_numbers_that_still_apply_and_names_the_rest() {
    let numbers = story().learn(&parse(DESIGNERS_FILE), Preset::Default).numbers;
    let load = |text: String| {
        let model = Model::new(&parse(&text), Some(numbers.clone()));
        (
            model.tree.sites().len(),
            model.warnings.iter().map(|warning| warning.cause.clone()).collect::<Vec<_>>(),
        )
    };
    let new_call = r#"<Fallback><SubTree ID="Do" verb="bury" kind="corpse"/>"#;
    assert_eq!(load(ADAPTED_FILE.replace("<Fallback>", new_call)), (3, vec![]));
    assert_eq!(load(ADAPTED_FILE.replace("name=\"loot &amp; go", "name=\"renamed")), (3, vec![]));
    let warnings = [
        "the numbers of `Suppress: loot & go` no longer fit the tree, and are not used".to_owned(),
        "`mine` has no learned numbers, and does nothing".to_owned(),
    ];
    assert_eq!(load(ADAPTED_FILE.replace("Suppress: loot &amp; go", "mine")), (2, warnings.into()));
}
