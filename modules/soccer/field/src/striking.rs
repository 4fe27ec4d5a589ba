//! Kicks, tackles and catches. Each returns what the referee should hear of, if anything.

use std::f64::consts::PI;

use fuss_sdk::Random;
use fuss_soccer_model::action::Tackle;
use fuss_soccer_model::events::{
    CATCH, CATCH_FAULT, FOULED, KICK, KICK_FAULT, TACKLE, TACKLE_FAULT,
};
use fuss_soccer_model::play::{Kind, Rival};
use fuss_soccer_model::{
    Play, PlayMode, Player, PlayerId, Polar, Rect, Settings, Vec2, World, bound,
};

/// From this protocol on, a tackle's argument is a direction and not a power.
const DIRECTED_TACKLES: u32 = 12;

pub struct Striker<'a> {
    pub world: &'a mut World,
    pub id: PlayerId,
    pub settings: &'a Settings,
    pub random: Random,
}

impl Striker<'_> {
    pub fn kick(mut self, Polar { length: power, direction }: Polar) -> Option<Play> {
        let (server, ball) = (&self.settings.server, self.world.ball.pos);
        self.mark(KICK);
        if self.world.mode.stops_clock() {
            self.mark(KICK_FAULT);
            return None;
        }
        if !self.me().can_kick(ball, self.settings) {
            self.mark(KICK_FAULT);
            return Some(Play::of(self.id, Kind::MissedKick));
        }
        let (me, kind) = (self.me(), self.settings.type_of(self.me()));
        let gap = me.pos.distance(ball) - kind.player_size - server.ball_size;
        // A ball behind the body, or at the edge of its reach, is kicked weakly and wildly.
        let awkwardness = 0.25 * (me.bearing(ball).abs() / PI + gap / kind.kickable_margin);
        let power = bound(power, server.minpower, server.maxpower);
        let force = power * kind.kick_power_rate * (1.0 - awkwardness);
        let push = Vec2::polar(force, me.body + self.moment(direction));
        self.world[self.id].counts.kicks += 1;
        Some(self.strike(Kind::Kick, push, power / server.maxpower, awkwardness))
    }

    pub fn tackle(mut self, Tackle { direction, foul }: Tackle) -> Option<Play> {
        let server = &self.settings.server;
        self.world[self.id].tackle_cycles = server.tackle_cycles.unsigned_abs();
        self.world[self.id].counts.tackles += 1;
        let ball = (self.world.ball.pos - self.me().pos).rotated(-self.me().body);
        let reach = if ball.x > 0.0 { server.tackle_dist } else { server.tackle_back_dist };
        if reach <= 1e-5 {
            self.mark(TACKLE_FAULT);
            return None;
        }
        let rivals = self.rivals();
        let foul = foul && !rivals.is_empty();
        let exponent = if foul { server.foul_exponent } else { server.tackle_exponent };
        let risk = libm::pow(ball.x.abs() / reach, exponent)
            + libm::pow(ball.y.abs() / server.tackle_width, exponent);
        self.mark(if risk < 1.0 { TACKLE } else { 0 });
        if self.random.chance(risk) {
            self.mark(TACKLE_FAULT);
            return Some(Play::of(self.id, Kind::MissedTackle));
        }
        // rcssserver lets a tackle end the pause after a catch fault, and no other.
        if self.world.mode.stops_clock() && !matches!(self.world.mode, PlayMode::CatchFault(_)) {
            return None;
        }
        if foul {
            self.bring_down(&rivals);
        }
        let (aim, vigour) = self.aim_tackle(direction);
        let force = aim.length * server.tackle_power_rate * (1.0 - 0.5 * ball.angle().abs() / PI);
        let push = Vec2::polar(force, self.me().body + aim.direction);
        let wildness = server.tackle_rand_factor * vigour;
        Some(Play { foul, rivals, ..self.strike(Kind::Tackle, push, wildness, 0.5 * (1.0 - risk)) })
    }

    pub fn catch(mut self, direction: f64) -> Option<Play> {
        let (server, mode) = (&self.settings.server, self.world.mode);
        self.mark(CATCH);
        let in_play = mode == PlayMode::PlayOn || mode.is_shoot_out();
        if !in_play || !self.me().goalie || self.me().catch_ban > 0 {
            self.mark(CATCH_FAULT);
            return None;
        }
        self.world[self.id].catch_ban = server.catch_ban_cycle.unsigned_abs();
        let (me, kind) = (self.me(), self.settings.type_of(self.me()));
        let to_ball = self.world.ball.pos - me.pos;
        let hands =
            me.body + self.moment(bound(direction, server.min_catch_angle, server.max_catch_angle));
        let ball = to_ball.rotated(-hands);
        // What a long reach gains at the far end, it loses in sureness.
        let stretch = server.catchable_area_l * (kind.catchable_area_l_stretch - 1.0);
        let (sure, longest) =
            (server.catchable_area_l - stretch, server.catchable_area_l + stretch);
        if !Rect::across(0.0, longest, server.catchable_area_w).contains(ball) {
            self.mark(CATCH_FAULT);
            return None;
        }
        let grip = if ball.x <= sure { 1.0 } else { (longest - ball.x) / (longest - sure) };
        let holds = self.random.chance(server.catch_probability * grip);
        let me = &mut self.world[self.id];
        me.counts.catches += 1;
        me.moves_since_catch = 0;
        if holds {
            let dive =
                to_ball.with_length(to_ball.length() - (server.ball_size + kind.player_size));
            me.place(me.pos + dive);
            me.next_body = Some(dive.angle());
            return Some(Play::of(self.id, Kind::Catch));
        }
        self.mark(CATCH_FAULT);
        let ball = &mut self.world.ball;
        ball.push += ball.vel.reflected(Vec2::polar(1.0, hands)) - ball.vel;
        Some(Play::of(self.id, Kind::Parry))
    }

    fn me(&self) -> &Player {
        &self.world[self.id]
    }

    fn mark(&mut self, event: u32) {
        self.world[self.id].events |= event;
    }

    fn moment(&self, degrees: f64) -> f64 {
        bound(degrees, self.settings.server.minmoment, self.settings.server.maxmoment).to_radians()
    }

    /// Pushes the ball, with noise that grows with the effort, the difficulty and the ball's speed.
    fn strike(&mut self, kind: Kind, push: Vec2, effort: f64, difficulty: f64) -> Play {
        let server = &self.settings.server;
        let team_factor = self.id.side().pick(server.kick_rand_factor_l, server.kick_rand_factor_r);
        let team_factor = if server.team_actuator_noise { team_factor } else { 1.0 };
        let fastest = (server.ball_speed_max * server.ball_decay).max(f64::MIN_POSITIVE);
        let pace = 0.5 * self.world.ball.vel.length() / fastest;
        let clumsiness = self.settings.type_of(self.me()).kick_rand * team_factor;
        let push =
            push + Vec2::noise(clumsiness * effort * (1.0 + difficulty + pace), &mut self.random);
        self.world.ball.push += push;
        self.world.catcher = None;
        Play { force: push.length(), ..Play::of(self.id, kind) }
    }

    /// The tackle's power and direction, and its share of the full effort.
    fn aim_tackle(&self, argument: f64) -> (Polar, f64) {
        let server = &self.settings.server;
        let (forward, back) = (server.max_tackle_power, server.max_back_tackle_power);
        if self.me().protocol >= DIRECTED_TACKLES {
            let direction = self.moment(argument);
            let length = back + (forward - back) * (1.0 - direction.abs() / PI);
            return (Polar { length, direction }, 1.0);
        }
        let length = bound(argument, -back, forward);
        let full = if length < 0.0 { back } else { forward };
        (Polar { length, direction: 0.0 }, if length == 0.0 { 0.0 } else { length.abs() / full })
    }

    fn rivals(&self) -> Vec<Rival> {
        let opponents = self.world.squad(self.id.side().other());
        let on_the_ball = opponents.filter(|p| p.can_kick(self.world.ball.pos, self.settings));
        on_the_ball.map(|player| Rival { player: player.id, dashing: player.dashed }).collect()
    }

    /// After a deliberate foul it is the victims who are down, and not the tackler.
    fn bring_down(&mut self, victims: &[Rival]) {
        self.world[self.id].tackle_cycles = 0;
        let server = &self.settings.server;
        // In rcssserver this is the referee's doing, and so needs one who looks for fouls.
        if server.has_referee() && !server.keepaway {
            for victim in victims {
                self.world[victim.player].foul_cycles = server.foul_cycles.unsigned_abs();
                self.world[victim.player].events |= FOULED;
            }
        }
    }
}
