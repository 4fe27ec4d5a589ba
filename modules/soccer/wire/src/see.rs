//! `see`: what a player has made out.

use fuss_soccer_model::{Player, Side};

use crate::names::put_player;
use crate::put;

/// One thing in a `see`. What is `None` has not been made out. Angles are in degrees.
pub struct Sighting<'a> {
    pub name: Name<'a>,
    pub distance: Option<f64>,
    pub direction: i32,
    /// How fast the distance and the direction change.
    pub motion: Option<[f64; 2]>,
    /// The directions of a player's body and face.
    pub pose: Option<[i32; 2]>,
    /// Where a player points.
    pub arm: Option<i32>,
    /// As [`crate::names::activity`] gives it.
    pub activity: &'static str,
}

pub enum Name<'a> {
    /// With its index among the pitch's.
    Landmark(usize, &'a str),
    /// Such as `b`, `l t`, or `P` for a player who is only felt.
    Plain(&'a str),
    /// Of this team.
    Somebody(Side, &'a str),
    Player(&'a Player, &'a str),
}

/// `look` is to give each thing that is seen.
pub fn put_see(out: &mut String, time: u32, look: impl FnOnce(&mut dyn FnMut(&Sighting))) {
    put!(out, "(see ", time);
    look(&mut |sighting| sighting.put(out));
    out.push(')');
}

impl Sighting<'_> {
    fn put(&self, out: &mut String) {
        match self.name {
            Name::Landmark(_, name) | Name::Plain(name) => put!(out, " ((", name, ')'),
            Name::Somebody(_, team) => put!(out, " ((p \"", team, "\")"),
            Name::Player(player, team) => {
                out.push_str(" (");
                put_player(out, player, team);
            }
        }
        self.distance.into_iter().for_each(|distance| put!(out, ' ', distance));
        put!(out, ' ', self.direction);
        self.motion
            .into_iter()
            .for_each(|[receding, turning]| put!(out, ' ', receding, ' ', turning));
        self.pose.into_iter().for_each(|[body, face]| put!(out, ' ', body, ' ', face));
        self.arm.into_iter().for_each(|direction| put!(out, ' ', direction));
        put!(out, self.activity, ')');
    }
}
