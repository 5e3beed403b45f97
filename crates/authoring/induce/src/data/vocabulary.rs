//! Lists the terms of one game, from what its scenes hold.

use std::collections::{BTreeMap, BTreeSet};

use playalike_learn::naming::spaced;
use playalike_scene::Symbol;

use super::term::IT;
use super::{Census, Owner, Shape, Term, Values, can_name};

/// A count over more entities is slow, and says nothing of the player's surroundings.
const MOST_TO_COUNT: usize = 64;
/// Of a kind with more, there is always one close by.
const MOST_LANDMARKS: usize = 4;
const MOST_KINDS: usize = 12;
const MOST_ATTRIBUTES: usize = 24;
const MOST_COMPARED: usize = 24;

fn quoted(word: Symbol) -> Option<String> {
    let is_special = |letter: char| letter == '\'' || letter.is_control();
    (!word.as_str().contains(is_special)).then(|| format!("'{word}'"))
}

fn plural(kind: Symbol) -> String {
    let ends_with = |endings: &[&str]| endings.iter().any(|it| kind.as_str().ends_with(it));
    let ending = match () {
        _ if ends_with(&["ss", "us", "x", "ch", "sh"]) => "es",
        _ if ends_with(&["s"]) => "",
        _ => "s",
    };
    spaced(kind) + ending
}

pub struct Vocabulary<'a> {
    pub census: &'a Census,
    /// The players' commonest kind.
    pub player: Symbol,
    pub targets: &'a BTreeSet<Symbol>,
    /// How far a player walks in a second.
    pub stride: f32,
    pub has_facing: bool,
    /// False for an attribute that is an id, or that the designer hides.
    pub may_read: &'a dyn Fn(Owner, Symbol) -> bool,
}

