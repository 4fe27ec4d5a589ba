//! What tactics work with in one cycle, and the reasons that they give as they go.

use std::cell::{OnceCell, RefCell};
use std::fmt::Display;
use std::ops::Deref;

use fuss_soccer_model::thought::Reason;
use fuss_soccer_model::{PlayMode, Vec2};
use fuss_soccer_wire::player_command::PlayerCommand;

use crate::agreement::Duty;
use crate::perception::World;
use crate::race::Race;

/// How deep a reason lies. Each layer explains the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// What the player is trying to do.
    Aim = 1,
    /// Why it chose that.
    Choice = 2,
    /// What the choice rested on.
    Detail = 3,
}

/// What an action asks of the head and the voice.
#[derive(Default)]
pub struct Wishes {
    /// For whom we play the ball, which may be ourselves.
    pub receiver: Option<u32>,
    pub look_at: Option<Vec2>,
    pub watches_ball: bool,
    /// Those of its choice with the ball, from which the judgement can be trained.
    pub signs: Vec<f32>,
    /// They are sent as they are, in place of those of their kinds that the player would choose.
    pub commands: Vec<PlayerCommand>,
}

/// A player in one cycle: its [`World`], to which it dereferences, and what follows from that.
pub struct Mind<'a> {
    world: &'a World,
    pub(crate) duty: Duty<'a>,
    /// It takes long, and a behaviour of the user's may not need it.
    race: OnceCell<Race>,
    /// The deepest layer that anybody wants. Zero is none.
    depth: u32,
    reasons: RefCell<Vec<Reason>>,
    wishes: RefCell<Wishes>,
}

impl<'a> Mind<'a> {
    /// Gives a reason for this cycle's action. `format_args!` costs nothing unless it is wanted.
    pub fn because(&self, layer: Layer, reason: impl Display) {
        if self.is_asked(layer) {
            let reason = Reason { layer: layer as u32, text: reason.to_string() };
            self.reasons.borrow_mut().push(reason);
        }
    }

    /// Whether no outfield teammate can get to the ball sooner.
    pub fn is_first_to_ball(&self) -> bool {
        self.race().me.cycles <= self.race().mate.cycles
    }

    /// Whether our team will be the next to play the ball.
    pub fn has_ball(&self) -> bool {
        let is_called = self.ball.receiver.is_some()
            && self.race().ours().cycles < self.race().opponent.cycles + 2.0;
        self.mode
            .restarter()
            .map_or(self.race().is_ours() || is_called, |side| side == self.id.side())
    }

    /// Asks for the head to be turned there, unless the ball needs watching.
    pub fn look_at(&self, point: Vec2) {
        self.wishes.borrow_mut().look_at = Some(point);
    }

    #[doc(hidden)]
    pub fn send(&self, command: PlayerCommand) {
        self.wishes.borrow_mut().commands.push(command);
    }

    pub(crate) fn new(world: &'a World, duty: Duty<'a>, depth: u32) -> Self {
        let (race, reasons, wishes) = Default::default();
        Self { world, duty, race, depth, reasons, wishes }
    }

    pub(crate) fn race(&self) -> &Race {
        self.race.get_or_init(|| Race::new(self.world))
    }

    pub(crate) fn is_asked(&self, layer: Layer) -> bool {
        layer as u32 <= self.depth
    }

    pub(crate) fn watch_ball(&self) {
        self.wishes.borrow_mut().watches_ball = true;
    }

    pub(crate) fn play_to(&self, receiver: Option<u32>) {
        self.wishes.borrow_mut().receiver = receiver;
    }

    pub(crate) fn note_signs(&self, signs: &[f32]) {
        self.wishes.borrow_mut().signs = signs.into();
    }

    pub(crate) fn is_offside_waived(&self) -> bool {
        use PlayMode::{CornerKick, GoalKick, KickIn};
        matches!(self.mode, GoalKick(_) | KickIn(_) | CornerKick(_))
    }

    /// A point as a monitor would show it, whichever way we play.
    pub(crate) fn spot(&self, point: Vec2) -> impl Display + use<> {
        let Vec2 { x, y } = self.on_pitch(point);
        std::fmt::from_fn(move |f| write!(f, "({x:.0}, {y:.0})"))
    }

    pub(crate) fn conclude(self) -> (Vec<Reason>, Wishes) {
        (self.reasons.into_inner(), self.wishes.into_inner())
    }
}

impl Deref for Mind<'_> {
    type Target = World;

    fn deref(&self) -> &World {
        self.world
    }
}
