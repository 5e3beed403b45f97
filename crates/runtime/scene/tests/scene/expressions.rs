use std::cell::Cell;

use playalike_scene::expr::{Access, Expr, Names, Spelled, VarId, Variables};
use playalike_scene::grid::Grid;
use playalike_scene::recording::NameRole;
use playalike_scene::{Entity, EntityId, Level, Point, Pose, Scene, Symbol, Terrain, Value, View};

#[derive(Default)]
struct Board {
    names: Vec<String>,
    values: Vec<Cell<Value>>,
}

impl Names for Board {
    fn variable(&mut self, name: &str, _: Access) -> VarId {
        if !self.names.iter().any(|known| known == name) {
            self.names.push(name.into());
            self.values.push(Cell::default());
        }
        VarId(self.names.iter().position(|known| known == name).unwrap() as u32)
    }

    fn mention(&mut self, _: NameRole, _: Symbol) {}
}

impl Variables for Board {
    fn get(&self, variable: VarId) -> Value {
        self.values[variable.0 as usize].get()
    }

    fn assign(&self, variable: VarId, (value, _): Spelled) {
        self.values[variable.0 as usize].set(value);
    }
}

/// A hero at (0, 0), who faces east. Of three pots, 1 is near, 2 behind a wall and 3 walled in.
fn run(script: &str) -> Value {
    let grid = Grid::from_rows(&["..#.###", ".##.###", "....###"]).unwrap();
    let level = Level::new("cellar".into(), Terrain::Grid(grid), 1.0);
    let mut scene = Scene::default();
    let things = [
        ("hero", 0.0, 0.0, 0.0),
        ("pot", 2.0, 0.0, 3.0),
        ("pot", 4.0, 0.0, 1.0),
        ("pot", 6.0, 0.0, 2.0),
    ];
    for ((kind, x, y, onions), id) in things.into_iter().zip(0..) {
        let mut entity = Entity::new(
            EntityId(id),
            kind.into(),
            Pose { position: Point::new(x, y), ..Pose::default() },
        );
        entity.attributes.set("onions".into(), Value::Number(onions));
        entity.attributes.set("friend".into(), Value::Entity(EntityId(1)));
        scene.insert(entity);
    }
    let view = View::of(EntityId(0), &level, &scene).unwrap();
    let mut board = Board::default();
    Expr::compile_script(script, &mut board).unwrap().eval(
        &view,
        &board,
        Value::Entity(EntityId(2)),
    )
}

fn assert_numbers(cases: &[(&str, f64)]) {
    for &(script, expected) in cases {
        assert_eq!(run(script).number(), Some(expected), "{script}");
    }
}

#[test]
fn operators_bind_as_in_behaviortree_cpp() {
    assert_numbers(&[
        ("1 + 2 * 3 - 4 / 2", 5.0),
        ("10 - 3 - 2", 5.0),
        ("-2 * -3", 6.0),
        ("0x0F & 6 | 0x10", 22.0),
        ("5 ^ 1 == 4", 1.0),
        ("~0", -1.0),
        ("1 || 0 && 0", 1.0),
        ("!1 == 0", 1.0),
        ("1 < 2 < 3", 1.0),
        ("3 > 2 > 1", 1.0),
        ("1 < 3 < 2", 0.0),
        ("0 ? 1 : 0 ? 2 : 3", 3.0),
        ("1.5e2 + .5", 150.5),
        ("true == 1", 1.0),
        ("'apple' < 'pear' && 'a' != 'b'", 1.0),
    ]);
}

#[test]
fn scripts_assign_in_order() {
    assert_numbers(&[("n := 2; n += 3; n *= 4; n -= 2; n /= 3;; m := n; m = m + 1; m", 7.0)]);
}

