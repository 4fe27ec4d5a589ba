//! The field's part of a request: players coming and going, and things moved by hand.

use std::f64::consts::PI;

use fuss_soccer_model::news::answer::Kind as Answer;
use fuss_soccer_model::request::{Act, Join, Kind, MovePlayer, Rejoin};
use fuss_soccer_model::{Play, PlayMode, PlayerId, Settings, Side, World};

pub fn serve(
    request: &Kind,
    world: &mut World,
    settings: &Settings,
    plays: &mut Vec<Play>,
) -> Option<Answer> {
    let admission = |result: Result<_, &str>| {
        Some(result.map_or_else(|code| Answer::Error(code.into()), Answer::Player))
    };
    match request {
        Kind::Join(request) => return admission(join(request, world, settings)),
        Kind::Rejoin(request) => return admission(rejoin(request, world)),
        Kind::Act(Act { actions }) => {
            let actions = Vec::from_iter(actions);
            plays.extend(crate::act(world, &actions, &[None; PlayerId::COUNT], settings));
        }
        Kind::Leave(player) => world.take_off(*player),
        Kind::Recover(_) => world.recover_players(settings),
        Kind::MoveBall(ball) => {
            world.count_move_by_hand(settings);
            world.place_ball(ball.pos);
            world.ball.vel = ball.vel;
        }
        &Kind::MovePlayer(MovePlayer { player, pos, body, vel }) => {
            world.count_move_by_hand(settings);
            let player = &mut world[player];
            (player.pos, player.vel) = (pos, vel.unwrap_or(player.vel));
            (player.body, player.next_body) = (body.unwrap_or(player.body), None);
            plays.extend(world.separate_bodies(settings).touches);
        }
        _ => {}
    }
    None
}

fn join(request: &Join, world: &mut World, settings: &Settings) -> Result<PlayerId, &'static str> {
    let Join { team, protocol, goalie, side: only } = request;
    if [&settings.server.fixed_teamname_l, &settings.server.fixed_teamname_r].contains(&team) {
        return Err("conflict_with_fixed_teamname");
    }
    let allowed = |side: &Side| only.is_none_or(|only| only == *side);
    let vacant =
        || Side::BOTH.into_iter().filter(allowed).find(|&side| world[side].name.is_empty());
    let side = world.side_named(team).or_else(vacant).filter(allowed).ok_or("no_more_team")?;

    let has_goalie = world.players.iter().any(|player| player.side() == side && player.goalie);
    let id = PlayerId::new(side, world[side].size + 1).filter(|_| !(*goalie && has_goalie));
    let id = id.ok_or("no_more_player_or_goalie_or_illegal_client_version")?;
    world[side].name.clone_from(team);
    world[side].size += 1;
    let player = &mut world[id];
    (player.on_pitch, player.goalie, player.protocol) = (true, *goalie, *protocol);
    // In rcssserver the right team faces its opponents only until the next step.
    (player.body, player.next_body) = (side.pick(0.0, PI), Some(0.0));
    Ok(id)
}

fn rejoin(Rejoin { team, number }: &Rejoin, world: &mut World) -> Result<PlayerId, &'static str> {
    if world.mode == PlayMode::PlayOn {
        return Err("cannot_reconnect_while_playon");
    }
    let id = world.side_named(team).and_then(|side| world.member(side, *number));
    let player = &mut world[id.ok_or("no_such_team_or_player")?];
    if player.has_red_card() {
        return Err("red_carded_player");
    }
    player.on_pitch = true;
    Ok(player.id)
}
