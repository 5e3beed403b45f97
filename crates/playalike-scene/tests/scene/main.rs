mod episodes;
mod expressions;
mod limits;
mod properties;
mod recordings;
mod symbols;
mod terrain;
