//! Plain loops, which the compiler vectorizes without changing a result.

use pulp::{Simd, WithSimd};

use crate::functions::tanh;

/// Squashes every number in place.
pub struct Tanh<'a>(pub &'a mut [f32]);

impl WithSimd for Tanh<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        for value in self.0 {
            *value = tanh(*value);
        }
    }
}

/// Carries `errors` back through units whose values were `outputs`.
pub struct TanhSlope<'a> {
    pub outputs: &'a [f32],
    pub errors: &'a mut [f32],
}

impl WithSimd for TanhSlope<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        for (error, output) in self.errors.iter_mut().zip(self.outputs) {
            *error *= 1.0 - output * output;
        }
    }
}
