//! Each target gives an input to a reader, and then uses whatever that accepts.

mod behaviors;
mod models;
mod play;
mod quake;
mod studio;

pub struct Target {
    pub name: &'static str,
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// None if the input is refused.
    pub run: fn(&[u8]) -> Option<()>,
}

pub static TARGETS: [Target; 14] = [
    Target { name: "tree", seeds: behaviors::trees, run: behaviors::tree },
    Target { name: "expression", seeds: behaviors::expressions, run: behaviors::expression },
    Target { name: "contexts", seeds: behaviors::contexts_files, run: behaviors::contexts },
    Target { name: "model", seeds: models::changed_files, run: models::model },
    Target { name: "saved", seeds: models::saved_agents, run: models::saved },
    Target { name: "recording", seeds: play::recordings, run: play::recording },
    Target { name: "csv", seeds: play::tables, run: play::csv },
    Target { name: "kitchen", seeds: play::layouts_and_keys, run: play::kitchen },
    Target { name: "world", seeds: play::worlds, run: play::world },
    Target { name: "map", seeds: quake::maps, run: quake::map },
    Target { name: "pak", seeds: quake::paks, run: quake::pak },
    Target { name: "demo", seeds: quake::demos, run: quake::demo },
    Target { name: "packet", seeds: quake::conversations, run: quake::packets },
    Target { name: "studio", seeds: studio::visits, run: studio::visit },
];
