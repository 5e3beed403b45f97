use std::fmt;

use glam::Vec3;

const EXTENDED_LIMITS: &str = " (Q2PRO's extended limits)";

/// Why some bytes cannot be understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    CutShort,
    /// Something that we do not know, and its number. No message has a length, so the rest is lost.
    Unknown(&'static str, i32),
    /// An entity that follows one with no lower a number.
    OutOfOrder(u16),
    Protocol(i32),
    /// A multi-view demo's own version.
    MultiViewVersion(u16),
    ServerRecord,
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::CutShort => formatter.write_str("a message ends too early"),
            Self::Unknown(what, number) => write!(formatter, "there is no {what} {number}"),
            Self::OutOfOrder(number) => write!(formatter, "entity {number} is out of order"),
            Self::Protocol(version) => {
                let speaker = match version {
                    26..=33 => " (an early Quake II)",
                    35 => " (R1Q2)",
                    36 => " (Q2PRO)",
                    2022 | 2023 => " (the 2023 remaster)",
                    3434..=3436 => EXTENDED_LIMITS,
                    _ => "",
                };
                write!(
                    formatter,
                    "it uses protocol {version}{speaker}, and only {} is supported",
                    super::VERSION
                )
            }
            Self::MultiViewVersion(version) => {
                let speaker = if (2011..=2013).contains(&version) { EXTENDED_LIMITS } else { "" };
                write!(formatter, "it is a multi-view demo of version {version}{speaker}, and only 2009 and 2010 are supported")
            }
            Self::ServerRecord => formatter.write_str(
                "it is a `serverrecord` demo, which holds no player's view; record with a client's `record`, or with Q2PRO's `mvdrecord`",
            ),
        }
    }
}

/// The bytes that are still to be read.
#[derive(Clone, Copy, Debug)]
pub struct Wire<'a>(pub &'a [u8]);

impl<'a> Wire<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        self.0.split_off(..count).ok_or(Fault::CutShort)
    }

    pub fn skip(&mut self, count: usize) -> Result<(), Fault> {
        self.bytes(count).map(drop)
    }

    /// Skips so many bytes for each of these bits that is set.
    pub fn skip_fields(&mut self, mask: u32, fields: &[(u32, usize)]) -> Result<(), Fault> {
        self.skip(fields.iter().filter(|(bit, _)| mask & bit != 0).map(|(_, size)| size).sum())
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        self.bytes(N)?.try_into().map_err(|_| Fault::CutShort)
    }

    pub fn u8(&mut self) -> Result<u8, Fault> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, Fault> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn i16(&mut self) -> Result<i16, Fault> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, Fault> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn i32(&mut self) -> Result<i32, Fault> {
        self.array().map(i32::from_le_bytes)
    }

    /// A length or a speed, which is sent in eighths of a unit.
    pub fn coordinate(&mut self) -> Result<f32, Fault> {
        Ok(f32::from(self.i16()?) / 8.0)
    }

    /// Degrees from -180 to 180, sent as a share of a turn.
    pub fn angle(&mut self) -> Result<f32, Fault> {
        Ok(f32::from(self.i16()?) * (360.0 / 65536.0))
    }

    /// A small offset, which is sent in quarters of a unit.
    pub fn offset(&mut self) -> Result<f32, Fault> {
        Ok(f32::from(self.u8()?.cast_signed()) / 4.0)
    }

    pub fn three(&mut self, read: fn(&mut Self) -> Result<f32, Fault>) -> Result<Vec3, Fault> {
        Ok(Vec3::new(read(self)?, read(self)?, read(self)?))
    }

    /// Up to a zero byte. The game's font is ASCII, and the top bit only changes a letter's color.
    pub fn text(&mut self) -> Result<String, Fault> {
        let length = self.0.iter().position(|&byte| byte == 0).ok_or(Fault::CutShort)?;
        Ok(self.bytes(length + 1)?[..length].iter().map(|byte| char::from(byte & 0x7f)).collect())
    }
}
