mod fairness;
mod field;
mod ranking;
mod refusals;
mod verdicts;
