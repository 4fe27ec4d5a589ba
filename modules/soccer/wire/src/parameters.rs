//! The messages that tell clients, monitors and logs of the parameters.

use fuss_soccer_model::pitch::{HALF_LENGTH, HALF_WIDTH};
use fuss_soccer_model::settings::{Options, ServerOptions, Setting};
use fuss_soccer_model::{PlayerType, Settings};

use crate::{MAX_DATAGRAM, put};

/// The protocol that is told of every parameter, as monitors and logs are.
pub const ALL: u32 = 999;

/// With texts of at most this many bytes, all of `server_param` fits in a datagram.
const SHORT_TEXT: usize = 120;

/// Protocol 7 has bare values in this order. A dash stands for a parameter that no longer exists.
const SERVER_ORDER: &str = "
    goal_width inertia_moment player_size player_decay player_rand player_weight player_speed_max
    player_accel_max stamina_max stamina_inc_max recover_init recover_dec_thr recover_min
    recover_dec effort_init effort_dec_thr effort_min effort_dec effort_inc_thr effort_inc
    kick_rand team_actuator_noise prand_factor_l prand_factor_r kick_rand_factor_l
    kick_rand_factor_r ball_size ball_decay ball_rand ball_weight ball_speed_max ball_accel_max
    dash_power_rate kick_power_rate kickable_margin control_radius control_radius_width maxpower
    minpower maxmoment minmoment maxneckmoment minneckmoment maxneckang minneckang visible_angle
    visible_distance wind_dir wind_force wind_ang wind_rand kickable_area catchable_area_l
    catchable_area_w catch_probability goalie_max_moves ckick_margin offside_active_area_size
    wind_none wind_random say_coach_cnt_max say_coach_msg_size clang_win_size clang_define_win
    clang_meta_win clang_advice_win clang_info_win clang_mess_delay clang_mess_per_cycle half_time
    simulator_step send_step recv_step sense_body_step lcm_step say_msg_size hear_max hear_inc
    hear_decay catch_ban_cycle slow_down_factor use_offside forbid_kick_off_offside
    offside_kick_margin audio_cut_dist quantize_step quantize_step_l - - - - - - - coach
    coach_w_referee old_coach_hear send_vi_step start_goal_l start_goal_r fullstate_l fullstate_r
    drop_ball_time";

const PLAYER_ORDER: &str = "
    player_types subs_max pt_max player_speed_max_delta_min player_speed_max_delta_max
    stamina_inc_max_delta_factor player_decay_delta_min player_decay_delta_max
    inertia_moment_delta_factor dash_power_rate_delta_min dash_power_rate_delta_max
    player_size_delta_factor kickable_margin_delta_min kickable_margin_delta_max
    kick_rand_delta_factor extra_stamina_delta_min extra_stamina_delta_max effort_max_delta_factor
    effort_min_delta_factor";

type Values<'a> = Vec<(&'static str, Setting<'a>)>;

#[derive(Clone, Copy)]
enum Style {
    Bare,
    Named,
    Json,
}

/// `server_param`, `player_param`, and a `player_type` for each type. None before protocol 7.
pub fn messages(settings: &Settings, protocol: u32) -> Vec<String> {
    match protocol {
        ..7 => Vec::new(),
        7 => write_all(settings, protocol, Style::Bare),
        _ => write_all(settings, protocol, Style::Named),
    }
}

/// The same as JSON objects, with every parameter.
pub fn json_messages(settings: &Settings) -> Vec<String> {
    write_all(settings, ALL, Style::Json)
}

fn write_all(settings: &Settings, protocol: u32, style: Style) -> Vec<String> {
    let values = |group, order| match style {
        Style::Bare => in_order(settings, group, order),
        _ => by_name(settings, group, protocol),
    };
    let mut messages = vec![
        write("server_param", &values("server", SERVER_ORDER), style),
        write("player_param", &values("player", PLAYER_ORDER), style),
    ];
    for (id, kind) in (0..).zip(&settings.types) {
        messages.push(write("player_type", &of_type(id, kind, &settings.server, protocol), style));
    }
    messages
}

fn by_name<'a>(options: &'a Options, group: &str, protocol: u32) -> Values<'a> {
    let told = Options::parameters().filter(|p| p.group() == group && p.since <= protocol);
    let mut values: Values = told.map(|p| (p.name(), p.get(options))).collect();
    values.sort_by_key(|&(name, _)| name);
    values
}

fn in_order<'a>(options: &'a Options, group: &str, order: &'static str) -> Values<'a> {
    let declared = by_name(options, group, ALL);
    let value = |name| {
        let declared = || declared.iter().find(|known| known.0 == name).map(|known| known.1);
        derived(name, &options.server).or_else(declared).unwrap_or(Setting::Whole(-1))
    };
    order.split_ascii_whitespace().map(|name| (name, value(name))).collect()
}

