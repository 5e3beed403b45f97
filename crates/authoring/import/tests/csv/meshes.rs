//! Navigation meshes, from the files that engines export.

use base64::Engine;
use playalike_import::{ExportFormat, Mapping};
use playalike_scene::recording::Recording;
use playalike_scene::{Level, Point, Pose, Terrain};
use serde_json::json;

use crate::there_and_back::exported;
use crate::{import, read_with, written};

/// With y up: a corridor along x, which turns left and rises.
const CORNERS: [[f32; 3]; 8] = [
    [0., 0., 0.],
    [10., 0., 0.],
    [10., 0., 2.],
    [0., 0., 2.],
    [8., 0., 2.],
    [10., 0., 2.],
    [10., 2., 12.],
    [8., 2., 12.],
];
const TRIANGLES: [u16; 12] = [0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7];
const DOORS: &str =
    "mesh_part,door,x1,y1,z1,x2,y2,z2\ndoor,7,5,0,0,5,0,2\none_way_link,,9,2,11,1,0,1\n";

fn states() -> String {
    let place = |step: u8| match f32::from(step) / 2.0 {
        x @ ..8.0 => [1.0 + x, 0.0, 1.0],
        way => [9.0, f32::max(way - 9.0, 0.0) / 5.0, way - 7.0],
    };
    let rows = (0..36).map(|step| {
        let ([x, y, z], time) = (place(step), f32::from(step) / 10.0);
        format!("{time},1,player,{x},{y},{z},\n{time},7,door,5,0,1,true\n")
    });
    "time,id,kind,x,y,z,open\n".to_owned() + &String::from_iter(rows)
}

fn obj(axes: fn([f32; 3]) -> [f32; 3]) -> String {
    let vertices = CORNERS.map(axes).map(|[x, y, z]| format!("v {x} {y} {z}\r\n"));
    format!(
        "# a corridor\r\nmtllib none.mtl\r\no floor\r\n{}f 1 2 3 4\r\nf 5 6 7 8\r\n",
        vertices.concat()
    )
}

/// Its node moves it into place.
fn gltf() -> String {
    let positions =
        CORNERS.iter().flat_map(|&[x, y, z]| [x - 100.0, y, z]).flat_map(f32::to_le_bytes);
    let data = base64::prelude::BASE64_STANDARD
        .encode(Vec::from_iter(positions.chain(TRIANGLES.into_iter().flat_map(u16::to_le_bytes))));
    let file = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "translation": [100, 0, 0], "children": [1] }, { "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3", "min": [-100, 0, 0], "max": [-90, 2, 12] },
            { "bufferView": 1, "componentType": 5123, "count": 12, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 96 }, { "buffer": 0, "byteOffset": 96, "byteLength": 24 }],
        "buffers": [{ "byteLength": 120, "uri": format!("data:application/octet-stream;base64,{data}") }],
    });
    file.to_string()
}

fn read(files: &[(&str, &str)]) -> Result<Recording, String> {
    Ok(read_with(&[&[("states.csv", &*states())], files].concat(), &[])?.0.remove(0))
}

#[test]
fn a_mesh_is_turned_so_that_players_stay_on_it() {
    let files = [
        ("level.obj", obj(|it| it)),
        ("mirrored.obj", obj(|[x, y, z]| [-x, y, z])),
        ("z-up.OBJ", obj(|[x, y, z]| [x, -z, y])),
        ("level.gltf", gltf()),
    ];
    for (name, text) in files {
        let terrain = read(&[(name, &text), ("doors.csv", DOORS)]).unwrap().header.terrain.unwrap();
        let start = Pose { position: Point::new(1.0, 1.0), ..Pose::default() };
        let length =
            Level::new("map".into(), terrain, 1.0).path(start, Point { x: 9.0, y: 11.0, z: 1.8 });
        assert_eq!(length, f32::hypot(7.0, 1.0) + f32::hypot(1.0, 9.0), "{name}");
    }
}

#[test]
fn a_mesh_in_other_units_or_a_damaged_one_is_named() {
    let error = read(&[("level.obj", &obj(|it| it.map(|axis| axis / 100.0)))]).unwrap_err();
    assert!(error.starts_with("level.obj:1: players are off this mesh"), "{error}");
    let damaged = [
        ("level.obj", obj(|it| it) + "f 1 2 99\n"),
        ("level.gltf", gltf().replace("\"count\":8", "\"count\":5")),
        ("level.glb", "glTF".into()),
    ];
    for (name, text) in damaged {
        let error = read(&[(name, &text)]).unwrap_err();
        assert!(error.starts_with(&format!("{name}: cannot be read")), "{error}");
    }
}

#[test]
fn doors_and_links_come_from_a_table_and_go_there_and_back() {
    let recording = read(&[("level.obj", &obj(|it| it)), ("doors.csv", DOORS)]).unwrap();
    let Some(Terrain::Mesh(mesh)) = &recording.header.terrain else {
        panic!("{:?}", recording.header)
    };
    assert_eq!(
        (mesh.doors()[0].entity.0, mesh.doors()[0].to, mesh.links()[0].one_way),
        (7, Point::new(5.0, 2.0), true)
    );
    let mut files = exported(&recording, ExportFormat::Csv).unwrap();
    let mut mapping = Mapping::parse(
        "mapping.toml".as_ref(),
        &String::from_utf8(files.pop().unwrap().1).unwrap(),
    )
    .unwrap();
    let files = Vec::from_iter(files.iter().map(|(name, bytes)| (&**name, &**bytes)));
    assert_eq!(written(&import(&files, &mut mapping, false).unwrap().0[0]), written(&recording));
}
