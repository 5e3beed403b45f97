mod annotations;
mod files;
mod leaves;
mod loading;
mod rig;
mod standard;
mod traversal;
