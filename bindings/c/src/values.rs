//! The plain data that crosses the interface.

use std::ffi::{CStr, c_char};

use playalike::{Degrees, EntityId, Point, Pose, Symbol, Value};

use crate::pointers;
use crate::result::{Fallible, Fault, guard};

/// A kind, an attribute, a verb, a port or a word, as a number. Zero is none.
pub type PlayalikeSymbol = u32;

/// An entity's id, which the game chooses.
pub type PlayalikeEntity = u32;
pub const PLAYALIKE_NO_ENTITY: PlayalikeEntity = 0xFFFF_FFFF;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PlayalikePoint {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PlayalikePose {
    pub position: PlayalikePoint,
    /// In degrees: 0 looks along x, and 90 along y.
    pub facing: f32,
}

/// What a value holds.
pub type PlayalikeType = u32;
pub const PLAYALIKE_NOTHING: PlayalikeType = 0;
pub const PLAYALIKE_FLAG: PlayalikeType = 1;
pub const PLAYALIKE_NUMBER: PlayalikeType = 2;
pub const PLAYALIKE_WORD: PlayalikeType = 3;
pub const PLAYALIKE_ENTITY: PlayalikeType = 4;
pub const PLAYALIKE_POINT: PlayalikeType = 5;

/// What an attribute, a port or a control holds. The end of this header has functions that make one.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PlayalikeValue {
    pub r#type: PlayalikeType,
    /// A flag's 0 or 1, a word's symbol, or an entity.
    pub id: u32,
    pub number: f64,
    pub point: PlayalikePoint,
}

/// The symbol with this text, or zero for null or what is not UTF-8. Its text is kept until the
/// process ends, so ask for a game's fixed words only. `playalike import csv` numbers ids that are
/// text in the same way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playalike_symbol(text: *const c_char) -> PlayalikeSymbol {
    let mut symbol = 0;
    guard(|| {
        // SAFETY: the caller's pointer is null or valid.
        symbol = Symbol::new(unsafe { pointers::text(text, "text") }?).to_bits();
        Ok(())
    });
    symbol
}

/// A symbol's text, which is empty for a number that is none.
#[unsafe(no_mangle)]
pub extern "C" fn playalike_symbol_text(symbol: PlayalikeSymbol) -> *const c_char {
    Symbol::from_bits(symbol).and_then(Symbol::as_c_str).map_or(c"".as_ptr(), CStr::as_ptr)
}

pub fn symbol(bits: PlayalikeSymbol, name: &str) -> Fallible<Symbol> {
    let known = Symbol::from_bits(bits).filter(|symbol| symbol.as_c_str().is_some());
    known.ok_or_else(|| {
        Fault::argument(format!("`{name}` is {bits}, which playalike_symbol did not give"))
    })
}

pub fn optional_entity(id: PlayalikeEntity) -> Option<EntityId> {
    (id != PLAYALIKE_NO_ENTITY).then_some(EntityId(id))
}

pub fn entity(id: PlayalikeEntity) -> Fallible<EntityId> {
    optional_entity(id)
        .ok_or_else(|| Fault::argument("an entity is needed, and PLAYALIKE_NO_ENTITY is none"))
}

impl PlayalikePoint {
    pub(crate) fn checked(self) -> Fallible<Point> {
        let point = Point { x: self.x, y: self.y, z: self.z };
        let finite = point.is_finite().then_some(point);
        finite.ok_or_else(|| Fault::argument("a coordinate is not finite"))
    }
}

impl From<Point> for PlayalikePoint {
    fn from(Point { x, y, z }: Point) -> Self {
        Self { x, y, z }
    }
}

impl PlayalikePose {
    pub(crate) fn checked(self) -> Fallible<Pose> {
        match self.facing.is_finite() {
            true => Ok(Pose { position: self.position.checked()?, facing: Degrees(self.facing) }),
            false => Err(Fault::argument("the facing is not finite")),
        }
    }
}

impl From<Pose> for PlayalikePose {
    fn from(pose: Pose) -> Self {
        Self { position: pose.position.into(), facing: pose.facing.0 }
    }
}

impl PlayalikeValue {
    pub(crate) fn checked(self) -> Fallible<Value> {
        Ok(match self.r#type {
            PLAYALIKE_NOTHING => Value::Nothing,
            PLAYALIKE_FLAG => Value::Flag(self.id != 0),
            PLAYALIKE_NUMBER => Value::Number(self.number),
            PLAYALIKE_WORD => Value::Symbol(symbol(self.id, "value")?),
            PLAYALIKE_ENTITY => optional_entity(self.id).map_or(Value::Nothing, Value::Entity),
            PLAYALIKE_POINT => Value::Point(self.point.checked()?),
            other => return Err(Fault::argument(format!("{other} is no type of value"))),
        })
    }
}

impl From<Value> for PlayalikeValue {
    fn from(value: Value) -> Self {
        let of = |r#type, id| Self { r#type, id, ..Self::default() };
        match value {
            Value::Flag(flag) => of(PLAYALIKE_FLAG, flag.into()),
            Value::Number(number) => Self { number, ..of(PLAYALIKE_NUMBER, 0) },
            Value::Symbol(word) => of(PLAYALIKE_WORD, word.to_bits()),
            Value::Entity(entity) => of(PLAYALIKE_ENTITY, entity.0),
            Value::Point(point) => Self { point: point.into(), ..of(PLAYALIKE_POINT, 0) },
            _ => Self::default(),
        }
    }
}
