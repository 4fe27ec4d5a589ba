//! What agents send.

use bytes::Bytes;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::{Extinguish, Id, Move, Nothing, Point, Speech, Subscription};
use prost::Message;

use super::{Envelope, Part, kinds, parts};

#[derive(Debug, PartialEq)]
pub enum Request {
    /// For an agent of the first of these kinds that has one left.
    Connect {
        request: i32,
        kinds: Vec<i32>,
        /// The Java ADF sets itself up in step 1, and fails in every step if it has missed that.
        needs_first_step: bool,
    },
    Acknowledge {
        agent: Id,
    },
    Command {
        agent: Id,
        step: u32,
        order: Order,
    },
    /// One of the old ways to speak, which nobody hears.
    Unheard,
}

pub fn parse(frame: Bytes) -> Result<Request, String> {
    let message = Envelope::decode(frame).map_err(|error| error.to_string())?;
    let agent = || message.whole(parts::AGENT);
    let order = match message.kind {
        kinds::CONNECT => {
            let kinds = message.list(parts::WANTED_KINDS).map(|kind| kind as i32).collect();
            let needs_first_step =
                matches!(message.part(parts::NAME), Some(Part::Text(name)) if is_of_java_adf(name));
            let request = message.number(parts::REQUEST)?;
            return Ok(Request::Connect { request, kinds, needs_first_step });
        }
        kinds::ACKNOWLEDGE => return Ok(Request::Acknowledge { agent: agent()? }),
        kinds::SAY | kinds::TELL => return Ok(Request::Unheard),
        kinds::REST => Order::Rest(Nothing {}),
        kinds::MOVE => {
            let to = message.point().ok().filter(|to| to.x != -1 || to.y != -1);
            Order::Move(Move { areas: message.list(parts::PATH).collect(), to })
        }
        kinds::LOAD => Order::Load(message.whole(parts::TARGET)?),
        kinds::UNLOAD => Order::Unload(Nothing {}),
        kinds::RESCUE => Order::Dig(message.whole(parts::TARGET)?),
        kinds::CLEAR => Order::Clear(message.whole(parts::TARGET)?),
        kinds::CLEAR_AREA => Order::ClearTowards(message.point()?),
        kinds::EXTINGUISH => Order::Extinguish(Extinguish {
            building: message.whole(parts::TARGET)?,
            litres: message.whole(parts::WATER)?,
        }),
        kinds::SUBSCRIBE => {
            Order::Subscribe(Subscription { channels: message.list(parts::CHANNELS).collect() })
        }
        kinds::SPEAK => match message.part(parts::CONTENT) {
            Some(Part::Data(content)) => Order::Speak(Speech {
                channel: message.whole(parts::CHANNEL)?,
                content: content.clone(),
            }),
            _ => return Err("its speech has no content".into()),
        },
        other => return Err(format!("an agent can send no message of kind {other:#x}")),
    };
    Ok(Request::Command { agent: agent()?, step: message.whole(parts::TIME)?, order })
}

/// It calls an agent after its team and its class, as in "sample_team.PlatoonFire".
fn is_of_java_adf(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, class)| ["Platoon", "Office"].iter().any(|it| class.starts_with(it)))
}

impl Envelope {
    fn part(&self, name: i32) -> Option<&Part> {
        self.parts.get(&name)?.part.as_ref()
    }

    fn number(&self, name: i32) -> Result<i32, String> {
        match self.part(name) {
            Some(&(Part::Id(number) | Part::Number(number))) => Ok(number),
            _ => Err(format!("its message of kind {:#x} lacks the number {name:#x}", self.kind)),
        }
    }

    /// A negative number becomes one that is no id, step or channel.
    fn whole(&self, name: i32) -> Result<u32, String> {
        self.number(name).map(i32::cast_unsigned)
    }

    fn point(&self) -> Result<Point, String> {
        Ok(Point { x: self.number(parts::X)?, y: self.number(parts::Y)? })
    }

    /// Python leaves an empty list out.
    fn list(&self, name: i32) -> impl Iterator<Item = u32> {
        let values = match self.part(name) {
            Some(Part::Ids(list) | Part::Numbers(list)) => &list.values[..],
            _ => &[],
        };
        values.iter().map(|value| value.cast_unsigned())
    }
}
