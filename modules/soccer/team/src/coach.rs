//! The online coach, who sets the player types before the kick-off and then leaves.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use fuss_soccer_wire::MAX_DATAGRAM;
use fuss_soccer_wire::agent::PROTOCOL;

const PATIENCE: Duration = Duration::from_millis(500);
/// Several times the parameters, types and notices that come between a command and its answer.
const MOST_MESSAGES: usize = 200;

/// `types` are from number 1. A change that the server refuses is left out.
pub fn line_up(
    socket: &UdpSocket,
    server: SocketAddr,
    team: &str,
    types: &[usize],
) -> io::Result<()> {
    socket.set_read_timeout(Some(PATIENCE))?;
    let line = ask(socket, server, &format!("(init {team} (version {PROTOCOL}))"), "(init")?;
    if line == server {
        // Only a refusal comes from the port that we knocked at.
        return Ok(());
    }
    for (number, chosen) in (1..).zip(types) {
        ask(socket, line, &format!("(change_player_type {number} {chosen})"), "(ok change_")?;
    }
    socket.send_to(b"(bye)\0", line).map(drop)
}

/// Waits for the answer or a refusal, and gives the address that it came from.
fn ask(socket: &UdpSocket, to: SocketAddr, command: &str, answer: &str) -> io::Result<SocketAddr> {
    socket.send_to(format!("{command}\0").as_bytes(), to)?;
    let mut buffer = [0; MAX_DATAGRAM];
    for _ in 0..MOST_MESSAGES {
        let (length, sender) = socket.recv_from(&mut buffer)?;
        if [answer, "(error", "(warning"]
            .iter()
            .any(|it| buffer[..length].starts_with(it.as_bytes()))
        {
            return Ok(sender);
        }
    }
    Err(io::ErrorKind::TimedOut.into())
}
