//! What the tests and the benchmark run on several hosts.

/// A short match, with these sections for its player proxies.
pub fn soccer(half_time: u32, proxies: &str) -> String {
    format!(
        "seed = 7
         [modules.referee]
         [modules.coach]
         [modules.field.parameters.server]
         synch_mode = true
         auto_mode = true
         half_time = {half_time}
         nr_extra_halfs = 0
         penalty_shoot_outs = false
         kick_off_wait = 5
         game_over_wait = 5
         {proxies}"
    )
}

/// A proxy with its built-in team for each side, named by that. Each gets the key that places it.
pub fn proxy_for_each([left, right]: [&str; 2]) -> String {
    format!(
        "[modules.left]
         kind = 'player-proxy'
         {left}
         parameters = {{ side = 'left', builtin.left = 'Left', expect_players = 22, quiet = true }}
         [modules.right]
         kind = 'player-proxy'
         {right}
         parameters = {{ side = 'right', builtin.right = 'Right', expect_players = 22, quiet = true, port = 7000 }}
        "
    )
}

/// The rig's modules: one that writes 1 MiB in each step, and twenty that read it.
pub fn twenty_readers(writer: &str, readers: &str) -> String {
    let reader = |it| {
        format!("[modules.r{it}]\nkind = 'weigher'\nblocks.weight = 'weight-{it}'\n{readers}\n")
    };
    let readers = String::from_iter((1..=20).map(reader));
    format!(
        "seed = 7
         [modules.hauler]
         parameters = {{ kibibytes = 1024, always = true }}
         {writer}
         {readers}"
    )
}
