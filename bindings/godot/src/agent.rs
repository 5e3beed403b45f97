use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::{Engine, Input};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo};
use playalike::{Dial, Model, Outcome, Seconds};

use crate::body::{Body, vector_of};
use crate::controls::strength_in;
use crate::driver::{Answer, Drive, Driver};
use crate::logged;
use crate::model::PlayalikeModel;
use crate::state::{SharedDriver, WorldState};
use crate::world::{asked_recordings_folder, state_around};

/// The start of the name of each habit's property.
const HABITS: &str = "habits/";

/// Plays its parent, which also needs a [PlayalikeEntity]. Without a model, it leaves the parent to a person.
///
/// It answers as `Input` does, for itself alone. So a controller that asks it in place of `Input` serves people and any number of agents.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct PlayalikeAgent {
    /// What it plays by.
    #[export]
    #[var(set = set_model)]
    model: Option<Gd<PlayalikeModel>>,
    /// How its intents reach the game. It is read when the agent enters the tree.
    #[export]
    drive: Drive,
    /// It draws its persona and its choices by this. At -1, the engine's random numbers choose one.
    #[export]
    #[init(val = -1)]
    seed: i64,
    #[export_group(name = "Dials")]
    /// From 0, the tree as written, to 1, the model as it was saved.
    #[export(range = (0.0, 1.0))]
    #[var(set = set_humanness)]
    #[init(val = 1.0)]
    humanness: f64,
    /// From 0, the slowest players, to 1, the quickest. Below 0, any.
    #[export(range = (-0.05, 1.0, 0.05))]
    #[var(set = set_skill)]
    #[init(val = -0.05)]
    skill: f64,
    /// Makes it the double of this player.
    #[export]
    #[var(set = set_like)]
    like: GString,
    /// A factor on each modifier, which is a property `habits/NAME`.
    habits: BTreeMap<String, f64>,
    joined: Option<(Rc<WorldState>, SharedDriver)>,
    base: Base<Node>,
}

#[godot_api]
impl INode for PlayalikeAgent {
    fn ready(&mut self) {
        if !Engine::singleton().is_editor_hint() {
            self.base_mut().add_to_group("playalike_agents");
            self.joined = logged(self.join());
            self.load();
        }
    }

    fn exit_tree(&mut self) {
        if let Some((world, driver)) = self.joined.take() {
            world.drivers.borrow_mut().retain(|it| !Rc::ptr_eq(it, &driver));
            driver.try_borrow_mut().into_iter().for_each(|mut it| it.stop());
        }
        self.base_mut().request_ready();
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        let slider = PropertyHintInfo {
            hint: PropertyHint::RANGE,
            hint_string: "0,4,0.05,or_greater".into(),
        };
        let habits = self.model.as_mut().map(|it| it.bind_mut().get_habits()).unwrap_or_default();
        habits
            .as_slice()
            .iter()
            .map(|name| {
                PropertyInfo::new_export::<f64>(&format!("{HABITS}{name}"))
                    .with_hint_info(slider.clone())
            })
            .collect()
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        Some(
            self.habits
                .get(property.to_string().strip_prefix(HABITS)?)
                .unwrap_or(&1.0)
                .to_variant(),
        )
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        property.to_string().starts_with(HABITS).then(|| 1.0.to_variant())
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let property = property.to_string();
        let Some((name, factor)) = property.strip_prefix(HABITS).zip(value.try_to_relaxed().ok())
        else {
            return false;
        };
        self.habits.insert(name.into(), factor);
        self.load();
        true
    }
}

#[godot_api]
impl PlayalikeAgent {
    /// The direction in which it wants to go has changed. Its length is the share of the top speed, so zero means stop.
    #[signal]
    fn move_requested(direction: Variant);
    /// Start this action, or call [method refuse]. The target and the point may be null.
    #[signal]
    fn action_requested(
        verb: StringName,
        target: Option<Gd<Node>>,
        point: Variant,
        args: VarDictionary,
    );
    /// Break off the action that is under way.
    #[signal]
    fn action_cancelled();
    /// Its route goes on along this NavigationLink. Jump, climb or teleport, if walking will not do.
    #[signal]
    fn link_reached(link: Option<Gd<Node>>);
    /// A context wants one of the game's routines run until the next decision.
    #[signal]
    fn routine_requested(routine: StringName);

    #[func]
    fn set_model(&mut self, model: Option<Gd<PlayalikeModel>>) {
        self.model = model;
        self.with_driver(|driver| {
            driver.stop();
            (driver.agent, driver.model) = (None, None);
        });
        self.load();
        self.base_mut().notify_property_list_changed();
    }

