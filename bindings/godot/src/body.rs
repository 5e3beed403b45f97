//! Places in two and three dimensions. Godot's y is up in 3D, and Playalike's z.

use godot::prelude::*;
use playalike::{Degrees, Point, Pose};

/// A node that has a place.
#[derive(Clone)]
pub enum Body {
    Flat(Gd<Node2D>),
    Spatial(Gd<Node3D>),
}

pub fn of_2d(Vector2 { x, y }: Vector2) -> Point {
    Point::new(x, y)
}

pub fn of_3d(Vector3 { x, y, z }: Vector3) -> Point {
    Point { x, y: z, z: y }
}

pub fn point_of(vector: &Variant) -> Option<Point> {
    match vector.get_type() {
        VariantType::VECTOR2 | VariantType::VECTOR2I => vector.try_to_relaxed().ok().map(of_2d),
        VariantType::VECTOR3 | VariantType::VECTOR3I => vector.try_to_relaxed().ok().map(of_3d),
        _ => None,
    }
}

pub fn vector_of(Point { x, y, z }: Point, is_flat: bool) -> Variant {
    if is_flat { Vector2::new(x, y).to_variant() } else { Vector3::new(x, z, y).to_variant() }
}

impl Body {
    pub fn of(node: Gd<Node>) -> Option<Self> {
        node.try_cast().map(Self::Spatial).or_else(|node| node.try_cast().map(Self::Flat)).ok()
    }

    /// The parent of one of the add-on's nodes.
    pub fn above(node: &Gd<Node>) -> Result<Self, String> {
        let body = node.get_parent().and_then(Self::of);
        body.ok_or_else(|| format!("{} must be the child of a Node2D or a Node3D", node.get_path()))
    }

    pub fn node(&self) -> Gd<Node> {
        match self {
            Self::Flat(node) => node.clone().upcast(),
            Self::Spatial(node) => node.clone().upcast(),
        }
    }

    pub fn as_node(&self) -> &Node {
        match self {
            Self::Flat(node) => node,
            Self::Spatial(node) => node,
        }
    }

    pub fn id(&self) -> InstanceId {
        match self {
            Self::Flat(node) => node.instance_id_unchecked(),
            Self::Spatial(node) => node.instance_id_unchecked(),
        }
    }

    pub fn is_flat(&self) -> bool {
        matches!(self, Self::Flat(_))
    }

    /// It looks along its x in 2D, and against its z in 3D.
    pub fn pose(&self) -> Pose {
        let (position, forward) = match self {
            Self::Flat(node) => {
                let Transform2D { a, origin, .. } = node.get_global_transform();
                (of_2d(origin), of_2d(a))
            }
            Self::Spatial(node) => {
                let Transform3D { basis, origin } = node.get_global_transform();
                (of_3d(origin), of_3d(-basis.col_c()))
            }
        };
        Pose { position, facing: Point::default().direction(forward) }
    }

    /// The direction of its own x on the ground.
    pub fn right(&self) -> Degrees {
        Degrees(self.pose().facing.0 + if self.is_flat() { 0.0 } else { 90.0 })
    }

    /// A point in its own space.
    pub fn to_global(&self, Point { x, y, z }: Point) -> Point {
        match self {
            Self::Flat(node) => of_2d(node.to_global(Vector2::new(x, y))),
            Self::Spatial(node) => of_3d(node.to_global(Vector3::new(x, z, y))),
        }
    }

    /// Moves a `CharacterBody2D` or `CharacterBody3D` for one frame, and turns it that way.
    pub fn slide(&mut self, velocity: Point, delta: f32) {
        let (mut node, is_moving) = (self.node(), velocity != Point::default());
        match self {
            Self::Flat(body) => {
                let velocity = Vector2::new(velocity.x, velocity.y);
                node.set("velocity", &velocity.to_variant());
                is_moving.then(|| body.set_global_rotation(velocity.angle()));
            }
            Self::Spatial(body) => {
                let [own, gravity] = [node.get("velocity"), node.call("get_gravity", &[])]
                    .map(|it| it.to::<Vector3>());
                node.set(
                    "velocity",
                    &Vector3::new(velocity.x, own.y + gravity.y * delta, velocity.y).to_variant(),
                );
                is_moving.then(|| {
                    body.set_global_rotation(Vector3::new(
                        0.0,
                        f32::atan2(-velocity.x, -velocity.y),
                        0.0,
                    ))
                });
            }
        }
        node.call("move_and_slide", &[]);
    }
}
