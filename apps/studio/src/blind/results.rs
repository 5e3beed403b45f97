//! What the answers so far come to, with 95% intervals.

use playalike_learn::statistics::{MeanAndDeviation, grouped, margin};
use playalike_scene::Problem;
use serde::Serialize;
use serde_json::{Value, json};

use super::opinion::Side;
use super::ratings::{self, Rating};
use crate::project::Project;

const Z: f64 = 1.96;

#[derive(Debug, PartialEq, Serialize)]
struct Estimate {
    value: f64,
    low: f64,
    high: f64,
}

pub fn results(project: &Project) -> Result<Value, Problem> {
    let all = ratings::read(project)?;
    let skill = |rating: &Rating| match rating.skill {
        ..3.5 => "Raters of skill 0 to 3",
        ..7.5 => "Raters of skill 4 to 7",
        _ => "Raters of skill 8 to 10",
    };
    let parts = |label: &dyn Fn(&Rating) -> String| {
        let parts = grouped(all.iter().map(|rating| (label(rating), rating)));
        Vec::from_iter(parts.iter().map(|(label, ratings)| part(label, ratings)))
    };
    Ok(json!({
        "file": ratings::FILE,
        "raters": grouped(all.iter().map(|rating| (&rating.rater, ()))).len(),
        "overall": parts(&|_| "All answers".into()).pop(),
        "by_context": parts(&|rating| rating.context.clone()),
        "by_skill": parts(&|rating| skill(rating).into()),
    }))
}

fn part(label: &str, ratings: &[&Rating]) -> Value {
    let side = |side: Side| {
        let own = Vec::from_iter(ratings.iter().copied().filter(|rating| rating.played_by == side));
        json!({
            "taken_for_person": share(&own, |rating| rating.guess == Side::Person),
            "humanness": mark(&own, |rating| rating.humanness),
            "entertainment": mark(&own, |rating| rating.entertainment),
        })
    };
    json!({
        "label": label,
        "answers": ratings.len(),
        "right": share(ratings, |rating| rating.guess == rating.played_by),
        "sides": Side::BOTH.map(side),
    })
}

/// One rater's answers are alike, so an interval is no narrower than the spread between raters allows.
fn between_raters(ratings: &[&Rating], of: impl Fn(&Rating) -> f64) -> f64 {
    let by_rater = grouped(ratings.iter().map(|rating| (&rating.rater, of(rating))));
    margin(&Vec::from_iter(by_rater.values().map(|own| MeanAndDeviation::of(own).mean)))
        .unwrap_or(0.0)
}

/// With Wilson's interval.
fn share(ratings: &[&Rating], holds: impl Fn(&Rating) -> bool) -> Option<Estimate> {
    let count = Some(ratings.len() as f64).filter(|&count| count > 0.0)?;
    let value = ratings.iter().filter(|rating| holds(rating)).count() as f64 / count;
    let middle = (count * value + Z * Z / 2.0) / (count + Z * Z);
    let half = Z * (count * value * (1.0 - value) + Z * Z / 4.0).sqrt() / (count + Z * Z);
    let wide = between_raters(ratings, |rating| holds(rating).into());
    Some(Estimate {
        value,
        low: (middle - half).min(value - wide).max(0.0),
        high: (middle + half).max(value + wide).min(1.0),
    })
}

/// With Student's interval, within the scale.
fn mark(ratings: &[&Rating], of: impl Fn(&Rating) -> f64) -> Option<Estimate> {
    let marks = Some(Vec::from_iter(ratings.iter().map(|rating| of(rating))))
        .filter(|marks| !marks.is_empty())?;
    let value = MeanAndDeviation::of(&marks).mean;
    let half = margin(&marks).unwrap_or(f64::INFINITY).max(between_raters(ratings, of));
    Some(Estimate { value, low: (value - half).max(1.0), high: (value + half).min(10.0) })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Synthetic answers, of which the first `right` are right.
    fn answers(rater: &str, count: usize, right: usize) -> Vec<Rating> {
        let answer = |index| Rating {
            rater: rater.into(),
            skill: 5.0,
            context: String::new(),
            played_by: Side::Person,
            guess: if index < right { Side::Person } else { Side::Agent },
            humanness: 1.0 + index as f64,
            entertainment: 1.0,
        };
        (0..count).map(answer).collect()
    }

    fn ends(estimate: Option<Estimate>) -> Option<[f64; 2]> {
        estimate.map(|Estimate { low, high, .. }| {
            [low, high].map(|end| (end * 1000.0).round() / 1000.0)
        })
    }

    #[test]
    fn one_raters_intervals_are_wilsons_and_students() {
        let all = answers("one", 10, 8);
        let all = Vec::from_iter(&all);
        assert_eq!(ends(share(&all, |rating| rating.guess == Side::Person)), Some([0.49, 0.943]));
        assert_eq!(ends(mark(&all, |rating| rating.humanness)), Some([3.334, 7.666]));
        assert_eq!(ends(mark(&all[..1], |rating| rating.humanness)), Some([1.0, 10.0]));
        assert_eq!(mark(&[], |rating| rating.humanness), None);
    }

    #[test]
    fn raters_who_disagree_widen_the_interval() {
        let all = [answers("one", 50, 50), answers("other", 50, 0)];
        let all = Vec::from_iter(all.iter().flatten());
        assert_eq!(ends(share(&all, |rating| rating.guess == Side::Person)), Some([0.0, 1.0]));
    }
}
