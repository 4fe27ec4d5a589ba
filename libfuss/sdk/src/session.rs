//! A module's side of the protocol, with no transport: the kernel's messages in, answers out.
//!
//! Every module goes through this, in any language and any layout.

use std::process;

use fuss_proto::kernel::{
    AchievePhase, Achieved, Failure, Register, Registered, Stop, from_module, to_module,
};

use fuss_proto::{Payload, features};

use crate::instances::Crowd;
use crate::replica::Replica;
use crate::turn::{Instance, Turn};
use crate::{Cycle, Declaration, Result};

pub struct Session {
    name: String,
    /// Empty until the module has declared itself.
    replica: Replica,
    /// Its instances, if the scenario gives it any.
    crowd: Option<Crowd>,
    /// These three are of the phase that is open.
    state: Option<Box<Payload>>,
    wants_answer: bool,
    has_had_turn: bool,
    /// The features of ours that the kernel does not know.
    kernel_lacks: Vec<String>,
    end: Option<End>,
}

/// What the module has to act on.
pub enum Event {
    /// It is to declare itself.
    Registered(Box<Registered>),
    Called(AchievePhase),
}

/// How a session came to its end.
#[derive(Clone)]
pub enum End {
    /// By the kernel's word.
    Stopped(Stop),
    /// The connection has closed with no word.
    Lost,
}

impl Session {
    /// With its first message. `host` is the name of this machine.
    pub fn begin(name: &str, host: &str) -> (Self, from_module::Kind) {
        let (pid, features) = (process::id(), features::known());
        let register = Register { name: name.into(), pid, host: host.into(), features };
        let replica = Replica::new(Declaration::default());
        let (crowd, state, wants_answer, has_had_turn, kernel_lacks, end) = Default::default();
        let session = Self {
            name: name.into(),
            replica,
            crowd,
            state,
            wants_answer,
            has_had_turn,
            kernel_lacks,
            end,
        };
        (session, from_module::Kind::Register(register))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn replica(&self) -> &Replica {
        &self.replica
    }

    pub fn end(&self) -> Option<&End> {
        self.end.as_ref()
    }

    /// `None` is the end of the connection.
    pub fn receive(&mut self, message: Option<to_module::Kind>) -> Option<Event> {
        match message {
            Some(to_module::Kind::AchievePhase(call)) => return Some(Event::Called(call)),
            Some(to_module::Kind::Registered(news)) => return Some(Event::Registered(news)),
            Some(to_module::Kind::UploadRefused(reason)) => {
                tracing::warn!("an upload of module `{}` was refused: {reason}", self.name);
            }
            Some(to_module::Kind::Stop(stop)) => self.end = Some(End::Stopped(stop)),
            None => self.end = Some(End::Lost),
        }
        None
    }

    pub fn declare(
        &mut self,
        (mut me, crowd): (Declaration, Option<Crowd>),
        kernel: &Registered,
    ) -> Result<from_module::Kind> {
        me.fault.take().map_or(Ok(()), Err)?;
        me.hash_input_files();
        self.kernel_lacks = features::known();
        self.kernel_lacks.retain(|feature| !kernel.features.contains(feature));
        self.require(me.features())?;
        (self.replica, self.crowd) = (Replica::new(me), crowd);
        Ok(from_module::Kind::Declaration(self.replica.declaration.clone()))
    }

    /// A kernel skips what it does not know, so one that is too old for the module is refused here.
    pub fn require(&self, mut features: impl Iterator<Item = &'static str>) -> Result {
        let Some(feature) =
            features.find(|feature| self.kernel_lacks.iter().any(|it| it == feature))
        else {
            return Ok(());
        };
        Err(format!(
            "it needs the feature `{feature}`, which this kernel is too old to know. Start the run with \
             a later release of FUSS."
        )
        .into())
    }

    /// Does the work of a phase, once for each turn, and returns the answer if the kernel wants one.
    pub fn achieve(
        &mut self,
        call: AchievePhase,
        mut work: impl FnMut(&mut Cycle) -> Result,
    ) -> Result<Option<from_module::Kind>> {
        let mut answer = self.open(call)?;
        while self.next_turn(&mut answer)? {
            answer = self.cycle(answer)?.run(&mut work)?;
        }
        self.close(answer)
    }

    /// The parts of [`Self::achieve`], for a module that keeps its own loop. This begins the answer.
    pub fn open(&mut self, mut call: AchievePhase) -> Result<Achieved> {
        if let Some(crowd) = &mut self.crowd {
            crowd.check_spelling(&call.changes, &self.replica)?;
            crowd.note(&call.changes);
        }
        self.replica.take_in(&mut call)?;
        (self.state, self.wants_answer, self.has_had_turn) = (call.state, !call.unanswered, false);
        let mut room = self.replica.phase(call.phase)?.writes.len();
        if let Some(crowd) = &mut self.crowd {
            room = room.min(8) * crowd.line_up(call.phase, self.state.as_deref(), &self.replica)?;
        }
        Ok(Achieved { phase: call.phase, changes: Vec::with_capacity(room), ..Achieved::default() })
    }

    /// Says whether there is one. A module has one turn in a phase, or one for each instance that is due.
    pub fn next_turn(&mut self, answer: &mut Achieved) -> Result<bool> {
        match &mut self.crowd {
            Some(crowd) => crowd.next_turn(answer, &self.replica),
            None => Ok(!std::mem::replace(&mut self.has_had_turn, true)),
        }
    }

    pub fn turn(&self) -> Turn<'_> {
        let alone = || Turn {
            module: &self.name,
            index: 0,
            instance: None,
            saved_state: self.state.as_deref(),
        };
        self.crowd.as_ref().map_or_else(alone, |crowd| crowd.turn(&self.name))
    }

