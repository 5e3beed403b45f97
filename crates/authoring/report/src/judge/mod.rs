//! A judgement, for the terminal and as a page.

pub mod outcomes;
mod strips;
mod words;

use askama::Template;
use playalike_judge::{Judgement, Outcome, Statistic, Unit, Verdict};
use playalike_scene::Problem;

use crate::page::Figure;
use playalike_output::table::Table;
use strips::Chart;
pub use words::difference;

pub const TITLE: &str = "Do these agents pass for people?";
const GIVEAWAYS_SHOWN: usize = 6;

#[derive(Template)]
#[template(path = "judge.html")]
pub struct JudgeReport<'a> {
    judgement: &'a Judgement,
    /// Who was compared, in a sentence.
    pub data: String,
    outcomes: Option<Table>,
    outcome_cards: Vec<Card>,
    figures: Vec<Figure>,
    /// The biggest giveaways or, if there is none, the biggest differences.
    headline: Vec<Card>,
    others: Vec<Card>,
    importances: Option<Table>,
    stalls: Table,
    copying: String,
    controls: Table,
}

/// One statistic or outcome.
struct Card {
    sentence: String,
    evidence: String,
    is_giveaway: bool,
    chart: Chart,
}

impl Card {
    fn of_outcome(outcome: &Outcome) -> Self {
        let (maps, values): (Vec<_>, Vec<_>) =
            outcome.maps.iter().map(|it| (it.map, it.values.clone())).unzip();
        let finding = if outcome.is_giveaway() { "beyond chance" } else { "within chance" };
        Self {
            sentence: format!("The difference in “{}” is {finding}", outcome.name),
            evidence: format!("p = {:.3}", outcome.p),
            is_giveaway: outcome.is_giveaway(),
            chart: Chart::of(&values, outcome.unit, &maps),
        }
    }
}

impl<'a> JudgeReport<'a> {
    pub fn of(judgement: &'a Judgement) -> Self {
        let card = |statistic: &Statistic| Card {
            sentence: words::difference(statistic),
            evidence: words::evidence(statistic),
            is_giveaway: statistic.is_giveaway(),
            chart: Chart::of(&statistic.values, statistic.unit, &judgement.data_used.maps),
        };
        let mut headline = Vec::from_iter(judgement.statistics.iter().map(card));
        let giveaways = headline.iter().filter(|card| card.is_giveaway).count();
        let shown = if giveaways == 0 { headline.len() } else { giveaways };
        Self {
            judgement,
            data: words::who(&judgement.data_used),
            outcomes: outcomes::table(&judgement.outcomes),
            // Dots at 0 and 1 would show nothing of a share of wins.
            outcome_cards: (judgement.outcomes.iter().filter(|it| it.unit != Unit::Share))
                .map(Card::of_outcome)
                .collect(),
            figures: words::figures(judgement),
            others: headline.split_off(shown.min(GIVEAWAYS_SHOWN)),
            headline,
            importances: judgement.detector.as_ref().and_then(words::importances),
            stalls: words::stalls(&judgement.stalls),
            copying: words::copying(&judgement.copying),
            controls: words::controls(&judgement.controls),
        }
    }

    fn heading(&self) -> &'static str {
        match (self.headline.iter().any(|card| card.is_giveaway), self.judgement.verdict) {
            (true, _) => "The biggest giveaways",
            (false, Verdict::Inconclusive) => {
                "The biggest differences, which this test cannot prove"
            }
            (false, _) => "The biggest differences, all within chance",
        }
    }

    fn verdict_class(&self) -> &'static str {
        match self.judgement.verdict {
            Verdict::Distinguishable => "caught",
            Verdict::NotDistinguished => "passed",
            Verdict::Inconclusive => "unsure",
        }
    }

    pub fn text(&self) -> String {
        let mut text = format!("Verdict: {}\n", self.judgement.verdict);
        text.extend(self.judgement.reasons.iter().map(|reason| format!("  {reason}\n")));
        text += &format!("{}\n\n", self.data);
        text.extend(self.outcomes.iter().map(|table| format!("{table}\n")));
        let width = self.figures.iter().map(|figure| figure.value.chars().count()).max();
        for Figure { value, meaning } in &self.figures {
            text += &format!("  {value:<0$}  {meaning}\n", width.unwrap_or(0));
        }
        text += &format!("\n{}\n", self.heading());
        for Card { sentence, evidence, .. } in &self.headline {
            text += &format!("  {sentence} ({evidence})\n");
        }
        text + &format!("\n{}\n{}", self.stalls, self.controls)
    }

    pub fn html(&self) -> Result<String, Problem> {
        crate::page::rendered(self)
    }
}
