//! One more referee for 2D soccer, which calls the charging foul of RoboCup's 3D league. It reads
//! the field's contacts, and punishes as a trainer would, so no other module knows of it.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

mod thresholds;
mod verdict;
mod watch;

use fuss_sdk::{Cycle, Declaration, Module, Phase, Result, Table, Value};
use fuss_soccer_model::blocks::{COMMENTARY, CONTACTS, REQUESTS, SETTINGS, WORLD};
use fuss_soccer_model::pitch::HALF_WIDTH;
use fuss_soccer_model::request::{Award, Kind, MovePlayer};
use fuss_soccer_model::{Contact, Remark, Request, Settings, Vec2, World, phases};
use serde::Deserialize;

pub use crate::thresholds::Chosen;
pub use crate::watch::{Call, Immunities, watch};

// Outside the digest, so that a match in which fouls are only reported has the one that it had.
const IMMUNITIES: Value<Vec<f64>> = Value::new("charging.immunities").transient();
/// The calls so far, in words, by their number from 1.
pub const CALLS: Table<String> = Table::new("charging.calls").transient();

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum Penalty {
    #[default]
    Beam,
    FreeKick,
    Report,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ChargingReferee {
    penalty: Penalty,
    thresholds: Chosen,
}

impl Module for ChargingReferee {
    fn declare(&self, me: &mut Declaration) {
        // After the referee, whose tightness is 100, and before anything is published.
        let phase = me.join_phase(Phase::after("charging", phases::FIELD, 90));
        let phase = phase.reads(SETTINGS).reads(WORLD).reads(CONTACTS).updates(IMMUNITIES);
        phase.updates(CALLS).writes(COMMENTARY).writes(REQUESTS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (world, settings) = (cycle.download(WORLD)?, cycle.download(SETTINGS)?);
        let mut immunities = cycle.download(IMMUNITIES)?[..].try_into().unwrap_or_default();
        let calls = self.review(&mut immunities, &cycle.download(CONTACTS)?, world, settings);
        cycle.upload(IMMUNITIES, immunities.into())?;
        for (index, (Call { offender, victim, reason }, kind)) in calls.into_iter().enumerate() {
            let [culprit, other] =
                [offender, victim].map(|id| format!("{} {}", world[id.side()].name, id.number()));
            let text = format!("{culprit} charged {other}: it {reason}.");
            let number = cycle.download(CALLS)?.iter().count() + index + 1;
            cycle.upload(CALLS, (number as u64, format!("{}: {text}", world.clock.time)))?;
            let remark =
                Remark { clock: world.clock, text, side: Some(offender.side()), weight: 1 };
            cycle.upload(COMMENTARY, remark)?;
            if kind.is_some() {
                cycle.upload(REQUESTS, Request { sender: "charging".into(), ticket: 0, kind })?;
            }
        }
        Ok(())
    }
}

impl ChargingReferee {
    /// The calls of one cycle, each with its punishment.
    pub fn review(
        &self,
        immunities: &mut Immunities,
        contacts: &[&Contact],
        world: &World,
        settings: &Settings,
    ) -> Vec<(Call, Option<Kind>)> {
        let calls = watch(immunities, contacts, world, settings, &self.thresholds.thresholds());
        let punishments = Vec::from_iter(calls.iter().map(|it| self.punishment(it, &calls, world)));
        calls.into_iter().zip(punishments).collect()
    }

    fn punishment(&self, call: &Call, all: &[Call], world: &World) -> Option<Kind> {
        let (player, side, pos) = (call.offender, call.victim.side(), world[call.offender].pos);
        match self.penalty {
            Penalty::Report => None,
            Penalty::Beam => {
                let pos = Vec2::new(pos.x, (HALF_WIDTH + 1.0).copysign(pos.y));
                Some(Kind::MovePlayer(MovePlayer {
                    player,
                    pos,
                    body: None,
                    vel: Some(Vec2::ZERO),
                }))
            }
            // Fouls by both teams in one cycle cancel out.
            Penalty::FreeKick if all.iter().any(|it| it.offender.side() == side) => None,
            Penalty::FreeKick => Some(Kind::Award(Award { pos, side: Some(side) })),
        }
    }
}

#[cfg(test)]
mod tests {
    use fuss_sdk::Harness;
    use fuss_soccer_model::events::{KICK, KICK_FAULT};
    use fuss_soccer_model::{PlayMode, PlayerId, Side};

    use super::*;

    struct Scene {
        referee: Harness<ChargingReferee>,
        world: World,
    }

    fn id(name: &str) -> PlayerId {
        PlayerId::from_name(name).unwrap()
    }

    impl Scene {
        fn new(penalty: Penalty) -> Self {
            let mut referee =
                Harness::new(ChargingReferee { penalty, ..ChargingReferee::default() });
            let mut world = World::new(&Settings::default());
            referee.upload(SETTINGS, Settings::default()).unwrap();
            (world.mode, world.left.name, world.right.name) =
                (PlayMode::PlayOn, "A".into(), "B".into());
            (world[id("l7")].pos, world[id("r4")].pos) =
                (Vec2::new(-40.0, 5.0), Vec2::new(-39.4, 5.0));
            Self { referee, world }
        }

        /// In each cycle, the first of each pair runs into the second. Gives the calls so far.
        fn play(&mut self, cycles: u32, pairs: &[[&str; 2]]) -> usize {
            for _ in 0..cycles {
                for [first, second] in pairs.iter().map(|it| it.map(id)) {
                    let (first_vel, second_vel) = (Vec2::new(0.3, 0.0), Vec2::ZERO);
                    self.referee
                        .upload(CONTACTS, Contact { first, second, first_vel, second_vel })
                        .unwrap();
                }
                self.referee.upload(WORLD, self.world.clone()).unwrap();
                self.referee.cycle("charging").unwrap();
                self.world.players.iter_mut().for_each(|player| player.events = 0);
            }
            self.referee.download(CALLS).unwrap().iter().count()
        }
    }

    const CHARGE: &[[&str; 2]] = &[["l7", "r4"]];

    #[test]
    fn a_call_has_its_reason_and_its_penalty() {
        let (player, pos) = (id("l7"), Vec2::new(-40.0, 35.0));
        let beam = MovePlayer { player, pos, body: None, vel: Some(Vec2::ZERO) };
        let free_kick = Award { pos: Vec2::new(-40.0, 5.0), side: Some(Side::Right) };
        for (penalty, expected) in [
            (Penalty::Beam, Some(Kind::MovePlayer(beam))),
            (Penalty::FreeKick, Some(Kind::Award(free_kick))),
            (Penalty::Report, None),
        ] {
            let mut scene = Scene::new(penalty);
            scene.play(1, CHARGE);
            let requests = scene.referee.download(REQUESTS).unwrap();
            assert_eq!(requests.first().and_then(|it| it.kind.clone()), expected);
            let text = &scene.referee.download(COMMENTARY).unwrap()[0].text;
            assert_eq!(text, "A 7 charged B 4: it ran into an opponent away from the ball.");
        }
    }

    #[test]
    fn a_call_or_a_touch_of_the_ball_gives_a_second_of_immunity() {
        let mut scene = Scene::new(Penalty::Report);
        assert_eq!([scene.play(10, CHARGE), scene.play(1, CHARGE)], [1, 2]);
        for (events, calls) in [(KICK, [0, 1]), (KICK | KICK_FAULT, [1, 2])] {
            let mut scene = Scene::new(Penalty::Report);
            scene.world[id("l7")].events = events;
            assert_eq!([scene.play(10, CHARGE), scene.play(1, CHARGE)], calls);
        }
    }

    #[test]
    fn a_goalie_in_its_area_a_crowd_teammates_and_a_stoppage_are_let_be() {
        let calls = |pairs: &[[&str; 2]], change: fn(&mut World)| {
            let mut scene = Scene::new(Penalty::Report);
            change(&mut scene.world);
            scene.play(1, pairs)
        };
        assert_eq!(calls(CHARGE, |world| world[id("l7")].goalie = true), 0);
        assert_eq!(calls(CHARGE, |world| world[id("r4")].goalie = true), 1);
        assert_eq!(calls(&[["l7", "r4"], ["l8", "r4"]], |_| ()), 0);
        assert_eq!(calls(&[["l7", "l8"]], |world| world[id("l8")].pos = world[id("r4")].pos), 0);
        assert_eq!(calls(CHARGE, |world| world.mode = PlayMode::KickIn(Side::Left)), 0);
    }
}
