//! Each team's running totals.

use fuss_soccer_model::incident::Kind;
use fuss_soccer_model::{Analysis, Incident, PlayMode, Side, Totals, World};

use crate::incidents::growth;

pub fn count(analysis: &mut Analysis, world: &World, incidents: &[Incident]) {
    let Analysis { left, right, in_possession, before, .. } = analysis;
    let mut add = |side: Side, total: fn(&mut Totals) -> &mut u32, amount: u32| {
        let total = total(side.pick(&mut *left, &mut *right));
        *total = total.saturating_add(amount);
    };
    if let Some(side) = in_possession.filter(|_| world.mode == PlayMode::PlayOn) {
        add(side, |t| &mut t.possession, 1);
    }
    for (before, player) in before.iter().flat_map(|b| world.players.iter().map(move |p| (b, p))) {
        add(player.side(), |t| &mut t.kicks, growth(&before.kicks, player.id, player.counts.kicks));
        add(
            player.side(),
            |t| &mut t.tackles,
            growth(&before.tackles, player.id, player.counts.tackles),
        );
    }
    for incident in incidents {
        tally(incident, |side, total| add(side, total, 1));
    }
}

fn tally(incident: &Incident, mut add: impl FnMut(Side, fn(&mut Totals) -> &mut u32)) {
    use PlayMode::*;
    let (kind, side) = (incident.kind(), incident.player.unwrap_or_default().side());
    if incident.is_shot() {
        add(side, |t| &mut t.shots);
    }
    match (kind, incident.mode) {
        (Kind::Pass, _) => add(side, |t| &mut t.passes),
        (Kind::Interception, _) => {
            add(side, |t| &mut t.passes_lost);
            add(side.other(), |t| &mut t.interceptions);
        }
        (Kind::ShotSaved, _) => {
            add(side, |t| &mut t.shots_on_target);
            add(side.other(), |t| &mut t.saves);
        }
        (Kind::ShotScored, _) => add(side, |t| &mut t.shots_on_target),
        (Kind::YellowCard, _) => add(side, |t| &mut t.yellow_cards),
        (Kind::RedCard, _) => add(side, |t| &mut t.red_cards),
        (_, Some(Goal(side))) => add(side, |t| &mut t.goals),
        (_, Some(KickIn(side))) => add(side, |t| &mut t.kick_ins),
        (_, Some(CornerKick(side))) => add(side, |t| &mut t.corner_kicks),
        (_, Some(GoalKick(side))) => add(side, |t| &mut t.goal_kicks),
        (_, Some(FreeKick(side) | IndirectFreeKick(side))) => add(side, |t| &mut t.free_kicks),
        (_, Some(Offside(side))) => add(side, |t| &mut t.offsides),
        (_, Some(FoulCharge(side) | FoulPush(side))) => add(side, |t| &mut t.fouls),
        _ => {}
    }
}

/// Under their names in the schema.
pub fn named_totals(totals: &Totals) -> Vec<(&'static str, u32)> {
    macro_rules! named {
        ($($name:ident),+) => {{
            let Totals { $($name),+ } = *totals;
            vec![$((stringify!($name), $name)),+]
        }};
    }
    named! {
        goals, possession, shots, shots_on_target, saves, passes, passes_lost, interceptions, kicks,
        tackles, kick_ins, corner_kicks, goal_kicks, free_kicks, offsides, fouls, yellow_cards,
        red_cards
    }
}
