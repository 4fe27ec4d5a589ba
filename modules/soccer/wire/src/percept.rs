//! What a player of protocol 19 is told in every cycle, as values. A player with no socket gets them from
//! the server's own, and one with a socket reads them from the text. Both ways give the same, to the bit.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use fuss_soccer_model::events::{HIT_BALL, HIT_PLAYER, HIT_POST};
use fuss_soccer_model::{Side, ViewWidth, pitch};

use crate::body::Sensing;
use crate::see::{Name, Sighting};
use crate::sexp::Reader;
use crate::text::{as_written, degrees_cut};

/// Beyond anything on a pitch.
const FARTHEST: f64 = 1000.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Percept<'a> {
    Body(Body),
    Sight(Cow<'a, [Seen]>),
    /// From the teammate with this number.
    Words(u32, Cow<'a, str>),
    /// `(think)`
    Cue,
}

/// `sense_body`. Angles are in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    pub time: u32,
    pub view: ViewWidth,
    pub stamina: f64,
    pub effort: f64,
    pub capacity: f64,
    pub speed: f64,
    /// From the head to the way that it moves.
    pub course: i32,
    /// From the body to the head.
    pub neck: i32,
    /// The cycles for which a tackle or a foul keeps it from acting.
    pub down: u32,
    pub has_collided: bool,
    pub has_hit_ball: bool,
    pub attention: Option<u32>,
}

/// One thing in a `see`. Angles are in degrees, from the way that the head faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seen {
    pub what: What,
    pub distance: f64,
    pub direction: i32,
    /// How fast the distance and the direction of the ball or a player change.
    pub motion: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum What {
    /// With its index among [`pitch::landmarks`].
    Landmark(usize),
    /// With the direction in which it lies from the centre of the pitch.
    Line(i32),
    Ball,
    Player(Somebody),
}

/// What is `None` has not been made out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Somebody {
    pub is_mate: Option<bool>,
    pub number: Option<u32>,
    /// It shows only with the number.
    pub is_goalie: bool,
    pub body: Option<i32>,
    pub is_tackling: bool,
}

impl<'a> Percept<'a> {
    /// `None` for any other message. `team` is the player's own.
    pub fn read(message: &'a str, team: &str) -> Option<Self> {
        let mut reader = Reader::new(message);
        match reader.head()? {
            "think" => Some(Self::Cue),
            "sense_body" => Body::read(reader).map(Self::Body),
            "see" => read_sight(reader, team).map(|sight| Self::Sight(sight.into())),
            "hear" => {
                reader.integer().and(reader.number()).and(reader.keyword("our"))?;
                Some(Self::Words(reader.integer()?.unsigned_abs(), reader.quoted()?.into()))
            }
            _ => None,
        }
    }
}

impl Body {
    pub fn of(sensing: &Sensing) -> Self {
        let (&Sensing { world, player, head, .. }, (speed, course)) = (sensing, sensing.motion());
        Self {
            time: world.clock.time,
            view: head.view_width(),
            stamina: as_written(player.stamina.energy),
            effort: as_written(player.stamina.effort),
            capacity: as_written(player.stamina.capacity),
            speed: as_written(speed),
            course,
            neck: degrees_cut(player.neck),
            down: player.tackle_cycles.max(player.foul_cycles),
            has_collided: player.has(HIT_BALL | HIT_PLAYER | HIT_POST),
            has_hit_ball: player.has(HIT_BALL),
            attention: head.attention.map(|other| other.number()),
        }
    }

