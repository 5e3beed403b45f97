use super::Expr;
use super::candidates::Test;
use super::lexer::{SyntaxError, Token, tokenize};
use super::syntax::{
    Aggregate, Aggregation, Assignment, Binary, Extent, Field, MAX_BINDINGS, Term, Unary, VarId,
};
use crate::recording::NameRole;
use crate::{Symbol, Value, nearest_name};

const MAX_NESTING: usize = 64;
/// The binding power of comparisons, which chain: `1 < n < 3`.
const COMPARISON: u8 = 3;

/// How an expression touches a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// `=` or `+=`, which need the variable to be created somewhere else.
    Assign,
    /// `:=`
    Create,
}

/// What the compiler asks of, and tells, its caller.
pub trait Names {
    fn variable(&mut self, name: &str, access: Access) -> VarId;
    /// The text uses this name of the game's.
    fn mention(&mut self, role: NameRole, name: Symbol);
    /// The text puts this word in a variable, so it need not be one of the game's.
    fn define(&mut self, _word: Symbol) {}
    /// Whether `self`, `it` or `nothing` is a variable here, as it may be in BehaviorTree.CPP.
    fn is_variable(&self, _keyword: &str) -> bool {
        false
    }
}

/// The operator and its binding power, in BehaviorTree.CPP's order.
fn infix(token: Token<'_>) -> Option<(Binary, u8)> {
    let Token::Mark(mark) = token else { return None };
    Some(match mark {
        "||" => (Binary::Or, 1),
        "&&" => (Binary::And, 2),
        "==" => (Binary::Equal, COMPARISON),
        "!=" => (Binary::Unequal, COMPARISON),
        "<" => (Binary::Less, COMPARISON),
        "<=" => (Binary::AtMost, COMPARISON),
        ">" => (Binary::Greater, COMPARISON),
        ">=" => (Binary::AtLeast, COMPARISON),
        "|" => (Binary::BitOr, 4),
        "^" => (Binary::BitXor, 4),
        "&" => (Binary::BitAnd, 5),
        "+" => (Binary::Add, 6),
        "-" => (Binary::Subtract, 6),
        ".." => (Binary::Join, 6),
        "*" => (Binary::Multiply, 7),
        "/" => (Binary::Divide, 7),
        _ => return None,
    })
}

#[derive(Clone, Copy)]
enum Function {
    One(Unary),
    Two(Binary),
    Over(Aggregate),
}

const FUNCTIONS: [(&str, Function); 23] = [
    ("abs", Function::One(Unary::Abs)),
    ("asinh", Function::One(Unary::Asinh)),
    ("cos", Function::One(Unary::Cosine)),
    ("sin", Function::One(Unary::Sine)),
    ("exists", Function::One(Unary::Exists)),
    ("min", Function::Two(Binary::Min)),
    ("max", Function::Two(Binary::Max)),
    ("point", Function::Two(Binary::Point)),
    ("distance", Function::Two(Binary::Distance)),
    ("path", Function::Two(Binary::Path)),
    ("reachable", Function::Two(Binary::Reachable)),
    ("bearing", Function::Two(Binary::Bearing)),
    ("route", Function::Two(Binary::Route)),
    ("clearance", Function::Two(Binary::Clearance)),
    ("path_via", Function::Two(Binary::PathVia)),
    ("detour_via", Function::Two(Binary::DetourVia)),
    ("count", Function::Over(Aggregate::Count)),
    ("any", Function::Over(Aggregate::Any)),
    ("sum", Function::Over(Aggregate::Sum)),
    ("least", Function::Over(Aggregate::Least)),
    ("most", Function::Over(Aggregate::Most)),
    ("nearest", Function::Over(Aggregate::Nearest)),
    ("closest", Function::Over(Aggregate::Closest)),
];

type Parsed<T> = Result<T, SyntaxError>;

fn binary(operator: Binary, left: Term, right: Term) -> Term {
    Term::Binary(operator, Box::new([left, right]))
}

