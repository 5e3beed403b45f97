use playalike_scene::expr::VarId;

use crate::rig::{compile, file};

#[test]
fn each_subtree_knows_its_actions_and_its_variables() {
    let body = r#"<Sequence name="all">
        <Sequence name="any around"><Scan kinds="wolf" into="{seen}"/><Check if="seen > 0"/></Sequence>
        <SubTree ID="Pick" name="pick" best="{target}"/>
        <Fallback name="advance"><InRange target="{target}"/><MoveTo target="{target}"/></Fallback>
        <Sequence name="fight"><Act verb="attack" target="{target}"/><Act verb="loot" target="{target}"/></Sequence>
      </Sequence>"#;
    let pick = r#"<BehaviorTree ID="Pick"><Sequence><Scan kinds="wolf" into="{wolves}"/>
        <Filter name="filter" list="{wolves}" keep="it.hp > 0" into="{wolves}"/>
        <SetFromList list="{wolves}" into="{best}"/></Sequence></BehaviorTree>"#;
    let tree = compile(&file(body, pick), &[]).unwrap();
    let describe = |name: &str| {
        let node =
            tree.nodes().find(|&node| tree.info(node).name.as_deref() == Some(name)).unwrap();
        let annotations = &tree.info(node).annotations;
        let names = |variables: &[VarId]| {
            variables.iter().map(|&variable| tree.variable_name(variable)).collect::<Vec<_>>()
        };
        let (consumed, produced) = (names(&annotations.consumed), names(&annotations.produced));
        format!(
            "{:?} {consumed:?} {produced:?} {}",
            annotations.verbs,
            annotations.is_conditional()
        )
    };
    assert_eq!(describe("all"), "['attack', 'loot'] [] [] false");
    assert_eq!(describe("any around"), "[] [] [] true");
    assert_eq!(describe("pick"), "[] [] ['target'] false");
    assert_eq!(describe("filter"), "[] ['wolves'] ['wolves'] false");
    assert_eq!(describe("advance"), "[] ['target'] [] false");
    assert_eq!(describe("fight"), "['attack', 'loot'] ['target'] [] false");
}

#[test]
fn what_one_alternative_sets_does_not_serve_the_next() {
    let body = r#"<Fallback><Sequence><Check if="false"/><SetControlVar value="self" into="{one}"/></Sequence>
        <Act verb="greet" target="{one}"/></Fallback>"#;
    let tree = compile(&file(body, ""), &[]).unwrap();
    assert_eq!(tree.info(playalike_tree::NodeId::ROOT).annotations.consumed.len(), 1);
}
