//! Three functions in plain arithmetic without branches. They give the same bits everywhere, as the
//! system's do not, and inline into a loop, where they are several times as fast as `libm`'s.

use std::f32::consts::{LN_2, LOG2_E, SQRT_2};

const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;

/// Lambert's continued fraction, cut after nine terms. It is within 1e-5 of the true value, and
/// never quite reaches 1, so a saturated unit still has a slope for RPROP to take the sign of.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let x = x.clamp(-6.2, 6.2);
    let square = x * x;
    let above = (((square + 990.0) * square + 135_135.0) * square + 4_729_725.0) * square;
    let below =
        (((45.0 * square + 13_860.0) * square + 945_945.0) * square + 16_216_200.0) * square;
    x * (above + 34_459_425.0) / (below + 34_459_425.0)
}

/// For exponents up to zero. Those under -30 count as -30: the result is as good as nothing, and
/// its products never become subnormal, which some processors multiply a hundred times more slowly.
#[inline(always)]
pub fn exp(exponent: f32) -> f32 {
    // A float this large has no fraction, so the sum is rounded and ends in the whole number's bits.
    const ROUNDER: f32 = 12_582_912.0;
    let exponent = if exponent > -30.0 { exponent } else { -30.0 };
    let rounded = exponent * LOG2_E + ROUNDER;
    let x = exponent - (rounded - ROUNDER) * LN_2;
    let square = x * x;
    let series = (1.0 + x)
        + square
            * ((1.0 / 2.0 + x * (1.0 / 6.0))
                + square * ((1.0 / 24.0 + x * (1.0 / 120.0)) + square * (1.0 / 720.0)));
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << MANTISSA_BITS))
}

/// For numbers from 1 up.
#[inline(always)]
pub fn ln(number: f32) -> f32 {
    let halvings = ((number * SQRT_2).to_bits() >> MANTISSA_BITS).wrapping_sub(127);
    let near_one = f32::from_bits(number.to_bits().wrapping_sub(halvings << MANTISSA_BITS));
    let x = (near_one - 1.0) / (near_one + 1.0);
    let square = x * x;
    halvings as i32 as f32 * LN_2
        + x * (2.0 + square * (2.0 / 3.0 + square * (2.0 / 5.0 + square * (2.0 / 7.0))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_near_the_true_value_across_its_range() {
        for step in 0..=30_000 {
            let x = step as f32 / 1000.0;
            let exact = f64::from(x);
            assert!(
                (f64::from(tanh(x - 15.0)) - f64::from(x - 15.0).tanh()).abs() < 1e-5,
                "tanh {x}"
            );
            assert!((f64::from(exp(-x)) / (-exact).exp() - 1.0).abs() < 2e-6, "exp {x}");
            assert!(
                (f64::from(ln(1.0 + 9.0 * x)) - f64::from(1.0 + 9.0 * x).ln()).abs() < 1e-6,
                "ln {x}"
            );
        }
    }
}
