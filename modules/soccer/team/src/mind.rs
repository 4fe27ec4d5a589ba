//! What tactics work with in one cycle, and the reasons that they give as they go.

use std::cell::RefCell;
use std::fmt::Display;
use std::ops::Deref;

use fuss_soccer_model::Vec2;
use fuss_soccer_model::thought::Reason;

use crate::agreement::Duty;
use crate::perception::World;

/// Each layer explains the one before.
#[derive(Clone, Copy)]
pub enum Layer {
    Aim = 1,
    Choice = 2,
    Detail = 3,
}

pub struct Mind<'a> {
    world: &'a World,
    pub duty: Duty<'a>,
    /// The deepest layer that anybody wants. Zero is none.
    depth: u32,
    reasons: RefCell<Vec<Reason>>,
}

impl<'a> Mind<'a> {
    pub fn new(world: &'a World, duty: Duty<'a>, depth: u32) -> Self {
        Self { world, duty, depth, reasons: RefCell::default() }
    }

    /// Give it `format_args!`, which costs nothing unless the layer is wanted.
    pub fn because(&self, layer: Layer, reason: impl Display) {
        if layer as u32 <= self.depth {
            self.reasons
                .borrow_mut()
                .push(Reason { layer: layer as u32, text: reason.to_string() });
        }
    }

    /// A point as a monitor would show it, whichever way we play.
    pub fn spot(&self, point: Vec2) -> impl Display {
        let Vec2 { x, y } = self.on_pitch(point);
        std::fmt::from_fn(move |f| write!(f, "({x:.0}, {y:.0})"))
    }

    pub fn into_reasons(self) -> Vec<Reason> {
        self.reasons.into_inner()
    }
}

impl Deref for Mind<'_> {
    type Target = World;

    fn deref(&self) -> &World {
        self.world
    }
}
