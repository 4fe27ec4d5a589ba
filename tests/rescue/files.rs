//! Map folders as people save them, and broken ones.

use std::fs;

use crate::rescue::{street, trial};
use crate::support::Sandbox;

const CAST: &str = "civilian@11 policeforce@3 firebrigade@4 ambulanceteam@5";
const FILES: [&str; 4] =
    ["map/map.gml", "map/scenario.xml", "config/kernel.cfg", "config/common.cfg"];

#[test]
fn line_ends_marks_and_prefixes_make_no_difference() {
    let sandbox = Sandbox::new("");
    street::write(
        sandbox.path(),
        CAST,
        "collapse.wood.p-severe = 1\nrandom.seed: 7\nviewer.width: 9",
    );
    let run = |folder| sandbox.fuss(&format!("rescue run {folder} --single-process --json"));
    let clean = run(".").finish();
    assert!(clean.stderr.contains("these settings are not honoured: viewer.width\n"), "{clean:?}");
    assert!(
        clean.stdout.contains("\"seed\":7,") && clean.stdout.contains("\"broken_buildings\":5,")
    );
    run(". --set kernel.timestep=5").fails_with("Did you mean \"kernel.timesteps\"?");
    for file in FILES.map(|name| sandbox.path().join(name)) {
        let text = fs::read_to_string(&file).unwrap().replace('\n', "\r\n\r\n");
        let renamed = text
            .replace("rcr:", "a:")
            .replace(":rcr", ":a")
            .replace("gml:", "")
            .replace(":gml=", "=");
        fs::write(file, format!("\u{feff}{renamed}")).unwrap();
    }
    assert_eq!(run("map").succeeds(), clean.stdout);
}

#[test]
fn a_broken_file_is_refused_with_its_line_and_element() {
    for (file, from, to, words) in [
        (0, "30.0,0.0", "30.0;0.0", "in <coordinates>: a node needs coordinates"),
        (0, "30.0,0.0", "NaN,0", "in <coordinates>: a node needs coordinates"),
        (0, "30.0,0.0", "1e9,0", "in <Node>: it is more than 100 km"),
        (0, "\"#102\"/></", "\"#99\"/></", "in <directedNode>: the map has no node 99"),
        (0, "\"#101\"/>\n", "\"#99\"/>\n", "in <directedEdge>: the map has no edge 99"),
        (
            0,
            "+\" xlink:href=\"#101\"/>\n",
            "-\" xlink:href=\"#101\"/>\n",
            "in <directedEdge>: in area 1, this edge does not start",
        ),
        (0, "neighbour=\"2\"", "neighbour=\"77\"", "in <directedEdge>: its neighbour 77 is no"),
        (0, "road gml:id=\"2\"", "road gml:id=\"1\"", "in <road>: the id 1 is used twice"),
        (0, "road gml:id=\"2\"", "road", "in <road>: it needs `id`"),
        (0, "</gml:Face></rcr:road>", "</rcr:road>", "this is not well-formed XML"),
        (1, "\"11\"", "\"99\"", "in <civilian>: the map has no area 99"),
        (1, "\"12\"", "\"1\"", "in <refuge>: 1 is a road, and must be a building"),
        (1, "Capacity=\"1\"", "Capacity=\"-1\"", "in <refuge>: `bedCapacity` is \"-1\""),
        (1, "s:civilian", "s:civillian", "in <civillian>: a scenario has only"),
        (3, "rate: 15", "rate: fast", "clear.repair.rate is \"fast\", but must be a whole number"),
        (
            3,
            "p-slight: 0",
            "p-slight: 1.5",
            "collapse.wood.p-slight is \"1.5\", but must be a number from 0 to 1",
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        street::write(folder.path(), CAST, "");
        let path = folder.path().join(FILES[file]);
        let text = fs::read_to_string(&path).unwrap();
        let line = text[..text.find(from).unwrap()].matches('\n').count() + 1;
        fs::write(&path, text.replacen(from, to, 1)).unwrap();
        let error =
            trial(1, &format!("folder = {:?}", folder.path()), "").err().unwrap().to_string();
        assert!(error.contains(&format!("{}:{line}: {words}", path.display())), "{line}: {error}");
    }
}

#[test]
fn a_map_with_twisted_or_flat_areas_still_runs() {
    let mut random = libfuss::Random::new(1, "twist", 0, 0);
    for seed in 0..40 {
        let folder = tempfile::tempdir().unwrap();
        street::write(folder.path(), &format!("{CAST} fire@13"), "collapse.wood.p-severe: 0.8");
        let path = folder.path().join(FILES[0]);
        let mut text = fs::read_to_string(&path).unwrap();
        for _ in 0..8 {
            let mut corner = || {
                let x = 30 * random.below(5) + [0, 5, 13, 17, 25][random.below(5)];
                format!(">{x}.0,{}.0<", [0, 6, 16][random.below(3)])
            };
            let (old, new) = (corner(), corner());
            text = text.replace(&old, &new);
        }
        fs::write(&path, text).unwrap();
        let city = format!("folder = {:?}", folder.path());
        trial(seed, &city, "civilians agents fire").unwrap().step(60).unwrap();
    }
}

#[test]
fn what_a_map_asks_for_in_vain_is_told_by_itself() {
    let sandbox = Sandbox::new("");
    street::write(sandbox.path(), "civilian@11 fire@13", "score.function: my.OwnScore");
    let run = |options| sandbox.fuss(&format!("rescue run . --steps 1 --single-process {options}"));
    let told = run("").finish().stderr;
    assert!(
        told.contains("add --fire") && told.contains("\"OwnScore\" is not supported"),
        "{told}"
    );
    assert!(!run("--fire").finish().stderr.contains("add --fire"));
    let meijo = r#"<rcrs:Topology xmlns:rcrs="http://sakura.meijo-u.ac.jp/rcrs"/>"#;
    fs::write(sandbox.path().join(FILES[0]), meijo).unwrap();
    run("").fails_with("in the old Meijo form, which is not supported");
}

#[test]
fn the_legacy_score_counts_the_living_and_the_buildings_that_are_left() {
    let sandbox = Sandbox::new("");
    // Unconscious, a civilian cannot walk out of the fire.
    let settings = "score.function: rescuecore2.standard.score.LegacyScoreFunction
        civilian.conscious.threshold: 20000";
    street::write(sandbox.path(), "civilian@12 civilian@13 fire@13", settings);
    let result =
        sandbox.fuss("rescue run . --seed 1 --fire --steps 100 --single-process --json").json();
    // One of two civilians lives, and two of five equal buildings stand.
    assert_eq!(result["score"], (1.0 + 0.5) * (2.0_f64 / 5.0).sqrt());
}