impl Expr {
    /// An expression, which changes nothing.
    pub fn compile(text: &str, names: &mut dyn Names) -> Result<Self, SyntaxError> {
        let mut parser = Parser::new(text, names)?;
        let root = parser.expression()?;
        while parser.eat(";") {}
        if parser.peek() != Token::End {
            return Err(parser.unexpected("an operator"));
        }
        Ok(parser.finish(root))
    }

    /// Statements, in which an assignment may stand wherever a value may.
    pub fn compile_script(text: &str, names: &mut dyn Names) -> Result<Self, SyntaxError> {
        let mut parser = Parser::new(text, names)?;
        let root = parser.script()?;
        Ok(parser.finish(root))
    }
}

struct Parser<'a> {
    tokens: Vec<(usize, Token<'a>)>,
    next: usize,
    names: &'a mut dyn Names,
    /// The kinds of the aggregates around the current term, outermost first.
    bound: Vec<&'a str>,
    nesting: usize,
    may_assign: bool,
    assignments: usize,
    uses_it: bool,
    ends_in_plain_assignment: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, names: &'a mut dyn Names) -> Parsed<Self> {
        let tokens = tokenize(text)?;
        Ok(Self {
            tokens,
            next: 0,
            names,
            bound: Vec::new(),
            nesting: 0,
            may_assign: false,
            assignments: 0,
            uses_it: false,
            ends_in_plain_assignment: false,
        })
    }

    fn finish(&self, root: Term) -> Expr {
        let Self { uses_it, ends_in_plain_assignment, .. } = *self;
        let test = uses_it.then(|| Test::of(&root).into());
        Expr { root, test, assigns: self.assignments > 0, ends_in_plain_assignment }
    }

    /// As in BehaviorTree.CPP, the `;` between two statements may be left out.
    fn script(&mut self) -> Parsed<Term> {
        self.may_assign = true;
        let mut statements = Vec::new();
        while statements.is_empty() || self.peek() != Token::End {
            let is_word_for_operator =
                matches!(self.peek(), Token::Name("and" | "AND" | "or" | "OR"));
            let follows_on =
                !statements.is_empty() && self.tokens[self.next - 1].1 != Token::Mark(";");
            if follows_on && is_word_for_operator && self.assignment_ahead().is_none() {
                return Err(self.unexpected("an operator"));
            }
            self.ends_in_plain_assignment = matches!(self.assignment_ahead(), Some((_, "=")));
            statements.push(self.expression()?);
            while self.eat(";") {}
        }
        Ok(match statements.len() {
            1 => statements.remove(0),
            _ => Term::Statements(statements.into()),
        })
    }

    fn named_values(&mut self) -> Parsed<Vec<(Symbol, Expr)>> {
        let mut values = Vec::new();
        while self.peek() != Token::End {
            let (Token::Name(name) | Token::Word(name)) = self.peek() else {
                return Err(self
                    .unexpected("a name")
                    .hint("write name = value, as in spell = 'ice'"));
            };
            self.next += 1;
            if !self.eat(":=") {
                self.expect("=")?;
            }
            let root = self.expression()?;
            values.push((name.into(), self.finish(root)));
            if self.peek() != Token::End {
                self.expect(";")?;
            }
        }
        Ok(values)
    }

    fn assignment_ahead(&self) -> Option<(&'a str, &'static str)> {
        match self.tokens[self.next..] {
            [
                (_, Token::Name(name)),
                (_, Token::Mark(mark @ (":=" | "=" | "+=" | "-=" | "*=" | "/="))),
                ..,
            ] if self.may_assign => Some((name, mark)),
            _ => None,
        }
    }

    fn assignment(&mut self, name: &str, mark: &'static str) -> Parsed<Term> {
        if self.keyword(name).is_some() {
            let cause = format!("`{name}` is a keyword, not a variable");
            return Err(SyntaxError::new(self.tokens[self.next].0, cause));
        }
        self.next += 2;
        let value = self.nested(Self::expression)?;
        value.words(&mut |word| self.names.define(word));
        let operator = infix(Token::Mark(mark.trim_end_matches('='))).map(|(operator, _)| operator);
        if operator.is_some() {
            self.names.variable(name, Access::Read);
        }
        let access = if mark == ":=" { Access::Create } else { Access::Assign };
        let variable = self.names.variable(name, access);
        self.assignments += 1;
        Ok(Term::Assignment(Box::new(Assignment { variable, operator, value })))
    }

    fn expression(&mut self) -> Parsed<Term> {
        if let Some((name, mark)) = self.assignment_ahead() {
            return self.assignment(name, mark);
        }
        let condition = self.operators(1)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let then = self.nested(Self::expression)?;
        self.expect(":")?;
        Ok(Term::Either(Box::new([condition, then, self.nested(Self::expression)?])))
    }

    fn operators(&mut self, least_power: u8) -> Parsed<Term> {
        let mut left = self.prefixed()?;
        while let Some((operator, power)) =
            infix(self.peek()).filter(|found| found.1 >= least_power)
        {
            self.next += 1;
            let earlier = self.assignments;
            let right = self.operators(power + 1)?;
            let test =
                |term| Term::Unary(Unary::Not, Box::new(Term::Unary(Unary::Not, Box::new(term))));
            left = match operator {
                _ if power == COMPARISON && self.comparison_ahead().is_some() => {
                    let mut rest = vec![(operator, right)];
                    while let Some(operator) = self.comparison_ahead() {
                        self.next += 1;
                        rest.push((operator, self.operators(COMPARISON + 1)?));
                    }
                    Term::Chain(Box::new(left), rest.into())
                }
                // BehaviorTree.CPP always works out both sides, which only an assignment can show.
                Binary::And if self.assignments > earlier => {
                    binary(Binary::Min, test(left), test(right))
                }
                Binary::Or if self.assignments > earlier => {
                    binary(Binary::Max, test(left), test(right))
                }
                _ => binary(operator, left, right),
            };
        }
        Ok(left)
    }

    fn comparison_ahead(&self) -> Option<Binary> {
        infix(self.peek()).filter(|&(_, power)| power == COMPARISON).map(|(operator, _)| operator)
    }

    fn prefixed(&mut self) -> Parsed<Term> {
        for (mark, operator) in [("!", Unary::Not), ("-", Unary::Negate), ("~", Unary::Complement)]
        {
            if self.eat(mark) {
                return Ok(Term::Unary(operator, Box::new(self.nested(Self::prefixed)?)));
            }
        }
        let mut term = self.atom()?;
        while let Token::Field(name) = self.peek() {
            self.next += 1;
            let field = Field::named(name.into());
            match field {
                Field::Attribute(name) => self.names.mention(NameRole::Attribute, name),
                Field::Facing => self.names.mention(NameRole::Pose, name.into()),
                _ => {}
            }
            term = Term::Field(Box::new(term), field);
        }
        Ok(term)
    }

    fn atom(&mut self) -> Parsed<Term> {
        let (offset, token) = self.tokens[self.next];
        if !matches!(token, Token::Number(_) | Token::Word(_) | Token::Name(_) | Token::Mark("(")) {
            return Err(self.unexpected("a value"));
        }
        self.next += 1;
        match token {
            Token::Number(number) => Ok(Term::Constant(Value::Number(number))),
            Token::Word(word) => {
                if super::text::read(word).is_none() {
                    self.names.mention(NameRole::Word, word.into());
                }
                Ok(Term::Constant(Value::Symbol(word.into())))
            }
            Token::Name(name) if self.eat("(") => self.call(name, offset),
            Token::Name(name) => Ok(self.name(name)),
            _ => {
                let inner = self.nested(Self::expression)?;
                self.expect(")").map(|()| inner)
            }
        }
    }

    fn name(&mut self, name: &str) -> Term {
        let keyword = self.keyword(name);
        self.uses_it |= matches!(keyword, Some(Term::Candidate));
        keyword
            .or_else(|| self.bound.iter().rposition(|&kind| kind == name).map(Term::Bound))
            .unwrap_or_else(|| Term::Variable(self.names.variable(name, Access::Read)))
    }

    fn call(&mut self, name: &str, offset: usize) -> Parsed<Term> {
        let Some(&(_, function)) = FUNCTIONS.iter().find(|(known, _)| *known == name) else {
            let known = FUNCTIONS.map(|(known, _)| known);
            let hint = nearest_name(name, known).map_or_else(
                || format!("the functions are {}", known.join(", ")),
                |nearest| format!("did you mean `{nearest}`?"),
            );
            return Err(SyntaxError::new(offset, format!("unknown function `{name}`")).hint(hint));
        };
        let term = match function {
            Function::One(operator) => {
                Term::Unary(operator, Box::new(self.nested(Self::expression)?))
            }
            Function::Two(operator) => {
                let left = self.nested(Self::expression)?;
                if operator == Binary::Bearing && matches!(left, Term::Actor) {
                    self.names.mention(NameRole::Pose, "facing".into());
                }
                self.expect(",")?;
                binary(operator, left, self.nested(Self::expression)?)
            }
            Function::Over(how) => self.aggregate(how)?,
        };
        self.expect(")").map(|()| term)
    }

    fn aggregate(&mut self, how: Aggregate) -> Parsed<Term> {
        let (offset, Token::Name(name) | Token::Word(name)) = self.tokens[self.next] else {
            return Err(self.unexpected("a kind of entity"));
        };
        let depth = self.bound.len();
        if depth == MAX_BINDINGS {
            let cause = format!("functions over a kind nest at most {MAX_BINDINGS} deep");
            return Err(SyntaxError::new(offset, cause));
        }
        self.next += 1;
        let kind = Symbol::new(name);
        self.names.mention(NameRole::Kind, kind);
        let needs_body = matches!(how, Aggregate::Sum | Aggregate::Least | Aggregate::Most);
        let mut body = Term::Constant(Value::Flag(true));
        if needs_body || self.peek() == Token::Mark(",") {
            self.expect(",")?;
            self.bound.push(name);
            body = self.nested(Self::expression)?;
            self.bound.pop();
        }
        let extent = Extent::of(how, &body, depth);
        Ok(Term::Aggregate(Aggregation { how, kind, depth, body, extent }.into()))
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Parsed<Term>) -> Parsed<Term> {
        if self.nesting == MAX_NESTING {
            let cause = format!("nested deeper than the limit of {MAX_NESTING}");
            return Err(SyntaxError::new(self.tokens[self.next].0, cause));
        }
        self.nesting += 1;
        let term = parse(self);
        self.nesting -= 1;
        term
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].1
    }

    fn eat(&mut self, mark: &'static str) -> bool {
        let found = self.peek() == Token::Mark(mark);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, mark: &'static str) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.unexpected(&format!("`{mark}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> SyntaxError {
        let (offset, found) = self.tokens[self.next];
        let error =
            SyntaxError::new(offset, format!("expected {wanted}, found {}", found.describe()));
        match found {
            Token::Mark("=") => error.hint("compare with `==`"),
            Token::Name("and" | "AND") => error.hint("write `&&`"),
            Token::Name("or" | "OR") => error.hint("write `||`"),
            _ => error,
        }
    }

    fn keyword(&self, name: &str) -> Option<Term> {
        Some(match name {
            "true" => Term::Constant(Value::Flag(true)),
            "false" => Term::Constant(Value::Flag(false)),
            "self" if matches!(self.peek(), Token::Field(_)) => Term::Actor,
            _ if self.names.is_variable(name) => return None,
            "nothing" => Term::Constant(Value::Nothing),
            "self" => Term::Actor,
            "it" => Term::Candidate,
            _ => return None,
        })
    }
}

/// Compiles pairs of `name = expression` that are separated by `;`.
pub fn compile_named(
    text: &str,
    names: &mut dyn Names,
) -> Result<Vec<(Symbol, Expr)>, SyntaxError> {
    Parser::new(text, names)?.named_values()
}
