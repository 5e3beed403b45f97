//! A statistic's two distributions, side by side on each map: a dot for each trace.

use playalike_judge::{Sides, Unit};
use playalike_learn::statistics::quantile;
use playalike_scene::Symbol;

use super::words::amount;

/// More would only darken the strip, and swell the page.
const MOST_DOTS: usize = 60;
const MOST_MAPS: usize = 12;

pub struct Chart {
    pub rows: Vec<Row>,
    /// The scale's left end, its middle and its right end.
    pub axis: [String; 3],
    pub maps_not_shown: usize,
}

pub struct Row {
    pub map: Symbol,
    /// SVG paths of dots, from 0 to 1000 across.
    pub dots: Sides<String>,
}

impl Chart {
    pub fn of(values: &[Sides<Vec<f64>>], unit: Unit, maps: &[Symbol]) -> Self {
        let shown = Vec::from_iter(maps.iter().zip(values).take(MOST_MAPS));
        let all = shown.iter().flat_map(|(_, sides)| sides.as_ref().both()).flatten();
        let [low, high] = scale(all.copied().collect());
        let place = |value: f64| match high > low {
            true => ((value - low) / (high - low)).clamp(0.0, 1.0),
            false => 0.5,
        };
        let dots = |values: &Vec<f64>| {
            let places = evenly_thinned(values).into_iter().map(place).enumerate();
            // Neighbors take turns at three heights, so that a crowd shows as one.
            places.map(|(rank, x)| format!("M{:.0} {}h0", x * 1000.0, rank % 3)).collect()
        };
        let row = |&(&map, sides): &(&Symbol, &Sides<Vec<f64>>)| Row {
            map,
            dots: sides.as_ref().map(dots),
        };
        Self {
            rows: shown.iter().map(row).collect(),
            axis: [low, (low + high) / 2.0, high].map(|value| amount(value, unit)),
            maps_not_shown: maps.len() - shown.len(),
        }
    }
}

/// The ends of the scale. A far outlier is drawn at its end, or it would squash all the rest.
fn scale(values: Vec<f64>) -> [f64; 2] {
    let [least, low, high, most] =
        [0.0, 0.02, 0.98, 1.0].map(|share| quantile(values.clone(), share).unwrap_or(0.0));
    let margin = if high > low { (high - low) / 2.0 } else { f64::INFINITY };
    [least.max(low - margin), most.min(high + margin)]
}

/// In rising order, with both extremes kept.
fn evenly_thinned(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    match values.len() {
        ..=MOST_DOTS => values,
        count => (0..MOST_DOTS).map(|dot| values[dot * (count - 1) / (MOST_DOTS - 1)]).collect(),
    }
}