impl Vocabulary<'_> {
    /// The simplest first.
    pub fn terms(&self) -> Vec<Term> {
        let mut terms = self.attributes(Owner::Player);
        terms.extend(self.attributes(Owner::Target));
        terms.extend(self.relations());
        terms.extend(self.surroundings());
        let first = terms.len();
        terms.extend(self.counts());
        let compared = first..terms.len().min(first + MOST_COMPARED);
        for (one, other) in
            compared.clone().flat_map(|one| compared.clone().map(move |other| (one, other)))
        {
            if let [Shape::Number { after: these, .. }, Shape::Number { after: those, .. }] =
                [one, other].map(|it| &terms[it].shape)
                && one != other
            {
                let [left, right] = [one, other].map(|it| &terms[it].text);
                let words = ["no more", "more"]
                    .map(|more| format!("there are {more} {these} than {those}"));
                let term =
                    Term::flag(format!("{left} > {right}"), format!("{left} <= {right}"), words);
                terms.push(Term { compares: Some([one, other]), ..term });
            }
        }
        terms
    }

    fn readable(&self, owner: Owner, kinds: &[Symbol]) -> Vec<(Symbol, Values)> {
        let names = self.census.attributes(kinds).into_iter();
        let names = names.filter(|&name| can_name(name) && (self.may_read)(owner, name));
        let varies = |it: &Values| {
            it.has_flags || it.has_entities || it.is_amount() || !it.states().is_empty()
        };
        let all = names.map(|name| (name, self.census.values(kinds, name)));
        all.filter(|(_, values)| varies(values)).take(MOST_ATTRIBUTES).collect()
    }

    fn kinds_of(&self, owner: Owner) -> Vec<Symbol> {
        match owner {
            Owner::Player => vec![self.player],
            Owner::Target => self.targets.iter().copied().collect(),
        }
    }

    /// The other kinds that matter most: players, targets, whatever moves, and then the rest.
    fn kinds(&self) -> Vec<(Symbol, usize, bool)> {
        let named = self.census.kinds.iter().filter(|&(&name, _)| can_name(name));
        let all =
            named.map(|(&name, kind)| (name, kind.most, kind.is_mobile() || name == self.player));
        let mut kinds =
            Vec::from_iter(all.filter(|&(name, most, _)| name != self.player || most > 1));
        kinds.sort_by_key(|&(name, _, moves)| {
            (name != self.player, !self.targets.contains(&name), !moves)
        });
        kinds.truncate(MOST_KINDS);
        kinds
    }

    fn nearest(&self, kind: Symbol) -> String {
        format!("the {} {}", if kind == self.player { "other" } else { "nearest" }, spaced(kind))
    }

    fn attributes(&self, owner: Owner) -> Vec<Term> {
        let (entity, who) = match owner {
            Owner::Player => ("self".into(), format!("the {}", spaced(self.player))),
            Owner::Target => (IT.to_string(), "the target".into()),
        };
        let each = |(name, values): (Symbol, Values)| {
            let terms = of_attribute((&entity, &who), name, &values).into_iter();
            terms.map(move |term| Term { attribute: Some((owner, name)), ..term })
        };
        self.readable(owner, &self.kinds_of(owner)).into_iter().flat_map(each).collect()
    }

    /// Between the candidate and the player, or what else is in the scene.
    fn relations(&self) -> Vec<Term> {
        let (mut terms, player) = (Vec::new(), format!("the {}", spaced(self.player)));
        let own = self.readable(Owner::Player, &[self.player]);
        for (name, values) in self.readable(Owner::Target, &self.kinds_of(Owner::Target)) {
            let (theirs, subject) =
                (format!("{IT}.{name}"), format!("the target's {}", spaced(name)));
            if values.has_entities {
                terms.push(Term::equality([&theirs, "self"], &subject, &player));
            }
            for (other, own_values) in &own {
                let object = format!("{player}'s {}", spaced(*other));
                if values.is_bit() && own_values.is_whole() {
                    let words = ["is not among", "is among"]
                        .map(|verb| format!("{subject} {verb} {object}"));
                    let [text, denial] =
                        ["!=", "=="].map(|sign| format!("({theirs} & self.{other}) {sign} 0"));
                    terms.push(Term {
                        masks: Some([name, *other]),
                        ..Term::flag(text, denial, words)
                    });
                } else if values
                    .states()
                    .iter()
                    .filter(|it| own_values.states().contains(it))
                    .count()
                    > 1
                {
                    terms.push(Term::equality(
                        [&theirs, &format!("self.{other}")],
                        &subject,
                        &object,
                    ));
                }
            }
        }
        if self.targets.is_empty() {
            return terms;
        }
        terms.push(Term::measure(format!("path(self, {IT})"), "the route to the target".into()));
        if self.has_facing {
            terms.push(Term::measure(
                format!("abs(bearing(self, {IT}))"),
                "the turn to the target".into(),
            ));
        }
        for (kind, most, moves) in self.kinds() {
            let (other, who) = (format!("nearest({kind})"), self.nearest(kind));
            if kind == self.player {
                let [theirs, ours] = [&other, "self"].map(|from| format!("path({from}, {IT})"));
                terms.push(Term::test(
                    format!("reachable({other}, {IT})"),
                    &who,
                    ["cannot reach", "can reach"],
                    "the target",
                ));
                let words = ["no nearer", "nearer"]
                    .map(|nearer| format!("{who} is {nearer} to the target"));
                terms.push(Term::flag(
                    format!("{theirs} < {ours}"),
                    format!("{theirs} >= {ours}"),
                    words,
                ));
                let words =
                    ["is not", "is"].map(|verb| format!("{who} {verb} on the way to the target"));
                let [text, denial] =
                    ["<=", ">"].map(|sign| format!("path(self, {other}) + {theirs} {sign} {ours}"));
                terms.push(Term::flag(text, denial, words));
                terms.push(Term::measure(theirs, format!("{who}'s route to the target")));
            } else if moves && most <= MOST_TO_COUNT {
                let text = format!("count({kind}, distance({IT}, {kind}) < {})", self.stride);
                terms.push(Term::count(text, format!("{} near the target", plural(kind))));
            } else if most <= MOST_LANDMARKS {
                let noun = format!("the route from the target to the next {}", spaced(kind));
                let onward = format!("least({kind}, path({IT}, {kind}))");
                terms.push(Term::measure(onward.clone(), noun));
                let noun = format!("the route to the next {} by way of the target", spaced(kind));
                terms.push(Term::measure(format!("(path(self, {IT}) + {onward})"), noun));
            }
        }
        terms
    }

    fn surroundings(&self) -> Vec<Term> {
        let (mut terms, player) = (Vec::new(), format!("the {}", spaced(self.player)));
        for (kind, most, moves) in self.kinds() {
            let (other, who) = (format!("nearest({kind})"), self.nearest(kind));
            terms.push(Term::measure(
                format!("distance(self, {other})"),
                format!("the distance to {who}"),
            ));
            if moves {
                let attributes = self.readable(Owner::Target, &[kind]);
                terms.extend(
                    attributes
                        .iter()
                        .flat_map(|(name, values)| of_attribute((&other, &who), *name, values)),
                );
                terms.push(Term::test(
                    format!("reachable(self, {other})"),
                    &player,
                    ["cannot reach", "can reach"],
                    &who,
                ));
            } else if most <= MOST_LANDMARKS {
                let (text, some) = (
                    format!("any({kind}, reachable(self, {kind}))"),
                    format!("any {}", spaced(kind)),
                );
                terms.push(Term {
                    reaches: Some(kind),
                    ..Term::test(text, &player, ["cannot reach", "can reach"], &some)
                });
            }
            let attributes = self.readable(Owner::Target, &[kind]).into_iter();
            for (name, _) in
                attributes.filter(|(_, it)| it.is_amount() && !it.is_bit() && most <= MOST_TO_COUNT)
            {
                terms.extend([("least", "lowest"), ("most", "highest")].map(|(how, word)| {
                    let noun = format!("the {word} {} of any {}", spaced(name), spaced(kind));
                    Term::measure(format!("{how}({kind}, {kind}.{name})"), noun)
                }));
            }
        }
        terms
    }

    fn counts(&self) -> Vec<Term> {
        let (mut terms, mut by_word) = (Vec::new(), BTreeMap::<Symbol, Vec<String>>::new());
        let kinds = Vec::from_iter(self.kinds().into_iter().filter(|it| it.1 <= MOST_TO_COUNT));
        for &(kind, ..) in &kinds {
            let many = plural(kind);
            for (name, values) in self.readable(Owner::Target, &[kind]) {
                let (field, words) = (format!("{kind}.{name}"), spaced(name));
                if values.has_flags {
                    terms.push(Term::count(
                        format!("count({kind}, {field})"),
                        format!("{many} that are {words}"),
                    ));
                }
                let states = values.states();
                for (state, spelled) in states
                    .iter()
                    .filter(|_| states.len() > 1)
                    .filter_map(|&it| Some((it, quoted(it)?)))
                {
                    let text = format!("count({kind}, {field} == {spelled})");
                    by_word.entry(state).or_default().push(text.clone());
                    terms.push(Term::count(
                        text,
                        format!("{many} whose {words} is {}", spaced(state)),
                    ));
                }
                if let [_, .., full] = values.levels()[..] {
                    terms.push(Term::count(
                        format!("sum({kind}, {full} - {field})"),
                        format!("{words} that {many} lack"),
                    ));
                    terms.extend([full, full - 1].map(|level| {
                        Term::count(
                            format!("count({kind}, {field} == {level})"),
                            format!("{many} with {level} {words}"),
                        )
                    }));
                }
            }
        }
        by_word.retain(|_, counts| counts.len() > 1);
        let anywhere = |(word, counts): (Symbol, Vec<String>)| {
            Term::count(counts.join(" + "), format!("things with {}", spaced(word)))
        };
        terms.extend(by_word.into_iter().map(anywhere));
        let come_and_go = kinds.iter().filter(|it| self.census.kinds[&it.0].comes_and_goes);
        terms.extend(
            come_and_go.map(|&(kind, ..)| Term::count(format!("count({kind})"), plural(kind))),
        );
        terms
    }
}

fn of_attribute((entity, who): (&str, &str), name: Symbol, values: &Values) -> Vec<Term> {
    let (field, words, mut terms) = (format!("{entity}.{name}"), spaced(name), Vec::new());
    if values.has_flags {
        terms.push(Term::test(field.clone(), who, ["is not", "is"], &words));
    } else if values.has_entities {
        terms.push(Term::test(field.clone(), who, ["has no", "has a"], &words));
    } else if values.is_amount() {
        let (noun, before) = (format!("{who}'s {words}"), format!("{who} has"));
        terms.push(Term::new(field.clone(), Shape::Number { noun, before, after: words.clone() }));
    }
    for (state, spelled) in values.states().into_iter().filter_map(|it| Some((it, quoted(it)?))) {
        let term = Term::equality([&field, &spelled], &format!("{who}'s {words}"), &spaced(state));
        terms.push(Term { word: Some(state), ..term });
    }
    terms
}
