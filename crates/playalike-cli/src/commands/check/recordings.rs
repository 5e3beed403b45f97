use std::collections::BTreeSet;

use playalike::learning::{RecordingSet, Summary};
use playalike_scene::Symbol;
use playalike_scene::recording::{NameRole, Source};
use serde_json::json;

use playalike_output::table::counted;
use playalike_output::table::listed;

pub fn describe(recordings: &RecordingSet) -> Summary {
    let (vocabulary, recordings) = (recordings.vocabulary(), &recordings.infos);
    let distinct = |names: &mut dyn Iterator<Item = Symbol>| {
        Vec::from_iter(names.map(Symbol::as_str).collect::<BTreeSet<_>>())
    };
    let games = distinct(&mut recordings.iter().map(|info| info.game));
    let maps = distinct(&mut recordings.iter().map(|info| info.map));
    let players = || recordings.iter().flat_map(|info| &info.players);
    let (traces, people) =
        (players().count(), players().filter(|player| player.source == Source::Person).count());
    let groups = players().map(|player| player.group()).collect::<BTreeSet<_>>().len();
    let ticks: usize = recordings.iter().map(|info| info.ticks).sum();
    let actions: usize = recordings.iter().map(|info| info.actions).sum();
    let seconds: f64 = recordings.iter().map(|info| info.duration.0).sum();
    let [kinds, attributes, verbs, controls] =
        [NameRole::Kind, NameRole::Attribute, NameRole::Verb, NameRole::Control]
            .map(|role| vocabulary.names(role));
    let (count, minutes) = (counted(recordings.len(), "recording"), seconds / 60.0);
    let play = format!("{}, {}", counted(ticks, "tick"), counted(actions, "action"));
    let who = format!("{} in {}", counted(traces, "trace"), counted(groups, "group"));
    let mut text = format!("{count} of {}: {minutes:.1} minutes, {play}\n", listed(&games));
    text += &format!("  {who}: {people} of people, {} synthetic\n", traces - people);
    let headings = ["maps", "kinds", "attributes", "verbs", "controls"].into_iter();
    let lists = headings.zip([&maps, &kinds, &attributes, &verbs, &controls]);
    text.extend(lists.map(|(heading, names)| format!("  {heading}: {}\n", listed(names))));
    let json = json!({
        "count": recordings.len(), "games": games, "maps": maps, "seconds": seconds, "ticks": ticks, "actions": actions,
        "traces": traces, "traces_of_people": people, "groups": groups, "kinds": kinds, "attributes": attributes, "verbs": verbs,
        "controls": controls,
    });
    Summary { text, json }
}
