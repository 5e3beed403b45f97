use playalike_context::{Agent, Behavior, Model};
use playalike_scene::{
    Entity, EntityId, Folder, Level, Point, Pose, Problem, Scene, Seconds, Terrain, Value, View,
};
use playalike_tree::{Input, Intent, Outcome, Preset};

const GO: &str = r#"<root BTCPP_format="4"><BehaviorTree ID="Go"><Sequence>
    <MoveTo target="{prize}"/> <Act verb="take" target="{prize}"/>
</Sequence></BehaviorTree></root>"#;

/// Compiles a file that decides once a second, with `go.xml` beside it.
pub fn compile(text: &str) -> Result<Behavior, Vec<Problem>> {
    let text = format!("decision_interval = 1\n{text}");
    let files = [("contexts.toml", text.as_bytes()), ("go.xml", GO.as_bytes())];
    Behavior::read(Folder::Memory(&files), "contexts.toml", &[])
}

/// A hero, whose attribute `n` the test sets, and a coin five steps away.
pub struct Rig {
    model: Model,
    pub agent: Agent,
    scene: Scene,
}

impl Rig {
    /// A context that names no script gets a routine.
    pub fn new(text: &str) -> Self {
        let scripted = |part: &str| match part.contains("name =") && !part.contains("script") {
            true => format!("{part}\nscript = {{ routine = 'wait' }}\n"),
            false => part.into(),
        };
        let text = text.split("[[context]]").map(scripted).collect::<Vec<_>>().join("[[context]]");
        let model = Model::as_written(compile(&text).unwrap(), Preset::Default);
        let mut scene = Scene::default();
        scene.insert(Entity::new(EntityId(0), "hero".into(), Pose::default()));
        scene.insert(Entity::new(
            EntityId(1),
            "coin".into(),
            Pose { position: Point::new(5.0, 0.0), ..Pose::default() },
        ));
        Self { agent: Agent::new(&model, 1), model, scene }
    }

    pub fn tick(&mut self, n: i32, seconds: f64) -> Intent {
        self.scene
            .get_mut(EntityId(0))
            .unwrap()
            .attributes
            .set("n".into(), Value::Number(n.into()));
        let level = Level::new("field".into(), Terrain::Open, 1.0);
        let view = View::of(EntityId(0), &level, &self.scene).unwrap();
        self.agent
            .tick(&self.model, Input { view, elapsed: Seconds(seconds), outcome: Outcome::Done })
    }

    /// The context in control after each second, given `n` in each.
    pub fn contexts(&mut self, ns: &[i32]) -> String {
        let step = |&n| {
            self.tick(n, 1.0);
            self.agent.context(&self.model).unwrap().as_str()
        };
        ns.iter().map(step).collect::<Vec<_>>().join(" ")
    }

    pub fn value(&self, name: &str) -> Value {
        self.agent.value(&self.model, name.into())
    }
}
