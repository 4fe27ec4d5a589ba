//! A small map in the league's formats: one street, 6 m wide, of ten roads of 30 m each.
//!
//! The roads have the ids 1 to 10, from x = 0 eastwards. North of each of the first five stands a
//! building of 20 by 10 m, with an id higher by 10 and a door of 4 m in the middle.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

pub const HOUSE: u32 = 11;
pub const REFUGE: u32 = 12;

/// The settings of the league's test map that differ from our defaults, with no earthquake.
const CONFIG: &str = "
clear.repair.rate: 15
comms.channels.count: 3
comms.channels.1.bandwidth: 1024
collapse.wood.p-destroyed: 0
collapse.wood.p-severe: 0
collapse.wood.p-moderate: 0
collapse.wood.p-slight: 0
";

/// `cast` is such as "civilian@11 policeforce@1". Its people get the ids from 16 on.
pub fn write(folder: &Path, cast: &str, settings: &str) {
    let entry = |(name, id)| format!("  <s:{name} s:location=\"{id}\"/>\n");
    let cast: String =
        cast.split_whitespace().filter_map(|it| it.split_once('@')).map(entry).collect();
    let refuge = format!("  <s:refuge s:location=\"{REFUGE}\" s:bedCapacity=\"1\"/>\n");
    for (name, text) in [
        ("map/map.gml", gml()),
        (
            "map/scenario.xml",
            format!(
                "<s:scenario xmlns:s=\"urn:roborescue:map:scenario\">\n{refuge}{cast}</s:scenario>\n"
            ),
        ),
        ("config/kernel.cfg", format!("!include common.cfg\n{settings}\n")),
        ("config/common.cfg", CONFIG.into()),
    ] {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
}

/// Each corner with the neighbour beyond the side that starts there, or zero.
fn areas() -> BTreeMap<u32, Vec<(u32, u32, u32)>> {
    let mut areas = BTreeMap::new();
    for (road, x) in (1..=10).zip((0..).step_by(30)) {
        let mut corners =
            vec![(x, 6, road - 1), (x, 0, 0), (x + 30, 0, (road + 1) % 11), (x + 30, 6, 0)];
        if road <= 5 {
            corners.extend([(x + 17, 6, road + 10), (x + 13, 6, 0)]);
            let walls = [
                (x + 5, 6, 0),
                (x + 13, 6, road),
                (x + 17, 6, 0),
                (x + 25, 6, 0),
                (x + 25, 16, 0),
                (x + 5, 16, 0),
            ];
            areas.insert(road + 10, walls.into());
        }
        areas.insert(road, corners);
    }
    areas
}

fn gml() -> String {
    let (mut nodes, mut edges, mut lists) =
        (String::new(), String::new(), [String::new(), String::new()]);
    for (area, corners) in areas() {
        let mut sides = String::new();
        for (index, &(x, y, neighbour)) in corners.iter().enumerate() {
            let [id, next] =
                [index, (index + 1) % corners.len()].map(|it| area as usize * 100 + it);
            let point =
                format!("<gml:Point><gml:coordinates>{x}.0,{y}.0</gml:coordinates></gml:Point>");
            nodes += &format!(
                "<gml:Node gml:id=\"{id}\"><gml:pointProperty>{point}</gml:pointProperty></gml:Node>\n"
            );
            let ends = [('-', id), ('+', next)].map(|(sign, node)| {
                format!("<gml:directedNode orientation=\"{sign}\" xlink:href=\"#{node}\"/>")
            });
            edges += &format!("<gml:Edge gml:id=\"{id}\">{}</gml:Edge>\n", ends.concat());
            let beyond = if neighbour > 0 {
                format!(" rcr:neighbour=\"{neighbour}\"")
            } else {
                String::new()
            };
            sides +=
                &format!("<gml:directedEdge orientation=\"+\" xlink:href=\"#{id}\"{beyond}/>\n");
        }
        let kind = if area > 10 { "building" } else { "road" };
        lists[usize::from(area > 10)] +=
            &format!("<rcr:{kind} gml:id=\"{area}\"><gml:Face>\n{sides}</gml:Face></rcr:{kind}>\n");
    }
    let [roads, buildings] = lists;
    let lists = [("node", nodes), ("edge", edges), ("building", buildings), ("road", roads)];
    let lists = lists
        .map(|(name, entries)| format!("<rcr:{name}list>\n{entries}</rcr:{name}list>\n"))
        .concat();
    let spaces = r#"xmlns:rcr="urn:roborescue:map:gml" xmlns:gml="http://www.opengis.net/gml" xmlns:xlink="http://www.w3.org/1999/xlink""#;
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<rcr:map {spaces}>\n{lists}</rcr:map>\n")
}
