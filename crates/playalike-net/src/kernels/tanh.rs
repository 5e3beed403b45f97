/// Lambert's continued fraction, cut after nine terms. It is within 8e-6 of the true value, and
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
