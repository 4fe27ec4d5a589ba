//! One player, as a state machine: messages in, commands out.

use std::sync::Arc;

use fuss_soccer_model::settings::Options;
use fuss_soccer_model::{PlayMode, PlayerId, Side, Thought};
use fuss_soccer_wire::agent::Agent;
use fuss_soccer_wire::put;
use fuss_soccer_wire::sexp::Reader;
use prost::Message;

use crate::action::degrees;
use crate::agreement::Agreement;
use crate::mind::{Layer, Mind};
use crate::perception::{BodySense, Sight, World};
use crate::{call, gaze, tactics};

pub struct Brain {
    world: World,
    agreement: Arc<Agreement>,
    /// The deepest layer of reasons that is wanted, and the last of them.
    depth: u32,
    thought: Option<Thought>,
    /// Whether the server has said that it will send no `(think)`.
    real_time: bool,
}

impl Agent for Brain {
    type Agreement = Arc<Agreement>;

    fn agree(origin: &str, team_file: &str) -> Result<Arc<Agreement>, String> {
        Agreement::read(origin, team_file).map(Arc::new)
    }

    fn admitted_by(
        greeting: &str,
        team: &str,
        agreement: &Arc<Agreement>,
        depth: u32,
    ) -> Option<Self> {
        let mut reader = Reader::new(greeting);
        reader.head().filter(|&head| head == "init")?;
        let id = PlayerId::new(Side::from_name(reader.word()?)?, reader.integer()?)?;
        let mut world = World::new(id, team);
        world.hear_referee(reader.word()?);
        Some(Self {
            world,
            agreement: Arc::clone(agreement),
            depth,
            thought: None,
            real_time: false,
        })
    }

    fn receive(&mut self, message: &str) -> Option<String> {
        let mut reader = Reader::new(message);
        match reader.head()? {
            "think" => return Some(self.act() + "(done)"),
            "server_param" => self.learn_rules(reader),
            "sense_body" => {
                self.world.begin_cycle(&BodySense::read(reader)?);
            }
            "see" => {
                self.world.see(&Sight::read(reader)?);
                return self.real_time.then(|| self.act()).filter(|commands| !commands.is_empty());
            }
            "hear" => {
                reader.integer()?;
                if reader.attempt(|reader| reader.keyword("referee")).is_some() {
                    self.world.hear_referee(reader.word()?);
                } else {
                    reader.number().and(reader.keyword("our")).and(reader.integer())?;
                    let (pos, vel) = call::ball_in(reader.quoted()?.trim_matches('"'))?;
                    self.world.hear_of_ball(pos, vel);
                }
            }
            _ => {}
        }
        None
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

impl Brain {
    fn learn_rules(&mut self, mut reader: Reader) {
        let mut options = Options::default();
        while let (Some(name), Some(value)) = (reader.head(), reader.finish_list()) {
            // A parameter that we do not know is one that we do not use.
            let _ = options.set(&format!("server::{name}"), value.trim());
        }
        self.real_time = !options.server.synch_mode;
        self.world.learn_rules(options.server);
    }

    fn act(&mut self) -> String {
        let mut commands = String::new();
        if self.world.mode == PlayMode::TimeOver {
            return commands;
        }
        let mind = Mind::new(&self.world, self.agreement.duty(&self.world), self.depth);
        let (action, earshot) = (tactics::decide(&mind), mind.duty.tells_of_ball_within);
        put!(&mut commands, action);
        mind.because(Layer::Detail, format_args!("so I send {commands}"));
        self.thought = (self.depth > 0).then(|| self.world.disclose(mind.into_reasons()));
        self.world.expect(action);

        let World { ball, rules, mode, .. } = &self.world;
        if *mode == PlayMode::PlayOn && ball.age == 0 && self.world.ball_distance() < earshot {
            let call = call::of_ball(ball.pos + ball.vel, ball.vel * rules.ball_decay);
            put!(&mut commands, "(say \"", &call, "\")");
        }

        let neck_turn = degrees(gaze::neck_angle(&self.world) - self.world.me.neck);
        if neck_turn != 0.0 {
            put!(&mut commands, "(turn_neck ", neck_turn, ')');
        }
        if !self.world.has_narrow_view {
            // The only width that gives a sight in every cycle.
            commands.push_str("(change_view narrow high)");
        }
        if self.world.mode == PlayMode::BeforeKickOff {
            // So that the match does not depend on how long we waited for it.
            self.world.forget();
        }
        commands
    }
}

#[cfg(test)]
mod tests {
    use fuss_soccer_model::Vec2;

    use super::*;

    const CYCLE: [&str; 3] = [
        "(sense_body 0 (view_mode high narrow) (stamina 8000 1 130600) (speed 0 0) (head_angle 0))",
        r#"(see 0 ((f c) 20 0) ((b) 20 0 0 0) ((p "A" 9) 9 12 0 0 0 0) ((p) 60 3) ((l r) 72 90))"#,
        "(think)",
    ];

    fn brain(number: u32, mode: &str) -> Brain {
        let agreement = Brain::agree("", "").unwrap();
        Brain::admitted_by(&format!("(init l {number} {mode})"), "A", &agreement, 2).unwrap()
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
    fn in_real_time_see_is_answered() {
        let mut goalie = brain(1, "before_kick_off");
        goalie.receive("(server_param (synch_mode 0))");
        assert_eq!(answers(&mut goalie, &CYCLE[..2]), ["(move -50 0)"]);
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
        let words = call::of_ball(Vec2::new(-20.0, 8.0), Vec2::ZERO);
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
