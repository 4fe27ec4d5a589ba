//! A command as text, for a socket or a log.

use fuss_soccer_model::{Polar, ViewWidth};

use super::{PlayerCommand, TeamName};
use crate::put;
use crate::text::Piece;

impl Piece for PlayerCommand {
    fn put_in(&self, out: &mut String) {
        use PlayerCommand::*;
        out.push('(');
        match self {
            Dash(dash) => put!(out, "dash ", dash),
            DashLegs { left, right } => {
                out.push_str("dash");
                left.iter().for_each(|leg| put!(out, " (l ", leg, ')'));
                right.iter().for_each(|leg| put!(out, " (r ", leg, ')'));
            }
            Turn(moment) => put!(out, "turn ", moment),
            Kick(kick) => put!(out, "kick ", kick),
            LongKick => out.push_str("long_kick 0 0"),
            Tackle { direction, foul } => {
                put!(out, "tackle ", direction, if *foul { " on" } else { "" })
            }
            Catch(direction) => put!(out, "catch ", direction),
            Move(spot) => put!(out, "move ", spot),
            TurnNeck(moment) => put!(out, "turn_neck ", moment),
            PointTo(Some(target)) => put!(out, "pointto ", target),
            PointTo(None) => out.push_str("pointto off"),
            ChangeView { width, low_quality } => {
                let quality =
                    low_quality.map_or("", |is_low| if is_low { " low" } else { " high" });
                put!(out, "change_view ", width, quality)
            }
            ChangeFocus(shift) => put!(out, "change_focus ", shift),
            AttentionTo(Some((team, number))) => put!(out, "attentionto ", team, ' ', number),
            AttentionTo(None) => out.push_str("attentionto off"),
            Ear { on, team, partial, complete } => {
                put!(out, "ear (", if *on { "on" } else { "off" });
                team.iter().for_each(|team| put!(out, ' ', team));
                let only = if *partial { " partial" } else { " complete" };
                put!(out, if partial == complete { "" } else { only }, ')');
            }
            Say(words) => put!(out, "say \"", words, '"'),
            SynchSee => out.push_str("synch_see"),
            GaussianSee => out.push_str("gaussian_see"),
            Clang { oldest, newest } => put!(out, "clang (ver ", oldest, ' ', newest, ')'),
            Compression(level) => put!(out, "compression ", level),
            SenseBody => out.push_str("sense_body"),
            Score => out.push_str("score"),
            Done => out.push_str("done"),
            Bye => out.push_str("bye"),
        }
        out.push(')');
    }
}

impl Piece for [PlayerCommand] {
    fn put_in(&self, out: &mut String) {
        self.iter().for_each(|command| command.put_in(out));
    }
}

impl Piece for Polar {
    fn put_in(&self, out: &mut String) {
        put!(out, self.length, ' ', self.direction);
    }
}

impl Piece for ViewWidth {
    fn put_in(&self, out: &mut String) {
        out.push_str(match self {
            Self::Narrow => "narrow",
            Self::Normal => "normal",
            Self::Wide => "wide",
        });
    }
}

impl Piece for TeamName {
    fn put_in(&self, out: &mut String) {
        match self {
            Self::Our => out.push_str("our"),
            Self::Opp => out.push_str("opp"),
            Self::Side(side) => put!(out, side),
            Self::Named(name) => put!(out, name),
        }
    }
}

#[test]
fn a_command_is_written_as_it_was_read() {
    let text = "(dash 80.5 -0)(dash (l 1 180) (r 2 0))(turn -3)(kick 100 2.25)(tackle 9 on)(catch 4)\
        (move -1 2)(turn_neck 15)(pointto 1 2)(pointto off)(change_view wide high)(change_focus 1 2)\
        (attentionto our 7)(attentionto Reds 1)(attentionto off)(ear (off opp partial))(ear (on))\
        (say \"a b\")(synch_see)(gaussian_see)(clang (ver 7 8))(compression 1)(sense_body)(score)(done)(bye)";
    let mut written = String::new();
    put!(&mut written, Vec::from_iter(super::parse(text).flatten())[..]);
    assert_eq!(written, text);
}
