//! The kitchen's `contexts.toml`, with one thing taken out.

use playalike_kitchen::ONE_NETWORK;

const CONTEXT: &str = "[[context]]";

fn without_lines(text: &str, starts: &[&str]) -> String {
    text.split_inclusive('\n')
        .filter(|line| !starts.iter().any(|start| line.starts_with(start)))
        .collect()
}

fn keeping(text: &str, keep: impl Fn(&str) -> bool) -> String {
    let parts = text.split(CONTEXT).enumerate().filter(|&(index, part)| index == 0 || keep(part));
    parts.map(|(_, part)| part).collect::<Vec<_>>().join(CONTEXT)
}

fn is_stuck(context: &str) -> bool {
    context.contains("name = \"stuck\"")
}

pub fn one_network(text: &str) -> String {
    keeping(text, is_stuck) + ONE_NETWORK
}

pub fn without_stuck(text: &str) -> String {
    keeping(text, |context| !is_stuck(context))
}

pub fn without_delays(text: &str) -> String {
    without_lines(text, &["delay"]).replace("\"last_key\", ", "")
}

pub fn without_mirror(text: &str) -> String {
    without_lines(text, &["[[mirror]]", "axis =", "swap ="])
}
