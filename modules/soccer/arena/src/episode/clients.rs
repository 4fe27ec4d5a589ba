//! The players' senses and commands, as a player proxy would pass them.

use std::borrow::Cow;

use fuss_soccer_model::news::Kind as News;
use fuss_soccer_model::{Side, Speech};
use fuss_soccer_senses::{Heard, Seat, Sequel, is_in_earshot};
use fuss_soccer_team::{Action, Brain, Mind};
use fuss_soccer_wire::agent::{Agent, PROTOCOL};
use fuss_soccer_wire::percept::{Body, Percept};

use super::Episode;
use crate::command::{Command, exactly};
use crate::task::Controller;
use crate::template::{Conditions, Template};

#[derive(Clone)]
pub struct Client {
    pub seat: Seat,
    /// `None` if it needs no senses.
    pub brain: Option<Box<Brain>>,
    pub by: Controller,
    /// What it has sent for its body in the last step.
    pub deed: Action,
    /// By their bits, which of the cycle's speeches have reached it.
    in_earshot: u32,
}

pub fn team_name(side: Side) -> &'static str {
    side.pick("Left", "Right")
}

impl Episode {
    /// Those who `are_settled` have long since asked for the senses that they like.
    pub(super) fn seat_clients(&mut self, are_settled: bool) {
        let (Self { template, world, conditions, .. }, task) = (&*self, &self.template.task);
        let rules = Side::BOTH.map(|side| {
            let (mut rules, team) = (conditions.rules.clone(), world.players.iter());
            for player in team.filter(|player| player.side() == side) {
                rules.note_type(player.id.number() as usize, player.player_type as usize);
            }
            rules
        });
        let clients = task.players.iter().map(|(&id, start)| {
            let (side, mut seat) =
                (id.side().pick(0, 1), Seat::new(id, world[id].head, &conditions.settings.server));
            (seat.head.synchronised, seat.gaussian_see) = (true, are_settled);
            let brain = template.has_brain(id).then(|| {
                let mut brain = Brain::seated(
                    id,
                    team_name(id.side()),
                    &task.agreements[side],
                    rules[side].clone(),
                );
                if are_settled {
                    brain.learn("(ok gaussian_see)");
                }
                Box::new(brain)
            });
            Client { seat, brain, by: start.by, deed: Action::Wait, in_earshot: 0 }
        });
        self.clients = clients.collect();
    }

    /// Gives what is said. `commands` are the agents'.
    pub(super) fn decide(&mut self, commands: &[Command]) -> Vec<Speech> {
        let (Template { task, interface, .. }, world) = (&*self.template, &self.world);
        let (settings, mut commands, mut speech) =
            (&self.conditions.settings, commands.iter(), Vec::new());
        for Client { seat, brain, by, deed, .. } in &mut self.clients {
            let (id, command) =
                (seat.id, (*by == Controller::Agent).then(|| commands.next()).flatten());
            *deed = Action::Wait;
            match (brain, command) {
                _ if !world[id].on_pitch => {}
                (None, None) => {}
                (None, Some(&command)) => {
                    *deed =
                        task.line_up(id, command, world.mode, interface).unwrap_or(command.raw());
                    exactly(*deed).and_then(|command| seat.obey(command, world, settings));
                }
                (Some(brain), _) => {
                    let mut behaviour = |mind: &Mind| {
                        let by_agent = |&command| task.carry_out(id, command, mind, interface);
                        *deed = command.map_or_else(|| task.built_in(mind), by_agent);
                        *deed
                    };
                    for command in brain.act(&mut behaviour) {
                        match seat.obey(command, world, settings) {
                            Some(Sequel::Spread(said)) => speech.push(said),
                            Some(Sequel::Reply(words)) => brain.learn(&words),
                            Some(Sequel::Serve(_)) | None => {}
                        }
                    }
                }
            }
        }
        speech
    }

    /// From where the players are before the step. Each says one thing at most.
    pub(super) fn spread(&mut self, speech: &[Speech]) {
        let (world, server) = (&self.world, &self.conditions.settings.server);
        for Client { seat, in_earshot, .. } in
            self.clients.iter_mut().filter(|it| it.brain.is_some())
        {
            let reaches =
                |said: &Speech| u32::from(is_in_earshot(seat.id, said.speaker, world, server));
            *in_earshot = speech.iter().rfold(0, |bits, said| bits << 1 | reaches(said));
            seat.ears.rest(server);
        }
    }

    /// The referee's calls.
    pub(super) fn call_out(&mut self, news: &[News]) {
        for news in news {
            let News::Call(call) = news else { continue };
            let message = format!("(hear {} referee {call})", self.world.clock.time);
            self.clients
                .iter_mut()
                .flat_map(|it| &mut it.brain)
                .for_each(|brain| brain.learn(&message));
        }
    }

    pub(super) fn tell(&mut self, news: &[News], speech: &[Speech]) {
        self.call_out(news);
        let (world, Conditions { settings, landmarks, .. }) = (&self.world, &self.conditions);
        let (mut said, mut sight) = (Vec::new(), Vec::new());
        for Client { seat, brain, in_earshot, .. } in &mut self.clients {
            let Some(brain) = brain.as_mut().filter(|_| world[seat.id].on_pitch) else { continue };
            brain.sense(&Percept::Body(Body::of(&seat.sensing(world, settings, PROTOCOL))));
            said.clear();
            said.reserve(speech.len());
            said.extend(
                (0..).zip(speech).filter(|(bit, _)| *in_earshot >> bit & 1 == 1).map(|(_, it)| it),
            );
            let side = seat.id.side();
            seat.hear(&mut said, world, settings, |heard: Heard| {
                if let Some(Speech { speaker, text }) = heard.words_from(side) {
                    brain.sense(&Percept::Words(speaker.number(), Cow::Borrowed(text)));
                }
            });
            if let Some(gaze) = seat.look(world, settings, PROTOCOL) {
                sight.clear();
                gaze.percept(landmarks, &mut sight);
                brain.sense(&Percept::Sight(Cow::Borrowed(&sight)));
            }
        }
    }
}
