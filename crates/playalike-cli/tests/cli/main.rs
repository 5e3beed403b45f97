mod commands;
mod contexts;
mod demo;
mod dials;
mod faults;
mod folder;
mod judge;
mod own_game;
mod parameters;
mod quake;
#[cfg(target_os = "linux")]
mod quake_live;
mod quest;
mod released;
mod safety;
mod saved;
mod studio;
mod users_text;
