mod engine;
mod loading;
mod rig;
