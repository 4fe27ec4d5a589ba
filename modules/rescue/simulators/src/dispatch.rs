//! Which commands count. Whether an action can succeed is up to the module that carries it out.

use fuss_rescue_model::blocks::*;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::{phases, step_of};
use fuss_sdk::{Cycle, Declaration, Module, Result};

#[derive(serde::Deserialize)]
pub struct Dispatch;

impl Module for Dispatch {
    fn declare(&self, me: &mut Declaration) {
        let phase = me.join_phase(phases::placed(phases::DISPATCH)).wakes_on(COMMANDS);
        phase.reads(SETTINGS).reads(MAP).reads(HEALTH).writes(HEEDED);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        if step_of(cycle) < cycle.download(SETTINGS)?.first_heeded_step {
            return Ok(());
        }
        let (map, health) = (cycle.download(MAP)?, cycle.download(HEALTH)?);
        // So it does not matter which module or proxy an agent is in.
        let mut commands = cycle.download(COMMANDS)?;
        commands.sort_by_key(|command| command.agent);
        let mut last_actor = None;
        for command in commands {
            let (agent, is_action) =
                (command.agent, command.order.as_ref().is_some_and(Order::is_action));
            let counts = match health.get(agent.into()) {
                Some(body) if is_action => {
                    last_actor.replace(agent) != Some(agent) && body.can_act()
                }
                Some(body) => body.hp > 0,
                None => !is_action && map.agent(agent).is_some(),
            };
            if counts {
                cycle.upload(HEEDED, command.clone())?;
            }
        }
        Ok(())
    }
}
