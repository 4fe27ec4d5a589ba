//! What a coach or trainer sees: everything, exactly.

use fuss_soccer_model::pitch::HALF_LENGTH;
use fuss_soccer_model::{Settings, Side, World};

use crate::names::{put_marks, put_player, team_name};
use crate::put;
use crate::text::degrees;

#[derive(Clone, Copy)]
pub struct Overview<'a> {
    pub world: &'a World,
    pub settings: &'a Settings,
    /// `None` for the trainer.
    pub side: Option<Side>,
    pub protocol: u32,
}

impl Overview<'_> {
    pub fn see_global(&self) -> String {
        self.describe("(see_global ", self.protocol)
    }

    /// The answer to `(look)` has the detail of an earlier protocol than the client's.
    pub fn look(&self) -> String {
        self.describe("(ok look ", if self.protocol >= 13 { 8 } else { 7 })
    }

    pub fn team_names(&self) -> String {
        let mut out = String::from("(ok team_names");
        for side in Side::BOTH.into_iter().filter(|&side| !self.world[side].name.is_empty()) {
            put!(&mut out, " (team ", side, ' ', self.name_of(side), ')');
        }
        out + ")\n"
    }

    fn name_of(&self, team: Side) -> &str {
        team_name(team, self.side, self.world, self.settings)
    }

    fn describe(&self, opening: &str, protocol: u32) -> String {
        let world = self.world;
        let mut text = String::new();
        let out = &mut text;
        put!(out, opening, world.clock.time, " ((g r) ", HALF_LENGTH, " 0) ((g l) ", -HALF_LENGTH);
        put!(out, " 0) ((b) ", world.ball.pos, ' ', world.ball.vel, ')');
        for player in world.on_pitch() {
            out.push_str(" (");
            put_player(out, player, self.name_of(player.side()));
            put!(out, ' ', player.pos, ' ', player.vel, ' ', degrees(player.body), ' ');
            put!(out, degrees(player.neck));
            if let Some(arm) = player.arm.filter(|_| protocol >= 8) {
                put!(out, ' ', degrees((arm.target - player.pos).angle()));
            }
            put_marks(out, player, protocol, player.arm.is_none());
            out.push(')');
        }
        text + ")"
    }
}
