mod connection;
mod engine;
mod limits;
mod maps;
mod messages;
mod navigation;
mod packets;
mod real_demos;
mod senses;
#[cfg(unix)]
mod servers;
