//! The results of the paper's tests, as tables and as JSON.

use playalike_quake::trial::{MatchTallies, SITUATION_SECONDS, ScenarioResult};
use playalike_quake::{Statistics, Teacher};
use serde_json::{Value, json};

use playalike_output::table::{Table, duration, percent, precise_percent};

/// How one player did.
#[derive(Default)]
pub struct Standing {
    pub name: String,
    pub situations: Vec<ScenarioResult>,
    /// The duels, and the matches against many.
    pub matches: Option<[MatchTallies; 2]>,
}

/// A model, and those that it is compared with.
#[derive(Default)]
pub struct Class {
    pub clone: Standing,
    pub untrained: Standing,
    /// If the teacher is synthetic, and so can be tested too.
    pub teacher: Option<Standing>,
    pub paper: Option<Standing>,
    pub recorded: Option<Teacher>,
}

fn shown(figure: Option<f64>, show: impl Fn(f64) -> String) -> String {
    figure.map_or("-".into(), show)
}

impl Standing {
    pub fn won(&self) -> usize {
        self.situations.iter().filter(|situation| situation.seconds.is_some()).count()
    }

    /// In the duels.
    fn style(&self) -> Option<Statistics> {
        self.matches.as_ref().map(|[duels, _]| duels.player.statistics())
    }

    /// Over both kinds of match.
    pub fn stuck_share(&self) -> Option<f64> {
        let [mut all, crowd] = self.matches.clone()?;
        all.join(&crowd);
        all.player.statistics().stuck_share
    }

    fn json(&self) -> Value {
        let mut json = json!({ "name": self.name });
        if !self.situations.is_empty() {
            (json["situations"], json["situations_won"]) =
                (json!(self.situations), json!(self.won()));
        }
        for (key, tallies) in ["duel", "many"].into_iter().zip(self.matches.iter().flatten()) {
            let [share, error] = [0, 1].map(|index| tallies.frag_share().map(|both| both[index]));
            json[key] = json!({ "frag_share": share, "standard_error": error, "opponents_kills": tallies.opponents.kills, "statistics": tallies.player.statistics() });
            json["stuck_share"] = json!(self.stuck_share());
        }
        json
    }
}

impl Class {
    fn standings(&self) -> impl Iterator<Item = &Standing> {
        self.teacher.iter().chain([&self.clone]).chain(&self.paper).chain([&self.untrained])
    }

    /// For each trait, the teacher that this clone is nearest to.
    fn nearest<'a>(&self, classes: &'a [Self]) -> [Option<&'a str>; 5] {
        let own = self.clone.style().unwrap_or_default();
        let teachers = classes.iter().filter_map(|class| class.teacher.as_ref());
        let apart: Vec<_> = teachers
            .filter_map(|teacher| Some((&*teacher.name, teacher.style()?.differences(&own))))
            .collect();
        std::array::from_fn(|index| {
            let known =
                apart.iter().filter_map(|(name, differences)| Some((*name, differences[index]?)));
            known.min_by(|first, second| first.1.total_cmp(&second.1)).map(|(name, _)| name)
        })
    }

    pub fn json(&self, classes: &[Self]) -> Value {
        let mut json = json!({
            "clone": self.clone.json(),
            "untrained": self.untrained.json(),
            "teacher": self.teacher.as_ref().map(Standing::json),
            "paper_preset": self.paper.as_ref().map(Standing::json),
            "recordings": self.recorded.as_ref().map(|teacher| &teacher.statistics),
        });
        if classes.len() > 1 {
            let nearest = Statistics::TRAITS.into_iter().zip(self.nearest(classes));
            json["nearest_teacher"] =
                nearest.map(|(key, name)| (key.to_owned(), json!(name))).collect();
        }
        json
    }
}

