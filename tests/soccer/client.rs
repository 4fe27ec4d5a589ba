//! A client that a test speaks through.

use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

/// Reached only by a test that is going to fail.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Client {
    socket: UdpSocket,
    server: SocketAddr,
}

impl Client {
    /// Sends a first datagram, and returns the client with the answer.
    pub fn knock(port: u16, init: &str) -> (Self, String) {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut client = Self { socket, server: ([127, 0, 0, 1], port).into() };
        client.send(init);
        let answer = client.receive();
        (client, answer)
    }

    /// A player who has had its first `(think)`.
    pub fn player(port: u16, team: &str) -> Self {
        let (mut client, answer) = Self::knock(port, &format!("(init {team} (version 19))"));
        assert!(answer.starts_with("(init "), "{answer}");
        client.until("(think)");
        client
    }

    pub fn trainer(port: u16) -> Self {
        let (client, answer) = Self::knock(port + 1, "(init (version 19))");
        assert_eq!(answer, "(init ok)");
        client
    }

    /// Where the last message came from.
    pub fn server(&self) -> SocketAddr {
        self.server
    }

    pub fn turn_to(&mut self, port: u16) {
        self.server.set_port(port);
    }

    pub fn send(&self, text: &str) {
        self.send_bytes(format!("{text}\0").as_bytes());
    }

    pub fn send_bytes(&self, bytes: &[u8]) {
        self.socket.send_to(bytes, self.server).unwrap();
    }

    pub fn receive_bytes(&mut self) -> Vec<u8> {
        let mut buffer = [0; 8192];
        let (length, server) = self.socket.recv_from(&mut buffer).unwrap();
        self.server = server;
        buffer[..length].into()
    }

    pub fn receive(&mut self) -> String {
        String::from_utf8(self.receive_bytes()).unwrap().trim_end_matches('\0').into()
    }

    /// The next message that starts so.
    pub fn until(&mut self, start: &str) -> String {
        std::iter::repeat_with(|| self.receive())
            .find(|message| message.starts_with(start))
            .unwrap()
    }

    pub fn ask(&mut self, text: &str, answer_starts: &str) -> String {
        self.send(text);
        self.until(answer_starts)
    }

    /// Ends the cycle, and returns the next one's `sense_body`.
    pub fn step(&mut self, commands: &str) -> String {
        let body = self.ask(&format!("{commands}(done)"), "(sense_body ");
        self.until("(think)");
        body
    }
}
