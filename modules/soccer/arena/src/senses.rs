//! The messages that a player proxy would send a player with a brain.

use fuss_soccer_model::pitch::Landmark;
use fuss_soccer_model::{Player, PlayerId, Settings, Speech, World};
use fuss_soccer_senses::Gaze;
use fuss_soccer_team::Brain;
use fuss_soccer_wire::agent::Agent;
use fuss_soccer_wire::body::Sensing;
use fuss_soccer_wire::see::put_see;

pub struct Scene<'a> {
    pub world: &'a World,
    pub settings: &'a Settings,
    pub landmarks: &'a [Landmark],
    /// The referee's, and the players', in the cycle that has just ended.
    pub calls: &'a [String],
    pub speech: &'a [Speech],
}

impl Scene<'_> {
    pub fn tell(&self, id: PlayerId, brain: &mut Brain) {
        let Self { world, settings, .. } = *self;
        let (player, time, mut text) = (&world[id], world.clock.time, String::with_capacity(2048));
        for call in self.calls {
            brain.receive(&format!("(hear {time} referee {call})"));
        }
        let sensing =
            Sensing { world, settings, player, head: &player.head, protocol: player.protocol };
        sensing.put_body(&mut text, true);
        brain.receive(&text);
        if let Some(Speech { speaker, text }) = self.heard_by(player) {
            brain.receive(&format!("(hear {time} 0 our {} \"{text}\")", speaker.number()));
        }
        text.clear();
        let gaze = Gaze::new(sensing, true, world.random(settings, "see", Some(id)));
        put_see(&mut text, time, |see| gaze.look(self.landmarks, see));
        brain.receive(&text);
    }

    /// The teammate whom it attends to, or else one by lot.
    fn heard_by(&self, player: &Player) -> Option<&Speech> {
        let mut audible = self.speech.iter().filter(|Speech { speaker, .. }| {
            let is_near = self.world[*speaker].pos.distance(player.pos)
                <= self.settings.server.audio_cut_dist;
            speaker.side() == player.side() && *speaker != player.id && is_near
        });
        let attended = audible.clone().find(|it| Some(it.speaker) == player.head.attention);
        attended.or_else(|| {
            let count = audible.clone().count().max(1);
            audible.nth(self.world.random(self.settings, "hear", Some(player.id)).below(count))
        })
    }
}
