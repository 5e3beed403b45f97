/// Terms nest no deeper than they have tokens, so this also bounds the evaluator's recursion.
const MAX_TOKENS: usize = 1000;

/// Longer ones first, so that `<=` is not read as `<`.
const PUNCTUATION: [&str; 30] = [
    "..", ":=", "+=", "-=", "*=", "/=", "==", "!=", "<=", ">=", "&&", "||", "=", "<", ">", "!",
    "~", "+", "-", "*", "/", "&", "|", "^", "?", ":", ";", ",", "(", ")",
];

/// Why a text does not compile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// Bytes into the text.
    pub offset: usize,
    pub cause: String,
    pub hint: Option<String>,
}

impl SyntaxError {
    pub(super) fn new(offset: usize, cause: impl Into<String>) -> Self {
        Self { offset, cause: cause.into(), hint: None }
    }

    pub(super) fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Number(f64),
    Word(&'a str),
    Name(&'a str),
    /// A dot and the name after it.
    Field(&'a str),
    Mark(&'static str),
    End,
}

impl Token<'_> {
    pub fn describe(self) -> String {
        match self {
            Self::Number(number) => format!("`{number}`"),
            Self::Word(word) => format!("`'{word}'`"),
            Self::Name(text) | Self::Mark(text) => format!("`{text}`"),
            Self::Field(name) => format!("`.{name}`"),
            Self::End => "the end".into(),
        }
    }
}

/// The tokens with their offsets. The last is always [`Token::End`].
pub fn tokenize(text: &str) -> Result<Vec<(usize, Token<'_>)>, SyntaxError> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let offset = text.len() - rest.len();
        if tokens.len() == MAX_TOKENS {
            return Err(SyntaxError::new(offset, format!("over the limit of {MAX_TOKENS} tokens")));
        }
        let (token, length) = first_token(rest).map_err(|error| SyntaxError { offset, ..error })?;
        tokens.push((offset, token));
        rest = rest[length..].trim_start();
    }
    tokens.push((text.trim_end().len(), Token::End));
    Ok(tokens)
}

fn first_token(text: &str) -> Result<(Token<'_>, usize), SyntaxError> {
    let fault = |cause: String| SyntaxError::new(0, cause);
    let starts_name = |letter: char| letter.is_alphabetic() || letter == '_';
    let first = text.chars().next().unwrap_or_default();
    let after = &text[first.len_utf8()..];
    let name = &after[..name_length(after)];
    match first {
        '\'' | '"' => match after.split_once(first) {
            Some((word, _)) => Ok((Token::Word(word), word.len() + 2)),
            None => Err(fault(format!("the quote {first} is never closed"))),
        },
        '.' if after.starts_with(starts_name) => Ok((Token::Field(name), 1 + name.len())),
        '.' if after.starts_with('.') => Ok((Token::Mark(".."), 2)),
        '0'..='9' | '.' => number(text)
            .ok_or_else(|| fault(format!("`{}` is not a number", &text[..number_length(text)]))),
        _ if starts_name(first) || first == '@' => {
            let length = first.len_utf8() + name.len();
            Ok((Token::Name(&text[..length]), length))
        }
        '{' => {
            Err(fault("unexpected `{`".into())
                .hint("in an expression, name a variable without braces"))
        }
        '‘' | '’' | '“' | '”' => {
            Err(fault(format!("unexpected `{first}`")).hint("use straight quotes, as in 'onion'"))
        }
        _ => match PUNCTUATION.iter().find(|mark| text.starts_with(**mark)) {
            Some(mark) => Ok((Token::Mark(mark), mark.len())),
            None => Err(fault(format!("unexpected `{first}`"))),
        },
    }
}

fn name_length(text: &str) -> usize {
    text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let belongs = |&(offset, letter): &(usize, char)| {
        let signs_exponent = matches!(letter, '+' | '-') && text[..offset].ends_with(['e', 'E']);
        let is_point = letter == '.' && !text[offset..].starts_with("..");
        letter.is_ascii_alphanumeric() || is_point || signs_exponent && !is_hex
    };
    text.char_indices().take_while(belongs).count()
}

fn number(text: &str) -> Option<(Token<'_>, usize)> {
    let digits = &text[..number_length(text)];
    let value = match digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X")) {
        Some(hex) => i64::from_str_radix(hex, 16).ok()? as f64,
        None => digits.parse().ok()?,
    };
    Some((Token::Number(value), digits.len()))
}
