//! A navigation mesh in OBJ or glTF, as a table of terrain with a row for each polygon.

use std::fmt::Write;
use std::io::{BufReader, Read};
use std::path::Path;

use base64::Engine;
use glam::{Mat4, Vec3};
use gltf::buffer::Source;
use playalike_scene::{MAX_MESH_TRIANGLES, Problem};
use playalike_sheet::{Input, Sheet};

const MAX_MEGABYTES: u64 = 256;
/// A file's nodes may refer to one another in a circle.
const MAX_NODES: usize = 100_000;

type Polygon = Vec<Vec3>;

/// OBJ has no first bytes of its own, and glTF may look like any JSON.
pub fn is_one(file: &Path) -> bool {
    ending(file).is_some_and(|it| ["obj", "gltf", "glb"].contains(&&*it))
}

fn ending(file: &Path) -> Option<String> {
    Some(file.extension()?.to_string_lossy().to_lowercase())
}

pub fn open(input: &Input) -> Result<Sheet, Problem> {
    let triangles = if ending(&input.file).as_deref() == Some("obj") {
        of_obj(input)?
    } else {
        of_gltf(input)?
    };
    if triangles.is_empty() || triangles.len() > MAX_MESH_TRIANGLES {
        let cause = format!("it must have from 1 to {MAX_MESH_TRIANGLES} triangles");
        return Err(Problem::new(&input.file, cause)
            .hint("export the navigation mesh, and not the level's geometry"));
    }
    let mut table = "mesh_part,corners\n".to_owned();
    for triangle in triangles {
        table += "floor,";
        triangle.iter().for_each(|Vec3 { x, y, z }| _ = write!(table, "({x} {y} {z})"));
        table += "\n";
    }
    let mut sheet = Sheet::open(Input::of_bytes(&input.file, table.as_bytes()))?;
    sheet.part = "terrain".into();
    Ok(sheet)
}

fn bytes_of(input: &Input) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    input
        .open()?
        .take(MAX_MEGABYTES << 20)
        .read_to_end(&mut bytes)
        .map_err(|error| input.unreadable(error))?;
    match (bytes.len() as u64) < MAX_MEGABYTES << 20 {
        true => Ok(bytes),
        false => {
            Err(Problem::new(&input.file, format!("it is over the limit of {MAX_MEGABYTES} MB")))
        }
    }
}

fn polygon_of(input: &Input, vertices: &[Vec3], indices: &[u32]) -> Result<Polygon, Problem> {
    let polygon: Option<_> = indices.iter().map(|&it| vertices.get(it as usize).copied()).collect();
    polygon.ok_or_else(|| input.unreadable("a face lists a vertex that is not there"))
}

fn of_obj(input: &Input) -> Result<Vec<Polygon>, Problem> {
    let options =
        tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let mut text = BufReader::new(input.open_text()?.take(MAX_MEGABYTES << 20));
    let (models, _) = tobj::load_obj_buf(&mut text, &options, |_| Ok(Default::default()))
        .map_err(|error| input.unreadable(error))?;
    let mut polygons = Vec::new();
    for tobj::Mesh { positions, indices, face_arities, .. } in models.into_iter().map(|it| it.mesh)
    {
        let (vertices, mut rest) = (
            Vec::from_iter(positions.as_chunks().0.iter().map(|&it| Vec3::from(it))),
            &indices[..],
        );
        // It lists no sizes if all are triangles.
        let sizes = face_arities.into_iter().map(|it| it as usize).chain(std::iter::repeat(3));
        for face in sizes.map_while(|size| rest.split_off(..size)) {
            polygons.push(polygon_of(input, &vertices, face)?);
        }
    }
    Ok(polygons)
}

fn of_gltf(input: &Input) -> Result<Vec<Polygon>, Problem> {
    let bytes = bytes_of(input)?;
    super::guarded(input, || {
        let file = gltf::Gltf::from_slice(&bytes).map_err(|error| input.unreadable(error))?;
        let buffers = file.buffers().map(|buffer| match buffer.source() {
            Source::Bin => Ok(file.blob.clone().unwrap_or_default()),
            Source::Uri(uri) => buffer_at(input, uri),
        });
        let (buffers, mut triangles) = (buffers.collect::<Result<Vec<_>, _>>()?, Vec::new());
        let roots =
            file.default_scene().or(file.scenes().next()).into_iter().flat_map(|it| it.nodes());
        let mut waiting = Vec::from_iter(roots.map(|node| (node, Mat4::IDENTITY)));
        for _ in 0..MAX_NODES {
            let Some((node, outer)) =
                waiting.pop().filter(|_| triangles.len() <= MAX_MESH_TRIANGLES)
            else {
                break;
            };
            let placing = outer * Mat4::from_cols_array_2d(&node.transform().matrix());
            waiting.extend(
                node.children()
                    .take(MAX_NODES.saturating_sub(waiting.len()))
                    .map(|it| (it, placing)),
            );
            for primitive in node
                .mesh()
                .iter()
                .flat_map(|it| it.primitives())
                .filter(|it| it.mode() == gltf::mesh::Mode::Triangles)
            {
                let reader =
                    primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
                let positions =
                    reader.read_positions().into_iter().flatten().take(3 * MAX_MESH_TRIANGLES + 3);
                let vertices =
                    Vec::from_iter(positions.map(|it| placing.transform_point3(it.into())));
                let indices = reader
                    .read_indices()
                    .map(|it| it.into_u32().take(3 * MAX_MESH_TRIANGLES + 3).collect());
                let indices = indices.unwrap_or_else(|| Vec::from_iter(0..vertices.len() as u32));
                for face in indices.chunks_exact(3) {
                    triangles.push(polygon_of(input, &vertices, face)?);
                }
            }
        }
        Ok(triangles)
    })?
}

/// Within the file, or beside it. No other file is read.
fn buffer_at(input: &Input, uri: &str) -> Result<Vec<u8>, Problem> {
    match uri.strip_prefix("data:").and_then(|it| it.split_once(";base64,")) {
        Some((_, data)) => {
            base64::prelude::BASE64_STANDARD.decode(data).map_err(|error| input.unreadable(error))
        }
        None if uri.contains(['/', '\\', ':']) => {
            Err(input.unreadable(format!("its buffer `{uri}` does not lie beside it")))
        }
        None => bytes_of(&Input::of_file(&input.file.with_file_name(uri.replace("%20", " ")))?),
    }
}
