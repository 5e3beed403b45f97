mod commands;
mod contexts;
mod demo;
mod folder;
mod safety;
