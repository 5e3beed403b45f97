mod annotations;
mod files;
mod leaves;
mod loading;
mod rig;
mod scans;
mod standard;
mod traversal;
