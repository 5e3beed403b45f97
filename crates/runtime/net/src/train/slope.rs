use pulp::{Simd, WithSimd};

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
