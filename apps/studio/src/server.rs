//! The page, its files, a model's report, and the socket that carries all the rest.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use axum::extract::{self, Query, State, WebSocketUpgrade};
use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Router, middleware};
use playalike_scene::Problem;
use rust_embed::Embed;
use serde::Deserialize;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::access::{self, AccessControl, Token};
use crate::connection::Connection;
use crate::games::Games;
use crate::lock::lock;
use crate::messages::Outbox;
use crate::project;
use crate::session::Sessions;

const MOST_VISITORS: usize = 64;
const LONGEST_REQUEST_BYTES: usize = 1 << 16;
const MOST_WAITING_REQUESTS: usize = 256;
/// A report holds names from users' files, and needs no script.
const STYLES_ONLY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox";

#[derive(Embed)]
#[folder = "page"]
struct Page;

pub struct Server {
    listener: TcpListener,
    access: AccessControl,
    sessions: Arc<Sessions>,
}

impl Server {
    pub fn bind(
        folder: &Path,
        address: SocketAddr,
        token: Option<Token>,
        games: Games,
    ) -> Result<Self, playalike::Error> {
        if !address.ip().is_loopback() && token.is_none() {
            let cause =
                format!("anyone who can reach {} could change the project's files", address.ip());
            return Err(Problem::new("--host".as_ref(), cause)
                .hint("choose a secret, and give it with --token")
                .into());
        }
        let listen = || {
            let listener = TcpListener::bind(address)?;
            listener.set_nonblocking(true)?;
            io::Result::Ok((listener.local_addr()?, listener))
        };
        let (address, listener) = listen().map_err(|error| {
            let cause = format!("the studio cannot listen here: {error}");
            Problem::new(address.to_string().as_ref(), cause)
                .hint("choose another --port, or 0 for any that is free")
        })?;
        project::prepare(folder, &games)?;
        let sessions = Arc::new(Sessions::new(folder, games));
        Ok(Self { listener, access: AccessControl { address, token }, sessions })
    }

    /// What to open in a browser on this machine.
    pub fn address(&self) -> String {
        let mut address = self.access.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let invitation = self.access.token.as_ref().map(|token| format!("?token={}", token.0));
        format!("http://{address}/{}", invitation.unwrap_or_default())
    }

    /// Serves until `must_stop`, and then ends every take.
    pub fn run(self, must_stop: impl Fn() -> bool) -> io::Result<()> {
        let router = Router::new()
            .route("/socket", get(socket))
            .route("/report", get(report))
            .route("/games", get(games))
            .route("/games/{game}/{file}", get(game_script))
            .fallback(get(page))
            .with_state(self.sessions.clone())
            .layer(middleware::from_fn_with_state(Arc::new(self.access), access::guard));
        let stopped = async {
            while !must_stop() {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        };
        let served =
            tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
                // Frames are small and must not wait for one another.
                let listener = axum::serve::ListenerExt::tap_io(
                    tokio::net::TcpListener::from_std(self.listener)?,
                    |stream| {
                        _ = stream.set_nodelay(true);
                    },
                );
                tokio::select! {
                    served = axum::serve(listener, router) => served,
                    () = stopped => Ok(()),
                }
            });
        self.sessions.close();
        served
    }
}

async fn page(uri: Uri) -> Response {
    let name = Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty());
    match Page::get(name.unwrap_or("index.html")) {
        Some(file) => ([(header::CONTENT_TYPE, file.metadata.mimetype().to_owned())], file.data)
            .into_response(),
        None => (StatusCode::NOT_FOUND, "The studio has no such page.\n").into_response(),
    }
}

/// The names of the games that have scripts.
async fn games(State(sessions): State<Arc<Sessions>>) -> String {
    let specs =
        sessions.games.iter().map(|game| game.spec()).filter(|it| !it.page_files.is_empty());
    serde_json::Value::from_iter(specs.map(|spec| spec.name.as_str())).to_string()
}

async fn game_script(
    State(sessions): State<Arc<Sessions>>,
    extract::Path((game, file)): extract::Path<(String, String)>,
) -> Response {
    let specs = sessions.games.iter().map(|game| game.spec()).filter(|spec| spec.name == game);
    match specs.flat_map(|spec| &spec.page_files).find(|(name, _)| *name == file) {
        Some(&(_, script)) => ([(header::CONTENT_TYPE, "text/javascript")], script).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

#[derive(Deserialize)]
struct Choice {
    project: String,
}

async fn report(State(sessions): State<Arc<Sessions>>, Query(choice): Query<Choice>) -> Response {
    match sessions.open(&choice.project).and_then(|session| lock(&session).report()) {
        Ok(html) => ([(header::CONTENT_SECURITY_POLICY, STYLES_ONLY)], Html(html)).into_response(),
        Err(problem) => (StatusCode::NOT_FOUND, problem.to_string()).into_response(),
    }
}

async fn socket(State(sessions): State<Arc<Sessions>>, upgrade: WebSocketUpgrade) -> Response {
    static PLACES: Semaphore = Semaphore::const_new(MOST_VISITORS);
    let Ok(place) = PLACES.try_acquire() else {
        return (StatusCode::SERVICE_UNAVAILABLE, "The studio is full.\n").into_response();
    };
    upgrade
        .max_message_size(LONGEST_REQUEST_BYTES)
        .max_frame_size(LONGEST_REQUEST_BYTES)
        .on_upgrade(|socket| relay(socket, sessions, place))
}

/// Carries text between a browser and its connection's thread, until either has gone.
async fn relay(mut socket: WebSocket, sessions: Arc<Sessions>, place: SemaphorePermit<'static>) {
    let (requests, inbox) = mpsc::sync_channel::<String>(MOST_WAITING_REQUESTS);
    let (outbox, mut replies) = Outbox::new();
    let backlog = outbox.backlog.clone();
    // The thread may work on after its browser has gone, so it is what holds the place.
    std::thread::spawn(move || {
        Connection::new(sessions, outbox).attend(inbox);
        drop(place);
    });
    loop {
        let is_alive = tokio::select! {
            request = socket.recv() => match request {
                Some(Ok(Message::Text(text))) => requests.try_send(text.to_string()).is_ok(),
                Some(Ok(Message::Close(_)) | Err(_)) | None => false,
                Some(Ok(_)) => true,
            },
            reply = replies.recv() => match reply {
                Some(text) => {
                    backlog.fetch_sub(1, Ordering::Relaxed);
                    socket.send(Message::text(text)).await.is_ok()
                }
                None => false,
            },
        };
        if !is_alive {
            return;
        }
    }
}
