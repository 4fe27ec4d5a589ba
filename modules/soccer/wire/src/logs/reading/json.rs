//! The records of a JSON log, which are the items of one array.
//!
//! From release 19 a record is `{"show": {...}}`. In 17 and 18 it is `{"type": "show", ...}`.

use std::io::{self, BufRead};

use fuss_soccer_model::PlayMode;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::record::{Motion, Player, Record, Show, Team};

const FIRST_KEYS: [&str; 7] =
    ["version", "timestamp", "server_param", "type", "playmode", "team", "show"];

/// Both forms in one, since trying one after the other would take twice as long.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    r#type: Option<String>,
    show: Option<Box<Item>>,
    playmode: Option<Box<Item>>,
    team: Option<Box<Item>>,
    msg: Option<Box<Item>>,
    server_param: Option<Map<String, Value>>,
    player_type: Option<Map<String, Value>>,
    params: Option<Map<String, Value>>,
    time: u32,
    ball: Option<Motion>,
    players: Vec<Player>,
    mode: Option<String>,
    teams: Option<[Team; 2]>,
    l: Option<Team>,
    r: Option<Team>,
    message: String,
}

/// `text` follows the opening bracket.
pub fn starts_a_log(text: &[u8]) -> bool {
    let mut parts = text.split(|&byte| byte == b'"');
    parts.next().is_some_and(|before| before.trim_ascii() == b"{")
        && parts.next().is_some_and(|key| FIRST_KEYS.iter().any(|known| known.as_bytes() == key))
}

pub fn read(source: &mut impl BufRead, text: &mut Vec<u8>) -> io::Result<Option<Record>> {
    text.clear();
    source.read_until(b'{', text)?;
    if text.pop() != Some(b'{') {
        return Ok(None);
    }
    *text = b"{".into();
    // A record may be spread over any lines, so it ends where its braces close.
    let (mut depth, mut in_string, mut is_escaped) = (1_u32, false, false);
    while depth > 0 {
        let start = text.len();
        if source.read_until(b'}', text)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        for byte in &text[start..] {
            match byte {
                _ if std::mem::take(&mut is_escaped) => {}
                b'\\' => is_escaped = true,
                b'"' => in_string = !in_string,
                b'{' if !in_string => depth += 1,
                b'}' if !in_string => depth -= 1,
                _ => {}
            }
        }
    }
    let item = serde_json::from_str::<Item>(&String::from_utf8_lossy(text));
    Ok(Some(item.ok().and_then(Item::into_record).unwrap_or(Record::Unreadable)))
}

impl Item {
    fn into_record(mut self) -> Option<Record> {
        let listed = |params| Box::new(Self { params: Some(params), ..Self::default() });
        let nested = [
            ("show", self.show.take()),
            ("playmode", self.playmode.take()),
            ("team", self.team.take()),
            ("msg", self.msg.take()),
            ("server_param", self.server_param.take().map(listed)),
            ("player_type", self.player_type.take().map(listed)),
        ];
        match (self.r#type.take(), nested.into_iter().find_map(|(kind, item)| Some((kind, item?))))
        {
            (Some(kind), _) => self.into_kind(&kind),
            (_, Some((kind, item))) => item.into_kind(kind),
            _ => Some(Record::Other),
        }
    }

    fn into_kind(self, kind: &str) -> Option<Record> {
        let Self { time, ball, players, mode, teams, team, l, r, params, message, .. } = self;
        let mode = mode.as_deref().and_then(PlayMode::from_name);
        let (l, r) = team.map_or((l, r), |team| (team.l, team.r));
        let teams = teams.or(l.zip(r).map(Into::into));
        let as_text =
            |params: Map<_, _>| params.into_iter().map(|(k, v)| (k, v.to_string())).collect();
        Some(match kind {
            "show" => Record::Show(Show { time, ball: ball?, players, mode, teams }),
            "playmode" => Record::Mode(mode?),
            "team" => Record::Teams(teams?),
            "msg" => Record::Message(message),
            "server_param" => Record::Parameters(as_text(params?)),
            "player_type" => Record::PlayerType(as_text(params.unwrap_or_default())),
            _ => Record::Other,
        })
    }
}
