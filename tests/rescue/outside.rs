//! Outside agents, over real connections.

use crate::rescue::client::*;
use crate::rescue::drill::{A, B};
use crate::rescue::street::{self, HOUSE, REFUGE};
use crate::support::{Process, Sandbox, eventually};

const AMBULANCE_CENTRE: i32 = 0x1109;
const AMBULANCE: i32 = 0x110d;
const POLICE: i32 = 0x110e;
const REST: i32 = 0x1301;
const X: i32 = 0x1206;
const POSITION: i32 = 0x1214;
const HP: i32 = 0x1218;
const DAMAGE: i32 = 0x1219;
const CAPACITY: i32 = 0x121f;
const OCCUPIED_BEDS: i32 = 0x1221;

/// No test waits for the think time unless it says so.
fn start(sandbox: &Sandbox, cast: &str, settings: &str, options: &str) -> Process {
    let patient =
        format!("kernel.agents.think-time: 600000\nkernel.agents.ignoreuntil: 1\n{settings}");
    street::write(sandbox.path(), cast, &patient);
    sandbox.fuss(&format!(
        "rescue run . --seed 1 --agents outside --port 0 --linger 0s --json {options}"
    ))
}

fn ports<const N: usize>(run: &Process) -> [u16; N] {
    eventually(|| {
        let log = run.stderr();
        let ports = log.split_inclusive('\n').filter_map(|line| {
            line.split_once("connect to 127.0.0.1:")?.1.strip_suffix('\n')?.parse().ok()
        });
        ports.collect::<Vec<_>>().try_into().ok()
    })
}

impl Client {
    fn go(&mut self, areas: &[u32]) {
        let path = Numbers { values: areas.iter().map(|&id| id as i32).collect() };
        self.send(
            0x1302,
            [
                (0x1405, Part { ids: Some(path), ..Part::default() }),
                (0x1402, number(-1)),
                (0x1403, number(-1)),
            ],
        );
    }

    fn tune(&mut self) {
        let channels = Part { numbers: Some(Numbers { values: vec![1] }), ..Part::default() };
        self.send(0x130b, [(0x1408, channels)]);
    }

    /// Once a refusal has come, all that was sent before is in.
    fn sync(&mut self) {
        self.send(0x0112, [(0x0201, number(8))]);
        while self.receive().kind != 0x0115 {}
    }

    fn say(&mut self, text: &str) {
        self.send(
            0x130c,
            [(0x1406, Part { data: Some(text.into()), ..Part::default() }), (0x1407, number(1))],
        );
    }
}

#[test]
fn agents_on_two_proxies_carry_a_civilian_and_talk_and_the_recording_needs_none_of_them() {
    const HURT: &str = "
        collapse.wood.p-slight: 1\ncollapse.create-road-blockages: no\nmisc.buriedness.wood.partial.rate: 0
        collapse.slight.mean: 10\ncollapse.slight.sd: 0\nmisc.injury.collapse.wood.partial.slight: 1
        misc.injury.collapse.slight: 25\ncivilian.conscious.threshold: 20000";
    let sandbox = Sandbox::new("");
    let run = start(
        &sandbox,
        "civilian@11 ambulanceteam@1 ambulancecentre@15",
        HURT,
        "--proxies 2 --steps 9 --record r.mcap",
    );
    let ports: [_; 2] = ports(&run);
    let [mut team, mut centre] = [AMBULANCE, AMBULANCE_CENTRE]
        .map(|kind| ports.iter().find_map(|&port| Client::connect(port, kind)).unwrap());
    assert_eq!((team.id, centre.id), (B, 15));
    let mut senses = Vec::new();
    for step in 1..=9 {
        senses.push((team.receive(), centre.receive()));
        centre.tune();
        centre.send(REST, []);
        team.say(&format!("step {step}"));
        match step {
            2 => team.go(&[HOUSE]),
            3 => team.send(0x1303, [(0x1401, id(A))]),
            4 => team.go(&[1, 2]),
            5 | 6 => team.go(&[2, REFUGE]),
            7 => team.send(0x1304, []),
            _ => team.send(REST, []),
        }
    }
    assert_eq!(team.receive().kind, 0x0117);
    let (carrying, (last, at_centre)) = (&senses[3].0, &senses[8]);
    assert_eq!(
        [POSITION, X, HP, DAMAGE].map(|name| carrying.property(A, name)),
        [Some(B as i32), None, Some(10_000), Some(50)]
    );
    assert_eq!(
        [carrying, last, at_centre].map(|it| it.property(REFUGE, OCCUPIED_BEDS)),
        [None, Some(1), Some(1)]
    );
    let heard = &at_centre.parts[&0x0210].messages.as_ref().unwrap().all[0].parts;
    assert_eq!(
        (heard[&AGENT].id, heard[&TIME].number, heard[&0x1406].data.as_deref()),
        (Some(B as i32), Some(8), Some(&b"step 8"[..]))
    );
    let result = run.json();
    assert_eq!(result["civilians_in_refuge"], 1);
    assert_eq!(sandbox.fuss("replay r.mcap --verify --json").json()["digest"], result["digest"]);
}

