//! One step of the clock.

use fuss_sdk::Random;
use fuss_soccer_model::events::{HIT_POST, KICK};
use fuss_soccer_model::{
    Arm, Ball, Collisions, Orders, PlayMode, Player, PlayerId, Settings, Vec2, World, bound,
};

use crate::motion::{Body, Weather};
use crate::{legs, stride};

/// By [`PlayerId::index`].
pub type AllOrders<'a> = [Option<&'a Orders>; PlayerId::COUNT];

pub fn step(world: &mut World, orders: &AllOrders, settings: &Settings) -> Collisions {
    let mode = world.mode;
    (world.previous_clock, world.previous_mode) = (world.clock, mode);
    let weather = Weather { settings, reversed: world.wind_reversed };
    for id in PlayerId::all() {
        let mut random = world.random(settings, "motion", Some(id));
        let player = &mut world[id];
        if player.on_pitch {
            let orders = orders[id.index()].copied().unwrap_or_default();
            let push = obey(player, &orders, mode, settings, &mut random);
            move_player(player, push, mode, &weather, &mut random);
            legs::rest(player, settings);
        }
        count_down(player, settings);
    }
    let mut collisions = Collisions::default();
    if !matches!(mode, PlayMode::BeforeKickOff | PlayMode::TimeOver) {
        world.catcher.take_if(|_| mode.stops_clock());
        move_ball(world, &weather);
        collisions = world.separate_bodies(settings);
        carry_ball(world, settings);
    }
    world.clock = if mode.stops_clock() { world.clock.stalled() } else { world.clock.ticked() };
    world.events_are_old = true;
    collisions
}

/// Returns the push of the player's legs.
fn obey(
    player: &mut Player,
    orders: &Orders,
    mode: PlayMode,
    settings: &Settings,
    random: &mut Random,
) -> Vec2 {
    let server = &settings.server;
    player.head = orders.head.unwrap_or(player.head);
    if let Some(point) = orders.point.filter(|_| player.arm_ban == 0) {
        let way =
            point.at.map(|at| Vec2::polar(at.length, player.facing() + at.direction.to_radians()));
        player.arm = way.map(|way| Arm { target: player.pos + way, age: 0 });
        player.arm_ban = point.ban(server);
        player.counts.points =
            player.counts.points.saturating_add(point.superseded()).saturating_add(1);
    }
    if let Some(degrees) = orders.turn_neck {
        let neck =
            player.neck + bound(degrees, server.minneckmoment, server.maxneckmoment).to_radians();
        if mode != PlayMode::TimeOver {
            player.neck =
                bound(neck, server.minneckang.to_radians(), server.maxneckang.to_radians());
        }
        player.counts.neck_turns += 1;
    }
    if let Some(degrees) = orders.turn {
        legs::turn(player, degrees, settings, random);
    }
    player.dashed = legs::has_dash(orders);
    if player.dashed { legs::dash(player, orders, settings, random) } else { Vec2::ZERO }
}

fn move_player(
    player: &mut Player,
    push: Vec2,
    mode: PlayMode,
    weather: &Weather,
    random: &mut Random,
) {
    if mode == PlayMode::TimeOver {
        return;
    }
    player.body = player.next_body.take().unwrap_or(player.body);
    if mode == PlayMode::BeforeKickOff {
        player.vel = Vec2::ZERO;
        return;
    }
    let (server, kind) = (&weather.settings.server, weather.settings.type_of(player));
    // rcssserver multiplies the caps by the slowness that it divides the dash by.
    let slowness = stride::slowness(player, server);
    let body = Body {
        size: kind.player_size,
        weight: server.player_weight,
        decay: kind.player_decay,
        unsteadiness: legs::unsteadiness(player, server),
        top_speed: kind.player_speed_max * slowness,
        top_push: server.player_accel_max * slowness,
    };
    let motion = body.advance(player.pos, player.vel, push, weather, random);
    (player.pos, player.vel) = (motion.pos, motion.vel);
    player.events |= if motion.hit_post { HIT_POST } else { 0 };
}

fn count_down(player: &mut Player, settings: &Settings) {
    player.kicked = player.has(KICK);
    let Player { tackle_cycles, foul_cycles, catch_ban, arm_ban, .. } = player;
    for cycles in [tackle_cycles, foul_cycles, catch_ban, arm_ban] {
        *cycles = cycles.saturating_sub(1);
    }
    let aged = player.arm.map(|arm| Arm { age: arm.age + 1, ..arm });
    player.arm = aged.filter(|arm| arm.age < settings.server.point_to_duration.unsigned_abs());
}

fn move_ball(world: &mut World, weather: &Weather) {
    let server = &weather.settings.server;
    let body = Body {
        size: server.ball_size,
        weight: server.ball_weight,
        decay: server.ball_decay,
        unsteadiness: server.ball_rand,
        top_speed: server.ball_speed_max,
        top_push: server.ball_accel_max,
    };
    let Ball { pos, vel, push } = world.ball;
    let motion =
        body.advance(pos, vel, push, weather, &mut world.random(weather.settings, "motion", None));
    world.ball = Ball { pos: motion.pos, vel: motion.vel, push: Vec2::ZERO };
}

fn carry_ball(world: &mut World, settings: &Settings) {
    if let Some(goalie) = world.catcher.map(|id| &world[id]) {
        let reach = goalie.size(settings) + settings.server.ball_size;
        world.ball.pos = goalie.pos + Vec2::polar(reach, goalie.body);
    }
}
