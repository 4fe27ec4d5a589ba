//! The payloads of a message, in an order on which both sides agree.

use fuss_proto::Payload;
use fuss_proto::kernel::{Change, FromModule, ToModule, from_module, to_module};

pub trait Carrier: prost::Message + Default + 'static {
    fn payloads(&mut self) -> impl Iterator<Item = &mut Payload>;
}

impl Carrier for FromModule {
    fn payloads(&mut self) -> impl Iterator<Item = &mut Payload> {
        let answer = match &mut self.kind {
            Some(from_module::Kind::Achieved(answer)) => Some(answer),
            Some(from_module::Kind::Release(release)) => release.ahead.as_mut(),
            Some(from_module::Kind::Uploads(uploads)) => return all(&mut uploads.changes, None),
            _ => None,
        };
        answer
            .map_or_else(|| all(&mut [], None), |it| all(&mut it.changes, it.state.as_deref_mut()))
    }
}

impl Carrier for ToModule {
    fn payloads(&mut self) -> impl Iterator<Item = &mut Payload> {
        match &mut self.kind {
            Some(to_module::Kind::AchievePhase(call)) => {
                all(&mut call.changes, call.state.as_deref_mut())
            }
            _ => all(&mut [], None),
        }
    }
}

fn all<'a>(
    changes: &'a mut [Change],
    state: Option<&'a mut Payload>,
) -> impl Iterator<Item = &'a mut Payload> {
    changes.iter_mut().filter_map(|change| change.payload.as_mut()).chain(state)
}
