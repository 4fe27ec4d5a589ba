//! The play that leads to each goal, from the touch with which the scoring team got the ball.

use fuss_soccer_model::analysis::Touch;
use fuss_soccer_model::incident::Kind;
use fuss_soccer_model::{Incident, PlayMode, PlayerId, Side, Vec2};

/// One team's unbroken spell on the ball.
#[derive(Clone)]
pub struct Attack {
    /// How it got the ball: such as `interception`, or `corner_kick`.
    pub origin: String,
    pub lost_by: Option<PlayerId>,
    /// Each who had the ball, with the time and the place of its first touch.
    pub chain: Vec<(PlayerId, u32, Vec2)>,
}

pub struct Goal {
    pub side: Side,
    pub time: u32,
    /// The last to play the ball, of either side.
    pub last_touch: Option<PlayerId>,
    /// An own goal may follow no touch of the team that gets it.
    pub attack: Option<Attack>,
}

#[derive(Default)]
pub struct Attacks {
    pub goals: Vec<Goal>,
    /// Each side's last since play was stopped, so that a deflection breaks no chain.
    latest: [Option<Attack>; 2],
    last_touch: Option<PlayerId>,
    restart: Option<PlayMode>,
}

impl Attacks {
    /// `touch` is one that is new in this frame, and was made at `time`.
    pub fn follow(&mut self, touch: Option<&Touch>, time: u32, incidents: &[Incident]) {
        touch.inspect(|touch| self.extend(touch, time, incidents));
        for call in incidents.iter().filter(|incident| incident.kind() == Kind::Call) {
            if let Some(PlayMode::Goal(side)) = call.mode {
                let attack = self.latest[side.pick(0, 1)].take();
                self.goals.push(Goal {
                    side,
                    time: call.clock.time,
                    last_touch: self.last_touch,
                    attack,
                });
            }
            (self.latest, self.last_touch, self.restart) = ([None, None], None, call.mode);
        }
    }

    fn extend(&mut self, &Touch { player, spot, .. }: &Touch, time: u32, incidents: &[Incident]) {
        let before = self.last_touch.replace(player);
        let latest = &mut self.latest[player.side().pick(0, 1)];
        match latest.as_mut().filter(|_| before.map(PlayerId::side) == Some(player.side())) {
            Some(attack) => {
                attack.chain.extend((before != Some(player)).then_some((player, time, spot)))
            }
            None => {
                let won =
                    incidents.iter().find(|it| it.other == Some(player) && it.kind() != Kind::Call);
                let restart = self.restart.take().map(|mode| {
                    mode.name().trim_end_matches("_l").trim_end_matches("_r").to_owned()
                });
                let origin = restart.or(won.map(|it| it.kind().as_str_name().to_lowercase()));
                let origin = origin.unwrap_or("loose_ball".into());
                *latest =
                    Some(Attack { origin, lost_by: before, chain: vec![(player, time, spot)] });
            }
        }
    }
}