#[test]
fn expressions_see_entities_and_kinds() {
    assert_numbers(&[
        ("it.onions + self.friend.onions + it.x", 8.0),
        ("it.kind == 'pot'", 1.0),
        ("count(pot)", 3.0),
        ("count(pot, pot.onions >= 2)", 2.0),
        ("count(dragon)", 0.0),
        ("sum(pot, 3 - pot.onions)", 3.0),
        ("any(pot, pot != it && pot.onions == it.onions)", 0.0),
        ("any(hero, any(pot, pot == hero.friend))", 1.0),
        ("least(pot, pot.onions) + 10 * most(pot, pot.onions)", 31.0),
        ("nearest(pot, pot.onions < 3) == it", 1.0),
        ("exists(nearest(hero))", 0.0),
        ("min(4, max(1, abs(-2)))", 2.0),
    ]);
}

#[test]
fn path_goes_round_walls_and_distance_does_not() {
    assert_numbers(&[
        ("distance(self, it)", 4.0),
        ("path(self, it)", 8.0),
        ("path(self, it.position)", 8.0),
        ("path(self, self.friend)", 1.0),
        ("count(pot, reachable(self, pot))", 2.0),
    ]);
}

#[test]
fn what_makes_no_sense_is_nothing_and_compares_false() {
    for script in
        ["it.colour", "it.colour + 1", "'a' * 2", "0 / 0", "unset.onions", "least(dragon, 1)"]
    {
        assert_eq!(run(script), Value::Nothing, "{script}");
    }
    assert_numbers(&[("it.colour < 3 || it.colour >= 3", 0.0), ("it.colour == nothing", 1.0)]);
}

#[test]
fn a_syntax_error_has_its_place_its_cause_and_a_hint() {
    let cases = [
        ("a = 1", 2, "expected an operator, found `=`", Some("compare with `==`")),
        ("cuont(pot) > 1", 0, "unknown function `cuont`", Some("did you mean `count`?")),
        ("a and b", 2, "expected an operator, found `and`", Some("write `&&`")),
        ("a == ‘b’", 5, "unexpected `‘`", Some("use straight quotes, as in 'onion'")),
        ("(1 + ", 4, "expected a value, found the end", None),
        ("a == 'b", 5, "the quote ' is never closed", None),
        ("1.2.3", 0, "`1.2.3` is not a number", None),
        ("sum(pot)", 7, "expected `,`, found `)`", None),
    ];
    for (text, offset, cause, hint) in cases {
        let error = Expr::compile(text, &mut Board::default()).unwrap_err();
        assert_eq!(
            (error.offset, &*error.cause, error.hint.as_deref()),
            (offset, cause, hint),
            "{text}"
        );
    }
}

#[test]
fn an_expression_past_a_limit_is_refused() {
    for text in ["(".repeat(500), "!".repeat(500), "1+".repeat(5000), "1?".repeat(200)] {
        assert!(Expr::compile(&text, &mut Board::default()).unwrap_err().cause.contains("limit"));
    }
    assert_numbers(&[(&("1+".repeat(499) + "1"), 500.0)]);
}

#[test]
fn directions_are_degrees_from_x_towards_y() {
    for (script, wanted) in [
        ("route(self, nearest(pot))", Value::Number(0.0)),
        ("route(self, nearest(pot, pot.onions == 2))", Value::Nothing),
        ("route(self, it)", Value::Number(90.0)),
        ("bearing(self, it)", Value::Number(0.0)),
        ("abs(bearing(it, self))", Value::Number(180.0)),
        ("clearance(self, 0) * 10 + clearance(self, 90)", Value::Number(12.0)),
        ("clearance(self, -90)", Value::Number(0.0)),
        ("cos(90) + 10 * sin(-90) + 100 * cos(0)", Value::Number(90.0)),
        ("path(self, point(3, 0)) - path_via(90, point(3, 0))", Value::Number(1.0)),
        ("path(self, point(3, 0)) - detour_via(0, point(3, 0))", Value::Number(-1.0)),
        ("closest(pot, pot.onions < 3).x", Value::Number(4.0)),
        ("closest(pot, pot.onions == 2)", Value::Nothing),
        ("0.8813 < asinh(1) < 0.8814", Value::Flag(true)),
    ] {
        assert_eq!(run(script), wanted, "{script}");
    }
}
