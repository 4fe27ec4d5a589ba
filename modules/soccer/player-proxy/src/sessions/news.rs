//! Passing on what the other modules have decided.

use fuss_sdk::Result;
use fuss_soccer_model::news::answer::Kind as Answer;
use fuss_soccer_model::news::{Kind, Substitution};
use fuss_soccer_model::{Advice, Language, News, PlayerId, Request, Side, World, request};
use fuss_soccer_wire::monitor::one_line;
use fuss_soccer_wire::names::put_player;
use fuss_soccer_wire::refusal_in;

use super::client::{Client, Seat};
use super::{Sessions, Waiter};

impl Sessions {
    /// The `reply` phase: a request has been served, ours or another proxy's.
    pub fn reply(&mut self, world: World, news: &[&News], requests: &[&Request]) -> Result {
        self.take_in(world, news);
        let answer = news.iter().find_map(|news| match &news.kind {
            Some(Kind::Answer(answer)) => answer.kind.as_ref(),
            _ => None,
        });
        if let Some(Answer::Player(admitted)) = answer {
            self.dismiss_players(|player| player == *admitted);
            self.vacancies.retain(|player| player != admitted);
        }
        let Some(request) = requests.iter().find(|r| r.sender == self.name) else { return Ok(()) };
        // An instance that is catching up has not made the request itself.
        if let Some(request::Kind::Act(act)) = &request.kind {
            self.note_spent(&act.actions);
        }
        match self.waiters.remove(&request.ticket) {
            Some(Waiter::Applicant(applicant)) => self.decide(&applicant, answer),
            Some(Waiter::Client(line, confirmation)) => {
                self.outbox.send(line, &answer.and_then(refusal_in).unwrap_or(confirmation));
                self.clients.entry(line).and_modify(|client| client.awaits_request = false);
                self.work_off(line);
            }
            None => self.settle_built_in(request, answer)?,
        }
        Ok(())
    }

    /// A player who is sent off still hears why.
    pub(super) fn take_in(&mut self, world: World, news: &[&News]) {
        self.scene.world = world.clone();
        // The types that a kick-off hands out are announced before it.
        let mut news = news.to_vec();
        news.sort_by_key(|news| !matches!(news.kind, Some(Kind::Substitution(_))));
        for News { clock, kind } in news {
            match kind {
                Some(Kind::Announcement(text)) => self.spread_announcement(clock.time, text),
                // Scripts expect these in order with the lines about clients, and only once.
                Some(Kind::Notice(line)) if self.parameters.port.is_none() => {
                    self.print(&one_line(line))
                }
                Some(Kind::Language(language)) => {
                    _ = self.languages.insert(language.player, *language)
                }
                _ => {}
            }
            for (&line, client) in &self.clients {
                if let Some(message) =
                    kind.as_ref().and_then(|kind| self.word(kind, clock.time, client))
                {
                    self.outbox.send(line, &message);
                }
            }
        }
        self.dismiss_players(|player| !world[player].on_pitch);
    }

    /// The news as this client gets it, if it does.
    fn word(&self, news: &Kind, time: u32, client: &Client) -> Option<String> {
        let side = client.seat.side();
        let overhears = matches!(&client.seat, Seat::Coach(seat) if seat.ear && side.is_none());
        let coach = |advice: &Advice| advice.side.pick("online_coach_left", "online_coach_right");
        Some(match news {
            Kind::Call(call) if side.is_some() => format!("(hear {time} referee {call})"),
            Kind::Call(call) if overhears => format!("(hear referee {time} {call})"),
            Kind::Advice(advice) if overhears => {
                format!("(hear {time} {} \"{}\")", coach(advice), advice.text)
            }
            Kind::Advice(advice) if side == Some(advice.side) => {
                let language = self.languages.get(&client.player()?);
                let understood = language.is_some_and(|language| understands(language, advice));
                let text = if understood { &advice.text } else { "(unsupported_clang)" };
                format!("(hear {time} {} {text})", coach(advice))
            }
            &Kind::Substitution(Substitution { player, player_type: Some(new) }) => {
                substitution_notice(player, new, side?)
            }
            Kind::Substitution(Substitution { player, .. })
                if side.is_some() && client.protocol >= 16 =>
            {
                format!("(change_player_type {} {} goalie)", player.side(), player.number())
            }
            Kind::Language(language) if client.player().is_none() && client.protocol >= 8 => {
                side.filter(|&side| side == language.player.side())?;
                language_notice(language, &self.scene.world)
            }
            _ => return None,
        })
    }
}

fn understands(language: &Language, advice: &Advice) -> bool {
    i64::from(language.oldest) <= advice.newest.into()
        && i64::from(language.newest) >= advice.oldest.into()
}

/// Opponents learn only that there was a change.
pub fn substitution_notice(player: PlayerId, player_type: u32, listener: Side) -> String {
    match listener == player.side() {
        true => format!("(change_player_type {} {player_type})", player.number()),
        false => format!("(change_player_type {})", player.number()),
    }
}

pub fn language_notice(Language { player, oldest, newest }: &Language, world: &World) -> String {
    let mut name = String::new();
    put_player(&mut name, &world[*player], &world[player.side()].name);
    format!("(clang (ver {name} {oldest} {newest}))")
}
