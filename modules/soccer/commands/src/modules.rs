//! The modules of soccer, and how `view` plays a game log.

use std::path::Path;

use libfuss::{Program, Result};

const GAME_LOG: &str = "game-log";

pub fn add_modules(program: Program) -> Program {
    let picture = fuss_soccer_analysis::picture().for_kind("field").for_kind(GAME_LOG);
    program
        .module::<fuss_soccer_field::Field>("field")
        .module::<fuss_soccer_referee::Referee>("referee")
        .module::<fuss_soccer_coach::Coach>("coach")
        .edge::<fuss_soccer_player_proxy::PlayerProxy<fuss_soccer_team::Brain>>("player-proxy")
        .edge::<fuss_soccer_monitor_proxy::MonitorProxy>("monitor-proxy")
        .module::<fuss_soccer_analysis::Analyst>("analyst")
        .module::<fuss_soccer_analysis::Commentator>("commentator")
        .module::<fuss_soccer_charging::ChargingReferee>("charging-referee")
        .module::<fuss_soccer_referee::steward::Steward>("steward")
        .module::<fuss_soccer_referee::drill::Drill>("drill")
        .module::<fuss_soccer_game_log::GameLog>(GAME_LOG)
        .picture(picture.with_module("analyst").with_module("commentator"))
        .playing(scenario_of_log, fuss_soccer_game_log::FLAW)
}

fn scenario_of_log(path: &Path) -> Result<String> {
    if path.exists() && !path.is_file() {
        return Err(format!("{} is a folder or a pipe. Give a file.", path.display()).into());
    }
    fuss_soccer_game_log::open(path)?;
    let path = path.to_str().ok_or("the file's name must be UTF-8")?;
    Ok(toml::to_string(&toml::toml! { modules.game-log.parameters.path = path })?)
}
