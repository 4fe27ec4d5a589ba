//! One player, as a state machine: percepts in, commands out.

use std::sync::Arc;

use fuss_soccer_model::{PlayMode, PlayerId, PlayerType, Thought, ViewWidth};
use fuss_soccer_wire::agent::{Agent, read_greeting};
use fuss_soccer_wire::percept::Percept;
use fuss_soccer_wire::player_command::{PlayerCommand, TeamName};
use fuss_soccer_wire::put;
use fuss_soccer_wire::sexp::Reader;
use prost::Message;

use crate::action::{Action, degrees};
use crate::agreement::{Agreement, Technique};
use crate::mind::{Layer, Mind, Wishes};
use crate::perception::{Rules, World, ball_error};
use crate::{gaze, line_up, speech, tactics};

const USUAL_COMMANDS: usize = 5;

/// The external behaviour: from what a player believes to its body command.
pub type Behaviour<'a> = &'a mut dyn FnMut(&Mind) -> Action;

#[doc(hidden)]
#[derive(Clone)]
pub struct Brain {
    world: World,
    agreement: Arc<Agreement>,
    /// The deepest layer of reasons that is wanted, and the last of them.
    depth: u32,
    thought: Option<Thought>,
    /// Those of its last action, if that was a choice with the ball.
    signs: Vec<f32>,
    /// A cycle has begun, and we have sent no command in it.
    owes_action: bool,
    /// The server has agreed to blur distances with normal noise, which averages out.
    sees_gaussian: bool,
}

impl Agent for Brain {
    type Agreement = Arc<Agreement>;

    fn agree(origin: &str, team_file: &str) -> Result<Arc<Agreement>, String> {
        Agreement::read(origin, team_file).map(Arc::new)
    }

    fn line_up(types: &[PlayerType]) -> Vec<usize> {
        line_up::choose(types)
    }

    fn admitted_by(
        greeting: &str,
        team: &str,
        agreement: &Arc<Agreement>,
        depth: u32,
    ) -> Option<Self> {
        let (id, mode) = read_greeting(greeting)?;
        let mut brain = Self { depth, ..Self::seated(id, team, agreement, Rules::new()) };
        brain.world.hear_referee(mode);
        Some(brain)
    }

    fn learn(&mut self, message: &str) {
        let mut reader = Reader::new(message);
        match reader.head() {
            Some("hear") => {
                let call = reader.integer().and(reader.keyword("referee")).and(reader.word());
                call.into_iter().for_each(|call| self.world.hear_referee(call));
            }
            Some("ok") => self.sees_gaussian |= reader.keyword("gaussian_see").is_some(),
            Some(name) => _ = self.world.rules.learn(name, reader),
            None => {}
        }
    }

    fn perceive(&mut self, percept: &Percept) -> Vec<PlayerCommand> {
        self.react(percept, &mut tactics::decide)
    }

    fn thought(&mut self) -> Option<Thought> {
        self.thought.take()
    }

    fn memory(&self) -> Vec<u8> {
        self.world.memory().encode_to_vec()
    }

    fn recall(&mut self, memory: &[u8]) -> Result<(), String> {
        self.world.recall(Message::decode(memory).map_err(|error| error.to_string())?);
        Ok(())
    }
}

#[doc(hidden)]
impl Brain {
    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn signs(&self) -> &[f32] {
        &self.signs
    }

    /// One that has been admitted before the kick-off, and told these rules.
    pub fn seated(id: PlayerId, team: &str, agreement: &Arc<Agreement>, rules: Rules) -> Self {
        let (world, agreement) = (World::new(id, team, rules), Arc::clone(agreement));
        let (thought, signs, owes_action, sees_gaussian) = Default::default();
        Self { world, agreement, depth: 0, thought, signs, owes_action, sees_gaussian }
    }

    /// For a socket: any message in, and the text of the commands that are due out.
    pub fn answer(&mut self, message: &str, behaviour: Behaviour) -> Option<String> {
        let Some(percept) = Percept::read(message, &self.world.team) else {
            self.learn(message);
            return None;
        };
        as_text(&self.react(&percept, behaviour))
    }

    fn react(&mut self, percept: &Percept, behaviour: Behaviour) -> Vec<PlayerCommand> {
        self.sense(percept);
        match percept {
            Percept::Cue => {
                let mut commands = self.act(behaviour);
                commands.push(PlayerCommand::Done);
                commands
            }
            Percept::Sight(_) => self.act_if_due(behaviour),
            Percept::Body(_) | Percept::Words(..) => Vec::new(),
        }
    }

    pub fn sense(&mut self, percept: &Percept) {
        match percept {
            Percept::Body(body) => {
                self.world.begin_cycle(body);
                self.owes_action = true;
            }
            Percept::Sight(sight) => self.world.see(sight),
            Percept::Words(speaker, words) => self.world.hear(*speaker, words),
            Percept::Cue => {}
        }
    }

