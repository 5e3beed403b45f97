//! Grows a graph outward from a map's starts, by trying every move from every place that is reached.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::graph::{CELL, Graph, Link, Place, Way, cell_of};
use super::ground::{Ground, Landing};
use super::{JUMP_SPEED, RUNNING_SPEED, STEP_HEIGHT, Trail};
use crate::map::{Bounds, Contents, Map, WorkBudget};

/// Ten times what a large map needs. The rest of a larger one is left out.
const MOST_PLACES: usize = 200_000;
const MOST_STEPS: u64 = 1_000_000_000;
/// Two places in one square are the same if their heights differ by less.
const SAME_FLOOR: f32 = 28.0;
const HIGHEST_LEDGE: f32 = 42.0;
/// A little under full speed, as there is not always room to gain it.
const TAKEOFF_SPEED: f32 = 0.85 * RUNNING_SPEED;
/// Falling faster than the first hurts, and than the second is not worth it.
const HARMLESS_FALL: f32 = 550.0;
const FASTEST_FALL: f32 = 950.0;
/// A flight must end this near to where it was aimed.
const LANDING_SLACK: f32 = 40.0;
const NEIGHBORS: [[i32; 2]; 8] =
    [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

struct Survey<'a> {
    graph: Graph,
    map: &'a Map,
    /// Each one's entrance and exit.
    teleporters: Vec<(Vec3, Vec3)>,
    /// How many places have had their moves tried.
    explored: usize,
    /// Once it has run out, the rest is left out too.
    budget: WorkBudget,
}

fn center_of(cell: IVec2) -> Vec2 {
    (cell.as_vec2() + 0.5) * CELL
}

impl Graph {
    pub fn new(map: &Map, trail: Option<&Trail>) -> Self {
        let (positions, links, cells, haunts) = Default::default();
        let empty = Self { ground: Ground::new(map), positions, links, cells, haunts };
        Survey::new(empty, map).run(trail)
    }
}

impl<'a> Survey<'a> {
    fn new(graph: Graph, map: &'a Map) -> Self {
        let teleporters = map
            .things
            .iter()
            .filter(|thing| thing.class() == "misc_teleporter")
            .filter_map(|entrance| {
                let name = entrance.get("target")?;
                entrance.origin().zip(
                    map.things.iter().find(|exit| exit.get("targetname") == Some(name))?.origin(),
                )
            });
        let budget = WorkBudget::allowing(MOST_STEPS);
        Self { graph, map, teleporters: teleporters.collect(), explored: 0, budget }
    }

    fn run(mut self, trail: Option<&Trail>) -> Graph {
        let starts = self.map.things_like("info_player_");
        for start in starts.filter(|start| start.class() != "info_player_intermission") {
            let origin = start.origin().filter(|_| !self.budget.has_run_out());
            origin.and_then(|origin| self.place_below(origin));
        }
        self.explore();
        for &[from, to] in trail.iter().flat_map(|trail| &trail.leaps) {
            self.try_leap(Vec3::from(from.map(f32::from)), Vec3::from(to.map(f32::from)));
            self.explore();
        }
        self.weigh(trail);
        self.graph
    }

    fn explore(&mut self) {
        while self.explored < self.graph.positions.len() && !self.budget.has_run_out() {
            self.explored += 1;
            self.try_moves(Place(self.explored as u32 - 1));
        }
    }

    fn place_below(&mut self, point: Vec3) -> Option<Place> {
        let floor = [10.0, 1.0]
            .into_iter()
            .find_map(|lift| self.graph.ground.floor(point + Vec3::Z * lift, 1024.0))?;
        self.place_on(floor)
    }

    /// The place for a spot on a floor: one in its square that can be walked to, or else a new one.
    fn place_on(&mut self, spot: Vec3) -> Option<Place> {
        let Graph { ground, positions, links, cells, .. } = &mut self.graph;
        let cell = cell_of(spot.xy());
        let places = cells.get(&cell).into_iter().flatten();
        let mut known = places.map(|&place| (place, positions[place.0 as usize]));
        if let Some((place, position)) =
            known.find(|(_, position)| (position.z - spot.z).abs() < SAME_FLOOR)
        {
            return (position.distance(spot) < 1.0
                || matches!(ground.walk(spot, position.xy()), Some(Ok(_))))
            .then_some(place);
        }
        let walked = ground.walk(spot, center_of(cell)).and_then(Result::ok);
        let centered = walked.filter(|center| (center.z - spot.z).abs() < STEP_HEIGHT);
        let position = centered.unwrap_or(spot);
        if ground.hurts(position) || positions.len() >= MOST_PLACES {
            return None;
        }
        let place = Place(positions.len() as u32);
        positions.push(position);
        links.push(Vec::new());
        cells.entry(cell).or_default().push(place);
        Some(place)
    }

