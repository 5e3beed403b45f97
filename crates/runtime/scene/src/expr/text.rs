//! Where words and numbers meet. BehaviorTree.CPP keeps a port's literal as text, and reads a text
//! as a number when it is compared with one.

use std::cmp::Ordering;

use crate::{Symbol, Value};

/// A value and, if it is a number or a flag that was written as text, that text.
pub type Spelled = (Value, Option<Symbol>);

/// A literal, which is a number or a flag if it reads as one.
pub fn literal(text: &str) -> Spelled {
    let word = Symbol::new(text);
    read(text).map_or((Value::Symbol(word), None), |value| (value, Some(word)))
}

pub(super) fn read(text: &str) -> Option<Value> {
    match text {
        "true" | "True" | "TRUE" => Some(Value::Flag(true)),
        "false" | "False" | "FALSE" => Some(Value::Flag(false)),
        _ => text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Number),
    }
}

/// The number that a value is, or that a word reads as.
#[inline]
pub fn as_number(value: Value) -> Option<f64> {
    match value {
        Value::Symbol(word) => read(word.as_str())?.number(),
        _ => value.number(),
    }
}

#[inline]
pub fn are_near(left: f64, right: f64) -> bool {
    left == right || (left - right).abs() <= f32::EPSILON.into()
}

/// Beside a word, a literal is its text.
#[inline]
pub(super) fn beside_each_other(left: Spelled, right: Spelled) -> (Value, Value) {
    match (left, right) {
        ((_, Some(text)), (word @ Value::Symbol(_), _)) => (Value::Symbol(text), word),
        ((word @ Value::Symbol(_), _), (_, Some(text))) => (word, Value::Symbol(text)),
        _ => (left.0, right.0),
    }
}

pub(super) fn equal(left: Value, right: Value) -> bool {
    let has_number = left.number().or(right.number()).is_some();
    let numbers = has_number.then(|| as_number(left).zip(as_number(right))).flatten();
    numbers.map_or(left == right, |(left, right)| are_near(left, right))
}

pub(super) fn order(left: Value, right: Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Symbol(left), Value::Symbol(right)) => Some(left.cmp(&right)),
        _ => as_number(left)?.partial_cmp(&as_number(right)?),
    }
}

/// `+` adds numbers and joins words.
pub(super) fn sum(left: Spelled, right: Spelled) -> Value {
    match beside_each_other(left, right) {
        (Value::Symbol(_), Value::Symbol(_)) => joined(left, right),
        (left, right) => match left.number().zip(right.number()).map(|(one, other)| one + other) {
            Some(sum) if !sum.is_nan() => Value::Number(sum),
            _ => Value::Nothing,
        },
    }
}

/// `..` joins a word with a word or a number.
pub(super) fn joined(left: Spelled, right: Spelled) -> Value {
    /// Words are never freed, and a script that runs on every tick could double one each time.
    const LONGEST_WORD: usize = 256;
    let text = |(value, spelling): Spelled| spelling.map_or(value, Value::Symbol);
    let text = match (text(left), text(right)) {
        (Value::Symbol(left), Value::Symbol(right)) => format!("{left}{right}"),
        (Value::Symbol(left), Value::Number(right)) => format!("{left}{right}"),
        (Value::Number(left), Value::Symbol(right)) => format!("{left}{right}"),
        _ => return Value::Nothing,
    };
    if text.len() > LONGEST_WORD { Value::Nothing } else { Value::Symbol(Symbol::new(&text)) }
}