/// How they got on, and how they fought.
pub fn styles(when: &str, players: &[(String, Statistics)]) -> [Table; 2] {
    let headings = ["alive", "frags", "deaths", "items/min", "armor", "speed", "stuck"];
    let mut play = Table::new(&format!("Play {when}"), headings);
    play.note = "Stuck is two seconds or more in one spot with nobody in sight.".into();
    let headings =
        ["range", "aim error", "on target", "first sight", "strafing", "retreating", "weapon"];
    let mut fights = Table::new(&format!("Style {when}"), headings);
    fights.note = "Range and aim error are medians while firing, and on target is a share of that time.\n\
        First sight is the median aim error as an enemy comes into view.\n\
        Strafing is of the time with an enemy in sight, and retreating of that time under 50 health.".into();
    for (name, style) in players {
        let whole = |figure: f64| format!("{figure:.0}");
        let pickups =
            (style.seconds_alive > 0.0).then(|| 60.0 * style.pickups as f64 / style.seconds_alive);
        let cells = [
            duration(style.seconds_alive),
            style.kills.to_string(),
            style.deaths.to_string(),
            shown(pickups, whole),
            shown(style.armor, whole),
            shown(style.speed, whole),
            shown(style.stuck_share, precise_percent),
        ];
        play.row(name, cells);
        let favorite = style.weapons.iter().max_by(|first, second| first.1.total_cmp(second.1));
        let cells = [
            shown(style.fighting_range, whole),
            shown(style.aim_error, |degrees| format!("{degrees:.1}°")),
            shown(style.on_target, percent),
            shown(style.first_sight_error, |degrees| format!("{degrees:.1}°")),
            shown(style.strafing, percent),
            shown(style.retreating, percent),
            favorite.map_or("-".into(), |(weapon, &share)| {
                format!("{} {}", weapon.replace('_', " "), percent(share))
            }),
        ];
        fights.row(name, cells);
    }
    [play, fights]
}

pub fn tables(classes: &[Class], crowd: usize) -> Vec<Table> {
    let standings = || classes.iter().flat_map(Class::standings);
    let situations = classes.iter().take(1).flat_map(|class| &class.clone.situations);
    let names = situations.map(|situation| situation.name);
    let title = "Test 1: kill a running enemy, by networks alone";
    let mut first = Table::new(title, ["won"].into_iter().chain(names));
    first.note = format!(
        "The seconds that it took, of {SITUATION_SECONDS}. Every script is off. The paper's bots won four or more."
    );
    for standing in standings().filter(|standing| !standing.situations.is_empty()) {
        let situations = standing.situations.iter();
        let times =
            situations.map(|situation| shown(situation.seconds, |seconds| format!("{seconds:.1}")));
        let won = format!("{} of {}", standing.won(), standing.situations.len());
        first.row(&standing.name, [won].into_iter().chain(times));
    }

    let headings = ["in a duel".into(), "frags".into(), format!("against {crowd}"), "frags".into()];
    let mut frags = Table::new("Tests 2 and 3: share of the frags", headings);
    frags.note = "Each plays the same synthetic opponent. After ± is the standard error if kills were independent.\nThey come in streaks, so with only a few matches a share can be off by ten points.".into();
    for (name, matches) in
        standings().filter_map(|standing| Some((&standing.name, standing.matches.as_ref()?)))
    {
        let cells = |tallies: &MatchTallies| {
            let share = tallies.frag_share().map_or("-".into(), |[share, error]| {
                format!("{:.0}% ± {:.1}", 100.0 * share, 100.0 * error)
            });
            [share, format!("{} : {}", tallies.player.kills, tallies.opponents.kills)]
        };
        frags.row(name, matches.iter().flat_map(cells));
    }

    let players = classes.iter().flat_map(|class| {
        let recorded = class.recorded.as_ref().filter(|_| class.teacher.is_none()).map(|teacher| {
            let name = if teacher.is_person {
                "the people recorded"
            } else {
                "the recordings (synthetic)"
            };
            (name.into(), teacher.statistics.clone())
        });
        let played = class
            .standings()
            .filter_map(|standing| Some((standing.name.clone(), standing.style()?)));
        recorded.into_iter().chain(played)
    });
    let [play, style] = styles("in the duels", &players.collect::<Vec<_>>());

    let headings = Statistics::TRAITS.map(|name| name.replace('_', " "));
    let mut nearest = Table::new("The synthetic player that each clone is nearest to", headings);
    for class in classes {
        nearest
            .row(&class.clone.name, class.nearest(classes).map(|name| name.unwrap_or("-").into()));
    }
    [first, frags, play, style].into_iter().chain((classes.len() > 1).then_some(nearest)).collect()
}
