mod fairness;
mod field;
mod outcomes;
mod ranking;
mod refusals;
mod rounding;
mod verdicts;
