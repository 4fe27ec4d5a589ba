//! What the agents of an episode are given.

use super::Episode;
use crate::command::Command;
use crate::observation;
use crate::task::Controller;

impl Episode {
    /// Each has a part for each agent, and is all zeros.
    pub fn observe(&self, observations: &mut [f32], masks: &mut [bool], deeds: &mut [f32]) {
        let (interface, settings) = (&self.template.interface, &self.conditions.settings);
        let observations = observations.chunks_mut(interface.observation_size());
        let parts =
            observations.zip(masks.chunks_mut(interface.kinds.len())).zip(deeds.as_chunks_mut().0);
        let agents = self.clients.iter().filter(|client| client.by == Controller::Agent);
        for (client, ((out, mask), deed)) in agents.zip(parts) {
            let (id, beliefs) = (client.seat.id, client.brain.as_ref().map(|brain| brain.world()));
            let is_told_all =
                id.side().pick(settings.server.fullstate_l, settings.server.fullstate_r);
            match beliefs {
                Some(beliefs) if interface.is_noisy && !is_told_all => {
                    observation::of_beliefs(beliefs, interface, out, mask);
                }
                _ => {
                    let heard = beliefs.and_then(|beliefs| beliefs.heard);
                    observation::of_truth(&self.world, (id, heard), settings, interface, out, mask);
                }
            }
            *deed = Command::of(client.deed).numbers();
        }
    }
}
