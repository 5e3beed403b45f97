use playalike_context::Mirror;
use playalike_scene::recording::Vocabulary;
use playalike_scene::{Seconds, Symbol};

/// What a game says of itself. It needs the first five fields, and may take the rest from `Default`.
#[derive(Clone, Debug, Default)]
pub struct GameSpec {
    /// The `game` of its recordings.
    pub name: String,
    /// The maps on which it can be reset.
    pub maps: Vec<Symbol>,
    /// How many agents play a match, unless the user says otherwise.
    pub players: usize,
    /// When a match is cut off, if it is not over by then.
    pub time_limit: Seconds,
    /// A player's top speed: units a second or, on a grid, keys a second.
    pub speed: f32,
    /// Its usual ticks a second, if it can tick at any [rate](crate::Setup::rate).
    pub rate: Option<u16>,
    /// The keys and axes that it reads. A run warns of contexts that work others.
    pub controls: Vec<Symbol>,
    /// The names of a match's [outcomes](crate::Match::outcomes), such as `won`, `score` or `duration`.
    pub outcomes: Vec<Symbol>,
    /// The reflections under which its rules hold. A `[[mirror]]` in contexts is checked against them.
    pub symmetries: Vec<Mirror>,
    /// The routines that contexts may ask of it.
    pub routines: Vec<Symbol>,
    /// The behaviors and other files that a new project gets, each with its name.
    pub starting_files: Vec<(&'static str, &'static str)>,

    // The rest serves the command line and the studio.
    /// What messages call it, if not by its name.
    #[doc(hidden)]
    pub title: Option<&'static str>,
    /// One line, for a list of games.
    #[doc(hidden)]
    pub about: String,
    /// All the names that its scenes can hold, if they are known.
    #[doc(hidden)]
    pub vocabulary: Option<Vocabulary>,
    /// Whether a recording holds only what its player perceived, and so may lack any name.
    #[doc(hidden)]
    pub is_first_person: bool,
    /// Whether it imports logs in a format of its own.
    #[doc(hidden)]
    pub has_own_logs: bool,
    /// If a match's players are one group: the words for it and for one of them.
    #[doc(hidden)]
    pub team: Option<[&'static str; 2]>,
    /// The file of a project that holds its map.
    #[doc(hidden)]
    pub map_file: Option<&'static str>,
    /// The map to show a newcomer.
    #[doc(hidden)]
    pub first_map: usize,
    /// The parts of its map in which a player may start.
    #[doc(hidden)]
    pub areas: Vec<Symbol>,
    /// The scripts that draw it and read its keys in the studio, starting from `index.js`.
    #[doc(hidden)]
    pub page_files: Vec<(&'static str, &'static str)>,
    /// The credit and licence that go wherever its sample recordings go.
    #[doc(hidden)]
    pub notice: Option<String>,
    /// The command that records a player, if no recordings come with it.
    #[doc(hidden)]
    pub record_command: Option<&'static str>,
}

#[doc(hidden)]
impl GameSpec {
    pub fn title(&self) -> &str {
        self.title.unwrap_or(&self.name)
    }

    pub fn is_playable(&self) -> bool {
        !self.maps.is_empty()
    }
}
