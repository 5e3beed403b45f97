mod choices;
mod ghost;
mod modifiers;
mod rewriting;
mod shared_world;
mod statistics;
mod story;
