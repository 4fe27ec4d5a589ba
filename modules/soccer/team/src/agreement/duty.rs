//! From the agreement and the state of the match to one player's duty. All players work it out
//! from what the referee has said, so they agree without talking.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fuss_soccer_model::Vec2;

use super::style::Style;
use super::values::{Number, Occasion, Technique};
use super::{Agreement, Place, Position, Role, Switch, TeamFile};
use crate::perception::World;

/// Cycles in which the others take their places for a set play, and the taker looks for them.
const PAUSE: u32 = 34;

/// All that tactics know of the agreement.
pub struct Duty<'a> {
    pub formation: &'a str,
    /// Our own, which for the goalie is empty.
    pub post: &'a Post,
    /// Those of all outfield players.
    pub posts: &'a [Post],
    pub set_play_place: Option<Vec2>,
    pub set_play_pause: u32,
    pub tells_of_ball_within: f64,
    pub style: &'a Style,
    agreement: &'a Agreement,
}

#[derive(Clone, Debug, Default)]
pub struct Post {
    pub number: u32,
    pub role_name: String,
    pub role: Role,
    pub home: Vec2,
    pub kick_off: Vec2,
}

impl Post {
    pub fn is_back(&self) -> bool {
        self.role.behind_ball.is_some()
    }
}

impl Duty<'_> {
    pub fn uses(&self, technique: Technique) -> bool {
        self.agreement.uses(technique)
    }

    pub fn post_of(&self, number: Option<u32>) -> Option<&Post> {
        self.posts.iter().find(|post| Some(post.number) == number)
    }
}

impl TeamFile {
    pub(super) fn posts(&self) -> BTreeMap<String, Vec<Post>> {
        let post = |(&Number(number), position): (_, &Position)| Post {
            number,
            role_name: position.role.get_ref().clone(),
            role: self.roles.get(&position.role).copied().unwrap_or_default(),
            home: position.home.into(),
            kick_off: (*position.kick_off.get_ref()).into(),
        };
        let formations = self.formations.iter();
        formations
            .map(|(name, it)| (name.clone(), it.get_ref().iter().map(post).collect()))
            .collect()
    }
}

impl Agreement {
    pub(crate) fn uses(&self, technique: Technique) -> bool {
        self.0.file.techniques.get(&technique) == Some(&true)
    }

    pub(crate) fn duty(&self, world: &World) -> Duty<'_> {
        static NONE: LazyLock<Post> = LazyLock::new(Post::default);
        let file = &self.0.file;
        let applies = |switch: &&Switch| {
            world.time >= switch.from_cycle
                && switch.least_lead.is_none_or(|least| world.lead() >= least)
                && switch.most_lead.is_none_or(|most| world.lead() <= most)
        };
        let name =
            file.switches.iter().rfind(applies).map(|it| &it.formation).or(file.formation.as_ref());
        let (formation, number) = (name.map_or("", |it| it.get_ref()), Number(world.id.number()));
        let set_play =
            Occasion::of(world.mode, world.id.side()).and_then(|it| file.set_plays.get(&it));
        let mirrored = |spot: Vec2| Vec2::new(spot.x, spot.y * world.ball.pos.y.signum());
        let posts = self.0.posts.get(formation).map_or(&[][..], Vec::as_slice);
        Duty {
            formation,
            post: posts.iter().find(|post| post.number == number.0).unwrap_or(&NONE),
            posts,
            set_play_place: set_play.and_then(|it| it.places.get(&number)).map(
                |place| match *place {
                    Place::At(spot) => mirrored(spot.into()),
                    Place::FromBall(spot) => world.ball.pos + mirrored(spot.into()),
                },
            ),
            style: &self.0.style,
            agreement: self,
            set_play_pause: set_play.and_then(|it| it.pause).map_or(PAUSE, u32::from),
            tells_of_ball_within: file.say.map_or(0.0, |say| say.ball_within.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use fuss_soccer_model::{PlayerId, Side};

    use super::*;

    const FILE: &str = "
        switches = [{ formation = '5-4-1', from_cycle = 4000, least_lead = 2 }]
        set_plays.our-corner = { pause = 40, places.6.from_ball = [-3, -8] }";

    #[test]
    fn the_score_the_clock_and_the_referee_decide_a_duty() {
        let agreement = Agreement::read("", FILE).unwrap();
        let mut world =
            World::new(PlayerId::new(Side::Right, 6).unwrap(), "Us", crate::Rules::new());
        let mut role_after = |time, call| {
            world.time = time;
            world.hear_referee(call);
            agreement.duty(&world).post.role_name.clone()
        };
        let calls = [(10, "goal_r_1"), (20, "goal_r_2"), (4000, "play_on"), (4100, "goal_l_1")];
        assert_eq!(
            calls.map(|(time, call)| role_after(time, call)),
            ["anchor", "anchor", "back", "anchor"]
        );
        world.hear_referee("corner_kick_r");
        world.ball.pos = Vec2::new(51.5, -33.0);
        let duty = agreement.duty(&world);
        assert_eq!((duty.set_play_place, duty.set_play_pause), (Some(Vec2::new(48.5, -25.0)), 40));
    }
}
