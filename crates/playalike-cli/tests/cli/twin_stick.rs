//! A synthetic player who walks with one stick, half tilted near a gem, and aims at a drone with another.

use playalike::{Entity, EntityId, Level, Model, Outcome, Point, Pose, Scene, Seconds, Terrain};
use playalike_scene::Random;
use serde_json::json;

use crate::folder::Folder;

const TREE: &str = r#"<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>
  <Scan kinds="gem" into="{gems}"/><SetFromList list="{gems}" into="{gem}"/>
  <MoveTo target="{gem}"/><Act verb="take" target="{gem}"/>
</Sequence></BehaviorTree></root>"#;

fn recording(player: u64) -> String {
    let mut random = Random(player);
    let mut place = || Point::new(40.0 * random.unit() as f32, 40.0 * random.unit() as f32);
    let players = json!([{ "entity": 0, "name": format!("player {player}"), "source": "script" }]);
    let header = json!({ "playalike_recording": 1, "game": "gems", "map": "field", "terrain": "open", "speed": 10, "reach": 1, "players": players });
    let (mut text, mut here, mut gem, mut rest) = (format!("{header}\n"), place(), place(), 0);
    for frame in 0..1500 {
        let (sine, cosine) = (frame as f32 / 15.0).sin_cos();
        let drone = here + Point::new(cosine, sine) * 5.0;
        let takes = rest == 0 && here.distance(gem) <= 1.0;
        let tilt = if takes || rest > 0 {
            0.0
        } else if here.distance(gem) > 15.0 {
            1.0
        } else {
            0.5
        };
        let stick = match frame {
            0..4 => [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)]
                .map(|(x, y)| Point::new(x, y))[frame],
            _ => here.unit_toward(gem) * tilt,
        };
        let kind = |kind: &'static str| (frame == 0).then_some(kind);
        let tick = json!({
            "t": frame as f64 / 10.0,
            "set": [
                { "id": 0, "kind": kind("hero"), "pos": [here.x, here.y], "facing": here.direction(drone).0 },
                { "id": 1, "kind": kind("drone"), "pos": [drone.x, drone.y] },
                { "id": 2, "kind": kind("gem"), "pos": [gem.x, gem.y] },
            ],
            "controls": [{ "actor": 0, "values": { "walk_x": stick.x, "walk_y": stick.y, "aim_x": cosine, "aim_y": sine } }],
            "actions": Vec::from_iter(takes.then(|| json!({ "actor": 0, "verb": "take", "target": 2 }))),
        });
        text += &format!("{tick}\n");
        (here, rest) = (here + stick, if takes { 3 } else { rest.max(1) - 1 });
        gem = if takes { place() } else { gem };
    }
    text
}

#[test]
fn an_agent_tilts_a_stick_as_far_as_its_teacher_and_aims_another_way_than_it_walks() {
    let folder = Folder::empty();
    folder.write("tree.xml", TREE);
    (1..=4).for_each(|player| folder.write(&format!("play/{player}.jsonl"), &recording(player)));
    folder.json("learn tree.xml play -o model");
    let mut agent = Model::open(folder.path("model"), &[]).unwrap().agent(EntityId(0), 1);
    let (level, mut scene) = (Level::new("field".into(), Terrain::Open, 1.0), Scene::default());
    let (mut here, mut tilts, mut misses) = (Point::default(), [vec![], vec![]], Vec::new());
    let mut gem = Point::new(35.0, 5.0);
    let mut taken = 0;
    for frame in 0..400 {
        let (sine, cosine) = (frame as f32 / 15.0).sin_cos();
        let drone = here + Point::new(cosine, sine) * 5.0;
        for (id, kind, position) in [(0, "hero", here), (1, "drone", drone), (2, "gem", gem)] {
            let facing = position.direction(drone);
            let pose = if id == 0 {
                Pose { position, facing }
            } else {
                Pose { position, ..Pose::default() }
            };
            scene.insert(Entity::new(EntityId(id), kind.into(), pose));
        }
        if agent.tick(&level, &scene, Seconds(0.1), Outcome::Done).order.is_some() {
            (gem, taken) = (Point::new(40.0 - gem.x, 40.0 - gem.y), taken + 1);
        }
        let axis = |name: &str| {
            let found = agent.controls().find(|(control, _)| control.as_str() == name);
            found.and_then(|(_, value)| value.number()).unwrap_or(0.0) as f32
        };
        let [walk, aim] = ["walk", "aim"]
            .map(|it| Point::new(axis(&format!("{it}_x")), axis(&format!("{it}_y"))));
        here = here + walk;
        if frame > 100 {
            let tilt = Some(walk.distance(Point::default())).filter(|&tilt| tilt > 0.0);
            tilts[usize::from(here.distance(gem) > 15.0)].extend(tilt);
            misses.push(aim.distance(Point::new(cosine, sine)));
        }
    }
    let mean = |all: &[f32]| all.iter().sum::<f32>() / all.len() as f32;
    assert!(taken >= 4, "{taken}");
    let ([near, far], miss) = (tilts.each_ref().map(|it| mean(it)), mean(&misses));
    assert!(near < 0.65 && far > 0.85 && miss < 0.3, "{near}, {far} and {miss}");
}
