//! The bits of [`Player::events`](crate::Player::events). Their values are those of game logs.

/// It kicked, or tried to.
pub const KICK: u32 = 0x2;
/// The kick failed.
pub const KICK_FAULT: u32 = 0x4;
/// It caught the ball, or tried to.
pub const CATCH: u32 = 0x10;
/// The catch failed.
pub const CATCH_FAULT: u32 = 0x20;
/// It collided with the ball. Game logs have two bits for this.
pub const HIT_BALL: u32 = 0x400 | 0x40;
/// It collided with another player.
pub const HIT_PLAYER: u32 = 0x800;
/// It tackled a ball within reach. This stays set while it is down.
pub const TACKLE: u32 = 0x1000;
/// The tackle failed. This stays set while it is down.
pub const TACKLE_FAULT: u32 = 0x2000;
/// Its goalie handled its pass.
pub const BACK_PASS: u32 = 0x4000;
/// It took a set play, and played the ball again.
pub const FREE_KICK_FAULT: u32 = 0x8000;
/// It collided with a goalpost.
pub const HIT_POST: u32 = 0x1_0000;
/// It is down from a foul.
pub const FOULED: u32 = 0x2_0000;
/// It is one of too many defenders in front of their goal.
pub const ILLEGAL_DEFENCE: u32 = 0x10_0000;
