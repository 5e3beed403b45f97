mod fairness;
mod field;
mod refusals;
mod verdicts;