    #[func]
    fn set_humanness(&mut self, humanness: f64) {
        self.humanness = humanness;
        self.load();
    }

    #[func]
    fn set_skill(&mut self, skill: f64) {
        self.skill = skill;
        self.load();
    }

    #[func]
    fn set_like(&mut self, like: GString) {
        self.like = like;
        self.load();
    }

    /// Whether a model plays the parent, or the command of a game.toml.
    #[func]
    fn is_playing(&self) -> bool {
        self.with_driver(|it| it.is_playing()).unwrap_or(false)
    }

    /// Tells it that the game will not do what it last asked, so that it chooses again.
    #[func]
    fn refuse(&self) {
        self.with_driver(|it| it.answer = Answer::Refused);
    }

    /// The direction in which it wants to go now.
    #[func]
    fn get_direction(&self) -> Variant {
        self.with_driver(|it| vector_of(it.direction, it.body.is_flat())).unwrap_or_default()
    }

    /// Its whole state, for a saved game. It is empty before its first decision.
    #[func]
    fn save(&self) -> PackedByteArray {
        let now = self.joined.as_ref().map_or(Seconds(0.0), |it| it.0.time());
        let saved = self.with_driver(|it| {
            Some(
                [vec![u8::from(it.outcome(now) == Outcome::Done)], it.agent.as_ref()?.save()]
                    .concat(),
            )
        });
        saved.flatten().unwrap_or_default().into()
    }

    /// Goes on as the agent that was saved. An action that was under way counts as broken off. Gives false after an error.
    #[func]
    fn restore(&self, saved: PackedByteArray) -> bool {
        let restore = |driver: &mut Driver| {
            let (model, (&is_done, state)) = driver
                .model
                .as_ref()
                .zip(saved.as_slice().split_first())
                .ok_or("there is no model, or nothing was saved")?;
            let agent = model.restore(state).map_err(|error| error.to_string())?;
            let own =
                self.joined.as_ref().and_then(|it| it.0.registry.borrow().id_of(driver.body.id()));
            if own != Some(agent.entity()) {
                return Err(format!(
                    "the saved agent played entity {}; give the PlayalikeEntity that id",
                    agent.entity()
                ));
            }
            driver.stop();
            (driver.agent, driver.answer) =
                (Some(agent), if is_done == 1 { Answer::NotAsked } else { Answer::Refused });
            Ok(())
        };
        logged(
            self.with_driver(restore)
                .unwrap_or(Err("an agent must be in the tree to be restored".into())),
        )
        .is_some()
    }

    /// For each node of its tree, parents first: its depth, its label, and whether it is running.
    #[func]
    fn get_tree_state(&self) -> Array<VarArray> {
        let rows = |driver: &mut Driver| {
            let inspector = driver.agent.as_ref()?.inspector()?;
            let (tree, running) = (inspector.tree, Vec::from_iter(inspector.running()));
            let row = |node| {
                let (info, depth) = (
                    tree.info(node),
                    std::iter::successors(tree.info(node).parent, |&it| tree.info(it).parent)
                        .count(),
                );
                let label = info
                    .name
                    .as_ref()
                    .map_or(info.tag.clone(), |name| format!("{}: {name}", info.tag));
                varray![depth as i64, label, running.contains(&node)]
            };
            Some(tree.nodes().map(row).collect())
        };
        self.with_driver(rows).flatten().unwrap_or_default()
    }

    /// As [method Input.get_action_strength].
    #[func]
    fn get_action_strength(&self, action: StringName) -> f32 {
        self.strengths(&action)
            .map_or_else(|| Input::singleton().get_action_strength(&action), |[now, _]| now)
    }

    /// As [method Input.is_action_pressed].
    #[func]
    fn is_action_pressed(&self, action: StringName) -> bool {
        self.strengths(&action)
            .map_or_else(|| Input::singleton().is_action_pressed(&action), |[now, _]| now > 0.0)
    }

    /// As [method Input.is_action_just_pressed], in a physics frame.
    #[func]
    fn is_action_just_pressed(&self, action: StringName) -> bool {
        self.strengths(&action).map_or_else(
            || Input::singleton().is_action_just_pressed(&action),
            |[now, before]| now > 0.0 && before == 0.0,
        )
    }

    /// As [method Input.is_action_just_released], in a physics frame.
    #[func]
    fn is_action_just_released(&self, action: StringName) -> bool {
        self.strengths(&action).map_or_else(
            || Input::singleton().is_action_just_released(&action),
            |[now, before]| now == 0.0 && before > 0.0,
        )
    }

