//! A table with columns of its own for each entity, such as `red_x` and `blue_x`, as one with a row for each.

use std::sync::Arc;

use playalike_privacy::words;
use playalike_scene::Problem;
use playalike_sheet::{Row, RowReader, RowSource, RowState, Sheet};

use crate::import::names::{fit, letters, sounds_human};
use crate::mapping::{Field, Role};

/// An x and a y of one of these are no entity's place.
const QUANTITIES: &str = "x y z w pos position loc location world local global vel velocity v speed acc accel acceleration force \
    rot rotation r q quat euler angle angular forward fwd dir direction facing look aim move input mouse cursor stick \
    joystick axis scale size gaze eye camera cam head hand target dest destination delta d min max up right normal screen \
    attacker victim killer shooter";
/// Among entities of which none is called a player, these are not players either.
const THINGS: [&str; 6] = ["ball", "puck", "flag", "goal", "enemy", "npc"];

/// Whose each column is.
#[derive(Clone)]
pub struct Layout {
    headings: Vec<String>,
    pub entities: Vec<Entity>,
}

#[derive(Clone)]
pub struct Entity {
    pub name: String,
    kind: String,
    /// For each heading, the column that it is read from.
    columns: Vec<Option<usize>>,
    /// A row in which this is empty does not have the entity.
    x: usize,
}

/// The ways to divide a heading into an owner, at its start or its end, and the rest.
fn divisions(heading: &str) -> impl Iterator<Item = (String, String)> {
    let parts = Vec::from_iter(words(heading).map(str::to_lowercase));
    (1..parts.len()).flat_map(move |at| {
        let (start, end) = (parts[..at].join("_"), parts[at..].join("_"));
        [(start.clone(), end.clone()), (end, start)]
    })
}

fn is_owner(name: &str) -> bool {
    !name.split('_').any(|word| QUANTITIES.split(' ').any(|it| it == word))
}

impl Layout {
    /// None unless several entities have a place, and no column has ids.
    pub fn of(sheet: &Sheet) -> Option<Self> {
        let fits = |field, heading: &str| fit(Role::States, field, heading).is_some();
        let has = |field| sheet.header.cells.iter().any(|it| fits(field, it));
        let is_place = |rest: &str| fits(Field::X, rest) || fits(Field::Position, rest);
        if has(Field::Entity) || !has(Field::Time) && !has(Field::Tick) {
            return None;
        }
        let mut owners: Vec<(String, usize)> = Vec::new();
        for (column, heading) in sheet.headings() {
            let named =
                divisions(heading).filter(|(owner, rest)| is_place(rest) && is_owner(owner));
            let owner = named
                .map(|it| it.0)
                .max_by_key(String::len)
                .or_else(|| is_place(heading).then(String::new));
            owners.extend(
                owner.filter(|it| owners.iter().all(|known| known.0 != *it)).map(|it| (it, column)),
            );
        }
        (owners.len() > 1).then(|| Self::with_owners(sheet, &owners))
    }

    /// The one without a name is the player, and has the columns that are nobody else's.
    fn with_owners(sheet: &Sheet, owners: &[(String, usize)]) -> Self {
        let name_of = |owner: &str| match owner {
            "" => "player".into(),
            _ if !owner.contains(char::is_alphabetic) => format!("player_{owner}"),
            _ => owner.to_owned(),
        };
        let stem = |name: &str| {
            name.trim_end_matches(|it: char| !it.is_alphabetic()).trim_end_matches("s_").to_owned()
        };
        let is_human = |owner: &str| sounds_human(&name_of(owner)) || stem(owner) == "p";
        let has_humans = owners.iter().any(|it| is_human(&it.0));
        let entity = |(owner, x): &(String, usize)| {
            let is_player = is_human(owner) || !has_humans && !THINGS.contains(&&*stem(owner));
            Entity {
                name: name_of(owner),
                kind: if is_player { "player".into() } else { stem(owner) },
                columns: Vec::new(),
                x: *x,
            }
        };
        let (mut entities, mut headings) =
            (Vec::from_iter(owners.iter().map(entity)), Vec::<String>::new());
        for (column, heading) in sheet.headings().filter(|it| !it.1.is_empty()) {
            let owned = divisions(heading).filter_map(|(owner, rest)| {
                Some((owners.iter().position(|it| it.0 == owner)?, rest))
            });
            let (owner, rest) = owned.min_by_key(|it| it.1.len()).unzip();
            let rest = rest.unwrap_or(heading.into());
            let is_key = [Field::Time, Field::Tick, Field::Match, Field::Round, Field::Map]
                .iter()
                .any(|&it| fit(Role::States, it, heading).is_some());
            let place = headings
                .iter()
                .position(|it| letters(it) == letters(&rest))
                .unwrap_or(headings.len());
            headings.extend((place == headings.len()).then_some(rest));
            for (index, entity) in entities.iter_mut().enumerate() {
                entity.columns.resize(headings.len(), None);
                if owner.map_or(
                    is_key || entity.kind == "player" && entity.columns[place].is_none(),
                    |it| it == index,
                ) {
                    entity.columns[place] = Some(column);
                }
            }
        }
        Self { headings, entities }
    }

    /// The table with the columns `entity` and, unless it has one, `kind`.
    pub fn lengthen(&self, sheet: &Sheet) -> Sheet {
        let is_taken = |name: &str| self.headings.iter().any(|it| letters(it) == name);
        let added = ["entity", if is_taken("kind") { "" } else { "kind" }];
        let mut long = sheet.clone();
        long.header.cells =
            added.into_iter().chain(self.headings.iter().map(String::as_str)).collect();
        long.source = Arc::new(Long {
            layout: self.clone().into(),
            source: sheet.source.clone(),
            width: sheet.header.cells.len(),
        });
        long
    }
}

#[derive(Clone)]
struct Long {
    layout: Arc<Layout>,
    source: Arc<dyn RowSource>,
    width: usize,
}

struct Reader {
    long: Long,
    rows: Box<dyn RowReader>,
    wide: Row,
    /// The entity of `wide` that comes next.
    next: usize,
}

impl RowSource for Long {
    fn open(&self) -> Result<Box<dyn RowReader>, Problem> {
        Ok(Box::new(Reader {
            long: self.clone(),
            rows: self.source.open()?,
            wide: Row::default(),
            next: usize::MAX,
        }))
    }
}

impl RowReader for Reader {
    fn read(&mut self, row: &mut Row) -> Result<bool, Problem> {
        let Self { long, rows, wide, next } = self;
        loop {
            if let Some(entity) = long.layout.entities.get(*next) {
                *next += 1;
                if !wide.cell(entity.x).is_empty() {
                    row.cells.clear();
                    row.cells.extend([&entity.name, &entity.kind]);
                    row.cells
                        .extend(entity.columns.iter().map(|it| it.map_or("", |it| wide.cell(it))));
                    (row.line, row.state) = (wide.line, wide.state.clone());
                    return Ok(true);
                }
                continue;
            }
            if !rows.read(wide)? {
                return Ok(false);
            }
            if let Some(problem) = crate::import::excess_of_cells(wide, long.width) {
                wide.state = RowState::Malformed(problem);
            }
            if matches!(wide.state, RowState::CutOff | RowState::Malformed(_)) {
                *row = Row { line: wide.line, state: wide.state.clone(), ..Row::default() };
                return Ok(true);
            }
            *next = 0;
        }
    }
}
