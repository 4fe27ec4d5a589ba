//! Added referees. As on the server, players have decided on their next commands before they hear a call.

use fuss_soccer_charging::Immunities;
use fuss_soccer_model::request::Kind as Request;
use fuss_soccer_model::{Contact, News, Play, phases};
use fuss_soccer_referee::judge;

use super::Episode;

/// What the last step has sent on the channels that an added referee may read.
#[derive(Clone, Default)]
pub struct Evidence {
    pub plays: Vec<Play>,
    pub contacts: Vec<Contact>,
    pub news: Vec<News>,
}

#[derive(Clone, Default)]
pub struct AddOns {
    pub evidence: Evidence,
    /// They are served in the next step.
    pub requests: Vec<Request>,
    pub immunities: Immunities,
}

impl Episode {
    pub(super) fn watch_for_charging(&mut self) {
        let Some(referee) = &self.template.task.charging else { return };
        let AddOns { evidence, requests, immunities } = &mut self.add_ons;
        let contacts = Vec::from_iter(&evidence.contacts);
        for (call, punishment) in
            referee.review(immunities, &contacts, &self.world, &self.conditions.settings)
        {
            self.events.note_foul(call.offender);
            requests.extend(punishment);
        }
    }

    pub(super) fn serve_requests(&mut self) {
        for request in std::mem::take(&mut self.add_ons.requests) {
            let mut plays = Vec::new();
            self.world.begin_cycle();
            fuss_soccer_field::serve(
                &request,
                &mut self.world,
                &self.conditions.settings,
                &mut plays,
            );
            let news = self.judge(phases::REQUEST_REFEREE, &plays, |court, plays| {
                judge::plays(court, plays);
                judge::request(court, &request);
            });
            self.call_out(&news);
        }
    }
}
