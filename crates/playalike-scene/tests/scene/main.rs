mod expressions;
mod recordings;
mod terrain;
