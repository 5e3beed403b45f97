//! `contexts.toml` as it is written.

use playalike_scene::{Symbol, Value};
use playalike_tree::movement::Ground;

use super::reader::{Fault, Named, Node, Read, Spanned, tables};
pub use super::reader::{Form, NoTable};
use crate::Mirror;

pub type Text = Spanned<String>;

tables! {
    pub struct File {
        pub decision_interval: Option<Spanned<f64>>,
        pub default_script: Option<Spanned<Form<Routine>>>,
        pub steering: Option<Spanned<Steering>>,
        pub bias: Vec<Bias>,
        pub controls: Named<Form<NoTable>>,
        pub decisions: Named<Decision>,
        pub values: Named<Form<Timed>>,
        pub inputs: Named<Form<Input>>,
        pub mirror: Vec<Spanned<Mirror>>,
        pub context: Vec<Context>,
    }

    pub struct Steering needs(ground) {
        pub ground: Ground,
        pub directions: Option<usize>,
        pub keys: Vec<Vec<Value>>,
        pub act_key: Option<Vec<Value>>,
        pub stick: bool,
        pub on_contact: Vec<Symbol>,
    }

    pub struct Bias needs(name, favors, input) {
        pub name: Text,
        pub dial: Option<Symbol>,
        pub favors: Text,
        pub input: Text,
        pub odds: Option<f64>,
    }

    pub struct Context needs(name) {
        pub name: Text,
        pub within: Option<Spanned<Form<NoTable>>>,
        pub sentinel: Option<Spanned<Form<Rule>>>,
        pub until: Option<Spanned<Form<Rule>>>,
        pub hold: Option<Spanned<f64>>,
        pub cooldown: Option<Spanned<f64>>,
        pub gives_up: bool,
        pub transitions: Vec<Transition>,
        pub script: Option<Spanned<Form<Routine>>>,
        pub default_script: Option<Spanned<Form<Routine>>>,
        pub shares: Vec<Text>,
        pub network: Vec<Spanned<Network>>,
    }

    pub struct Rule needs(when) {
        pub when: String,
        pub reason: Option<String>,
    }

    pub struct Transition needs(to, when) {
        pub to: Text,
        pub when: Text,
        pub reason: Option<String>,
    }

    pub struct Network needs(inputs, outputs) {
        pub name: Option<Text>,
        pub ensemble: bool,
        pub minibatch: bool,
        pub inputs: Vec<Text>,
        pub outputs: Vec<Text>,
        pub delays: Option<Spanned<Vec<usize>>>,
        pub delayed: Option<Spanned<Vec<Text>>>,
        pub hidden: Option<Spanned<Vec<usize>>>,
        pub instant: bool,
        pub learns_when: Option<Text>,
        pub tracker: Vec<Tracker>,
    }

    pub struct Tracker needs(output, error, when) {
        pub output: Text,
        pub error: Text,
        pub when: Text,
        pub learns_when: Option<Text>,
        pub offsets: Vec<Text>,
        pub own_motion: Option<Text>,
        pub gain: Option<f64>,
        pub delay: Option<f64>,
    }

    pub struct Decision needs(shown_by) {
        pub shown_by: Text,
        pub within: Option<Spanned<f64>>,
        pub one_of: Option<Vec<Value>>,
    }

    pub struct Timed {
        pub previous: Option<String>,
        pub since: Option<String>,
        pub since_change: Option<String>,
    }

    pub struct Input {
        pub value: Option<String>,
        pub one_of: Option<Vec<Value>>,
        pub angle: Option<String>,
        pub around: Option<String>,
    }

    pub struct Routine needs(routine) {
        pub routine: String,
    }
}
