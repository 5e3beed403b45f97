//! A condition on `it`, taken apart so as to test many candidates at once. What they have in
//! common is then worked out once, and the processor loads several of them at a time.

use super::eval::{Scope, compare, share_bits};
use super::syntax::{Binary, Term, Unary};
use super::text::beside_each_other;
use crate::{Entity, EntityId, Scene, set_bits};

#[derive(Clone, Debug)]
pub enum Test {
    /// It is the same for every candidate.
    Common(Term),
    Both(Box<[Test; 2]>),
    Either(Box<[Test; 2]>),
    Not(Box<Test>),
    /// A comparison or `&`, of a candidate's own term with a common one.
    Against(Binary, Term, Term),
    Own(Term),
}

impl Test {
    pub fn of(term: &Term) -> Self {
        let varies = |term: &Term| term.has(&|it| matches!(it, Term::Candidate));
        match term {
            _ if !varies(term) => Self::Common(term.clone()),
            Term::Binary(Binary::And, sides) => Self::Both(sides.each_ref().map(Self::of).into()),
            Term::Binary(Binary::Or, sides) => Self::Either(sides.each_ref().map(Self::of).into()),
            Term::Unary(Unary::Not, operand) => Self::Not(Self::of(operand).into()),
            &Term::Binary(operator, ref sides)
                if (operator.compares() || operator == Binary::BitAnd) && !varies(&sides[1]) =>
            {
                Self::Against(operator, sides[0].clone(), sides[1].clone())
            }
            _ => Self::Own(term.clone()),
        }
    }
}

/// Up to [`Self::MOST`] candidates. A set of them is a word with a bit for each.
pub struct Candidates<'a> {
    entities: [Option<&'a Entity>; Candidates::MOST],
    /// Those that are in the scene.
    pub present: u64,
}

impl Candidates<'_> {
    pub const MOST: usize = u64::BITS as usize;
}

impl<'a> Candidates<'a> {
    #[inline]
    pub fn new(scene: &'a Scene, ids: impl Iterator<Item = EntityId>) -> Self {
        let mut candidates = Self { entities: [None; _], present: 0 };
        for (place, (entity, id)) in candidates.entities.iter_mut().zip(ids).enumerate() {
            *entity = scene.get(id);
            candidates.present |= u64::from(entity.is_some()) << place;
        }
        candidates
    }

    #[inline]
    pub fn get(&self, place: usize) -> Option<&'a Entity> {
        self.entities[place]
    }
}

impl<'a> Scope<'a> {
    /// Those among `open` that pass.
    pub(super) fn passing(&mut self, test: &Test, all: &Candidates<'a>, open: u64) -> u64 {
        match test {
            _ if open == 0 => 0,
            Test::Common(term) => open * u64::from(self.truth(term)),
            Test::Both(tests) => {
                let first = self.passing(&tests[0], all, open);
                self.passing(&tests[1], all, first)
            }
            Test::Either(tests) => {
                let first = self.passing(&tests[0], all, open);
                first | self.passing(&tests[1], all, open & !first)
            }
            Test::Not(test) => open & !self.passing(test, all, open),
            Test::Against(Binary::BitAnd, own, common) => {
                let bits = self.amount(common);
                self.each(all, open, |scope| share_bits(scope.amount(own), bits))
            }
            Test::Against(operator, own, common) => {
                let common = self.spelled(common);
                self.each(all, open, |scope| {
                    let (left, right) = beside_each_other((scope.value(own), None), common);
                    compare(*operator, left, right)
                })
            }
            Test::Own(term) => self.each(all, open, |scope| scope.truth(term)),
        }
    }

    #[inline(always)]
    fn each(&mut self, all: &Candidates<'a>, open: u64, holds: impl Fn(&mut Self) -> bool) -> u64 {
        set_bits(open).fold(0, |passed, place| {
            passed | u64::from(holds(self.about_entity(all.get(place)))) << place
        })
    }
}
