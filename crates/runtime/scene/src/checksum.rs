use crc::{CRC_32_ISO_HDLC, Crc};

/// The CRC-32 of zip and PNG. Its table is small, since it ships in games.
pub static CRC32: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