/// What protocol 7 has in other units than the options, or in addition to them.
fn derived(name: &str, server: &ServerOptions) -> Option<Setting<'static>> {
    let whole = |number: i64| Setting::Whole(number.try_into().unwrap_or(i32::MAX));
    let slowed = |step: i32| i64::from(step) * i64::from(server.slow_down_factor.max(1));
    Some(match name {
        "control_radius_width" => Setting::Real(server.control_radius - server.player_size),
        "kickable_area" => {
            Setting::Real(server.player_size + server.kickable_margin + server.ball_size)
        }
        "half_time" => whole(server.half_cycles()),
        "simulator_step" => whole(slowed(server.simulator_step)),
        "send_step" => whole(slowed(server.send_step)),
        "sense_body_step" => whole(slowed(server.sense_body_step)),
        "send_vi_step" => whole(slowed(server.send_vi_step)),
        "lcm_step" => {
            let think = if server.synch_mode { server.synch_offset } else { 0 };
            let views = [server.send_step, server.send_vi_step, server.synch_see_offset];
            let steps = [server.simulator_step, server.sense_body_step, think].into_iter();
            let steps = steps.chain(views).map(slowed).filter(|&step| step > 0);
            whole(steps.fold(server.recv_step.into(), least_common_multiple))
        }
        _ => return None,
    })
}

fn least_common_multiple(one: i64, other: i64) -> i64 {
    let (mut divisor, mut rest) = (one, other);
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (one / divisor).saturating_mul(other)
}

fn of_type(id: i32, kind: &PlayerType, server: &ServerOptions, protocol: u32) -> Values<'static> {
    let diagonal = 2.0 * libm::hypot(HALF_LENGTH, HALF_WIDTH);
    let traits = [
        (7, "player_speed_max", kind.player_speed_max),
        (7, "stamina_inc_max", kind.stamina_inc_max),
        (7, "player_decay", kind.player_decay),
        (7, "inertia_moment", kind.inertia_moment),
        (7, "dash_power_rate", kind.dash_power_rate),
        (7, "player_size", kind.player_size),
        (7, "kickable_margin", kind.kickable_margin),
        (7, "kick_rand", kind.kick_rand),
        (7, "extra_stamina", kind.extra_stamina),
        (7, "effort_max", kind.effort_max),
        (7, "effort_min", kind.effort_min),
        (14, "kick_power_rate", kind.kick_power_rate),
        (14, "foul_detect_probability", kind.foul_detect_probability),
        (14, "catchable_area_l_stretch", kind.catchable_area_l_stretch),
        (18, "unum_far_length", 20.0),
        (18, "unum_too_far_length", 40.0),
        (18, "team_far_length", diagonal),
        (18, "team_too_far_length", diagonal),
        (18, "player_max_observation_length", diagonal),
        (18, "ball_vel_far_length", 20.0),
        (18, "ball_vel_too_far_length", 40.0),
        (18, "ball_max_observation_length", diagonal),
        (18, "flag_chg_far_length", 20.0),
        (18, "flag_chg_too_far_length", 40.0),
        (18, "flag_max_observation_length", diagonal),
        (19, "dist_noise_rate", server.dist_noise_rate),
        (19, "focus_dist_noise_rate", server.focus_dist_noise_rate),
        (19, "land_dist_noise_rate", server.land_dist_noise_rate),
        (19, "land_focus_dist_noise_rate", server.land_focus_dist_noise_rate),
    ];
    let told = traits.into_iter().filter(|&(since, ..)| since <= protocol);
    let told = told.map(|(_, name, value)| (name, Setting::Real(value)));
    [("id", Setting::Whole(id))].into_iter().chain(told).collect()
}

/// Texts are cut short only if the message would not fit in a datagram otherwise.
fn write(head: &str, values: &Values, style: Style) -> String {
    let whole = write_cut(head, values, style, usize::MAX);
    if whole.len() < MAX_DATAGRAM { whole } else { write_cut(head, values, style, SHORT_TEXT) }
}

fn write_cut(head: &str, values: &Values, style: Style, longest_text: usize) -> String {
    let fields = values.iter().map(|&(name, value)| {
        let value = spell(value, style, longest_text);
        match style {
            Style::Bare => value,
            Style::Named => format!("({name} {value})"),
            Style::Json => format!("\"{name}\":{value}"),
        }
    });
    let fields: Vec<String> = fields.collect();
    match style {
        Style::Bare => format!("({head} {})", fields.join(" ")),
        Style::Named => format!("({head} {})", fields.concat()),
        Style::Json => format!("{{\"{head}\":{{{}}}}}", fields.join(",")),
    }
}