    fn read(mut reader: Reader) -> Option<Self> {
        let mut body = Self { time: reader.integer()?.unsigned_abs(), ..Self::default() };
        while let Some(name) = reader.head() {
            match name {
                "view_mode" => {
                    body.view = match reader.word().and(reader.word())? {
                        "narrow" => ViewWidth::Narrow,
                        "wide" => ViewWidth::Wide,
                        _ => ViewWidth::Normal,
                    }
                }
                "stamina" => {
                    (body.stamina, body.effort) = (reader.number()?, reader.number()?);
                    body.capacity = reader.number()?;
                }
                "speed" => (body.speed, body.course) = (reader.number()?, whole(&mut reader)?),
                "head_angle" => body.neck = whole(&mut reader)?,
                "tackle" | "foul" => {
                    let mut first = reader;
                    body.down = body.down.max(first.head().and(first.integer())?.unsigned_abs());
                }
                "focus" => {
                    let mut target = reader;
                    let number = target.head().and(target.word()).and(target.integer());
                    body.attention = number.map(i32::unsigned_abs);
                }
                "collision" => {
                    body.has_collided = reader.keyword("none").is_none();
                    body.has_hit_ball = reader.rest().starts_with("(ball)");
                }
                _ => {}
            }
            reader.finish_list()?;
        }
        Some(body)
    }
}

impl Seen {
    /// `None` for what is of no use: a flag that is only felt, or a thing with no distance.
    #[inline(always)]
    pub fn of(sighting: &Sighting, onlooker: Side) -> Option<Self> {
        let somebody = |side| Somebody {
            is_mate: Some(side == onlooker),
            body: sighting.pose.map(|[body, _]| body),
            is_tackling: sighting.activity.ends_with('t'),
            ..Somebody::default()
        };
        let what = match sighting.name {
            Name::Landmark(index, _) => What::Landmark(index),
            Name::Plain(name) => What::plain(name)?,
            Name::Somebody(side, _) => What::Player(somebody(side)),
            Name::Player(player, _) => What::Player(Somebody {
                number: Some(player.id.number()),
                is_goalie: player.goalie,
                ..somebody(player.side())
            }),
        };
        let motion = sighting.motion.filter(|_| what.can_move()).map(|it| it.map(as_written));
        Self::new(what, as_written(sighting.distance?), sighting.direction, motion)
    }

    fn read(name: &str, mut numbers: Reader, team: &str) -> Option<Self> {
        static LANDMARKS: LazyLock<HashMap<String, usize>> = LazyLock::new(|| {
            pitch::landmarks(0.0).into_iter().map(|it| it.name).zip(0..).collect()
        });
        let (distance, direction) = (numbers.number()?, whole(&mut numbers)?);
        let motion = numbers.number().zip(numbers.number()).map(<[f64; 2]>::from);
        let what = match Vec::from_iter(name.splitn(3, '"'))[..] {
            [_, theirs, rest] => What::Player(Somebody {
                is_mate: Some(theirs == team),
                number: Reader::new(rest).integer().map(i32::unsigned_abs),
                is_goalie: rest.ends_with("goalie"),
                body: whole(&mut numbers),
                is_tackling: numbers.rest().ends_with('t'),
            }),
            _ => What::plain(name).or_else(|| LANDMARKS.get(name).map(|&it| What::Landmark(it)))?,
        };
        Self::new(what, distance, direction, motion.filter(|_| what.can_move()))
    }

    #[inline]
    fn new(what: What, distance: f64, direction: i32, motion: Option<[f64; 2]>) -> Option<Self> {
        (distance.abs() < FARTHEST).then_some(Self { what, distance, direction, motion })
    }
}

impl What {
    /// A capital marks what is felt close by, outside the view.
    fn plain(name: &str) -> Option<Self> {
        Some(match name {
            "b" | "B" => Self::Ball,
            "p" | "P" => Self::Player(Somebody::default()),
            "l r" => Self::Line(0),
            "l b" => Self::Line(90),
            "l l" => Self::Line(180),
            "l t" => Self::Line(-90),
            _ => return None,
        })
    }

    fn can_move(self) -> bool {
        matches!(self, Self::Ball | Self::Player(_))
    }
}

fn read_sight(mut reader: Reader, team: &str) -> Option<Vec<Seen>> {
    reader.integer()?;
    let mut sight = Vec::new();
    while reader.open().and(reader.open()).is_some() {
        let name = reader.finish_list()?;
        sight.extend(Seen::read(name, Reader::new(reader.finish_list()?), team));
    }
    Some(sight)
}

/// An angle, which servers give in whole degrees.
fn whole(reader: &mut Reader) -> Option<i32> {
    reader.number().map(|degrees| degrees.clamp(-360.0, 360.0).round() as i32)
}