    /// In real time there is no `(think)`: we act on the cycle's sight or, failing that, without.
    pub(crate) fn act_if_due(&mut self, behaviour: Behaviour) -> Vec<PlayerCommand> {
        let is_due = self.owes_action && !self.world.rules.synch_mode;
        if is_due { self.act(behaviour) } else { Vec::new() }
    }

    pub fn act(&mut self, behaviour: Behaviour) -> Vec<PlayerCommand> {
        let mut commands = Vec::with_capacity(USUAL_COMMANDS);
        self.owes_action = false;
        if self.world.mode == PlayMode::TimeOver {
            return commands;
        }
        // The correction is for this decision alone. Left in the picture, it would add up.
        let seen = self.world.ball.pos;
        if self.agreement.uses(Technique::BallErrorNetwork) {
            self.world.ball.pos += ball_error::correction(seen, self.world.me.pos);
        }
        let mind = Mind::new(&self.world, self.agreement.duty(&self.world), self.depth);
        let (action, ball_within) = (behaviour(&mind), mind.duty.tells_of_ball_within);
        commands.extend(action.command());
        if mind.is_asked(Layer::Detail) {
            mind.because(
                Layer::Detail,
                format!("so I send {}", as_text(&commands).unwrap_or_default()),
            );
        }
        let (reasons, mut wishes) = mind.conclude();
        self.signs = std::mem::take(&mut wishes.signs);
        self.thought = (self.depth > 0).then(|| self.world.disclose(reasons));
        self.world.ball.pos = seen;
        let sent = wishes.commands.iter().find_map(Action::of);
        self.world.expect(sent.unwrap_or(action), wishes.receiver);
        self.use_head(&mut commands, wishes, ball_within);
        if self.world.mode == PlayMode::BeforeKickOff {
            // So that the match does not depend on how long we waited for it.
            self.world.forget();
        }
        commands
    }

    /// The voice, the ears and the eyes, all of which work beside the body.
    fn use_head(&self, out: &mut Vec<PlayerCommand>, wishes: Wishes, ball_within: f64) {
        use PlayerCommand::{AttentionTo, ChangeView, Say, TurnNeck};
        let world = &self.world;
        let is_free = |is_for: fn(&PlayerCommand) -> bool| !wishes.commands.iter().any(is_for);
        if is_free(|it| matches!(it, Say(_))) {
            out.extend(speech::call(world, &wishes, ball_within).map(|call| Say(call.words())));
        }
        if is_free(|it| matches!(it, AttentionTo(_)))
            && world.mode != PlayMode::BeforeKickOff
            && let whom = speech::attention(world)
            && whom != world.attention
        {
            out.push(AttentionTo(whom.map(|number| (TeamName::Our, number.cast_signed()))));
        }
        if is_free(|it| matches!(it, TurnNeck(_))) {
            let turn = degrees(gaze::neck_angle(world, &wishes) - world.me.neck).round();
            out.extend((turn != 0.0).then_some(TurnNeck(turn)));
        }
        if is_free(|it| matches!(it, ChangeView { .. })) && world.view != ViewWidth::Narrow {
            out.push(ChangeView { width: ViewWidth::Narrow, low_quality: Some(false) });
        }
        out.extend(wishes.commands);
        if !self.sees_gaussian {
            out.push(PlayerCommand::GaussianSee);
        }
    }
}

