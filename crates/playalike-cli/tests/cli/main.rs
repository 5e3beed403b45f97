mod commands;
mod demo;
mod folder;
mod safety;
