mod booth;
mod observing;
mod performing;
mod training;
