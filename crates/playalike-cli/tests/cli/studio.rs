//! The studio's guards. What happens in its page is tested in a browser, beside that page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::folder::Folder;

const TOKEN: &str = "a-secret-of-some-length";

struct Studio {
    process: Child,
    host: String,
}

impl Studio {
    fn start(folder: &Folder, options: &str) -> Self {
        let mut process = folder
            .process(&format!("studio s --port 0{options}"))
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let first =
            BufReader::new(process.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { host: first.split('/').nth(2).unwrap().into(), process }
    }

    /// The whole response. The studio's own name is the `Host`, unless the headers give another.
    fn get(&self, path: &str, headers: &str) -> String {
        let host = if headers.contains("Host:") {
            String::new()
        } else {
            format!("Host: {}\r\n", self.host)
        };
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream
            .write_all(
                format!("GET {path} HTTP/1.1\r\n{host}{headers}Connection: close\r\n\r\n")
                    .as_bytes(),
            )
            .unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn status(&self, path: &str, headers: &str) -> u16 {
        self.get(path, headers)[9..12].parse().unwrap()
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

#[test]
fn the_studio_listens_on_loopback_and_answers_only_to_its_own_name_and_origin() {
    let folder = Folder::empty();
    let studio = Studio::start(&folder, "");
    assert!(studio.host.starts_with("127.0.0.1:"));
    assert!(
        folder.path("s/quest/world.toml").exists() && folder.path("s/kitchen/tree.xml").exists()
    );
    assert!(studio.get("/", "").contains("content-security-policy: default-src 'self'"));
    for (headers, status) in [
        (format!("Origin: http://{}\r\n", studio.host), 200),
        ("Host: localhost:1234\r\n".into(), 200),
        ("Host: rebound.example\r\n".into(), 403),
        ("Host: 127.0.0.1.example\r\n".into(), 403),
        ("Origin: http://other.example\r\n".into(), 403),
        ("Origin: null\r\n".into(), 403),
        ("Origin: http://127.0.0.1:1\r\n".into(), 403),
    ] {
        assert_eq!(studio.status("/main.js", &headers), status, "{headers}");
    }
}

#[test]
fn nothing_outside_the_project_is_served() {
    let folder = Folder::empty();
    folder.write("model/report.html", "private");
    folder.write("tree.xml", "");
    let studio = Studio::start(&folder, "");
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path("model"), folder.path("s/quest/model")).unwrap();
    for path in ["/../model/report.html", "/report?project=..", "/report?project=quest"] {
        assert_eq!(studio.status(path, ""), 404, "{path}");
    }
    folder.write("s/kitchen/model/report.html", "its own");
    assert!(studio.get("/report?project=kitchen", "").ends_with("its own"));
}

#[test]
fn another_address_needs_a_token_and_a_token_is_asked_of_everyone() {
    let folder = Folder::empty();
    assert!(folder.error("studio s --host 0.0.0.0").contains("--token"));
    assert!(!folder.path("s").exists());
    folder.command("studio s --token short").assert().code(2);

    let studio = Studio::start(&folder, &format!(" --token {TOKEN}"));
    for path in ["/", "/socket", "/?token=a-guess-of-the-same-size"] {
        assert_eq!(studio.status(path, ""), 403);
    }
    let welcome = studio.get(&format!("/?token={TOKEN}"), "");
    let cookie = welcome.split("set-cookie: ").nth(1).unwrap().split(';').next().unwrap();
    assert_eq!(studio.status("/", &format!("Cookie: other=1; {cookie}\r\n")), 200);
    assert_eq!(studio.status("/", &format!("Cookie: {cookie}x\r\n")), 403);
}

/// Opens a socket, sends these frames, and waits for the studio to hang up. Gives the status line.
fn converse(studio: &Studio, frames: &[u8]) -> String {
    let mut stream = BufReader::new(TcpStream::connect(&studio.host).unwrap());
    let upgrade = "Connection: upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: a";
    write!(stream.get_mut(), "GET /socket HTTP/1.1\r\nHost: localhost\r\n{upgrade}\r\n\r\n")
        .unwrap();
    let mut status = String::new();
    stream.read_line(&mut status).unwrap();
    stream.get_mut().write_all(frames).unwrap();
    // Only a studio that fails the test makes it wait.
    stream.get_ref().set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream.read_to_end(&mut Vec::new()).unwrap();
    status
}

#[test]
fn a_request_that_is_too_long_is_refused_before_it_is_read() {
    let folder = Folder::empty();
    folder.write("s/tree.xml", "");
    let studio = Studio::start(&folder, "");
    let start_of_a_megabyte = [&[0x81, 0xff][..], &(1u64 << 20).to_be_bytes(), &[0; 4]].concat();
    assert!(converse(&studio, &start_of_a_megabyte).contains("101"));
    assert_eq!(studio.status("/", &"A: b\r\n".repeat(101)), 431);
    assert_eq!(studio.status("/", ""), 200);
}
