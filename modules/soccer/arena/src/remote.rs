//! A policy as ordinary UDP clients of any server.

use std::net::SocketAddr;

use fuss_sdk::Result;
use fuss_soccer_model::{PlayerId, Side};
use fuss_soccer_team::{Action, Agreement, Team};

use crate::command::Command;
use crate::interface::Interface;
use crate::observation;
use crate::task::{Controller, Task};

/// Joins as the task's left team, and plays until the server has gone or the policy fails. That
/// is given an agent, its observation and its mask.
pub fn play(
    task: &Task,
    interface: &Interface,
    (server, name): (SocketAddr, &str),
    mut policy: impl FnMut(PlayerId, Vec<f32>, Vec<bool>) -> Result<Command>,
) -> Result {
    let ours = task.players.keys().filter(|id| id.side() == Side::Left);
    let size = ours.map(|id| id.number()).max().ok_or("the task has no left team to play as")?;
    let team = Team::join_uncoached(server, name, Agreement::clone(&task.agreements[0]), size)?;
    let interface =
        &Interface { team_size: interface.team_size.max(task.team_size()), ..interface.clone() };
    let failure = std::cell::OnceCell::new();
    team.play_while(|| failure.get().is_none(), &mut |mind| {
        let id = PlayerId::new(Side::Left, mind.id.number()).unwrap_or_default();
        match task.players.get(&id).map(|start| start.by) {
            Some(Controller::Builtin) => task.built_in(mind),
            Some(Controller::Agent) if failure.get().is_none() => {
                let (mut out, mut mask) =
                    (vec![0.0; interface.observation_size()], vec![false; interface.kinds.len()]);
                observation::of_beliefs(mind, interface, &mut out, &mut mask);
                let command = policy(id, out, mask).map_err(|error| failure.set(error));
                command.map_or(Action::Wait, |command| task.carry_out(id, command, mind, interface))
            }
            _ => task.line_up(id, Command::default(), mind.mode, interface).unwrap_or(Action::Wait),
        }
    })?;
    failure.into_inner().map_or(Ok(()), Err)
}