fn spell(value: Setting, style: Style, longest_text: usize) -> String {
    let mut out = String::new();
    match (value, style) {
        (Setting::Flag(flag), Style::Json) => out = flag.to_string(),
        (Setting::Flag(flag), _) => put!(&mut out, u32::from(flag)),
        (Setting::Whole(number), _) => put!(&mut out, number),
        (Setting::Real(number), _) => put!(&mut out, number),
        (Setting::Text(text), _) => {
            let text =
                text[..text.floor_char_boundary(longest_text)].replace(char::is_control, " ");
            match style {
                Style::Json => out = serde_json::Value::from(text).to_string(),
                // Readers disagree on escapes, so nothing is left that would need one.
                _ => put!(&mut out, '"', text.replace('"', "'").replace('\\', "/"), '"'),
            }
        }
    }
    out
}

/// One part of a `player_type` message. A name that is unknown changes nothing.
pub fn set_in_type(kind: &mut PlayerType, name: &str, value: f64) {
    *match name {
        "player_speed_max" => &mut kind.player_speed_max,
        "stamina_inc_max" => &mut kind.stamina_inc_max,
        "player_decay" => &mut kind.player_decay,
        "inertia_moment" => &mut kind.inertia_moment,
        "dash_power_rate" => &mut kind.dash_power_rate,
        "player_size" => &mut kind.player_size,
        "kickable_margin" => &mut kind.kickable_margin,
        "kick_rand" => &mut kind.kick_rand,
        "effort_max" => &mut kind.effort_max,
        "kick_power_rate" => &mut kind.kick_power_rate,
        "extra_stamina" => &mut kind.extra_stamina,
        "effort_min" => &mut kind.effort_min,
        "foul_detect_probability" => &mut kind.foul_detect_probability,
        "catchable_area_l_stretch" => &mut kind.catchable_area_l_stretch,
        _ => return,
    } = value;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn protocol_7_has_bare_values() {
        let messages = messages(&Settings::default(), 7);
        assert_eq!(messages.len(), 20);
        assert_eq!(
            messages[0],
            "(server_param 14.02 5 0.3 0.4 0.1 60 1.05 1 8000 45 1 0.3 0.5 0.002 1 0.3 0.6 0.005 \
             0.6 0.01 0.1 0 1 1 1 1 0.085 0.94 0.05 0.2 3 2.7 0.006 0.027 0.7 2 1.7 100 -100 180 \
             -180 180 -180 90 -90 90 3 0 0 0 0 1.085 1.2 1 1 2 1 2.5 0 0 128 128 300 1 1 1 1 50 1 \
             3000 100 150 10 100 300 10 1 1 1 5 1 1 1 9.15 50 0.1 0.01 -1 -1 -1 -1 -1 -1 -1 0 0 0 \
             100 0 0 0 0 100)"
        );
        assert_eq!(
            messages[1],
            "(player_param 18 3 1 0 0 0 -0.1 0.1 25 0 0 -100 -0.1 0.1 1 0 50 -0.004 -0.004)"
        );
        assert_eq!(messages[2], "(player_type 0 1.05 45 0.4 5 0.006 0.3 0.7 0.1 50 1 0.6)");
    }

    #[test]
    fn later_protocols_have_the_names_that_they_know() {
        let [old, new] = [8, 19].map(|protocol| messages(&Settings::default(), protocol));
        assert!(old[0].starts_with("(server_param (audio_cut_dist 50)(back_passes 1)"));
        assert!(new[0].starts_with("(server_param (audio_cut_dist 50)(auto_mode 0)"));
        assert!(old[2].starts_with("(player_type (id 0)(player_speed_max 1.05)"));
        assert!(old[2].ends_with("(effort_min 0.6))"));
        assert!(new[2].contains("(team_far_length 125.096)"));
    }

    #[test]
    fn no_text_breaks_a_message() {
        let mut options = Options::default();
        for parameter in Options::parameters() {
            if matches!(parameter.get(&options), Setting::Text(_)) {
                parameter.set(&mut options, &"\"\n\\".repeat(600)).ok();
            }
        }
        let settings = Settings::new(options, 0);
        let (text, json) = (&messages(&settings, ALL)[0], &json_messages(&settings)[0]);
        assert!(text.len() < MAX_DATAGRAM && json.len() < MAX_DATAGRAM);
        assert!(text.contains("(team_l_start \"' /' /") && !text.contains('\n'));
        assert!(serde_json::from_str::<serde_json::Value>(json).is_ok());
    }
}
