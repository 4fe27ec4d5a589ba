//! Changing a player's type, which is what a substitution is.

use fuss_soccer_model::news::answer::Kind as Answer;
use fuss_soccer_model::news::{Kind, Substitution};
use fuss_soccer_model::request::Substitute;
use fuss_soccer_model::{PlayMode, PlayerId, Side};

use crate::{Dugout, Served, error_if, warning_if};

impl Dugout<'_> {
    pub(crate) fn substitute(&mut self, request: &Substitute) -> Served {
        let Substitute { side, number, player_type, by_trainer } = *request;
        let player =
            self.world.member(side, number).ok_or(Answer::Warning("no_such_player".into()));
        let Some(player_type) = player_type else { return self.make_goalie(side, player) };
        if !by_trainer {
            self.check_may_substitute(side)?;
        }
        let known = (0..self.settings.player.player_types).contains(&player_type);
        error_if(!known, "out_of_range_player_type")?;
        let player_type = player_type.unsigned_abs();
        let exempt = player_type == 0 && self.settings.player.allow_mult_default_type;
        let limited = !by_trainer && !exempt;
        warning_if(limited && self.is_used_up(side, player_type), "no_left_of_that_type")?;
        let player = player?;
        let has_it = |id: &PlayerId| self.chosen_type(*id) == Some(player_type);
        let on_field = self.members(side).filter(has_it).count();
        let too_many = on_field >= self.most_of_a_type() && !has_it(&player);
        warning_if(limited && too_many, "max_of_that_type_on_field")?;

        if self.is_stuck_with_default(player) {
            self.announce(player, player_type);
            return Ok(());
        }
        self.change_type(player, player_type);
        if self.world.clock.time > 0 {
            let bench = self.bench(side);
            bench.substitutions += 1;
            bench.types_used.push(player_type);
        }
        Ok(())
    }

    /// At the first kick-off, those whom the coach gave no type, or one too many, get the lowest
    /// that are left. The goalie goes first.
    pub(crate) fn complete_line_up(&mut self, side: Side) {
        let mut members: Vec<PlayerId> = self.members(side).collect();
        self.bench(side).types_used =
            members.iter().filter_map(|&id| self.chosen_type(id)).collect();
        self.bench(side).left_with_default = 0;
        let (server, player) = (&self.settings.server, &self.settings.player);
        if player.allow_mult_default_type
            || server.nr_normal_halfs == 0 && server.nr_extra_halfs == 0
        {
            return;
        }
        members.sort_by_key(|&id| !self.world[id].goalie);
        for id in members {
            let old = self.chosen_type(id);
            let is_fine = old.is_some_and(|old| self.uses(side, old) <= self.most_of_a_type());
            let mut types = 0..player.player_types.unsigned_abs();
            let free = types.find(|&kind| self.uses(side, kind) < self.most_of_a_type());
            let Some(new) = free.filter(|_| !is_fine) else { continue };
            let used = &mut self.bench(side).types_used;
            if let Some(index) = used.iter().position(|&kind| Some(kind) == old) {
                used.remove(index);
            }
            used.push(new);
            if self.world[id].player_type != new {
                self.change_type(id, new);
            } else if old.is_none() {
                self.bench(side).left_with_default += 1;
            }
        }
    }

    fn check_may_substitute(&mut self, side: Side) -> Served {
        let settings = self.settings;
        warning_if(self.world.mode == PlayMode::PlayOn, "cannot_sub_while_playon")?;
        let time_is_up = i64::from(self.world.clock.time) >= settings.server.full_cycles();
        warning_if(
            settings.server.half_cycles() >= 0 && time_is_up,
            "cannot_sub_while_penalty_shootouts",
        )?;
        warning_if(
            self.bench(side).substitutions >= settings.player.subs_max.unsigned_abs(),
            "no_subs_left",
        )
    }

    fn make_goalie(&mut self, side: Side, player: Result<PlayerId, Answer>) -> Served {
        let mode = self.world.mode;
        warning_if(mode == PlayMode::PlayOn, "cannot_change_goalie_while_playon")?;
        let during_penalty = matches!(mode, PlayMode::PenaltyReady(_) | PlayMode::PenaltyTaken(_));
        warning_if(during_penalty, "cannot_change_goalie_while_penalty_taken")?;
        error_if(self.world.squad(side).any(|player| player.goalie), "goalie_already_exists")?;
        let player = player?;
        warning_if(!self.world[player].on_pitch, "no_such_player")?;
        self.world[player].goalie = true;
        self.tell(Kind::Substitution(Substitution { player, player_type: None }));
        Ok(())
    }

    /// A fresh player comes on, with no card.
    fn change_type(&mut self, id: PlayerId, player_type: u32) {
        let player = &mut self.world[id];
        (player.player_type, player.type_chosen) = (player_type, true);
        (player.cards, player.events) = (0, 0);
        player.recover(self.settings);
        self.announce(id, player_type);
    }

    fn announce(&mut self, player: PlayerId, player_type: u32) {
        self.tell(Kind::Substitution(Substitution { player, player_type: Some(player_type) }));
    }

    /// rcssserver loses count of those whom the kick-off leaves with the default type, as a rule
    /// the goalie. It confirms and announces their substitution, and does not make it.
    fn is_stuck_with_default(&mut self, id: PlayerId) -> bool {
        let without_type = self.members(id.side()).filter(|&id| self.chosen_type(id).is_none());
        self.chosen_type(id).is_none()
            && without_type.count() <= self.bench(id.side()).left_with_default as usize
    }

    fn members(&self, side: Side) -> impl Iterator<Item = PlayerId> + use<> {
        (1..=self.world[side].size).filter_map(move |number| PlayerId::new(side, number))
    }

    fn chosen_type(&self, id: PlayerId) -> Option<u32> {
        self.world[id].type_chosen.then_some(self.world[id].player_type)
    }

    fn uses(&self, side: Side, player_type: u32) -> usize {
        let bench = side.pick(&self.benches.left, &self.benches.right);
        bench.types_used.iter().filter(|&&used| used == player_type).count()
    }

    fn is_used_up(&self, side: Side, player_type: u32) -> bool {
        self.uses(side, player_type) >= self.most_of_a_type().max(1)
    }

    fn most_of_a_type(&self) -> usize {
        self.settings.player.pt_max.unsigned_abs() as usize
    }
}
