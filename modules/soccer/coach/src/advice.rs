//! Messages in the coach language. During play they are rationed and delayed, so that a coach
//! cannot steer its players.

use fuss_soccer_model::advice::Kind;
use fuss_soccer_model::benches::bench::Queued;
use fuss_soccer_model::{Advice, News, PlayMode, Side, news};

use crate::{Dugout, Served, error_if};

/// A queue gets this long only if the options keep it from ever being delivered.
const LONGEST_QUEUE: usize = 1024;

impl Dugout<'_> {
    pub(crate) fn queue_advice(&mut self, advice: &Advice) -> Served {
        let (side, server) = (advice.side, &self.settings.server);
        error_if(self.bench(side).queue.len() >= LONGEST_QUEUE, "said_too_many_messages")?;
        let (name, ration) = match advice.kind() {
            Kind::Freeform => ("freeform", None),
            Kind::Meta => ("meta", Some(server.clang_meta_win)),
            Kind::Info => ("info", Some(server.clang_info_win)),
            Kind::Advice => ("advice", Some(server.clang_advice_win)),
            Kind::Define => ("define", Some(server.clang_define_win)),
            Kind::Del => ("del", Some(server.clang_del_win)),
            Kind::Rule => ("rule", Some(server.clang_rule_win)),
        };
        let allowed = match ration {
            Some(ration) => self.world.mode != PlayMode::PlayOn || self.use_ration(advice, ration),
            None => {
                error_if(!self.may_speak_freely(), "cannot_say_freeform_while_playon")?;
                self.use_freeform(side)
            }
        };
        error_if(!allowed, &format!("said_too_many_{name}_messages"))?;
        let since = self.world.clock.time;
        self.bench(side).queue.push(Queued { advice: advice.clone(), since });
        Ok(())
    }

    /// As rcssserver would have at the start of the step that has just run.
    pub(crate) fn deliver_advice(&mut self, side: Side) {
        let server = &self.settings.server;
        let (clock, in_play) =
            (self.world.previous_clock, self.world.previous_mode == PlayMode::PlayOn);
        let delay = if in_play { server.clang_mess_delay.unsigned_abs() } else { 0 };
        let is_due = |queued: &&Queued| {
            server.clang_mess_per_cycle > 0 && clock.time.saturating_sub(queued.since) >= delay
        };
        let queue = &mut self.bench(side).queue;
        let due: Vec<Queued> = queue.drain(..queue.iter().take_while(is_due).count()).collect();
        let news =
            due.into_iter().map(|due| News { clock, kind: Some(news::Kind::Advice(due.advice)) });
        self.news.extend(news);
    }

    fn use_ration(&mut self, advice: &Advice, ration: i32) -> bool {
        let length = self.settings.server.clang_win_size.unsigned_abs().max(1);
        let window = self.world.previous_clock.time / length;
        let bench = self.bench(advice.side);
        if std::mem::replace(&mut bench.window, window) != window {
            bench.said.clear();
        }
        let used = bench.said.iter().filter(|&&kind| kind == advice.kind).count();
        let allowed = used < ration.unsigned_abs() as usize;
        bench.said.extend(allowed.then_some(advice.kind));
        allowed
    }

    /// At any stoppage, and briefly now and then in a long spell of play.
    fn may_speak_freely(&self) -> bool {
        let server = &self.settings.server;
        let played = self.world.clock.time.saturating_sub(self.world.playing_since);
        let (wait, chance) = (
            server.freeform_wait_period.unsigned_abs(),
            server.freeform_send_period.unsigned_abs(),
        );
        self.world.mode != PlayMode::PlayOn || played > wait && played % wait < chance
    }

    /// The allowance is renewed each time that the length of a normal match has passed. For an
    /// endless match that length is negative, and counts all the same.
    fn use_freeform(&mut self, side: Side) -> bool {
        let server = &self.settings.server;
        let renewals = i64::from(self.world.clock.time).checked_div(server.normal_cycles().abs());
        let allowance = i64::from(server.say_coach_cnt_max) * (1 + renewals.unwrap_or(0));
        let said = &mut self.bench(side).freeform_said;
        let allowed = allowance < 0 || i64::from(*said) < allowance;
        *said += u32::from(allowed);
        allowed
    }
}
