use playalike_context::Behavior;
use playalike_scene::Folder;

use crate::rig::compile;

const PLAIN: &str = "[[context]]\nname = 'a'\nscript = { routine = 'wait' }\n";
const NETWORK: &str = "[controls]\nfire = 'button'\n[inputs]\nhp = 'self.hp'\n[[context]]\nname = 'a'\n[[context.network]]\n";

/// Lines count from 2, because the rig puts one before the text.
#[track_caller]
fn assert_refused(text: &str, wanted: &str) {
    let problems = compile(text).expect_err(wanted);
    let message = problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
    assert!(message.contains(wanted), "{message}");
}

fn context(name: &str, more: &str) -> String {
    format!("[[context]]\nname = '{name}'\nscript = {{ routine = 'wait' }}\n{more}\n")
}

#[test]
fn a_cycle_is_named_link_by_link() {
    let contexts =
        [PLAIN.into(), context("b", "within = 'c'"), context("c", "within = ['a', 'b']")].concat();
    assert_refused(
        &contexts,
        "contexts.toml:6: these contexts form a cycle: `b` is within `c` is within `b`",
    );
    assert_refused(&(PLAIN.to_owned() + &context("b", "within = 'b'")), "`b` is within `b`");
    assert_refused(
        &format!("[values]\nx = 'y + 1'\ny = {{ since = 'x' }}\n{PLAIN}"),
        ":3: these values form a cycle: `x` needs `y` needs `x`",
    );
}

#[test]
fn a_context_that_cannot_be_reached_is_refused() {
    let unreachable = "cannot be reached: no sentinel or transition that can hold leads to it";
    assert_refused(&(PLAIN.to_owned() + &context("b", "")), &format!(":6: `b` {unreachable}"));
    assert_refused(&(PLAIN.to_owned() + &context("b", "sentinel = 'false'")), unreachable);
    let island = [("b", "c"), ("c", "b")].map(|(from, to)| {
        context(from, &format!("transitions = [{{ to = '{to}', when = 'true' }}]"))
    });
    assert_refused(&(PLAIN.to_owned() + &island.concat()), &format!("`c` {unreachable}"));
    let orphan =
        [PLAIN.into(), context("b", ""), context("c", "within = 'b'\nsentinel = 'true'")].concat();
    assert_refused(&orphan, "`c` cannot be reached: neither can any context that it is within");
    assert_refused(&context("a", "sentinel = 'true'"), "there is no context to start in");
    let leap = [
        context("a", "transitions = [{ to = 'c', when = 'true' }]"),
        context("b", "sentinel = 'true'"),
        context("c", "within = 'b'"),
    ];
    assert_refused(&leap.concat(), "`a` cannot lead to `c`");
}

#[test]
fn a_misspelt_name_gets_its_line_and_a_suggestion() {
    for (text, wanted) in [
        (
            format!("{PLAIN}sentinal = 'true'"),
            ":5: unknown key `sentinal`\n  help: did you mean `sentinel`?",
        ),
        (
            format!("{PLAIN}until = {{ wen = 'true' }}"),
            ":5: unknown key `wen`\n  help: did you mean `when`?",
        ),
        (
            context("attack", "transitions = [{ to = 'atack', when = 'true' }]"),
            "did you mean `attack`?",
        ),
        (
            format!("[values]\nenemy = '1'\n{PLAIN}until = 'enmy'"),
            ":7: in `until`: there is no value named `enmy`\n  help: did you mean `enemy`?",
        ),
        (
            format!("{NETWORK}inputs = [\n'hp',\n'hq']\noutputs = ['fire']"),
            ":11: there is no input named `hq`\n  help: did you mean `hp`?",
        ),
        (format!("{NETWORK}inputs = ['hp']\noutputs = ['fir']"), "did you mean `fire`?"),
        (
            "[[context]]\nname = 'a'\nscript = 'og.xml'".into(),
            ":4: there is no file `og.xml` beside this one",
        ),
        (
            "[[context]]\nname = 'a'\nscript = 'go.xml'".into(),
            "go.xml:2: nothing sets the variable `prize`",
        ),
        ("[context]\nname = 'a'".into(), "double brackets"),
        ("[[context]]\nname =\u{a0}'a'".into(), "no-break space"),
        ("[[context]]\nname = “a”".into(), "use straight quotes"),
    ] {
        assert_refused(&text, wanted);
    }
}

#[test]
fn numbers_that_are_not_finite_are_refused() {
    assert_refused(&format!("{PLAIN}hold = nan"), ":5: `hold` is not a finite number");
    assert_refused(&format!("{PLAIN}cooldown = inf"), "`cooldown` is not a finite number");
    assert_refused(
        &format!("{PLAIN}hold = -1"),
        "`hold` is -1, and must be from 0 to 3600 seconds",
    );
    assert_refused(
        &format!("[controls]\nside = [0, inf]\n{PLAIN}"),
        "must be a word or a finite number",
    );
}

#[test]
fn a_context_or_network_that_could_not_work_is_refused() {
    let network = |more: &str| format!("{NETWORK}inputs = ['hp']\noutputs = ['fire']\n{more}");
    assert!(compile(&network("delays = [0, 2, 1]\nhidden = []")).is_ok());
    for (text, wanted) in [
        ("[[context]]\nname = 'a'".into(), "nothing would play in it"),
        (PLAIN.repeat(2), "a context on line 3 is already named `a`"),
        (
            network("[[context.network]]\ninputs = ['hp']\noutputs = ['fire']"),
            "already sets `fire`",
        ),
        (network("delays = [1]\ninstant = true"), "an instant network sees the present alone"),
        (network("delays = [100000]"), "may be at most 256"),
        (network("hidden = [0]"), "of 1 to 512 units"),
        (
            network("").replace(
                "[controls]\nfire = 'button'",
                "[decisions]\nfire = { shown_by = 'true' }",
            ),
            "no `script` to carry it out",
        ),
        (
            format!("[decisions]\ngo = {{ shown_by = 'true' }}\n{PLAIN}until = 'go'"),
            "only a script can read",
        ),
    ] {
        assert_refused(&text, wanted);
    }
}

