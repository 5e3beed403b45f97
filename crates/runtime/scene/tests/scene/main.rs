mod episodes;
mod expressions;
mod limits;
mod properties;
mod recordings;
mod sorting;
mod symbols;
mod terrain;
