mod connection;
mod engine;
mod maps;
mod messages;
mod navigation;
mod packets;
mod real_demos;
mod senses;
