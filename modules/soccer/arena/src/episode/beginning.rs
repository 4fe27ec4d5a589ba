//! Setting a world up as its task says.

use std::f64::consts::PI;
use std::sync::Arc;

use fuss_sdk::Random;
use fuss_soccer_model::news::Kind as News;
use fuss_soccer_model::pitch::{MARGIN, PITCH};
use fuss_soccer_model::request::Kind as Request;
use fuss_soccer_model::{Nothing, PlayMode, Side, Vec2, ViewWidth, World, phases, wrap};
use fuss_soccer_referee::judge;
use fuss_soccer_team::Brain;
use fuss_soccer_wire::agent::{Agent, PROTOCOL};

use super::Episode;
use super::clients::team_name;
use crate::state;
use crate::task::{Game, Score, Types};
use crate::template::Template;

impl Episode {
    pub fn begin(template: &Arc<Template>, seed: u64, state: Option<&[f64]>) -> Self {
        let (task, mut episode) = (&template.task, Self::blank(template, seed));
        episode.admit_players();
        let mut news = episode.set_score_and_clock();
        let of_state = state.filter(|_| task.game == Game::Match).map(state::opening);
        let mode = match (of_state.unwrap_or(task.mode), task.game) {
            (Some(PlayMode::BeforeKickOff), _) => return episode.await_kick_off(&news),
            (Some(mode), _) => mode,
            (None, Game::Match) => PlayMode::KickOff(Side::Left),
            (None, _) => PlayMode::PlayOn,
        };
        episode.place_all();
        let stamina_max = episode.conditions.settings.server.stamina_max;
        let take_state = |world: &mut World| {
            state.into_iter().for_each(|it| state::place(world, it, stamina_max))
        };
        // The referee makes room for a set play, but a state is to stand where it would place everybody.
        let is_set_play = mode.taker().is_some() && !matches!(mode, PlayMode::KickOff(_));
        if is_set_play {
            take_state(&mut episode.world);
        }
        news.extend(episode.open_play(mode));
        if !is_set_play {
            let ball = episode.world.ball;
            take_state(&mut episode.world);
            mode.taker().inspect(|_| episode.world.ball = ball);
        }
        episode.notes.last_ball = episode.world.ball.pos;
        episode.seat_clients(true);
        episode.tell(&news, &[]);
        episode
    }

    /// With nobody on the pitch.
    pub(super) fn blank(template: &Arc<Template>, seed: u64) -> Self {
        let conditions = template.conditions(seed);
        let (clients, notes, add_ons, events) = Default::default();
        Self {
            template: Arc::clone(template),
            world: World::new(&conditions.settings),
            conditions,
            first_seed: seed,
            clients,
            notes,
            add_ons,
            cycles: 0,
            events,
            reward: 0.0,
            ending: None,
        }
    }

    fn admit_players(&mut self) {
        let (task, settings) = (&self.template.task, &self.conditions.settings);
        let line_up =
            if task.types == Types::Coach { Brain::line_up(&settings.types) } else { Vec::new() };
        for (&id, start) in &task.players {
            let team = &mut self.world[id.side()];
            (team.name, team.size) = (team_name(id.side()).into(), id.number());
            let player = &mut self.world[id];
            (player.on_pitch, player.goalie, player.protocol) = (true, id.number() == 1, PROTOCOL);
            let mut random = Random::new(settings.seed, "type", id.index() as u64, 0);
            let drawn = start.kind.map(|range| range.draw_whole(&mut random) as usize);
            if let Some(kind) = drawn.or(line_up.get(id.number() as usize - 1).copied()) {
                (player.player_type, player.type_chosen) =
                    (kind.min(settings.types.len() - 1) as u32, true);
                player.recover(settings);
            }
        }
    }

    /// Gives the calls by which the players learn the score.
    fn set_score_and_clock(&mut self) -> Vec<News> {
        let (task, world) = (&self.template.task, &mut self.world);
        let random = &mut Random::new(self.first_seed, "score and clock", 0, 0);
        let time = task.time.draw_whole(random);
        let half = self.conditions.settings.server.half_cycles();
        let halves = if half > 0 { time / half } else { 0 } as u32;
        (world.clock.time, world.previous_clock.time) = (time as u32, time as u32);
        (self.notes.halves_played, world.wind_reversed) = (halves, halves % 2 == 1);
        let Some(Score { left, right }) = task.score else { return Vec::new() };
        [world.left.score, world.right.score] =
            [left, right].map(|it| it.draw_whole(random) as u32);
        let goals = Side::BOTH.map(|side| format!("goal_{side}_{}", world[side].score));
        goals.into_iter().chain([world.mode.name().into()]).map(News::Call).collect()
    }

    fn place_all(&mut self) {
        let (task, world) = (&self.template.task, &mut self.world);
        let random = &mut Random::new(self.first_seed, "start", 0, 0);
        let spot = |x: f64, y: f64| PITCH.grown(MARGIN).clamp(Vec2::new(x, y));
        world.ball.pos = spot(task.ball.x.draw(random), task.ball.y.draw(random));
        for (&id, start) in &task.players {
            let (pos, ball) = (spot(start.x.draw(random), start.y.draw(random)), world.ball.pos);
            let player = &mut world[id];
            (player.pos, player.body) =
                (pos, wrap((ball - pos).angle() + start.facing.draw(random).to_radians()));
            player.head.synchronised = true;
            player.head.set_view_width(ViewWidth::Narrow);
        }
        let vel = Vec2::new(task.ball.vx.draw(random), task.ball.vy.draw(random));
        world.ball.vel = vel.at_most(self.conditions.settings.server.ball_speed_max);
    }

    fn open_play(&mut self, mode: PlayMode) -> Vec<News> {
        if let Some(taker) = mode.taker() {
            let is_kick_off = matches!(mode, PlayMode::KickOff(_));
            self.world.place_ball(if is_kick_off { Vec2::ZERO } else { self.world.ball.pos });
            self.world.restarting = Some(taker);
        }
        let request = match (mode, self.world.clock.time) {
            (PlayMode::KickOff(Side::Left), 0) => Request::Start(Nothing {}),
            _ => Request::ChangeMode(mode),
        };
        self.hold_court(phases::REQUEST_REFEREE, |court| judge::request(court, &request))
    }

    /// As on a server, where the players stand beside the pitch, and are told nothing before the first step.
    fn await_kick_off(mut self, news: &[News]) -> Self {
        for player in self.world.on_pitch_mut() {
            (player.body, player.next_body) = (player.side().pick(0.0, PI), Some(0.0));
        }
        self.seat_clients(false);
        self.call_out(news);
        self.play_cycle(&[]);
        self
    }
}
