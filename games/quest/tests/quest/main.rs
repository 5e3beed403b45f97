mod map;
mod players;
mod rules;
