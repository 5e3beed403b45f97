mod maps;
mod messages;
mod real_demos;
