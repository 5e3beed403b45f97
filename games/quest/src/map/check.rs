//! From the file as written to a map in which every quest can be done.

use std::ops::RangeInclusive;
use std::path::Path;

use playalike_scene::{Level, Point, Pose, Problem, Symbol, Terrain, Walls, text};
use toml::Spanned;

use super::file::{self, File};
use super::{Archetype, Map, Npc, Quest, REACH, SpawnGroup, Strength, Task, WORLD_FILE};

/// A recording's numbers hold 53 bits, and each sort takes one.
const MAX_SORTS: usize = 50;
const MAX_INHABITANTS: u32 = 2000;
const MAX_AREAS: usize = 50;
const SIDES: RangeInclusive<f32> = 10.0..=2000.0;
const BORDER: f32 = 5.0;

impl Map {
    pub fn shipped() -> Result<Self, Problem> {
        Self::parse(Path::new(WORLD_FILE), crate::WORLD)
    }

    pub fn parse(file: &Path, text: &str) -> Result<Self, Problem> {
        let written = toml::from_str(text).map_err(|error: toml::de::Error| {
            Problem::in_toml(file, text, error.span().map_or(0, |span| span.start), error.message())
        })?;
        Source { file, text }.map(&written)
    }
}

struct Source<'a> {
    file: &'a Path,
    text: &'a str,
}

