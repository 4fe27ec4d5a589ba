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
        centre.send(
            0x130b,
            [(0x1408, Part { numbers: Some(Numbers { values: vec![1] }), ..Part::default() })],
        );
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
    let run = start(&sandbox, "policeforce@1 policeforce@1", "", "--steps 8 --single-process");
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
                // Its acknowledgement must be in before the next step. A refusal shows that it is.
                bad.send(0x0112, [(0x0201, number(8))]);
                bad.receive();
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
            && finished.stderr.contains("not connected (police force: 1)"),
        "{finished:?}"
    );
}
