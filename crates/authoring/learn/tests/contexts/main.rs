mod booth;
mod observing;
mod performing;
mod tracking;
mod training;
