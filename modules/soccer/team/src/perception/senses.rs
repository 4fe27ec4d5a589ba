//! Reading `sense_body` and `see`. Angles are in radians, from the way the head faces.

use fuss_soccer_model::Vec2;
use fuss_soccer_wire::sexp::Reader;

/// Beyond anything on a pitch.
const FARTHEST: f64 = 1000.0;

#[derive(Default)]
pub struct BodySense {
    pub time: u32,
    pub has_narrow_view: bool,
    pub stamina: f64,
    pub effort: f64,
    pub capacity: f64,
    pub vel: Vec2,
    /// From the body to the head.
    pub neck: f64,
    /// The cycles for which a tackle or a foul keeps us from acting.
    pub down: u32,
    pub has_collided: bool,
    pub has_hit_ball: bool,
    pub attention: Option<u32>,
}

impl BodySense {
    /// `reader` is just after the message's name.
    pub fn read(mut reader: Reader) -> Option<Self> {
        let mut sense = Self { time: reader.integer()?.unsigned_abs(), ..Self::default() };
        while let Some(name) = reader.head() {
            match name {
                "view_mode" => {
                    sense.has_narrow_view = reader.word().and(reader.word())? == "narrow"
                }
                "stamina" => {
                    (sense.stamina, sense.effort) = (reader.number()?, reader.number()?);
                    sense.capacity = reader.number()?;
                }
                "speed" => sense.vel = Vec2::polar(reader.number()?, reader.number()?.to_radians()),
                // It is cut short, and we only ever aim for a multiple of three degrees.
                "head_angle" => sense.neck = (3.0 * (reader.number()? / 3.0).round()).to_radians(),
                "tackle" | "foul" => {
                    let mut first = reader;
                    sense.down = sense.down.max(first.head().and(first.integer())?.unsigned_abs());
                }
                "focus" => {
                    let mut target = reader;
                    let number = target.head().and(target.word()).and(target.integer());
                    sense.attention = number.map(i32::unsigned_abs);
                }
                "collision" => {
                    sense.has_collided = reader.keyword("none").is_none();
                    sense.has_hit_ball = reader.rest().starts_with("(ball)");
                }
                _ => {}
            }
            reader.finish_list()?;
        }
        Some(sense)
    }
}

pub struct Sighting<'a> {
    /// Such as `f c t` or `p "Reds" 7`.
    pub name: &'a str,
    pub distance: f64,
    pub direction: f64,
    /// Relative to our own: x along the line of sight, and y across it.
    pub vel: Option<Vec2>,
    /// The way that a player's body faces.
    pub body: Option<f64>,
    pub is_tackling: bool,
}

impl<'a> Sighting<'a> {
    fn read(name: &'a str, mut numbers: Reader) -> Option<Self> {
        let (distance, direction) = (numbers.number()?, numbers.number()?.to_radians());
        let changes = numbers.number().zip(numbers.number());
        let vel = changes.map(|(away, across)| Vec2::new(away, across.to_radians() * distance));
        let (body, is_tackling) =
            (numbers.number().map(f64::to_radians), numbers.rest().ends_with('t'));
        (distance.abs() < FARTHEST).then_some(Self {
            name,
            distance,
            direction,
            vel,
            body,
            is_tackling,
        })
    }

    /// From us to it, if the head faces that way.
    pub fn offset(&self, face: f64) -> Vec2 {
        Vec2::polar(self.distance, face + self.direction)
    }

    pub fn team(&self) -> Option<&'a str> {
        self.name.split('"').nth(1)
    }

    pub fn number(&self) -> Option<u32> {
        Reader::new(self.name.split('"').nth(2)?).integer().map(i32::unsigned_abs)
    }
}

#[derive(Default)]
pub struct Sight<'a> {
    pub landmarks: Vec<Sighting<'a>>,
    pub lines: Vec<Sighting<'a>>,
    pub players: Vec<Sighting<'a>>,
    pub ball: Option<Sighting<'a>>,
}

impl<'a> Sight<'a> {
    /// `reader` is just after the message's name.
    pub fn read(mut reader: Reader<'a>) -> Option<Self> {
        reader.integer()?;
        let mut sight = Self::default();
        while reader.open().and(reader.open()).is_some() {
            let name = reader.finish_list()?;
            let Some(sighting) = Sighting::read(name, Reader::new(reader.finish_list()?)) else {
                continue;
            };
            // A capital marks what is felt close by, outside the view.
            match name.bytes().next()? {
                b'f' | b'g' => sight.landmarks.push(sighting),
                b'l' => sight.lines.push(sighting),
                b'p' | b'P' => sight.players.push(sighting),
                b'b' | b'B' => sight.ball = Some(sighting),
                _ => {}
            }
        }
        Some(sight)
    }
}
