//! What a game log tells, in whichever format, and what that does to the world.

use fuss_soccer_model::news::Kind::Announcement;
use fuss_soccer_model::{Ball, Clock, Head, PlayMode, PlayerId, Settings, Speech, Vec2, ViewWidth};
use serde::Deserialize;

use super::LogReader;
use crate::monitor::show::{GOALIE, RED_CARD, STANDING, YELLOW_CARD};
use crate::parameters;
use crate::sexp::Reader;

/// Those that the analysis and the picture go by. Others have had other units over the years.
const PARAMETERS: [&str; 6] =
    ["ball_decay", "goal_width", "stamina_max", "use_offside", "visible_angle", "visible_distance"];

pub enum Record {
    Show(Show),
    Mode(PlayMode),
    Teams([Team; 2]),
    Message(String),
    Parameters(Vec<(String, String)>),
    PlayerType(Vec<(String, String)>),
    /// Nothing that is shown or counted.
    Other,
    Unreadable,
}

#[derive(Default)]
pub struct Show {
    pub time: u32,
    pub ball: Motion,
    pub players: Vec<Player>,
    pub mode: Option<PlayMode>,
    pub teams: Option<[Team; 2]>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Motion {
    pub x: f64,
    pub y: f64,
    pub vx: f64,
    pub vy: f64,
}

/// The fields are named as in JSON.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Player {
    pub side: char,
    pub unum: i32,
    pub r#type: i32,
    pub state: u32,
    pub x: f64,
    pub y: f64,
    pub vx: f64,
    pub vy: f64,
    pub body: f64,
    pub neck: f64,
    /// The width of its view.
    pub vw: f64,
    pub stamina: f64,
    pub effort: f64,
    pub recovery: f64,
    pub capacity: f64,
    pub kick: u32,
    pub tackle: u32,
    /// Before release 19, the counts are in here.
    pub count: Option<Box<Player>>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Team {
    pub name: Option<String>,
    pub score: u32,
    pub pen_score: u32,
    pub pen_miss: u32,
}

impl<R> LogReader<R> {
    pub(super) fn note(&mut self, record: Record) {
        match record {
            Record::Mode(mode) => self.world.mode = mode,
            Record::Teams(teams) => {
                for (team, told) in
                    [&mut self.world.left, &mut self.world.right].into_iter().zip(teams)
                {
                    (team.name, team.score) = (told.name.unwrap_or_default(), told.score);
                    team.penalties_scored = told.pen_score;
                    team.penalties_taken = told.pen_score.saturating_add(told.pen_miss);
                }
            }
            Record::Message(text) => self.overhear(&text),
            Record::Parameters(parameters) => {
                let mut options = self.settings.options.clone();
                for (name, value) in &parameters {
                    let full_name = format!("server::{name}");
                    self.told.options.set(&full_name, value).ok();
                    PARAMETERS.contains(&&**name).then(|| options.set(&full_name, value));
                }
                self.settings = Settings::new(options, 0);
            }
            Record::PlayerType(parameters) => {
                let numbers = parameters
                    .iter()
                    .filter_map(|(name, value)| Some((&**name, value.parse().ok()?)));
                let id = numbers.clone().find(|it| it.0 == "id").map(|it: (_, f64)| it.1 as usize);
                if let Some(kind) = id.and_then(|id| self.told.types.get_mut(id)) {
                    numbers.for_each(|(name, value)| parameters::set_in_type(kind, name, value));
                }
            }
            Record::Unreadable => self.skipped.get_or_insert((0, self.world.clock.time)).0 += 1,
            Record::Show(_) | Record::Other => {}
        }
    }

    pub(super) fn show(&mut self, Show { time, ball, players, mode, teams }: Show) {
        mode.map(Record::Mode)
            .into_iter()
            .chain(teams.map(Record::Teams))
            .for_each(|r| self.note(r));
        let (clock, world) = (self.world.clock, &mut self.world);
        let is_stopped = self.frames > 0 && time == clock.time;
        world.clock = if is_stopped { clock.stalled() } else { Clock { time, stoppage: 0 } };
        let Motion { x, y, vx, vy } = ball;
        world.ball = Ball { pos: Vec2::new(x, y), vel: Vec2::new(vx, vy), push: Vec2::ZERO };
        self.frames += 1;
        for told in &players {
            let side = fuss_soccer_model::Side::from_name(told.side.encode_utf8(&mut [0; 4]));
            if let Some(id) = side.and_then(|side| PlayerId::new(side, told.unum)) {
                told.describe(&mut world[id], &self.settings);
            }
        }
    }

    /// The referee's calls show in the play mode, and a logo or the result is nobody's speech.
    fn overhear(&mut self, text: &str) {
        let mut reader = Reader::new(text);
        let speech = reader.attempt(|reader| {
            reader.open().and(reader.head()).filter(|&head| head == "player")?;
            let speaker = PlayerId::new(self.world.side_named(reader.word()?)?, reader.integer()?)?;
            reader.close()?;
            Some(Speech { speaker, text: reader.rest().strip_suffix(')')?.into() })
        });
        match (speech, reader.head()) {
            (Some(speech), _) => self.speech.push(speech),
            (
                _,
                Some(
                    "referee" | "result" | "change_player_type" | "team_graphic_l"
                    | "team_graphic_r",
                ),
            ) => {}
            _ => self.news.push(self.world.news(Announcement(text.into()))),
        }
    }
}

impl Player {
    fn describe(&self, player: &mut fuss_soccer_model::Player, settings: &Settings) {
        let has = |bit: u32| self.state & bit != 0;
        (player.on_pitch, player.goalie) = (has(STANDING), has(GOALIE));
        player.cards = if has(RED_CARD) { 2 } else { has(YELLOW_CARD).into() };
        player.events = self.state & !(STANDING | GOALIE | YELLOW_CARD | RED_CARD);
        player.player_type = self.r#type.try_into().unwrap_or(0);
        (player.pos, player.vel) = (Vec2::new(self.x, self.y), Vec2::new(self.vx, self.vy));
        (player.body, player.neck) = (self.body.to_radians(), self.neck.to_radians());
        player.head = head_that_sees(self.vw.to_radians(), settings);
        let stamina = &mut player.stamina;
        (stamina.energy, stamina.effort) = (self.stamina, self.effort);
        (stamina.recovery, stamina.capacity) = (self.recovery, self.capacity);
        let counts = self.count.as_deref().unwrap_or(self);
        (player.counts.kicks, player.counts.tackles) = (counts.kick, counts.tackle);
    }
}

fn head_that_sees(angle: f64, settings: &Settings) -> Head {
    let widths = [ViewWidth::Narrow, ViewWidth::Normal, ViewWidth::Wide].into_iter();
    let heads = widths.flat_map(|width| {
        [true, false].map(|synchronised| Head {
            view_width: width.into(),
            synchronised,
            ..Head::default()
        })
    });
    let error = |head: &Head| (head.view_angle(settings) - angle).abs();
    heads.min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or_default()
}
