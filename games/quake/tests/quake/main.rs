mod messages;
mod real_demos;
