mod annotations;
mod leaves;
mod loading;
mod rig;
mod traversal;
