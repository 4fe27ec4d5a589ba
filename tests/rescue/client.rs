//! An outside agent, with the league's schema as far as the tests need it.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use prost::Message;

pub const AGENT: i32 = 0x0202;
pub const TIME: i32 = 0x020e;

#[derive(Clone, Message, PartialEq)]
pub struct Envelope {
    #[prost(int32, tag = 1)]
    pub kind: i32,
    #[prost(btree_map = "int32, message", tag = 2)]
    pub parts: BTreeMap<i32, Part>,
}

#[derive(Clone, Message, PartialEq)]
pub struct Part {
    #[prost(message, optional, tag = 1)]
    pub changes: Option<Changes>,
    #[prost(message, optional, tag = 2)]
    pub messages: Option<Messages>,
    #[prost(int32, optional, tag = 5)]
    pub id: Option<i32>,
    #[prost(message, optional, tag = 6)]
    pub ids: Option<Numbers>,
    #[prost(message, optional, tag = 7)]
    pub entities: Option<Entities>,
    #[prost(int32, optional, tag = 9)]
    pub number: Option<i32>,
    #[prost(message, optional, tag = 10)]
    pub numbers: Option<Numbers>,
    #[prost(bytes, optional, tag = 11)]
    pub data: Option<Vec<u8>>,
    #[prost(string, optional, tag = 12)]
    pub text: Option<String>,
}

#[derive(Clone, Message, PartialEq)]
pub struct Entities {
    #[prost(message, repeated, tag = 1)]
    all: Vec<Entity>,
}

#[derive(Clone, Message, PartialEq)]
pub struct Entity {
    #[prost(uint32, tag = 2)]
    pub id: u32,
    #[prost(message, repeated, tag = 3)]
    pub properties: Vec<Property>,
}

#[derive(Clone, Message, PartialEq)]
pub struct Edges {
    #[prost(message, repeated, tag = 1)]
    pub all: Vec<Edge>,
}

#[derive(Clone, Message, PartialEq)]
pub struct Edge {
    #[prost(int32, tag = 5)]
    pub neighbour: i32,
}

#[derive(Clone, Message, PartialEq)]
pub struct Numbers {
    #[prost(int32, repeated, tag = 1)]
    pub values: Vec<i32>,
}

#[derive(Clone, Message, PartialEq)]
pub struct Messages {
    #[prost(message, repeated, tag = 1)]
    pub all: Vec<Envelope>,
}

#[derive(Clone, Message, PartialEq)]
pub struct Changes {
    #[prost(message, repeated, tag = 1)]
    all: Vec<Change>,
}

#[derive(Clone, Message, PartialEq)]
struct Change {
    #[prost(int32, tag = 1)]
    id: i32,
    #[prost(message, repeated, tag = 3)]
    properties: Vec<Property>,
}

#[derive(Clone, Message, PartialEq)]
pub struct Property {
    #[prost(int32, tag = 1)]
    pub name: i32,
    #[prost(int32, optional, tag = 3)]
    number: Option<i32>,
    #[prost(message, optional, tag = 9)]
    pub edges: Option<Edges>,
}

pub fn number(number: i32) -> Part {
    Part { number: Some(number), ..Part::default() }
}

pub fn id(id: u32) -> Part {
    Part { id: Some(id as i32), ..Part::default() }
}

impl Envelope {
    /// Of a sense.
    pub fn heard(&self) -> Vec<&[u8]> {
        let messages = &self.parts[&0x0210].messages.as_ref().unwrap().all;
        messages.iter().map(|it| it.parts[&0x1406].data.as_deref().unwrap()).collect()
    }

    /// Of a sense.
    pub fn property(&self, entity: u32, name: i32) -> Option<i32> {
        let changes = &self.parts[&0x020f].changes.as_ref()?.all;
        let change = changes.iter().find(|change| change.id == entity as i32)?;
        change.properties.iter().find(|property| property.name == name)?.number
    }
}

pub struct Client {
    pub stream: TcpStream,
    pub id: u32,
    pub step: i32,
    pub welcome: Vec<Entity>,
}

impl Client {
    /// Nothing, if it is refused.
    pub fn connect(port: u16, kind: i32) -> Option<Self> {
        Self::named(port, kind, "test")
    }

    pub fn named(port: u16, kind: i32, name: &str) -> Option<Self> {
        let stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.set_nodelay(true).unwrap();
        let mut client = Self { stream, id: 0, step: 0, welcome: Vec::new() };
        let kinds = Part { numbers: Some(Numbers { values: vec![kind] }), ..Part::default() };
        let name = Part { text: Some(name.into()), ..Part::default() };
        client.send(0x0112, [(0x0201, number(7)), (0x0204, name), (0x0205, kinds)]);
        let answer = client.receive();
        assert_eq!(answer.parts[&0x0201].number, Some(7));
        client.id = answer.parts.get(&AGENT).filter(|_| answer.kind == 0x0114)?.id? as u32;
        client.welcome = answer.parts[&0x020b].entities.clone()?.all;
        client.send(0x0113, [(0x0201, number(7))]);
        Some(client)
    }

    /// With its id and step, unless the parts have others.
    pub fn send(&mut self, kind: i32, parts: impl IntoIterator<Item = (i32, Part)>) {
        let parts =
            [(AGENT, id(self.id)), (TIME, number(self.step))].into_iter().chain(parts).collect();
        self.send_frame(&Envelope { kind, parts }.encode_to_vec());
    }

    pub fn send_frame(&mut self, bytes: &[u8]) {
        self.stream.write_all(&[&(bytes.len() as u32).to_be_bytes(), bytes].concat()).unwrap();
    }

    pub fn receive(&mut self) -> Envelope {
        let mut length = [0; 4];
        self.stream.read_exact(&mut length).unwrap();
        let mut frame = vec![0; u32::from_be_bytes(length) as usize];
        self.stream.read_exact(&mut frame).unwrap();
        let message = Envelope::decode(&frame[..]).unwrap();
        self.step = message.parts.get(&TIME).and_then(|time| time.number).unwrap_or(self.step);
        message
    }
}