#[test]
fn a_shared_network_must_exist_and_fit() {
    let named = format!("{NETWORK}name = 'trigger'\ninputs = ['hp']\noutputs = ['fire']\n");
    let sharing = |names: &str| {
        named.clone() + &context("b", &format!("sentinel = 'true'\nshares = {names}"))
    };
    assert!(compile(&sharing("['trigger']")).is_ok());
    assert_refused(&sharing("['triger']"), "did you mean `trigger`?");
    assert_refused(
        &sharing("['trigger', 'trigger']"),
        "another network of this context already sets `fire`",
    );
}

#[test]
fn a_file_that_is_vast_when_written_out_is_refused() {
    let transitions = |count, when: &str| {
        let all = format!("{{ to = 'a', when = '{when}' }},").repeat(count);
        context("a", &format!("transitions = [{all}]"))
    };
    assert_refused(&transitions(2001, "true"), "2001 transitions, and the limit is 2000");
    let fields: String = (0..300).map(|index| format!("self.f{index} + ")).collect();
    assert_refused(
        &format!("[values]\nv = '{fields} 1'\n{}", transitions(400, "v")),
        "100000 uses of names",
    );
    let network =
        NETWORK.replace("[inputs]", &format!("[inputs]\nall = [{}]", "'hp',".repeat(400)));
    assert_refused(
        &format!("{network}outputs = ['fire']\ninputs = [{}]", "'all',".repeat(400)),
        "100000 uses of names",
    );
    let unknown: String = (0..300).map(|index| format!("'n{index}',")).collect();
    assert_eq!(
        compile(&format!("{NETWORK}outputs = ['fire']\ninputs = [{unknown}]")).unwrap_err().len(),
        100
    );
}

#[test]
fn scripts_share_the_limits_of_one_tree() {
    let script = format!(
        "<root><BehaviorTree><Sequence>{}</Sequence></BehaviorTree></root>",
        "<StepAside/>".repeat(11_000)
    );
    let contexts = "decision_interval = 1\n[[context]]\nname = 'a'\nscript = 'a.xml'\ndefault_script = 'b.xml'";
    let files = [("contexts.toml", contexts), ("a.xml", &script), ("b.xml", &script)]
        .map(|(name, text)| (name, text.as_bytes()));
    let problems =
        Behavior::read(Folder::Memory(&files), "contexts.toml", &[]).map(drop).unwrap_err();
    assert_eq!(
        problems[0].to_string(),
        "b.xml:1: with its subtrees written out and the scripts before it, the tree is over the limit of 20000 nodes"
    );
}

#[test]
fn steering_and_biases_that_make_no_sense_are_refused() {
    let steering = |more: &str| format!("[steering]\nground = 'open'\n{more}\n{PLAIN}");
    compile(&steering(
        "directions = 8\n[inputs]\nroom = { around = 'clearance(self, direction)' }",
    ))
    .unwrap();
    assert_refused(&steering("directions = 6"), ":2: `directions` is 4 on a grid");
    assert_refused(&steering("keys = [['x', 1], ['x', -1]]"), "`keys` must list four");
    assert_refused(&steering("act_key = ['use', 0]"), "its value while the key is down");
    assert_refused(&steering("[values]\ntarget = 'self'"), "the name `target` is taken");
    assert_refused(
        &format!("[inputs]\nroom = {{ around = '1' }}\n{PLAIN}"),
        "with [steering] `around` alone",
    );
    assert_refused(&format!("{PLAIN}gives_up = true"), "there is no tree to choose again");
    let bias = |more: &str| {
        steering(&format!("[inputs]\nhp = 'self.hp'\n[[bias]]\nname = 'b'\ninput = 'hp'\n{more}"))
    };
    compile(&bias("favors = 'stay'")).unwrap();
    assert_refused(&bias("favors = 'move'"), "by an input `around`");
    assert_refused(&bias("favors = 'stay'\nodds = 0"), "`odds` from 1e-6");
    assert_refused(&bias("favors = 'stay'\nodds = 2024-01-01"), ":10: invalid type: a date");
}

#[test]
fn a_tracker_that_cannot_work_is_refused_with_its_line() {
    let network = "[controls]\nturn = 'axis'\nfire = 'button'\n[inputs]\noff = 'self.off'\nside = { angle = 'self.off' }
        [[context]]\nname = 'a'\n[[context.network]]\ninputs = ['off']\noutputs = ['turn', 'fire']\n";
    let tracker = |output: &str, error: &str, more: &str| {
        format!(
            "[[context.network.tracker]]\noutput = '{output}'\nerror = '{error}'\nwhen = 'off'\n{more}\n"
        )
    };
    for (trackers, wanted) in [
        (tracker("fire", "off", ""), ":14: the tracker for `fire` can only work an axis"),
        (tracker("trun", "off", ""), "did you mean `turn`?"),
        (tracker("turn", "off", "delay = 0.1"), "but no `gain`"),
        (tracker("turn", "off", "").repeat(2), ":19: the tracker for `turn` is the second"),
        (tracker("turn", "of", ""), "did you mean `off`?"),
        (tracker("turn", "side", ""), ":15:"),
        (tracker("turn", "off", "gain = -1"), "a `gain` from 0"),
        (tracker("turn", "off", "delay = nan"), "a `delay` from 0 to 0.5"),
    ] {
        assert_refused(&format!("{network}{trackers}"), wanted);
    }
}
