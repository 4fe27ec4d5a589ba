//! What all episodes of a task begin from.

use std::sync::Arc;

use fuss_soccer_model::pitch::{self, Landmark};
use fuss_soccer_model::{PlayerId, Settings};
use fuss_soccer_team::Rules;

use crate::interface::Interface;
use crate::task::{Controller, Task};

pub struct Template {
    pub task: Task,
    pub interface: Interface,
    /// Unless each episode draws its own.
    fixed: Option<Conditions>,
}

/// The settings, with what follows from them and takes long to work out.
#[derive(Clone)]
pub struct Conditions {
    pub settings: Settings,
    pub rules: Rules,
    pub landmarks: Arc<[Landmark]>,
}

impl Template {
    pub fn new(task: Task, interface: Interface) -> Self {
        let fixed = (!task.has_drawn_settings()).then(|| Conditions::of(task.settings(0)));
        Self { task, interface, fixed }
    }

    /// With these settings, whatever the task says.
    pub fn fixed(task: Task, interface: Interface, settings: Settings) -> Self {
        Self { task, interface, fixed: Some(Conditions::of(settings)) }
    }

    pub fn conditions(&self, seed: u64) -> Conditions {
        let drawn = || Conditions::of(self.task.settings(seed));
        let mut conditions = self.fixed.clone().unwrap_or_else(drawn);
        conditions.settings.seed = seed;
        conditions
    }

    /// Whether the player needs senses and beliefs.
    pub fn has_brain(&self, id: PlayerId) -> bool {
        match self.task.players.get(&id).map(|start| start.by) {
            Some(Controller::Agent) => self.interface.needs_beliefs(),
            by => by == Some(Controller::Builtin),
        }
    }
}

impl Conditions {
    fn of(settings: Settings) -> Self {
        let landmarks = pitch::landmarks(settings.server.goal_width).into();
        Self { rules: Rules::told_of(&settings), landmarks, settings }
    }
}
