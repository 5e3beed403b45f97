//! Who may come in. Any page in the user's browser can send requests to a local port, and a name
//! that an attacker controls can be made to resolve to it.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;
use std::sync::Arc;

use axum::extract::{Query, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;
use subtle::ConstantTimeEq;

const SHORTEST_TOKEN: usize = 16;
const OWN_CONTENT_ONLY: &str =
    "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

/// A secret that can stand in an address and in a cookie as it is.
#[derive(Clone)]
pub struct Token(pub(crate) String);

impl FromStr for Token {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_plain =
            text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        (is_plain && text.len() >= SHORTEST_TOKEN).then(|| Self(text.into())).ok_or_else(|| {
            format!("a token is at least {SHORTEST_TOKEN} letters, digits, `-` or `_`")
        })
    }
}

impl Token {
    fn is(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }
}

pub struct AccessControl {
    pub address: SocketAddr,
    pub token: Option<Token>,
}

#[derive(Deserialize)]
struct TokenQuery {
    token: String,
}

fn text(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

impl AccessControl {
    /// Cookies are shared by all ports of a host.
    fn cookie_name(&self) -> String {
        format!("playalike_{}", self.address.port())
    }

    /// On another address the studio cannot know its own names, and the token stands in for them.
    fn is_own_name(&self, host: &str) -> bool {
        let is_loopback = |authority: Authority| {
            let name = authority.host().trim_matches(['[', ']']);
            name.eq_ignore_ascii_case("localhost")
                || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
        };
        !self.address.ip().is_loopback() || host.parse().is_ok_and(is_loopback)
    }

    /// The answer to a request that goes no further.
    fn turn_away(&self, request: &Request) -> Option<Response> {
        let refuse = |reason: &'static str| Some((StatusCode::FORBIDDEN, reason).into_response());
        let headers = request.headers();
        let Some(host) = text(headers, header::HOST).filter(|host| self.is_own_name(host)) else {
            return refuse("The studio answers only to the address that it printed.\n");
        };
        let is_foreign =
            text(headers, header::ORIGIN).is_some_and(|origin| origin != format!("http://{host}"));
        let is_embedded =
            matches!(text(headers, "sec-fetch-site"), Some("cross-site" | "same-site"))
                && text(headers, "sec-fetch-dest") != Some("document");
        if is_foreign || is_embedded {
            return refuse("The studio does not answer pages from other origins.\n");
        }
        let token = self.token.as_ref()?;
        if Query::<TokenQuery>::try_from_uri(request.uri())
            .is_ok_and(|query| token.is(&query.token))
        {
            let cookie =
                format!("{}={}; HttpOnly; SameSite=Lax; Path=/", self.cookie_name(), token.0);
            return Some(([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response());
        }
        let mut cookies = text(headers, header::COOKIE).unwrap_or_default().split(';');
        let is_ours = |cookie: &str| {
            cookie
                .trim()
                .split_once('=')
                .is_some_and(|(name, value)| name == self.cookie_name() && token.is(value))
        };
        if cookies.any(is_ours) {
            None
        } else {
            refuse("Open the address that the studio printed, with its token.\n")
        }
    }
}

pub async fn guard(
    State(access): State<Arc<AccessControl>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match access.turn_away(&request) {
        Some(response) => response,
        None => next.run(request).await,
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, OWN_CONTENT_ONLY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
