//! One rule to a file. A rule has some of these hooks: `review`, after each step; `on_mode`, when
//! the play mode has been set; and one for each kind of play that concerns it.

pub mod auto_mode;
pub mod back_pass;
pub mod boundary;
pub mod foul;
pub mod goal_kick;
pub mod goalie;
pub mod illegal_defence;
pub mod indirect;
pub mod keepaway;
pub mod kick_off;
pub mod offside;
pub mod second_touch;
pub mod set_play;
pub mod shoot_out;
pub mod stoppage;
pub mod stuck_ball;
pub mod time;
