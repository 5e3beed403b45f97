mod choices;
mod ghost;
mod modifiers;
mod rewriting;
mod statistics;
mod story;
