//! A continuous double auction. Traders come and go, each at times of its own, and meet only in
//! the exchange's blocks.
//!
//! This crate is internal to `fuss`, and may change in any release.
#![doc(hidden)]

mod exchange;
mod floor;
mod trader;

use std::time::Duration;

use fuss_sdk::{Channel, Picture, Table, Value};

pub use crate::exchange::Exchange;
pub use crate::schema::Account;
use crate::schema::{Book, Order};
pub use crate::trader::Trader;

mod schema {
    include!(concat!(env!("OUT_DIR"), "/fuss.market.v1.rs"));
}

const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors"));
fuss_sdk::protobuf_data!(DESCRIPTORS, "fuss.market.v1": Account, Book, Order);

const ORDERS: Channel<Order> = Channel::new("market.orders");
/// By trader. One who has left keeps its row.
pub const ACCOUNTS: Table<Account> = Table::new("market.accounts");
const BOOK: Value<Book> = Value::new("market.book");
/// The share of the possible surplus that the trades so far have made.
pub const EFFICIENCY: Value<f64> = Value::new("market.efficiency");

/// How often the exchange takes orders.
const INTERVAL: Duration = Duration::from_millis(100);

pub fn picture() -> Picture {
    Picture::new(&[("main.js", include_str!("../picture/main.js"))])
}

/// Such as `"1m 30s"`.
#[derive(Clone, Copy, serde::Deserialize)]
#[serde(try_from = "String")]
struct Time(Duration);

impl TryFrom<String> for Time {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let time = humantime::parse_duration(&text);
        time.map(Self).map_err(|error| format!("{error}. Give a time such as \"1m 30s\"."))
    }
}