/// `None` if there are no commands.
pub fn as_text(commands: &[PlayerCommand]) -> Option<String> {
    let mut text = String::new();
    put!(&mut text, commands);
    Some(text).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use fuss_soccer_model::Vec2;

    use super::*;
    use crate::call::{BallNews, Call};

    const CYCLE: [&str; 3] = [
        "(sense_body 0 (view_mode high narrow) (stamina 8000 1 130600) (speed 0 0) (head_angle 0))",
        r#"(see 0 ((f c) 20 0) ((b) 20 0 0 0) ((p "A" 9) 9 12 0 0 0 0) ((p) 60 3) ((l r) 72 90))"#,
        "(think)",
    ];

    fn brain(number: u32, mode: &str) -> Brain {
        let agreement = Brain::agree("", "").unwrap();
        let greeting = format!("(init l {number} {mode})");
        let mut brain = Brain::admitted_by(&greeting, "A", &agreement, 2).unwrap();
        answers(&mut brain, &["(server_param (synch_mode 1))", "(ok gaussian_see)"]);
        brain
    }

    impl Brain {
        fn receive(&mut self, message: &str) -> Option<String> {
            self.answer(message, &mut tactics::decide)
        }
    }

    fn answers(brain: &mut Brain, messages: &[&str]) -> Vec<String> {
        messages.iter().filter_map(|message| brain.receive(message)).collect()
    }

    #[test]
    fn in_synch_mode_only_think_is_answered() {
        let mut goalie = brain(1, "before_kick_off");
        goalie.receive("(server_param (synch_mode 1)(novelty \"x\"))");
        assert_eq!(answers(&mut goalie, &CYCLE), ["(move -50 0)(done)"]);
        goalie.receive("(hear 6000 referee time_over)");
        assert_eq!(answers(&mut goalie, &CYCLE), ["(done)"]);
    }

    #[test]
    fn in_real_time_each_cycle_gets_one_command_with_or_without_a_sight() {
        let mut goalie = brain(1, "before_kick_off");
        goalie.receive("(server_param (synch_mode 0))");
        assert_eq!(answers(&mut goalie, &[CYCLE[0], CYCLE[1], CYCLE[1]]), ["(move -50 0)"]);
        assert_eq!(goalie.act_if_due(&mut tactics::decide), []);
        goalie.receive(CYCLE[0]);
        assert_eq!(as_text(&goalie.act_if_due(&mut tactics::decide)).unwrap(), "(move -50 0)");
        assert_eq!(answers(&mut goalie, &[CYCLE[1]]), [""; 0]);
    }

    #[test]
    fn the_wait_for_kick_off_leaves_no_trace() {
        let play_after = |wait| {
            let mut brain = brain(7, "before_kick_off");
            answers(&mut brain, &CYCLE.repeat(wait));
            brain.receive("(hear 0 referee kick_off_l)");
            answers(&mut brain, &CYCLE.repeat(30))
        };
        assert_eq!(play_after(1), play_after(50));
    }

    #[test]
    fn a_new_brain_with_the_memory_of_another_plays_as_that_would() {
        let mut first = brain(7, "play_on");
        answers(&mut first, &CYCLE.repeat(5));
        let [mut heir, mut stranger] = [(); 2].map(|()| brain(7, "before_kick_off"));
        heir.recall(&first.memory()).unwrap();
        let blind = [CYCLE[0], CYCLE[2]].repeat(10);
        let expected = answers(&mut first, &blind);
        assert_eq!(answers(&mut heir, &blind), expected);
        assert_ne!(answers(&mut stranger, &blind), expected);
    }

    #[test]
    fn a_player_believes_a_teammate_but_not_an_opponent_and_gives_its_reasons() {
        let ball = BallNews { pos: Vec2::new(-20.0, 8.0), vel: Vec2::ZERO, receiver: Some(7) };
        let words = Call { ball: Some(ball), players: [None; 3] }.words();
        let thought_after = |speaker| {
            let mut brain = brain(7, "play_on");
            answers(&mut brain, &CYCLE);
            answers(
                &mut brain,
                &[CYCLE[0], &format!("(hear 1 -30 {speaker} \"{words}\")"), CYCLE[2]],
            );
            brain.thought().unwrap()
        };
        let [told, teased] = ["our 4", "opp"].map(thought_after);
        assert_eq!([&told, &teased].map(|it| it.ball.y.round()), [8.0, 0.0]);
        assert!(told.reasons.iter().any(|it| it.text == "Go for the ball"), "{told:?}");
        assert!(
            teased.reasons.iter().any(|it| it.text == "my role is half in the 4-3-3"),
            "{teased:?}"
        );
        assert!(told.reasons.iter().all(|it| it.layer <= 2));
    }

    #[test]
    fn a_player_knows_its_own_type() {
        let mut brain = brain(7, "play_on");
        let types = [0.7, 0.8, 0.6]
            .map(|it| format!("(player_type (id 0)(kickable_margin {it})(effort_min {it}))"));
        answers(&mut brain, &types.each_ref().map(String::as_str));
        let changes = ["7 1", "8 2", "7"].map(|it| format!("(change_player_type {it})"));
        answers(&mut brain, &changes.each_ref().map(String::as_str));
        let kind = brain.world.player_type();
        assert_eq!([kind.kickable_margin, kind.effort_min], [0.8, 0.8]);
    }

    #[test]
    fn damaged_messages_do_no_harm() {
        let rules = "(server_param (ball_decay 0)(player_decay 0)(goal_width 0)(synch_mode 1))";
        for (number, mode) in [(1, "play_on"), (7, "play_on"), (11, "penalty_taken_l")] {
            let mut brain = brain(number, mode);
            for message in [CYCLE[0], CYCLE[1], "(hear 1 referee goal_l_1)", rules] {
                for (start, end) in (0..message.len()).map(|cut| message.split_at(cut)) {
                    for damage in ["", "e308", "-", ")", "(", "\"", "é"] {
                        answers(&mut brain, &[start, &format!("{start}{damage}{end}")]);
                        let answer = brain.receive("(think)").unwrap();
                        assert!(answer.ends_with("(done)") && !answer.contains("NaN"), "{answer}");
                    }
                }
            }
        }
    }
}
