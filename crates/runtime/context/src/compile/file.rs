//! `contexts.toml` as it is written.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use playalike_scene::{Symbol, Value};
use playalike_tree::movement::Ground;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, de};

use super::reader::Spanned;
use crate::Mirror;

pub type Text = Spanned<String>;
pub type Named<T> = BTreeMap<String, Spanned<T>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    pub decision_interval: Option<Spanned<f64>>,
    pub default_script: Option<Spanned<Form<Routine>>>,
    pub steering: Option<Spanned<Steering>>,
    #[serde(default)]
    pub bias: Vec<Bias>,
    #[serde(default)]
    pub controls: Named<Form<NoTable>>,
    #[serde(default)]
    pub decisions: Named<Decision>,
    #[serde(default)]
    pub values: Named<Form<Timed>>,
    #[serde(default)]
    pub inputs: Named<Form<Input>>,
    #[serde(default)]
    pub mirror: Vec<Spanned<Mirror>>,
    #[serde(default)]
    pub context: Vec<Context>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Steering {
    pub ground: Ground,
    pub directions: Option<usize>,
    #[serde(default)]
    pub keys: Vec<Vec<Value>>,
    pub act_key: Option<Vec<Value>>,
    #[serde(default)]
    pub stick: bool,
    #[serde(default)]
    pub on_contact: Vec<Symbol>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bias {
    pub name: Text,
    pub dial: Option<Symbol>,
    pub favors: Text,
    pub input: Text,
    pub odds: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Context {
    pub name: Text,
    pub within: Option<Spanned<Form<NoTable>>>,
    pub sentinel: Option<Spanned<Form<Rule>>>,
    pub until: Option<Spanned<Form<Rule>>>,
    pub hold: Option<Spanned<f64>>,
    pub cooldown: Option<Spanned<f64>>,
    #[serde(default)]
    pub gives_up: bool,
    #[serde(default)]
    pub transitions: Vec<Transition>,
    pub script: Option<Spanned<Form<Routine>>>,
    pub default_script: Option<Spanned<Form<Routine>>>,
    #[serde(default)]
    pub shares: Vec<Text>,
    #[serde(default)]
    pub network: Vec<Spanned<Network>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub when: String,
    pub reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Transition {
    pub to: Text,
    pub when: Text,
    pub reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Network {
    pub name: Option<Text>,
    #[serde(default)]
    pub ensemble: bool,
    #[serde(default)]
    pub minibatch: bool,
    pub inputs: Vec<Text>,
    pub outputs: Vec<Text>,
    pub delays: Option<Spanned<Vec<usize>>>,
    pub delayed: Option<Spanned<Vec<Text>>>,
    pub hidden: Option<Spanned<Vec<usize>>>,
    #[serde(default)]
    pub instant: bool,
    pub learns_when: Option<Text>,
    #[serde(default)]
    pub tracker: Vec<Tracker>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tracker {
    pub output: Text,
    pub error: Text,
    pub when: Text,
    pub learns_when: Option<Text>,
    #[serde(default)]
    pub offsets: Vec<Text>,
    pub own_motion: Option<Text>,
    pub gain: Option<f64>,
    pub delay: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    pub shown_by: Text,
    pub within: Option<Spanned<f64>>,
    pub one_of: Option<Vec<Value>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Timed {
    pub previous: Option<String>,
    pub since: Option<String>,
    pub since_change: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Input {
    pub value: Option<String>,
    pub one_of: Option<Vec<Value>>,
    pub angle: Option<String>,
    pub around: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Routine {
    pub routine: String,
}

/// Stands for a table where none is allowed, so that the compiler can say what is.
pub type NoTable = de::IgnoredAny;

/// A key that takes several shapes. Unlike an untagged enum, it keeps the errors inside a table.
pub enum Form<T> {
    Text(String),
    List(Vec<Value>),
    Table(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Form<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Any<T> {
            type Value = Form<T>;
            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("text in quotes")
            }
            fn visit_str<E>(self, text: &str) -> Result<Form<T>, E> {
                Ok(Form::Text(text.into()))
            }
            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Form<T>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(Form::List)
            }
            fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Form<T>, A::Error> {
                T::deserialize(MapAccessDeserializer::new(table)).map(Form::Table)
            }
        }
        deserializer.deserialize_any(Any(PhantomData))
    }
}
