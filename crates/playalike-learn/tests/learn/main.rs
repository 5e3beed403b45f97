mod choices;
mod ghost;
mod modifiers;
mod rewriting;
mod shared_world;
mod standard;
mod statistics;
mod story;
