mod episodes;
mod expressions;
mod recordings;
mod symbols;
mod terrain;
