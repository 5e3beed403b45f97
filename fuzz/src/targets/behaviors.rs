//! What a designer writes.

use std::cell::Cell;

use playalike::{Model, Symbol, Value};
use playalike_scene::expr::{Access, Expr, Names, Spelled, VarId, Variables};
use playalike_scene::recording::NameRole;
use playalike_scene::{Folder, View};
use playalike_tree::{Host, TREE_FILE, Tree, palette};

use crate::bundle::{pack, unpack};
use crate::samples::GAMES;

fn shipped_trees() -> impl Iterator<Item = &'static str> {
    let of_games = playalike_kitchen::TREES.into_iter().chain(playalike_quest::TREES);
    of_games.map(|(_, text)| text).chain([include_str!("../../../examples/greenhouse/ported.xml")])
}

/// The shipped ones, and a small one for each type of node, in a file that another includes.
pub fn trees() -> Vec<Vec<u8>> {
    let main = br#"<root><include path="a.xml"/><BehaviorTree ID="M"><SubTree ID="A" v="2"/></BehaviorTree></root>"#;
    let around = |node: palette::NodeType| {
        let port =
            |port: &palette::Port| format!(" {}=\"{}\"", port.name, port.default.unwrap_or("{v}"));
        let (tag, ports) = (node.name, String::from_iter(node.ports.iter().map(port)));
        let children = "<Sleep msec=\"200\"/>".repeat(match node.category {
            palette::Category::Control => 3,
            category => usize::from(category == palette::Category::Decorator),
        });
        let text = format!(
            "<root BTCPP_format=\"4\"><BehaviorTree ID=\"A\"><{tag}{ports} _post=\"n := 1\">{children}</{tag}></BehaviorTree></root>"
        );
        pack([(TREE_FILE, &main[..]), ("a.xml", text.as_bytes())])
    };
    let shipped = shipped_trees().map(|text| pack([(TREE_FILE, text.as_bytes())]));
    shipped.chain(palette::tickable().map(around)).collect()
}

pub fn tree(input: &[u8]) -> Option<()> {
    let files = unpack(input);
    Tree::load(Folder::Memory(&files), TREE_FILE, Host { allows_unknown: true, ..Host::default() })
        .ok();
    play(&files)
}

pub fn contexts_files() -> Vec<Vec<u8>> {
    vec![playalike_kitchen::CONTEXTS.into(), playalike_quake::CONTEXTS.into()]
}

pub fn contexts(input: &[u8]) -> Option<()> {
    let script = br#"<root><BehaviorTree><Act verb="wait"/></BehaviorTree></root>"#;
    play(&[("contexts.toml", input), (TREE_FILE, script)])
}

/// An agent of whatever loads must play, and be restored from what it saves.
pub fn play(files: &[(&str, &[u8])]) -> Option<()> {
    let model = Model::from_bytes(files, &[]).ok()?;
    for game in &*GAMES {
        let mut agent = model.agent(game.player, 1);
        game.play(&mut agent);
        model.restore(&agent.save()).unwrap();
    }
    Some(())
}

/// All that the shipped behaviors have between quotes.
pub fn expressions() -> Vec<Vec<u8>> {
    let texts = shipped_trees().chain([playalike_kitchen::CONTEXTS, playalike_quake::CONTEXTS]);
    let quoted = texts.flat_map(|text| text.split('"').skip(1).step_by(2));
    quoted.map(|text| text.replace("&amp;", "&").replace("&lt;", "<").into()).collect()
}

/// Variables of every type, told apart by the lengths of their names.
struct Board([Cell<Value>; 6]);

impl Names for Board {
    fn variable(&mut self, name: &str, _: Access) -> VarId {
        VarId((name.len() % self.0.len()) as u32)
    }

    fn mention(&mut self, _: NameRole, _: Symbol) {}
}

impl Variables for Board {
    fn get(&self, variable: VarId) -> Value {
        self.0[variable.0 as usize].get()
    }

    fn assign(&self, variable: VarId, (value, _): Spelled) {
        self.0[variable.0 as usize].set(value);
    }
}

pub fn expression(input: &[u8]) -> Option<()> {
    for game in &*GAMES {
        let view = View::of(game.player, &game.level, &game.scenes[1])?;
        let it = Value::Entity(view.scene.entities().last()?.id());
        let mut board = Board(
            [
                it,
                Value::Nothing,
                Value::Flag(true),
                Value::Number(-2.5),
                Value::Symbol("onion".into()),
                Value::Point(view.pose.position),
            ]
            .map(Cell::new),
        );
        Expr::compile_script(str::from_utf8(input).ok()?, &mut board).ok()?.eval(&view, &board, it);
    }
    Some(())
}