    /// As [method Input.get_axis].
    #[func]
    fn get_axis(&self, negative: StringName, positive: StringName) -> f32 {
        self.get_action_strength(positive) - self.get_action_strength(negative)
    }

    /// As [method Input.get_vector].
    #[func]
    fn get_vector(
        &self,
        left: StringName,
        right: StringName,
        up: StringName,
        down: StringName,
    ) -> Vector2 {
        match self.is_playing() {
            true => Vector2::new(self.get_axis(left, right), self.get_axis(up, down)),
            false => Input::singleton().get_vector(&left, &right, &up, &down),
        }
    }
}

impl PlayalikeAgent {
    /// None outside the tree, and within its own leaves.
    fn with_driver<T>(&self, work: impl FnOnce(&mut Driver) -> T) -> Option<T> {
        Some(work(&mut *self.joined.as_ref()?.1.try_borrow_mut().ok()?))
    }

    /// In this frame and in the one before, if it is playing.
    fn strengths(&self, action: &StringName) -> Option<[f32; 2]> {
        self.with_driver(|it| {
            it.is_playing().then(|| it.pressed.each_ref().map(|it| strength_in(it, action)))
        })?
    }

    fn join(&self) -> Result<(Rc<WorldState>, SharedDriver), String> {
        let node = self.to_gd().upcast::<Node>();
        let (body, world, path) = (Body::above(&node)?, state_around(&node)?, node.get_path());
        let is_on_input =
            |it: &SharedDriver| it.try_borrow().is_ok_and(|it| it.drive == Drive::Input);
        if !body.node().get_children().iter_shared().any(|it| it.is_class("PlayalikeEntity")) {
            return Err(format!("{path} needs a PlayalikeEntity beside it"));
        } else if self.drive == Drive::Body && !body.node().has_method("move_and_slide") {
            return Err(format!(
                "{path} can drive only a CharacterBody2D or a CharacterBody3D; set its `drive` to Signals"
            ));
        } else if self.drive == Drive::Input && world.drivers.borrow().iter().any(is_on_input) {
            return Err(format!(
                "{path} is the second agent to press the one Input; set its `drive` to Signals, and let the controller ask it in place of Input"
            ));
        }
        let mut driver = Driver::new(node.instance_id(), body);
        (driver.drive, driver.seed) = (self.drive, u64::try_from(self.seed).ok());
        let driver = Rc::new(RefCell::new(driver));
        world.drivers.borrow_mut().push(driver.clone());
        Ok((world, driver))
    }

    /// After an error it goes on as it was.
    fn load(&mut self) {
        // The dock's Record is for a person, though the player may have been given a model since.
        let is_for_person = |body: Gd<Node>| {
            body.get_children().iter_shared().any(|it| it.is_class("PlayalikeRecorder"))
        };
        let is_recorded = || {
            asked_recordings_folder().is_some()
                && self.base().get_parent().is_some_and(is_for_person)
        };
        let Some((_, driver)) = self.joined.as_ref().filter(|_| !is_recorded()) else { return };
        let Some(model) =
            logged(self.model.clone().map(|mut it| self.tuned(&mut it.bind_mut())).transpose())
        else {
            return;
        };
        let Some(mut driver) =
            logged(driver.try_borrow_mut().or(Err("a leaf may not change its own agent")))
        else {
            return;
        };
        driver.agent.iter_mut().zip(&model).for_each(|(agent, model)| agent.retune(model.any()));
        driver.model = model;
    }

    /// Its dials go on top of those that were saved, or calibrated.
    fn tuned(&self, model: &mut PlayalikeModel) -> Result<Model, String> {
        let saved = model.saved()?;
        let (mut dials, known) = (saved.dials(), saved.modifiers());
        dials.humanness *= self.humanness;
        dials.skill = Some(self.skill).filter(|&it| it >= 0.0).or(dials.skill);
        dials.like = Some(self.like.to_string()).filter(|it| !it.is_empty()).or(dials.like);
        for (name, &factor) in
            self.habits.iter().filter(|(name, factor)| **factor != 1.0 && known.contains(name))
        {
            let before = if let Some(&Dial::Times(before)) = dials.modifiers.get(name) {
                before
            } else {
                1.0
            };
            dials.modifiers.insert(
                name.clone(),
                if factor > 0.0 { Dial::Times(before * factor) } else { Dial::Off },
            );
        }
        model.tuned(dials)
    }
}
