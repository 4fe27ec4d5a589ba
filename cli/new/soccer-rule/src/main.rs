//! A new rule for soccer: whoever sends the ball off too fast gives away a free kick.

use fuss_soccer_model::blocks::{PLAYS, REQUESTS, WORLD};
use fuss_soccer_model::request::{Award, Kind};
use fuss_soccer_model::{PlayMode, Request, phases};
use libfuss::{Cycle, Declaration, Module, Phase, Program, Result};

#[derive(serde::Deserialize)]
struct SpeedLimit {
    /// In metres a cycle.
    limit: f64,
}

impl Module for SpeedLimit {
    fn declare(&self, me: &mut Declaration) {
        // After the referee, whose tightness is 100, and before the coach and the proxies.
        let phase = Phase::after("speed-limit", phases::FIELD, 90);
        me.join_phase(phase).wakes_on(PLAYS).reads(WORLD).writes(REQUESTS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (world, plays) = (cycle.download(WORLD)?, cycle.download(PLAYS)?);
        let Some(kicker) = plays.last().map(|play| play.player) else { return Ok(()) };
        if world.mode == PlayMode::PlayOn && world.ball.vel.length() > self.limit {
            println!("cycle {}: too fast, {kicker}", world.clock.time);
            let (pos, side) = (world.ball.pos, Some(kicker.side().other()));
            #[allow(clippy::needless_update, reason = "a later release may add fields")]
            let kind = Some(Kind::Award(Award { pos, side, ..Award::default() }));
            cycle.upload(REQUESTS, Request { kind, ..Request::default() })?;
        }
        Ok(())
    }
}

fn main() -> std::process::ExitCode {
    Program::new().module::<SpeedLimit>("speed-limit").main()
}

#[test]
fn only_a_kick_that_is_too_fast_gives_the_others_a_free_kick() -> Result {
    use fuss_soccer_model::{Play, PlayerId, Settings, Side, Vec2, World};

    for (speed, calls) in [(1.9, 0), (2.1, 1)] {
        let mut world = World::new(&Settings::default());
        (world.mode, world.ball.vel) = (PlayMode::PlayOn, Vec2::new(speed, 0.0));
        let player = PlayerId::new(Side::Left, 7).ok_or("no such player")?;

        let mut test = libfuss::Harness::new(SpeedLimit { limit: 2.0 });
        test.upload(WORLD, world)?;
        test.upload(PLAYS, Play { player, ..Play::default() })?;
        test.cycle("speed-limit")?;
        let mut requests = test.download(REQUESTS)?;
        requests.retain(|it| {
            matches!(it.kind, Some(Kind::Award(Award { side: Some(Side::Right), .. })))
        });
        assert_eq!(requests.len(), calls);
    }
    Ok(())
}