#[test]
fn an_agent_that_misbehaves_loses_its_own_turn_and_nothing_else() {
    let sandbox = Sandbox::new("");
    let run = start(&sandbox, "policeforce@2 policeforce@1", "", "--steps 8 --single-process");
    let [port] = ports(&run);
    let [mut good, mut bad] = [(); 2].map(|()| Client::connect(port, POLICE).unwrap());
    assert!(Client::connect(port, POLICE).is_none());
    let mut last_x = 0;
    for step in 1..=7 {
        let sense = good.receive();
        let x = sense.property(A, X).unwrap();
        assert!(std::mem::replace(&mut last_x, x) < x);
        assert_eq!(bad.receive().property(B, X), Some(15_000));
        match step {
            1 => bad.send_frame(b"\xff\xff\xff nonsense"),
            2 => bad.send_frame(&vec![0; 1 << 20]),
            3 => bad.send(0x1303, []),
            4 => {
                bad.send(REST, [(AGENT, id(A))]);
                bad.step -= 1;
                bad.go(&[2]);
                bad.step += 1;
                bad.send(REST, []);
            }
            5 => {
                bad.stream.shutdown(std::net::Shutdown::Both).unwrap();
                bad = eventually(|| Client::connect(port, POLICE));
                // Its acknowledgement must be in before the next step.
                bad.sync();
            }
            6 => bad.go(&[99, u32::MAX]),
            _ => bad.go(&[2]),
        }
        good.go(&Vec::from_iter(sense.property(A, POSITION).unwrap() as u32..=10));
    }
    assert!(bad.receive().property(B, X) > Some(40_000));
    drop((good, bad));
    assert_eq!(run.json()["steps"], 8);
}

#[test]
fn the_run_waits_for_a_silent_or_absent_agent_only_as_long_as_its_settings_say() {
    let sandbox = Sandbox::new("");
    let settings = "kernel.agents.think-time: 20\nkernel.startup.connect-time: 3000";
    let run = start(
        &sandbox,
        "policeforce@1 policeforce@1 policeforce@1",
        settings,
        "--steps 5 --run-dir run",
    );
    let [port] = ports(&run);
    let silent = [(); 2].map(|()| Client::connect(port, POLICE).unwrap());
    assert_eq!(silent.each_ref().map(|client| client.id), [A, B]);
    let finished = run.finish();
    assert!(
        finished.stdout.contains("\"steps\":5,")
            && finished.stderr.contains("not connected (police force: 1)")
            && finished
                .stderr
                .matches("still connected: police force 16, police force 17.")
                .count()
                == 1,
        "{finished:?}"
    );
}

#[test]
fn an_agent_is_told_at_the_start_what_the_league_tells() {
    for (option, wall) in [("", 0), ("--wall-neighbour -1", -1)] {
        let sandbox = Sandbox::new("");
        let run =
            start(&sandbox, "policeforce@1 policeforce@2", "", &format!("--steps 1 {option}"));
        let [port] = ports(&run);
        let [mut client, _other] = [(); 2].map(|()| Client::connect(port, POLICE).unwrap());
        let told = |id| client.welcome.iter().find(|it| it.id == id).unwrap();
        let names = |id| Vec::from_iter(told(id).properties.iter().map(|it| it.name - 0x1200));
        // Position, x and y; direction, stamina, HP, damage, buriedness, history and distance.
        assert_eq!(names(A), [20, 6, 7, 21, 23, 24, 25, 26, 22, 27]);
        assert_eq!(names(B), [6, 7, 20]);
        // Beds, those in use, the waiting list, and the refill capacity.
        assert!(names(REFUGE).ends_with(&[32, 33, 35, 34]));
        let edges = told(HOUSE).properties.iter().find_map(|it| it.edges.as_ref()).unwrap();
        assert_eq!(
            Vec::from_iter(edges.all.iter().map(|it| it.neighbour)),
            [wall, 1, wall, wall, wall, wall]
        );
        assert_eq!(client.receive().property(HOUSE, CAPACITY), Some(0));
    }
}

#[test]
fn a_launchers_spare_connections_are_answered_and_only_bytes_limit_speech() {
    let sandbox = Sandbox::new("");
    let run = start(&sandbox, "policeforce@1", "", "--steps 2");
    let [port] = ports(&run);
    let _spare = [(); 600].map(|()| std::net::TcpStream::connect(("127.0.0.1", port)).unwrap());
    let mut police = Client::connect(port, POLICE).unwrap();
    police.receive();
    police.tune();
    (0..300).for_each(|_| police.say("abc"));
    police.send(REST, []);
    assert_eq!(police.receive().heard().len(), 300);
}

#[test]
fn a_centre_that_never_rests_is_waited_for_only_once_it_has_spoken_late() {
    let sandbox = Sandbox::new("");
    let run = start(&sandbox, "ambulanceteam@1 ambulancecentre@15", "", "--steps 9");
    let [port] = ports(&run);
    let [mut team, mut centre] =
        [AMBULANCE, AMBULANCE_CENTRE].map(|kind| Client::connect(port, kind).unwrap());
    team.receive();
    team.tune();
    team.send(REST, []);
    team.receive();
    centre.receive();
    centre.say("late");
    centre.sync();
    team.send(REST, []);
    assert_eq!(team.receive().heard(), [b"late"]);
    team.send(REST, []);
    team.sync();
    centre.receive();
    centre.say("in time");
    assert_eq!(team.receive().heard(), [b"in time"]);
}

#[test]
fn a_java_adf_agent_that_joins_late_is_first_shown_step_1() {
    let sandbox = Sandbox::new("");
    let run = start(
        &sandbox,
        "policeforce@1 policeforce@2",
        "kernel.agents.think-time: 20",
        "--steps 2 --checkpoint c.mcap",
    );
    let [port] = ports(&run);
    let _first = [(); 2].map(|()| Client::connect(port, POLICE).unwrap());
    run.json();
    let run = sandbox.fuss("rescue run --restore c.mcap --steps 4");
    let [port] = ports(&run);
    let clients = ["sample_team.PlatoonPolice", "plain"]
        .map(|name| Client::named(port, POLICE, name).unwrap());
    let steps = clients.map(|mut it| [(); 2].map(|()| it.receive().parts[&TIME].number.unwrap()));
    assert_eq!(steps, [[1, 3], [3, 4]]);
}
