use crate::{ACTIONS, STATES, read_with};

fn terrain(table: &str) -> Result<String, String> {
    let (recordings, _) = read_with(
        &[("states.csv", STATES), ("actions.csv", ACTIONS), ("terrain.csv", table)],
        &["trust=walls"],
    )?;
    Ok(serde_json::to_string(&recordings[0].header.terrain).unwrap().replace(".0", ""))
}

#[test]
fn a_wall_is_its_corners_or_a_box_or_a_fence() {
    for table in [
        "wall,x,y\na,1,2\na,5,2\na,5,4\na,1,4",
        "min_x,min_z,max_x,max_z\n1,2,5,4",
        "x,y,width,height\n1,2,4,2",
        "center_x,center_z,width,depth\n3,3,4,2",
    ] {
        assert_eq!(
            terrain(table).as_deref(),
            Ok(r#"{"walls":[[[1,2],[5,2],[5,4],[1,4]]]}"#),
            "{table}"
        );
    }
    assert_eq!(terrain("x1,y1,x2,y2\n1,2,5,4").as_deref(), Ok(r#"{"walls":[[[1,2],[5,4]]]}"#));
}

#[test]
fn a_grid_may_list_both_sorts_of_cell_or_one() {
    for table in [
        "x,y,solid\n0,0,0\n1,0,1\n0,1,0\n1,1,1",
        "col,row,blocked\n1,0,true\n1,1,true",
        "x,y,walkable\n0,0,1\n0,1,1\n1,1,0",
    ] {
        assert_eq!(terrain(table).as_deref(), Ok(r#"{"grid":[".#",".#"]}"#), "{table}");
    }
    assert!(terrain("x,y,solid\n0.5,0,1").unwrap().starts_with(r#"{"walls":"#));
    assert!(
        terrain("x,y,solid\n0,0,").unwrap_err().starts_with("terrain.csv:2: this row is neither")
    );
}

#[test]
fn a_map_that_is_drawn_upside_down_is_flipped_and_one_that_fits_in_no_way_is_a_question() {
    let walk = (0..40).map(|step| {
        format!("{},{},1.5\n", f32::from(step as u8) / 10.0, 1.2 + f32::from(step as u8) / 20.0)
    });
    let states = "time,x,y\n".to_owned() + &String::from_iter(walk);
    let read = |map: &str| {
        let recordings = crate::read_with(
            &[("states.csv", &states), ("map.txt", map)],
            &["tile_size=1", "box_anchor=corner"],
        )?
        .0;
        Ok::<_, String>(recordings[0].header.terrain.clone())
    };
    assert_eq!(
        read("XXXXX\nXXXXX\nX...X\nXXXXX\n").unwrap(),
        read("#####\n#...#\n#####\n#####\n").unwrap()
    );
    assert!(
        read("#####\n#####\n#...#\n#####\n#####\n").unwrap_err().contains("--set tile_origin=")
    );
}
