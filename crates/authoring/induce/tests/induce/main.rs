mod known_trees;
mod stories;
mod world;
