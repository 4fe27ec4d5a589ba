//! The bits of [`Player::events`](crate::Player::events). Their values are those of game logs.

pub const KICK: u32 = 0x2;
pub const KICK_FAULT: u32 = 0x4;
pub const CATCH: u32 = 0x10;
pub const CATCH_FAULT: u32 = 0x20;
/// Game logs have two bits for this.
pub const HIT_BALL: u32 = 0x400 | 0x40;
pub const HIT_PLAYER: u32 = 0x800;
pub const TACKLE: u32 = 0x1000;
pub const TACKLE_FAULT: u32 = 0x2000;
pub const BACK_PASS: u32 = 0x4000;
pub const FREE_KICK_FAULT: u32 = 0x8000;
pub const HIT_POST: u32 = 0x1_0000;
pub const FOULED: u32 = 0x2_0000;
pub const ILLEGAL_DEFENCE: u32 = 0x10_0000;
