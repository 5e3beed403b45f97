mod commands;
mod contexts;
mod demo;
mod dials;
mod folder;
mod judge;
mod quake;
#[cfg(target_os = "linux")]
mod quake_live;
mod quest;
mod safety;
mod studio;
