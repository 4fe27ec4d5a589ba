//! The commands that the referee must judge before anything moves.

use fuss_soccer_model::action::Kind;
use fuss_soccer_model::{Action, Play, PlayMode, PlayerId, Settings, Vec2, World, play};

use crate::step::AllOrders;
use crate::striking::Striker;

/// Carries out each player's first action, in an order drawn from the seed.
pub fn act(
    world: &mut World,
    actions: &[&Action],
    orders: &AllOrders,
    settings: &Settings,
) -> Vec<Play> {
    let mut turns: Vec<PlayerId> = PlayerId::all().collect();
    world.random(settings, "order", None).shuffle(&mut turns);
    let mut plays = Vec::new();
    for id in turns {
        if !world[id].on_pitch || world[id].is_down() {
            continue;
        }
        // The dash itself comes with the step, but from now on a tackle finds this player running.
        world[id].dashed |= orders[id.index()].is_some_and(crate::legs::has_dash);
        let Some(action) = actions.iter().find(|action| action.player == id) else { continue };
        let random = world.random(settings, "strike", Some(id));
        let striker = Striker { world, id, settings, random };
        match action.kind {
            Some(Kind::Kick(kick)) => plays.extend(striker.kick(kick)),
            Some(Kind::Tackle(tackle)) => plays.extend(striker.tackle(tackle)),
            Some(Kind::Catch(direction)) => {
                let save = striker.catch(direction);
                if save.as_ref().is_some_and(|save| save.kind() == play::Kind::Catch) {
                    // The dive may end on top of someone.
                    let touches = world.separate_bodies(settings).touches;
                    plays.extend(touches.into_iter().filter(|touch| touch.player != id));
                }
                plays.extend(save);
            }
            Some(Kind::MoveTo(spot)) => move_to(spot, id, world, settings, &mut plays),
            Some(Kind::Turn(degrees)) => {
                let Striker { world, mut random, .. } = striker;
                crate::legs::turn(&mut world[id], degrees, settings, &mut random);
            }
            _ => {}
        }
    }
    plays
}

fn move_to(
    spot: Vec2,
    id: PlayerId,
    world: &mut World,
    settings: &Settings,
    plays: &mut Vec<Play>,
) {
    let spot = spot * id.side().forward();
    match world.mode {
        PlayMode::BeforeKickOff | PlayMode::Goal(_) => {
            world[id].pos = spot;
            plays.extend(world.separate_bodies(settings).touches);
        }
        PlayMode::FreeKick(_) if world.catcher == Some(id) => {
            if world[id].has_moves_left(settings) {
                world[id].pos = spot;
                world[id].moves_since_catch += 1;
            }
        }
        _ => return,
    }
    world[id].counts.moves += 1;
}