    fn link(&mut self, from: Place, spot: Vec3, way: Way, extra_cost: f32) -> Option<()> {
        let to = self.place_on(spot).filter(|&to| to != from)?;
        let [start, end] = [from, to].map(|place| self.graph.position(place).xy());
        let length = if way == Way::Teleporter { 0.0 } else { start.distance(end) };
        let links = &mut self.graph.links[from.0 as usize];
        if links.iter().all(|link| link.to != to) {
            links.push(Link { to, way, cost: length + extra_cost });
        }
        Some(())
    }

    fn try_moves(&mut self, place: Place) {
        let at = self.graph.position(place);
        let is_here =
            |entrance: Vec3| (entrance - at).abs().cmplt(Vec3::new(20.0, 20.0, 48.0)).all();
        if let Some(&(_, exit)) = self.teleporters.iter().find(|(entrance, _)| is_here(*entrance)) {
            if let Some(exit) = self.place_below(exit) {
                self.link(place, self.graph.position(exit), Way::Teleporter, 4.0 * CELL);
            }
            return;
        }
        let push = self.graph.ground.push_at(at);
        for step in NEIGHBORS.map(IVec2::from) {
            let direction = step.as_vec2().normalize();
            match push {
                Some(velocity) => self.try_flights(place, at, velocity, direction, Way::JumpPad),
                None => self.try_step(
                    place,
                    center_of(cell_of(at.xy()).saturating_add(step)),
                    direction,
                ),
            }
        }
        self.try_lift(place);
    }

    fn try_step(&mut self, place: Place, center: Vec2, direction: Vec2) {
        let at = self.graph.position(place);
        // A doorway need not lie in the middle of its square.
        let aside = direction.perp() * 12.0;
        let targets = [center, center + aside, center - aside, center - direction * 12.0];
        match targets.into_iter().find_map(|target| self.graph.ground.walk(at, target)) {
            Some(Ok(floor)) => _ = self.link(place, floor, Way::Walk, 0.0),
            Some(Err(edge)) => {
                let run = (direction * TAKEOFF_SPEED).extend(0.0);
                self.try_flights(place, edge, run, direction, Way::Drop);
                self.try_gap(place, direction);
            }
            None => {
                let ledge =
                    self.graph.ground.reach_over(at, center, HIGHEST_LEDGE).and_then(|over| {
                        self.graph.ground.floor(over, HIGHEST_LEDGE - STEP_HEIGHT)
                    });
                ledge.and_then(|ledge| self.link(place, ledge, Way::Jump, 4.0 * CELL));
            }
        }
    }

    /// A running jump is worth its risk only if it ends well above where a miss would.
    fn try_gap(&mut self, place: Place, direction: Vec2) {
        let (at, ground) = (self.graph.position(place), &self.graph.ground);
        let velocity = (direction * TAKEOFF_SPEED).extend(JUMP_SPEED);
        let ahead = at + (direction * 2.0 * CELL).extend(0.0);
        let miss = ground.fly(ahead, Vec3::ZERO, ahead);
        let landing = ground.fly(at, velocity, at + (direction * 256.0).extend(0.0));
        if let Some((landing, _)) = landing
            .zip(miss)
            .filter(|(landing, miss)| landing.position.z > miss.position.z + HIGHEST_LEDGE)
        {
            self.try_landing(place, at, velocity, landing.position, Way::Jump);
        }
    }

    fn try_flights(&mut self, place: Place, from: Vec3, velocity: Vec3, direction: Vec2, way: Way) {
        let reaches: &[f32] = if way == Way::JumpPad { &[96.0, 192.0, 384.0] } else { &[CELL] };
        for reach in reaches {
            if let Some(landing) =
                self.graph.ground.fly(from, velocity, from + (direction * reach).extend(0.0))
            {
                self.try_landing(place, from, velocity, landing.position, way);
            }
        }
    }

    /// The path follower aims at the landing itself, so that is what must work.
    fn try_landing(
        &mut self,
        place: Place,
        from: Vec3,
        velocity: Vec3,
        goal: Vec3,
        way: Way,
    ) -> Option<()> {
        let Landing { position, seconds, fall_speed } =
            self.graph.ground.fly(from, velocity, goal)?;
        let is_near = position.xy().distance(goal.xy()) < 2.0 * LANDING_SLACK
            && (position.z - goal.z).abs() < SAME_FLOOR;
        // One who lands on a lift that is up keeps it up.
        let is_sound = is_near
            && fall_speed < FASTEST_FALL
            && self.graph.ground.lift_under(position).is_none();
        let risk = if way == Way::Jump { 6.0 * CELL } else { CELL };
        let cost =
            risk + seconds * RUNNING_SPEED / 2.0 + 5.0 * (fall_speed - HARMLESS_FALL).max(0.0);
        is_sound
            .then(|| self.link(place, if way == Way::Drop { position } else { goal }, way, cost))?
    }

