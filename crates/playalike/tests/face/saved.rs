use playalike::{Model, Outcome};

use crate::{HERO, model, tick, xml};

const BODY: &str = r#"<SequenceWithMemory><Script code="word := 'a' .. 1"/><Scan kinds="coin" into="{all}"/>
    <LoopInt queue="{all}" value="{coin}"><Sequence><Act verb="grab" target="{coin}"/><Sleep msec="300"/></Sequence></LoopInt></SequenceWithMemory>"#;

fn saved_mid_action() -> Vec<u8> {
    let mut agent = model(BODY, &[]).agent(HERO, 1);
    while tick(&mut agent, Outcome::Done).order.is_none() {}
    agent.save()
}

fn refusal(model: &Model, bytes: &[u8]) -> String {
    model.restore(bytes).unwrap_err().to_string()
}

#[test]
fn an_agent_that_was_saved_in_an_action_goes_on_with_it() {
    let windows =
        Model::from_bytes(&[("tree.xml", xml(BODY, "").replace('\n', "\r\n").as_bytes())], &[])
            .unwrap();
    let mut agent = windows.restore(&saved_mid_action()).unwrap();
    assert!(agent.entity() == HERO && tick(&mut agent, Outcome::Running).keeps_acting);
    let next =
        (0..9).find_map(|index| Some((index, tick(&mut agent, Outcome::Done).order?.target?.0)));
    assert_eq!(next, Some((4, 2)));
}

#[test]
fn another_models_agent_a_newer_one_and_a_damaged_one_are_refused() {
    let (own, mut saved) = (model(BODY, &[]), saved_mid_action());
    assert!(
        refusal(&model(&BODY.replace("300", "400"), &[]), &saved)
            .contains("it belongs to the model")
    );
    assert!((0..saved.len()).all(|cut| own.restore(&saved[..cut]).is_err()));
    assert!(refusal(&own, &saved[..40]).contains("damaged or cut off"));
    saved[16] = 3;
    assert_eq!(
        refusal(&own, &saved),
        "the saved agent: it has format version 3, and this release reads 2"
    );
}

#[test]
fn no_forged_byte_makes_an_agent_that_panics_or_cannot_be_saved() {
    let (own, saved) = (model(BODY, &[]), saved_mid_action());
    let (mut accepted, mut refused) = (0, 0);
    for (place, byte) in
        (0..saved.len() - 4).flat_map(|place| [1, 7, 0x7f, 0xff].map(|byte| (place, byte)))
    {
        let mut forged = saved[..saved.len() - 4].to_vec();
        forged[place] = byte;
        forged.extend(crc32fast::hash(&forged).to_le_bytes());
        match own.restore(&forged) {
            Ok(mut agent) => {
                own.restore(&agent.save()).unwrap();
                accepted += (0..12).map(|_| tick(&mut agent, Outcome::Done)).count();
            }
            Err(_) => refused += 1,
        }
    }
    assert!(accepted > 0 && refused > 0);
}
