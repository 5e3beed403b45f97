mod episodes;
mod expressions;
mod recordings;
mod terrain;