    pub fn instance(&self) -> Option<&Instance> {
        self.crowd.as_ref()?.instance()
    }

    pub fn cycle(&self, answer: Achieved) -> Result<Cycle<'_>> {
        Cycle::new(&self.replica, self.turn(), answer)
    }

    pub fn close(&mut self, mut answer: Achieved) -> Result<Option<from_module::Kind>> {
        self.crowd.iter_mut().for_each(|crowd| crowd.conclude(&mut answer, &self.replica));
        if !self.kernel_lacks.is_empty() {
            self.require(features::needed_for(&answer))?;
        }
        self.replica.conclude(&answer)?;
        self.state = None;
        Ok(self.wants_answer.then_some(from_module::Kind::Achieved(answer)))
    }
}

/// One that is no parameter's fault.
pub fn failure(error: impl ToString) -> Failure {
    Failure { message: error.to_string(), parameter: String::new() }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{Channel, Phase, TextTable, Value};

    const MAIL: Channel<f64> = Channel::new("mail");
    const POWER: Value<f64> = Value::new("power").unit("kW");

    /// What a kernel with these features is refused for.
    fn refusal(
        known: &[String],
        declare: fn(&mut Declaration),
        work: fn(&mut Cycle) -> Result,
    ) -> Option<String> {
        let me = Declaration::of("a", 0, |me| {
            me.join_phase(Phase::named("work")).writes(MAIL);
            declare(me);
        });
        let (mut session, kernel) = (
            Session::begin("a", "").0,
            Registered { features: known.into(), ..Default::default() },
        );
        let done = session
            .declare((me, None), &kernel)
            .and_then(|_| session.achieve(AchievePhase::default(), work));
        done.err().map(|error| error.to_string())
    }

    #[track_caller]
    fn check(feature: &str, declare: fn(&mut Declaration), work: fn(&mut Cycle) -> Result) {
        assert!(
            refusal(&[], declare, work)
                .unwrap()
                .contains(&format!("needs the feature `{feature}`"))
        );
        assert_eq!(refusal(&[feature.into()], declare, work), None);
    }

    #[test]
    fn a_kernel_that_lacks_a_feature_is_refused_by_its_name() {
        let nothing: fn(&mut Declaration) = |_| {};
        let idle: fn(&mut Cycle) -> Result = |_| Ok(());
        assert_eq!(refusal(&[], nothing, |cycle| cycle.upload(MAIL, 1.0)), None);
        check("catching-up", Declaration::catches_up, idle);
        check("events", |me| _ = me.join_phase(Phase::event("e")), idle);
        check(
            "events",
            |me| _ = me.join_phase(Phase::named("e")).wakes_on_change(Value::<f64>::new("v")),
            idle,
        );
        check("events", nothing, |cycle| cycle.wake_in(Duration::ZERO));
        check("delays", nothing, |cycle| cycle.upload_after(MAIL, 1.0, Duration::from_secs(1)));
        check("loops", Declaration::handles_rounds, idle);
        check("loops", nothing, |cycle| {
            cycle.ask_for_another_round();
            Ok(())
        });
        check("units", |me| _ = me.join_phase(Phase::named("e")).reads(POWER), idle);
        check(
            "text-keys",
            |me| _ = me.join_phase(Phase::named("e")).reads(TextTable::<f64>::new("t")),
            idle,
        );
        check("seed", |me| _ = me.seed(), idle);
    }
}
