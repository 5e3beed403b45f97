use playalike_judge::JudgeInput;
use playalike_scene::recording::Recording;
use playalike_scene::{Point, Seconds};

use crate::field::{AGENTS, Crowd, PEOPLE, compare, judge};

fn refusal(agents: &[Recording]) -> String {
    JudgeInput::new(&PEOPLE.play(), agents).compare().err().unwrap().to_string()
}

#[test]
fn what_cannot_be_compared_is_refused_with_its_cause() {
    assert!(refusal(&[]).contains("agents: there is no recording"));
    assert!(refusal(&Crowd { seconds: 9, ..AGENTS }.play()).contains("in play for 10 s"));
    assert!(refusal(&Crowd { map: "medow", ..AGENTS }.play()).contains("did you mean `meadow`?"));

    let mut agents = AGENTS.play();
    for tick in agents.iter_mut().flat_map(|recording| &mut recording.ticks) {
        tick.time = Seconds(tick.time.0 * 100.0);
    }
    assert!(refusal(&agents).contains("ticks are 20.0 s apart"));
    agents[2].header.game = "chess".into();
    assert!(refusal(&agents).starts_with("agent 2:1: its game is `chess`"));
}

#[test]
fn a_match_that_is_too_short_is_left_out_and_counted() {
    let agents = [AGENTS.play(), Crowd { size: 2, seconds: 3, ..AGENTS }.play()].concat();
    let data_used = compare(&PEOPLE.play(), &agents).data_used;
    assert_eq!((data_used.agents.traces, data_used.short_traces), (8, 2));
}

#[test]
fn leaps_across_the_whole_range_of_numbers_leave_every_figure_finite() {
    let mut agents = AGENTS.play();
    for (index, tick) in agents[0].ticks.iter_mut().enumerate() {
        let far = if index % 2 == 0 { f32::MAX } else { f32::MIN };
        tick.set.edit(|it| it.position = Some(Point::new(far, far)));
    }
    let judgement = judge(&PEOPLE.play(), &agents);
    let figures = judgement.statistics.iter().flat_map(|it| [it.people, it.agents, it.p]);
    assert!(figures.chain([judgement.spread.unwrap().ratio.value]).all(f64::is_finite));
}
