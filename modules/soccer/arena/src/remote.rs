//! A policy as ordinary UDP clients of any server.

use std::net::SocketAddr;

use fuss_sdk::Result;
use fuss_soccer_model::{PlayMode, PlayerId, Side, Vec2};
use fuss_soccer_team::{Action, Agreement, Team};

use crate::command::Command;
use crate::observation;
use crate::task::{Controller, Task};

/// Joins as the task's left team, and plays until the server has gone or the policy fails. That
/// is given an agent, its observation and its mask.
pub fn play(
    task: &Task,
    server: SocketAddr,
    name: &str,
    mut policy: impl FnMut(PlayerId, Vec<f32>, Vec<bool>) -> Result<Command>,
) -> Result {
    let ours = task.players.keys().filter(|id| id.side() == Side::Left);
    let size = ours.map(|id| id.number()).max().ok_or("the task has no left team to play as")?;
    let team = Team::join_uncoached(server, name, Agreement::default(), size)?;
    let failure = std::cell::OnceCell::new();
    team.play_while(|| failure.get().is_none(), &mut |mind| {
        let id = PlayerId::new(Side::Left, mind.id.number()).unwrap_or_default();
        let start = task.players.get(&id);
        match start.map(|start| start.by) {
            // Each goes where its episodes begin, which no flat action could do.
            _ if let Some(start) = start.filter(|_| mind.mode == PlayMode::BeforeKickOff) => {
                Action::Move(Vec2::new(start.x.middle().min(-1.0), start.y.middle()))
            }
            Some(Controller::Builtin) => task.carry_out(None, mind),
            Some(Controller::Agent) if failure.get().is_none() => {
                let (mut out, mut mask) =
                    (vec![0.0; task.observation_size()], vec![false; Command::KINDS]);
                observation::of_beliefs(mind, task, &mut out, &mut mask);
                let command = policy(id, out, mask).map_err(|error| failure.set(error));
                command.map_or(Action::Wait, |command| task.carry_out(Some(command), mind))
            }
            _ => Action::Wait,
        }
    })?;
    failure.into_inner().map_or(Ok(()), Err)
}
