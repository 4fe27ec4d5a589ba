//! `comms.channels.*`. By default there is a voice and one radio, with no noise.

use fuss_rescue_model::RadioSettings;
use fuss_rescue_model::radio_settings::{Channel, Noise};
use fuss_sdk::Result;

use super::{AMOUNT, LENGTH};
use crate::config::Config;

pub fn read(config: &mut Config) -> Result<RadioSettings> {
    let count = config.number("comms.channels.count", 2, 0..=1000)?;
    Ok(RadioSettings {
        channels: (0..count).map(|number| channel(config, number)).collect::<Result<_>>()?,
        most_for_platoons: config.number("comms.channels.max.platoon", 1, AMOUNT)?,
        most_for_centres: config.number("comms.channels.max.centre", 2, AMOUNT)?,
    })
}

fn channel(config: &mut Config, number: u32) -> Result<Channel> {
    let key = |name| format!("comms.channels.{number}.{name}");
    let mut channel = Channel {
        input: noise(config, &key("noise.input"))?,
        output: noise(config, &key("noise.output"))?,
        ..Channel::default()
    };
    match config
        .text(&key("type"), if number == 0 { "voice" } else { "radio" })
        .to_lowercase()
        .as_str()
    {
        "voice" => {
            channel.range = Some(config.number(&key("range"), 30_000, LENGTH)?);
            channel.most_bytes = config.number(&key("messages.size"), 256, AMOUNT)?;
            channel.most_messages = config.number(&key("messages.max"), 1, AMOUNT)?;
        }
        "radio" => channel.most_bytes = config.number(&key("bandwidth"), 4000, AMOUNT)?,
        _ => return Err(config.mistake(&key("type"), "voice or radio")),
    }
    Ok(channel)
}

fn noise(config: &mut Config, prefix: &str) -> Result<Noise> {
    let mut chance = |kind| -> Result<f64> {
        let chance = config.chance(&format!("{prefix}.{kind}.p"), 0.0)?;
        Ok(if config.flag(&format!("{prefix}.{kind}.use"), false)? { chance } else { 0.0 })
    };
    Ok(Noise { failure: chance("failure")?, dropout: chance("dropout")?, flip: chance("static")? })
}