    /// The teacher's own jump, at any angle. Only one that needs no more than a run is kept.
    fn try_leap(&mut self, from: Vec3, to: Vec3) -> Option<()> {
        let place = (!self.budget.has_run_out()).then(|| self.graph.place_at(from))??;
        let (at, goal) =
            (self.graph.position(place), self.graph.ground.floor(to + Vec3::Z * 8.0, 48.0)?);
        let walked = self.graph.ground.walk(at, goal.xy());
        let is_needed =
            walked.is_none_or(|walked| !walked.is_ok_and(|end| end.distance(goal) < SAME_FLOOR));
        let run_up = ((goal - at).xy().normalize_or_zero() * TAKEOFF_SPEED).extend(JUMP_SPEED);
        let (velocity, way) =
            self.graph.ground.push_at(at).map_or((run_up, Way::Jump), |push| (push, Way::JumpPad));
        is_needed.then(|| self.try_landing(place, at, velocity, goal, way))?
    }

    fn try_lift(&mut self, place: Place) {
        const PASSENGER_MARGIN: f32 = 24.0;
        let at = self.graph.position(place);
        let Some(&lift) = self.graph.ground.lift_under(at) else { return };
        if at.xy().distance(lift.deck.center().xy()) > PASSENGER_MARGIN {
            return;
        }
        let half = (lift.deck.high - lift.deck.low).xy() / 2.0;
        for direction in NEIGHBORS[..4].iter().map(|&step| IVec2::from(step).as_vec2()) {
            let exit = lift.deck.center().xy() + direction * (half + CELL);
            let over = self.graph.ground.reach_over(at + Vec3::Z * lift.rise, exit, STEP_HEIGHT);
            let floor = over.and_then(|over| self.graph.ground.floor(over, 3.0 * STEP_HEIGHT));
            floor.and_then(|floor| self.link(place, floor, Way::Lift, 2.0 * lift.rise));
        }
    }

    /// Makes routes keep off walls, edges, lava, water and lifts, and to where the teacher went.
    fn weigh(&mut self, trail: Option<&Trail>) {
        let graph = &mut self.graph;
        let visited = trail
            .iter()
            .flat_map(|trail| &trail.visits)
            .take_while(|_| !self.budget.has_run_out())
            .filter_map(|&(point, times)| {
                Some((graph.place_at(Vec3::from(point.map(f32::from)))?, times))
            });
        let visited: Vec<(Place, u16)> = visited.collect();
        let mut is_familiar = vec![visited.is_empty(); graph.positions.len()];
        for &(place, _) in &visited {
            let here = graph.position(place);
            graph
                .around(here, 1)
                .filter(|&near| (graph.position(near).z - here.z).abs() < 2.0 * CELL)
                .for_each(|near| is_familiar[near.0 as usize] = true);
        }
        let factor = |place: Place| {
            let (position, links) = (graph.position(place), &graph.links[place.0 as usize]);
            let berth =
                Bounds { low: Vec3::new(-56.0, -56.0, -64.0), high: Vec3::new(56.0, 56.0, 0.0) };
            let is_in =
                |point, bounds, contents| graph.ground.solids.holds(point, bounds, contents);
            let drawbacks = [
                (links.iter().filter(|link| link.way == Way::Walk).count() < NEIGHBORS.len(), 0.7),
                (!is_familiar[place.0 as usize], 0.5),
                (is_in(position, berth, Contents::HURTS), 4.0),
                (is_in(position + Vec3::Z * 22.0, Bounds::POINT, Contents::DROWNS), 4.0),
                (graph.ground.lift_under(position).is_some(), 2.0),
            ];
            let applying = drawbacks.into_iter().filter(|&(applies, _)| applies);
            1.0 + applying.map(|(_, weight)| weight).sum::<f32>()
        };
        let factors: Vec<f32> = graph.places().map(factor).collect();
        for link in graph.links.iter_mut().flatten() {
            link.cost += CELL * (factors[link.to.0 as usize] - 1.0);
        }
        graph.haunts = match visited.is_empty() {
            true => graph.places().filter(|place| factors[place.0 as usize] == 1.0).collect(),
            false => visited
                .iter()
                .flat_map(|&(place, times)| std::iter::repeat_n(place, times.min(50).into()))
                .collect(),
        };
    }
}