impl Source<'_> {
    fn problem<T>(&self, place: &Spanned<T>, cause: impl ToString) -> Problem {
        Problem::at(self.file, text::line_at(self.text, place.span().start), cause)
    }

    fn within<T>(
        &self,
        place: &Spanned<T>,
        key: &str,
        value: f32,
        range: RangeInclusive<f32>,
    ) -> Result<f32, Problem> {
        let cause =
            || format!("`{key}` is {value}, and must be from {} to {}", range.start(), range.end());
        range.contains(&value).then_some(value).ok_or_else(|| self.problem(place, cause()))
    }

    fn map(&self, written: &File) -> Result<Map, Problem> {
        let (size, areas) = (*written.size.get_ref(), written.area.get_ref());
        for side in size {
            self.within(&written.size, "size", side, SIDES)?;
        }
        if !(1..=MAX_AREAS).contains(&areas.len()) {
            return Err(
                self.problem(&written.area, format!("a world has from 1 to {MAX_AREAS} areas"))
            );
        }
        let mut map = Map {
            level: Level::new(written.name, Terrain::Walls(self.walls(written)?), REACH),
            size,
            areas: areas.iter().map(|area| area.get_ref().clone()).collect(),
            obstacles: written.obstacle.iter().map(|obstacle| obstacle.get_ref().clone()).collect(),
            sorts: Vec::new(),
            spreads: Vec::new(),
            npcs: Vec::new(),
        };
        for area in areas {
            self.place(&map, area, "start", area.get_ref().start)?;
        }
        for species in &written.species {
            let &file::Species { name, health, damage, drops } = species.get_ref();
            let health = self.within(species, "health", health, 1.0..=10_000.0)?;
            let damage = self.within(species, "damage", damage, 0.0..=10_000.0)?;
            let strength = Strength { health, damage };
            self.add_sort(&mut map, species, name, drops, Some(strength))?;
        }
        for camp in &written.camp {
            let sort = self.species(&map.sorts, &camp.get_ref().of, "no [[species]] is named")?;
            self.add_spread(&mut map, camp, sort)?;
        }
        for patch in &written.patch {
            let name = *patch.get_ref().of.get_ref();
            let known = map.sorts.iter().find(|sort| sort.name == name && sort.strength.is_none());
            let sort = match known {
                Some(&sort) => sort,
                None => self.add_sort(&mut map, patch, name, Some(name), None)?,
            };
            self.add_spread(&mut map, patch, sort)?;
        }
        for npc in &written.npc {
            let file::Npc { name, at, quest } = npc.get_ref();
            let at = self.place(&map, npc, "at", *at)?;
            let quests =
                quest.iter().map(|quest| self.quest(&map, quest)).collect::<Result<_, _>>()?;
            let sort = self.add_sort(&mut map, npc, *name, None, None)?;
            map.npcs.push(Npc { sort, at, area: map.area_at(at), quests });
        }
        Ok(map)
    }

    /// The obstacles, and a border that keeps routes inside the world.
    fn walls(&self, written: &File) -> Result<Walls, Problem> {
        let [right, bottom] = *written.size.get_ref();
        let block = |[x0, y0, x1, y1]: [f32; 4]| {
            [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(|(x, y)| Point::new(x, y)).to_vec()
        };
        let mut polygons: Vec<_> = [
            [-BORDER, -BORDER, right + BORDER, 0.0],
            [-BORDER, bottom, right + BORDER, bottom + BORDER],
            [-BORDER, -BORDER, 0.0, bottom + BORDER],
            [right, -BORDER, right + BORDER, bottom + BORDER],
        ]
        .map(block)
        .into();
        for obstacle in &written.obstacle {
            let points = &obstacle.get_ref().points;
            let is_far = |point: &Point| {
                !(-BORDER..=right + BORDER).contains(&point.x)
                    || !(-BORDER..=bottom + BORDER).contains(&point.y)
            };
            if points.len() < 3 {
                return Err(self.problem(obstacle, "an obstacle needs at least three `points`"));
            }
            if let Some(Point { x, y, .. }) = points.iter().find(|point| is_far(point)) {
                let cause = format!("[{x}, {y}] lies more than {BORDER} outside the world");
                return Err(self.problem(obstacle, cause));
            }
            polygons.push(points.clone());
            Walls::unrouted(polygons.clone()).map_err(|error| self.problem(obstacle, error))?;
        }
        Walls::unrouted(polygons).map_err(|error| Problem::new(self.file, error))
    }

    /// A point that players can walk to.
    fn place<T>(
        &self,
        map: &Map,
        place: &Spanned<T>,
        key: &str,
        point: Point,
    ) -> Result<Point, Problem> {
        let start = &map.areas[map.area_at(point)];
        let cause = if point.z != 0.0 {
            "has a height, and the world is flat".into()
        } else if !map.is_ground(point) {
            "lies in an obstacle, or outside the world".into()
        } else if map
            .level
            .path(Pose { position: start.start, ..Pose::default() }, point)
            .is_infinite()
        {
            format!("cannot be reached from the start of `{}`", start.name)
        } else {
            return Ok(point);
        };
        Err(self.problem(place, format!("`{key}`, [{}, {}], {cause}", point.x, point.y)))
    }

    fn add_sort<T>(
        &self,
        map: &mut Map,
        place: &Spanned<T>,
        name: Symbol,
        item: Option<Symbol>,
        strength: Option<Strength>,
    ) -> Result<Archetype, Problem> {
        if map.sorts.iter().any(|sort| sort.name == name) {
            return Err(
                self.problem(place, format!("another species, plant or NPC is named `{name}` too"))
            );
        }
        if map.sorts.len() == MAX_SORTS {
            let cause =
                format!("the world is over the limit of {MAX_SORTS} species, plants and NPCs");
            return Err(self.problem(place, cause));
        }
        let sort = Archetype { name, tag: 1 << map.sorts.len(), item, strength };
        map.sorts.push(sort);
        Ok(sort)
    }

    fn add_spread(
        &self,
        map: &mut Map,
        place: &Spanned<file::SpawnGroup>,
        sort: Archetype,
    ) -> Result<(), Problem> {
        let &file::SpawnGroup { at, radius, count, .. } = place.get_ref();
        self.within(place, "count", count as f32, 1.0..=MAX_INHABITANTS as f32)?;
        let radius = self.within(place, "radius", radius, 0.0..=*SIDES.end())?;
        map.spreads.push(SpawnGroup { sort, at: self.place(map, place, "at", at)?, radius, count });
        if map.spreads.iter().map(|spread| spread.count).sum::<u32>() > MAX_INHABITANTS {
            let cause = format!("the world is over the limit of {MAX_INHABITANTS} mobs and plants");
            return Err(self.problem(place, cause));
        }
        Ok(())
    }

    fn species(
        &self,
        sorts: &[Archetype],
        name: &Spanned<Symbol>,
        lack: &str,
    ) -> Result<Archetype, Problem> {
        let species = || sorts.iter().filter(|sort| sort.strength.is_some());
        species().find(|sort| sort.name == *name.get_ref()).copied().ok_or_else(|| {
            self.problem(name, format!("{lack} `{}`", name.get_ref()))
                .suggest(name.get_ref().as_str(), species().map(|sort| sort.name.as_str()))
        })
    }

    fn quest(&self, map: &Map, place: &Spanned<file::Quest>) -> Result<Quest, Problem> {
        let file::Quest { title, kill, collect, count } = place.get_ref();
        self.within(place, "count", *count as f32, 1.0..=1000.0)?;
        let present: Vec<Archetype> = map.spreads.iter().map(|spread| spread.sort).collect();
        let (task, sources) = match (kill, collect) {
            (Some(name), None) => (
                Task::Kill(*name.get_ref()),
                self.species(&present, name, "no [[camp]] is of")?.tag,
            ),
            (None, Some(name)) => {
                let item = *name.get_ref();
                let givers = present.iter().filter(|sort| sort.item == Some(item));
                let sources =
                    givers.map(|sort| sort.tag).reduce(|all, tag| all | tag).ok_or_else(|| {
                        let items = present.iter().filter_map(|sort| Some(sort.item?.as_str()));
                        self.problem(name, format!("no patch or camp gives `{item}`"))
                            .suggest(item.as_str(), items)
                    })?;
                (Task::Collect(item), sources)
            }
            _ => return Err(self.problem(place, "a quest has either `kill` or `collect`")),
        };
        Ok(Quest { title: *title, task, count: *count, sources })
    }
}
