//! Resilient propagation: each weight has its own step, and only the sign of its slope counts.

const GROWTH: f32 = 1.2;
const SHRINKAGE: f32 = 0.5;
const SMALLEST_STEP: f32 = 1e-6;

/// What happens when a slope changes sign, beyond the step's shrinking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// RPROP+ (Riedmiller and Braun, 1993): the last move is undone.
    Plus,
    /// iRPROP− (Igel and Hüsken, 2000): the weight rests for an epoch.
    ImprovedMinus,
}

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub variant: Variant,
    pub first_step: f32,
    pub largest_step: f32,
}

#[derive(Clone, Debug)]
pub struct Rprop {
    rule: Rule,
    steps: Vec<f32>,
    /// Each weight's last direction downhill: 1 or -1, or 0 after a change of sign.
    directions: Vec<f32>,
}

impl Rprop {
    pub fn new(rule: Rule, weights: usize) -> Self {
        Self { rule, steps: vec![rule.first_step; weights], directions: vec![0.0; weights] }
    }

    pub fn step(&mut self, weights: &mut [f32], slopes: &[f32]) {
        let memory = self.steps.iter_mut().zip(&mut self.directions);
        for ((weight, &slope), (step, last)) in weights.iter_mut().zip(slopes).zip(memory) {
            let downhill = f32::from(i8::from(slope < 0.0) - i8::from(slope > 0.0));
            if downhill * *last < 0.0 {
                if self.rule.variant == Variant::Plus {
                    *weight -= *last * *step;
                }
                (*step, *last) = ((*step * SHRINKAGE).max(SMALLEST_STEP), 0.0);
                continue;
            }
            if downhill * *last > 0.0 {
                *step = (*step * GROWTH).min(self.rule.largest_step);
            }
            *weight += downhill * *step;
            *last = downhill;
        }
    }
}
