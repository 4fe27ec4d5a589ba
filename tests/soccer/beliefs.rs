//! The built-in players' world model, beside the true state. `--nocapture` shows the figures.

use fuss_soccer_model::blocks::{THOUGHTS, WORLD};
use fuss_soccer_model::thought::Belief;
use fuss_soccer_model::{PlayMode, Vec2, phases};
use libfuss::{Cycle, Declaration, Module, Program, Result, Table, Trial};

use crate::soccer::free_ports;

/// Each with a mean error, in metres, that is somewhat above the measured one.
const SUBJECTS: [(&str, f64); 4] = [
    ("own place", 0.06),
    ("ball within 10 m", 0.35),
    ("any ball", 0.7),
    ("players within 20 m", 1.8),
];
/// For each subject, the sum of the errors and their number.
const ERRORS: Table<Vec<f64>> = Table::new("errors");

#[derive(serde::Deserialize)]
struct Surveyor;

impl Module for Surveyor {
    /// By then all have thought about the last cycle, and nothing has moved.
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(phases::placed(phases::PLAYER)).reads(WORLD).reads(THOUGHTS).updates(ERRORS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (world, totals) = (cycle.download(WORLD)?, cycle.download(ERRORS)?);
        let mut totals = [0, 1, 2, 3].map(|key| totals.get(key).cloned().unwrap_or(vec![0.0; 2]));
        let mut note = |subject: usize, error: f64| {
            totals[subject] = vec![totals[subject][0] + error, totals[subject][1] + 1.0];
        };
        let off = |belief: &Belief, truth: Vec2| {
            truth.distance(Vec2::new(belief.x.into(), belief.y.into()))
        };
        for (index, thought) in
            cycle.download(THOUGHTS)?.iter().filter(|_| world.mode == PlayMode::PlayOn)
        {
            let (me, ball) = (&world.players[index as usize], world.ball.pos);
            note(0, off(&thought.me, me.pos));
            if me.pos.distance(ball) < 10.0 {
                note(1, off(&thought.ball, ball));
            }
            note(2, off(&thought.ball, ball));
            for other in
                world.on_pitch().filter(|it| it.id != me.id && it.pos.distance(me.pos) < 20.0)
            {
                let of_its_team =
                    thought.others.iter().filter(|it| it.is_mate() == (other.side() == me.side()));
                note(3, of_its_team.map(|belief| off(belief, other.pos)).fold(20.0, f64::min));
            }
        }
        (0..).zip(totals).try_for_each(|row| cycle.upload(ERRORS, row))
    }
}

#[test]
fn players_know_where_they_and_the_others_and_the_ball_are() {
    let scenario = format!(
        "seed = 7
        [modules]
        field.parameters.server = {{ synch_mode = true, auto_mode = true, kick_off_wait = 5 }}
        referee = {{}}
        coach = {{}}
        surveyor = {{}}
        [modules.player-proxy.parameters]
        builtin = {{ left = 'Left', right = 'Right' }}
        expect_players = 22
        synch_wait = 'forever'
        disclose = 1
        quiet = true
        port = {}",
        free_ports()
    );
    let program = fuss_soccer_commands::add_modules(Program::new()).module::<Surveyor>("surveyor");
    let trial = Trial::start(&program, &scenario).unwrap();
    trial.step(3000).unwrap();
    let errors = trial.download(ERRORS).unwrap();
    for (key, (subject, most)) in (0..).zip(SUBJECTS) {
        let mean = errors[&key][0] / errors[&key][1];
        println!("{subject}: {mean:.2} m");
        assert!(mean < most, "{subject}: {mean}");
    }
}
