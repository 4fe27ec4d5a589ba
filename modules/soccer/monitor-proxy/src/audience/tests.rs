use std::time::Duration;

use fuss_soccer_model::settings::Options;
use fuss_soccer_model::{Nothing, Side};
use fuss_soccer_wire::compression::{Inflater, compress};

use super::*;

/// An audience, and a client on loopback that plays the monitor.
struct Rig {
    audience: Audience,
    world: World,
    client: std::net::UdpSocket,
}

impl Rig {
    fn new(max_monitors: i32) -> Self {
        let mut options = Options::default();
        (options.server.coach, options.server.max_monitors) = (true, max_monitors);
        let settings = Arc::new(Settings::new(options, 0));
        let world = World::new(&settings);
        let audience = Audience::new(&MonitorProxy::default(), settings, Console { quiet: true });
        Self { audience: audience.unwrap(), world, client: client() }
    }

    fn with_monitor(max_monitors: i32) -> Self {
        let mut rig = Self::new(max_monitors);
        rig.knock("(dispinit version 5)");
        rig.client.connect(rig.client.peek_from(&mut [0]).unwrap().1).unwrap();
        assert!(rig.hear().starts_with("(server_param "));
        while !rig.hear().starts_with("(player_type (id 17)") {}
        rig
    }

    fn knock(&mut self, init: &str) {
        self.audience.admit(self.client.local_addr().unwrap(), init);
    }

    fn say(&self, text: &str) {
        self.client.send(format!("{text}\0").as_bytes()).unwrap();
    }

    fn receive(&self) -> Vec<u8> {
        let mut buffer = [0; 8192];
        let length = self.client.recv(&mut buffer).unwrap();
        buffer[..length].to_vec()
    }

    fn hear(&self) -> String {
        String::from_utf8(self.receive()).unwrap().strip_suffix('\0').unwrap().into()
    }

    async fn read_mail(&mut self) -> Vec<(u64, Kind)> {
        tokio::time::timeout(Duration::from_secs(30), self.audience.has_mail()).await.unwrap();
        self.audience.read_mail(&self.world)
    }
}

fn client() -> std::net::UdpSocket {
    let client = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    client.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    client
}

#[tokio::test]
async fn binary_and_surplus_monitors_are_refused() {
    let mut rig = Rig::new(1);
    rig.knock("(dispinit)");
    assert_eq!(rig.hear(), "(error illegal_client_version)");

    let mut rig = Rig::with_monitor(1);
    let _first = std::mem::replace(&mut rig.client, client());
    rig.knock("(dispinit version 4)");
    assert_eq!(rig.hear(), "(error no_more_monitor)");
}

#[tokio::test]
async fn later_commands_wait_behind_a_request() {
    let mut rig = Rig::with_monitor(-1);
    ["(dispstart)", "(recover)", "(check_ball)"].iter().for_each(|command| rig.say(command));
    assert_eq!(rig.read_mail().await, [(0, Kind::Start(Nothing {}))]);
    assert_eq!(rig.audience.read_mail(&rig.world), []);

    rig.audience.settle(0, None, Clock::default());
    assert_eq!(rig.read_mail().await, [(1, Kind::Recover(Nothing {}))]);
    rig.audience.settle(1, Some("(error no)".into()), Clock::default());
    rig.read_mail().await;
    assert_eq!(rig.hear(), r#"(msg 0 1 "(error no)")"#);
    assert_eq!(rig.hear(), r#"(msg 0 1 "(ok check_ball 0 in_field)")"#);
}

#[tokio::test]
async fn a_flood_waits_for_the_next_cycle() {
    let mut rig = Rig::with_monitor(-1);
    (0..DATAGRAMS_PER_CYCLE).for_each(|_| rig.say("(dispdiscard 0 0)"));
    rig.say("(dispstart)");
    assert_eq!(rig.read_mail().await, []);
    rig.audience.show(&rig.world);
    assert_eq!(rig.read_mail().await, [(0, Kind::Start(Nothing {}))]);
}

#[tokio::test]
async fn compression_works_both_ways() {
    let mut rig = Rig::with_monitor(-1);
    rig.say("(compression 6)");
    rig.client.send(&compress(6, b"(nonsense)\0")).unwrap();
    rig.read_mail().await;
    assert_eq!(rig.hear(), r#"(msg 0 1 "(ok compression 6)")"#);
    let answer = Inflater::default().inflate(&rig.receive()).unwrap();
    assert_eq!(answer, b"(msg 0 1 \"(error illegal_command_form)\")\0");
}

#[tokio::test]
async fn a_late_monitor_gets_the_logos() {
    let mut rig = Rig::new(-1);
    rig.audience.add_tile(&Graphic { side: Side::Left, x: 1, y: 2, xpm: vec!["x".into()] });
    rig.knock("(dispinit version -1)");
    rig.audience.show(&rig.world);
    while !rig.hear().starts_with(r#"{"show""#) {}
    assert_eq!(rig.hear(), r#"{"team_graphic":{"side":"l","x":1,"y":2,"xpm":["x"]}}"#);
}

#[tokio::test]
async fn a_monitor_that_has_closed_is_forgotten() {
    let Rig { mut audience, world, client } = Rig::with_monitor(-1);
    drop(client);
    audience.show(&world);
    audience.show(&world);
    audience.read_mail(&world);
    assert!(audience.is_absent());
}
