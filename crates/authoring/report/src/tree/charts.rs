//! The numbers behind the charts. Lengths are percentages of the plot, which the templates draw.

use playalike_learn::{TraceOrigin, TraceResult};
use playalike_scene::Seconds;

use super::words;

const MOST_BARS: usize = 24;
/// Of more, every so many are drawn.
const MOST_TRACES: usize = 400;

/// The least of 2, 4, 6, 8, 10, 20, 40 and so on that is not below `highest`, so its half is whole.
pub fn round_top(highest: usize) -> usize {
    let tops = (0..19).flat_map(|power| {
        [2, 4, 6, 8, 10].map(|digit: usize| digit.saturating_mul(10usize.saturating_pow(power)))
    });
    tops.into_iter().find(|&top| top >= highest).unwrap_or(highest)
}

pub struct Bar {
    pub height: f64,
    pub title: String,
}

/// How long the pauses were. The last bar holds at most the longest tenth.
pub struct Histogram {
    pub bars: Vec<Bar>,
    pub top: usize,
    /// The pauses of the first, the middle and the last bar.
    pub axis: [String; 3],
}

impl Histogram {
    pub fn new(pauses: &[f64], interval: Seconds) -> Self {
        // Pauses are whole ticks, and a bar that is not would comb the picture.
        let mut ticks: Vec<usize> =
            pauses.iter().map(|pause| (pause / interval.0).round().max(1.0) as usize).collect();
        ticks.sort_unstable();
        let ticks_in_bar = ticks
            .get(ticks.len().saturating_sub(1) * 9 / 10)
            .map_or(1, |long| long.div_ceil(MOST_BARS));
        let mut counts = [0; MOST_BARS + 1];
        ticks.iter().for_each(|ticks| counts[((ticks - 1) / ticks_in_bar).min(MOST_BARS)] += 1);
        let top = round_top(counts.into_iter().max().unwrap_or(0));
        let end = |bar: usize| words::number(((bar + 1) * ticks_in_bar) as f64 * interval.0);
        let range = |bar: usize| match bar {
            MOST_BARS => format!("over {} s", end(bar - 1)),
            _ => format!("up to {} s", end(bar)),
        };
        let bar = |(bar, count): (usize, usize)| Bar {
            height: 100.0 * count as f64 / top as f64,
            title: format!("{}: {count}", range(bar)),
        };
        let axis = [format!("{} s", end(0)), format!("{} s", end(MOST_BARS / 2)), range(MOST_BARS)];
        Self { bars: counts.into_iter().enumerate().map(bar).collect(), top, axis }
    }
}

pub struct TraceCounts {
    pub name: String,
    pub delay_only: usize,
    pub adapted: usize,
}

/// The paper's Figures 9 and 10: each trace's unexplained actions, sorted by those with Delay only.
pub struct CoverageChart(pub Vec<TraceCounts>);

impl CoverageChart {
    pub fn new<'a>(
        traces: impl Iterator<Item = ((&'a TraceOrigin, &'a TraceResult), &'a TraceResult)>,
    ) -> Self {
        let counts = traces.map(|((origin, delay_only), adapted)| TraceCounts {
            name: format!("{}, {}", words::spaced(origin.map), origin.player.name),
            delay_only: delay_only.unexplained(),
            adapted: adapted.unexplained(),
        });
        let mut counts: Vec<_> = counts.collect();
        counts.sort_by_key(|counts| counts.delay_only);
        let stride = counts.len().div_ceil(MOST_TRACES).max(1);
        Self(counts.into_iter().step_by(stride).collect())
    }

    pub fn highest(&self) -> usize {
        self.0.iter().map(|counts| counts.delay_only.max(counts.adapted)).max().unwrap_or(0)
    }
}
